import type { Config } from '../config/schema.ts';
import type { Api } from '../description/api.ts';
import { keyPlacesOf } from '../plan/keys.ts';

/** A sentence on where the subscription key is sent, and on whose word. */
export function keyPlaceOf(api: Api, config: Config): string {
  if (config.gateway?.key === 'none') return 'This API has no subscription key.';
  const places = keyPlacesOf(api, config).gateway;
  const names = places.map(({ name }) => name).join(' and ');
  if (isKeyAssumed(api, config)) return `The description names no subscription key, so it is sent as ${names}.`;
  return `The subscription key is sent in the ${places[0]?.in === 'query' ? 'query parameter' : 'header'} ${names}.`;
}

export function isKeyAssumed({ keys }: Api, { gateway }: Config): boolean {
  return !(gateway?.key ?? gateway?.keyHeader ?? gateway?.keyQuery ?? keys.header ?? keys.query);
}
