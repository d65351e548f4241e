import { type Config, headerName } from '../../config/schema.ts';
import type { Api } from '../../description/api.ts';
import { asObject, asText } from '../../text/json.ts';
import { backendSettings } from './backend.ts';
import { type Layout, readLayout } from './layout.ts';
import { Notes } from './notes.ts';
import { chainsOf } from './scopes.ts';
import { noteStatements } from './statements.ts';
import { tokenSettings } from './tokens.ts';

/** What API Management's files say about an API. */
export interface Policies {
  /** It may have empty and undefined parts. */
  config: Config;
  backendUrl?: string;
  backendCredential?: 'key' | 'certificate';
  warnings: string[];
  /** What the files do not settle, each with what to do. */
  unsettled: string[];
}

export function readPolicies(path: string, api: Api): Policies {
  const notes = new Notes();
  const layout = readLayout(path, notes);
  const chains = chainsOf(api.operations, layout, notes);
  const tokens = tokenSettings(chains, path, notes);
  noteStatements(chains, notes);
  const backend = backendSettings(chains, layout, notes);
  const operations = api.operations.map((operation) => [
    operation.name,
    { backendPath: backend.paths.get(operation), ...tokens.operations.get(operation) },
  ]);
  return {
    config: {
      gateway: { ...subscriptionKey(layout, notes), message: tokens.message },
      backend: backend.config,
      roles: tokens.roles,
      expect: tokens.expect,
      operations: Object.fromEntries(operations),
    },
    backendUrl: backend.url,
    backendCredential: backend.credential,
    warnings: notes.warnings.list(),
    unsettled: notes.unsettled.list(),
  };
}

function subscriptionKey({ information, products }: Layout, notes: Notes): Config['gateway'] {
  for (const scope of [information, ...products.map((product) => product.information)]) {
    const required = scope?.properties.subscriptionRequired ?? true;
    if (!scope || required === true) continue;
    const place = scope.placeOf('subscriptionRequired');
    if (required !== false)
      notes.unsettled.add(place, 'Check whether a subscription is required. If not, set gateway.key: none.');
    else if (scope === information) {
      notes.warnings.add(
        place,
        'No subscription is required, so the config has gateway.key: none. Check that this is meant.',
      );
    } else notes.warnings.add(place, 'No subscription is required, so calls get in without a valid key.');
  }
  if (!information) return undefined;
  const { properties, placeOf } = information;
  if (properties.subscriptionRequired === false) return { key: 'none' };
  const given = asText(asObject(properties.subscriptionKeyParameterNames).header);
  const name = notes.plain(given, placeOf('header'), "The subscription key's header", 'Set gateway.keyHeader.');
  return { keyHeader: headerName.safeParse(name).data };
}
