import type { Api, Operation } from '../description/api.ts';
import type { ApiMetadata, OperationMetadata } from '../engine/metadata.ts';
import { plainEndpoint } from '../requests/resources.ts';
import { unlessBroken } from '../requests/schema/shape.ts';
import { asArray, asObject } from '../text/json.ts';
import { isValidCall } from './catalogue.ts';
import { isKeyOptional, keyPlacesOf } from './keys.ts';
import type { Plan, PlannedOperation } from './plan.ts';

// A plan as the engine takes it. A collection carries this as JSON, and the direct runner hands it over as it is.

const REDIRECTS = [301, 302, 303, 307, 308];

export function apiMetadata({ api, config, scenarios }: Plan): ApiMetadata {
  const { accepted, pentest, claim } = config.roles ?? {};
  return {
    keys: keyPlacesOf(api, config),
    keyOptional: isKeyOptional(api, config) || undefined,
    vendor: config.gateway?.vendor,
    message: config.gateway?.message,
    roles: { accepted, pentest, claims: claim === undefined ? undefined : [claim].flat() },
    specs: Object.fromEntries(scenarios.map(({ id, spec }) => [id, spec])),
  };
}

export function operationMetadata({ api }: Plan, planned: PlannedOperation): OperationMetadata {
  const { operation, requests, resources, config, backendPath, checks } = planned;
  const { parameters, lists, own, ...forWrite } = resources;
  const { own: _, ...safe } = requests.write ?? {};
  const redirects = REDIRECTS.filter((status) => status in operation.responses || '3XX' in operation.responses);
  return {
    name: operation.name,
    ...plainEndpoint(planned),
    own,
    backendPath: backendPath === requests.path ? undefined : backendPath,
    parameters: some(
      requests.parameters.map(({ hints: _, ...parameter }, index) => ({ ...parameter, resource: parameters[index] })),
    ),
    guessed: some(requests.guessed),
    redirects: some(redirects),
    servesPages: servesPages(api, operation) || undefined,
    declaredPublic: planned.declaredPublic || undefined,
    refusalsOnly: config.send === 'refusals' || undefined,
    ownership: config.ownership,
    lists,
    success: checks.find(({ scenario }) => isValidCall(scenario))?.metadata,
    write: requests.write && { ...safe, ...forWrite },
  };
}

function servesPages(api: Api, { responses, produces }: Operation): boolean {
  const served = Object.entries(responses).filter(([status]) => status.startsWith('2'));
  const types = served.flatMap(([, response]) =>
    Object.keys(asObject(asObject(unlessBroken(() => api.resolve(response))).content)),
  );
  return [...types, ...asArray(produces)].some((type) => /html|\*\/\*|octet-stream|text\/plain/.test(String(type)));
}

function some<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}
