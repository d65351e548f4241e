import type { Config } from '../config/schema.ts';
import type { Api } from '../description/api.ts';
import { VENDORS } from '../engine/answers/vendors/vendors.ts';
import type { ApiMetadata, KeyPlace } from '../engine/metadata.ts';
import { distinct } from '../text/lists.ts';

/** API Management's own default is the second. A gateway that was set up for the first must keep working. */
const USUAL_HEADERS = ['Apim-Subscription-Key', 'Ocp-Apim-Subscription-Key'];
/** Azure Functions reads only the second. */
const BACKEND_HEADERS = ['functions-key', 'x-functions-key'];

/** Where the subscription key and the backend's key are sent. */
export function keyPlacesOf(api: Api, config: Config): ApiMetadata['keys'] {
  const { gateway, backend } = config;
  const assumed = distinct([...(gateway?.vendor ? VENDORS[gateway.vendor].keyHeaders : []), ...USUAL_HEADERS]);
  return {
    gateway: gateway?.key === 'none' ? [] : (statedPlaces(api, config) ?? inHeaders(assumed)),
    backend: placesOf(backend?.keyHeader, backend?.keyQuery) ?? inHeaders(BACKEND_HEADERS),
  };
}

/** Whether the gateway's product has no key of its own, and nothing says that this API has one. */
export function isKeyOptional(api: Api, config: Config): boolean {
  const vendor = config.gateway?.vendor;
  return vendor !== undefined && VENDORS[vendor].keyHeaders.length === 0 && !statedPlaces(api, config);
}

/** Says what was assumed, where the description has API keys and none is evidently the gateway's. */
export function keyWarnings(api: Api, config: Config): string[] {
  const { passedOver } = api.keys;
  if (!passedOver || statedPlaces(api, config) || config.gateway?.key === 'none') return [];
  const assumed = keyPlacesOf(api, config)
    .gateway.map(({ name }) => name)
    .join(' and ');
  return [
    `None of the description's API keys (${passedOver.join(', ')}) is evidently the gateway's, so the subscription key is sent as ${assumed}. If that is wrong, set gateway.keyHeader or gateway.keyQuery in the config.`,
  ];
}

function statedPlaces({ keys }: Api, { gateway }: Config): KeyPlace[] | undefined {
  return placesOf(gateway?.keyHeader, gateway?.keyQuery) ?? placesOf(keys.header, keys.query);
}

function placesOf(header: string | undefined, query: string | undefined): KeyPlace[] | undefined {
  if (header) return inHeaders([header]);
  return query ? [{ in: 'query', name: query }] : undefined;
}

function inHeaders(names: string[]): KeyPlace[] {
  return names.map((name) => ({ in: 'header', name }));
}
