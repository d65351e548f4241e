import { type Config, headerName, type OperationConfig } from '../../config/schema.ts';
import type { Api, Operation } from '../../description/api.ts';
import { operationNamer } from '../../report/operation-globs.ts';
import { asObject, asText } from '../../text/json.ts';
import { backendSettings } from './backend.ts';
import { rewrittenWrites } from './bodies.ts';
import { type Layout, readLayout } from './layout.ts';
import { Notes, type Notice } from './notes.ts';
import { chainsOf } from './scopes.ts';
import { noteStatements } from './statements.ts';
import { isGuarded } from './steps.ts';
import { tokenSettings } from './tokens.ts';

/** What API Management's files say about an API. */
export interface Policies {
  /** The file or folder that was read. */
  path: string;
  /** It may have empty and undefined parts. */
  config: Config;
  backendUrl?: string;
  backendCredential?: 'key' | 'certificate';
  /** The operations whose calls all meet a token check. */
  guarded: Operation[];
  notices: Notice[];
}

export function readPolicies(path: string, api: Api): Policies {
  const notes = new Notes();
  const layout = readLayout(path, notes);
  const chains = chainsOf(api.operations, layout, notes);
  const tokens = tokenSettings(chains, path, notes);
  noteStatements(chains, notes);
  const backend = backendSettings(chains, layout, notes);
  const operations = new Map<string, OperationConfig>(
    api.operations.map((operation) => [
      operation.name,
      { backendPath: backend.paths.get(operation), ...tokens.operations.get(operation) },
    ]),
  );
  for (const key of keysFor(rewrittenWrites(chains, notes), api)) {
    operations.set(key, { ...operations.get(key), bodyRewritten: true });
  }
  return {
    path,
    config: {
      gateway: { ...subscriptionKey(layout, notes), message: tokens.message, identityHeaders: backend.identityHeaders },
      backend: backend.config,
      roles: tokens.roles,
      expect: tokens.expect,
      operations: Object.fromEntries(operations),
    },
    backendUrl: backend.url,
    backendCredential: backend.credential,
    guarded: chains.filter(({ steps }) => isGuarded(steps)).map(({ operation }) => operation),
    notices: notes.list(),
  };
}

/** Few keys of the config's `operations` that stand for just these. The namer leaves out names with a star. */
function keysFor(operations: Operation[], api: Api): string[] {
  const names = operations.map(({ name }) => name);
  const keys = operationNamer(api.operations.map(({ name }) => name))(names).map(({ key }) => key);
  return [...keys, ...names.filter((name) => name.includes('*'))];
}

function subscriptionKey({ information, products }: Layout, notes: Notes): Config['gateway'] {
  for (const scope of [information, ...products.map((product) => product.information)]) {
    const required = scope?.properties.subscriptionRequired ?? true;
    if (!scope || required === true) continue;
    const place = scope.placeOf('subscriptionRequired');
    if (required !== false)
      notes.leaveOpen(
        'subscription',
        place,
        'Check whether a subscription is required. If not, set gateway.key: none.',
      );
    else if (scope === information) {
      notes.warn(
        'no-subscription',
        place,
        'No subscription is required, so the config has gateway.key: none. Check that this is meant.',
      );
    } else notes.warn('open-product', place, 'No subscription is required, so calls get in without a valid key.');
  }
  if (!information) return undefined;
  const { properties, placeOf } = information;
  if (properties.subscriptionRequired === false) return { key: 'none' };
  const given = asText(asObject(properties.subscriptionKeyParameterNames).header);
  const topic = { kind: 'key-header', subject: "The subscription key's header", remedy: 'Set gateway.keyHeader.' };
  const name = notes.plain(given, placeOf('header'), topic);
  return { keyHeader: headerName.safeParse(name).data };
}
