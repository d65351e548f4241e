import { FAULTS, fits } from './faults/faults.ts';
import { pick, seeded } from './random.ts';
import { ACTIONS } from './world/actions.ts';
import { FRAMEWORKS } from './world/frameworks.ts';
import { GATEWAYS } from './world/gateways.ts';
import { OUTAGES } from './world/outages.ts';
import { CASTS } from './world/reach.ts';
import { SINGLETONS } from './world/singletons.ts';
import { makeWorld } from './world/world.ts';

// A world is a set of traits. A trait that is left out has its plainest value, so `{}` is one resource with numbered
// records behind API Management. Any set makes a world: a trait that does not apply is ignored.

/** Each trait has the chance that it is drawn, and then its values. With no values, it is `true`. */
const TRAITS = {
  // What the tester runs, and has set up.
  writes: [0.6, 'own'],
  scenarios: [0.55, 'tokens', 'isolation', 'isolation', 'detours', 'data', 'data', 'all'],
  users: [0.6, 'peer', 'outsider', 'both', 'both'],
  separateOwner: [0.5],
  admin: [0.15],
  othersHaveNothing: [0.08],
  noBackendKey: [0.1],
  staleNoRole: [0.04],
  unsaid: [0.16, 'access', 'access', 'access', 'keyHeader', 'rewrite', 'vendor', 'backendUrl'],
  ownershipUnsaid: [0.2],
  waived: [0.06, 'create', 'action'],
  sendRefusals: [0.2],
  expects200: [0.5],
  givesIds: [0.08],
  checks: [0.08, 'served', 'refused', 'direct'],

  // Who calls, and how.
  roles: [0.3, 'matrix', 'matrix', 'matrix', 'matrix', 'nobodyDeletes'],
  roleClaim: [0.2, 'scp', 'permissions', 'realm_access'],
  roleIds: [0.05],
  token: [0.1, 'cookie', 'header'],
  login: [0.06, 'field', 'cookie', 'redirect', 'csrf'],
  opaque: [0.03],
  open: [0.12, 'public', 'key-only', 'signed-in'],
  openReads: [0.5],

  // Shape.
  nouns: [0.6, 'orders', 'albums', 'customers'],
  snakeCase: [0.35],
  ids: [0.55, 'uuid', 'uuid', 'uuid', 'objectId', 'name', 'name', 'numericName'],
  child: [0.35, 'nested', 'flat'],
  catalogue: [0.12, 'listed', 'creatable'],
  ownership: [0.65, 'owned', 'owned', 'owned', 'tenant', 'tenant', 'blog'],
  scope: [0.22, 'locale', 'version', 'tenantPath', 'tenantHeader', 'tenantQuery'],
  base: [0.4, 'api', 'versionInServer', 'versionInPath'],
  rewrite: [0.1, 'sameBase', 'internal'],
  backendHeader: [0.15],
  update: [0.45, 'patch', 'patch', 'both'],
  create: [0.2, 'list', 'wrapped', 'form', 'putByName', 'postByName'],
  omit: [0.14, ['main.read'], ['main.list'], ['main.delete'], ['main.create'], ['main.read', 'main.list']],

  // Further operations and fields.
  action: [0.4, ...Object.keys(ACTIONS)],
  merge: [0.1, 'query', 'header', 'body', 'nestedBody', 'list'],
  bulk: [0.12, 'queryIds', 'bodyIds', 'keys', 'state', 'optionalFilter', 'import'],
  deleteByQuery: [0.15],
  report: [0.08, 'query', 'header'],
  search: [0.04],
  singleton: [0.3, ...Object.keys(SINGLETONS)],
  readSwitch: [0.06, 'delete', 'markRead'],
  deleteSwitch: [0.4],
  bodyId: [0.12, 'wins', 'wins', 'mustMatch'],
  flag: [0.12, 'isDefault', 'primary', 'isPrimary'],
  adopts: [0.3, 'optional', 'required', 'objects'],
  filters: [0.2],
  ownerField: [0.1, 'ignored', 'refused'],

  // The backend's habits.
  framework: [0.85, ...Object.keys(FRAMEWORKS)],
  first: [0.35, 'parses', 'parses', 'validates', 'looksUp'],
  validatesLast: [0.3],
  parser: [0.25, 'lenient'],
  validation: [0.3, 'none', 'none', 'forbidsUnknown'],
  strictIds: [0.3],
  cast: [0.3, ...Object.keys(CASTS)],
  absent: [0.2, 'forbidden', 'forbiddenToOthers', 'null'],
  foreign: [0.4, 403],
  absentDelete: [0.2, 204],
  absentUpdate: [0.1],
  ignoresParent: [0.25],
  reusesIds: [0.12],
  busy: [0.12],
  noRoleIs401: [0.1],
  removal: [0.2, 'marked', 'marked', 'bin', 'binUnlessForced', 'queued'],
  children: [0.4, 'blockRemoval', 'stay'],
  created: [0.3, 'ok', 'location', 'id', 'nothing', 'queued', 'job'],
  updated: [0.3, 'nothing', 'echo'],
  key: [0.15, 'email', 'code', 'externalId'],
  upserts: [0.6],
  putCreates: [0.1],
  etags: [0.08, 'documented', 'undocumented'],
  idempotency: [0.05],
  lag: [0.08, 150, 900],
  sideEffect: [0.08, 'views', 'usage'],
  envelope: [0.3, 'data', 'data', 'data', 'echo', 'echo', 'always200'],
  paging: [0.3, 'page', 'offset', 'cursor', 'link'],
  newestFirst: [0.3],
  router: [0.5, 'express', 'servlet', 'nginx', 'redirects'],
  overrides: [0.25, 'onPost', 'onAnyMethod'],
  older: [0.5, 'guarded', 'redirects', 'gone'],

  // The description's faults.
  bodiesOptional: [0.12],
  unstatedField: [0.06],
  fussyPhone: [0.08],
  placeholder: [0.06],
  fewStatuses: [0.2],
  untypedAnswers: [0.2],
  anyMethod: [0.08],
  idSchema: [0.25, 'text', 'text', 'int32', 'noExample', 'wronglyUuid', 'wronglyUuid'],

  // Layers.
  gateway: [0.55, ...Object.keys(GATEWAYS)],
  relay: [0.15, 'adds', 'nests', 'quotes', 'rewords'],
  cache: [0.1, 'purged', 'timed'],
  unknownRoute: [0.45, 'backend', 'backend', 'app'],
  firewall: [0.12],
  cors: [0.3, 'oneSite', 'star', 'anyWithoutCredentials'],
  outage: [0.1, ...Object.keys(OUTAGES)],
  outageAt: [0.9, 4, 9, 16, 27, 45, 80],
  outageFor: [0.6, 4, 12, 100_000],
};

const SHARE_OF_FAULTY = 0.55;

function drawHabits(random) {
  const traits = {};
  for (const [name, [chance, ...values]] of Object.entries(TRAITS)) {
    if (random() < chance) traits[name] = values.length > 0 ? pick(random, values) : true;
  }
  return traits;
}

/** Draws habits, changes those that rule the fault out, and plants it on an operation that can have it. */
export function drawFaulty(random, kind) {
  const fault = FAULTS[kind];
  for (;;) {
    const traits = drawHabits(random);
    for (const [name, allowed] of Object.entries(fault.needs ?? {})) {
      if (!allowed.includes(traits[name])) traits[name] = pick(random, allowed);
      if (traits[name] === undefined) delete traits[name];
    }
    const world = makeWorld(traits);
    const operation = pick(
      random,
      world.operations.filter((one) => fits(fault, one, world)),
    );
    if (operation) return { ...traits, fault: `${kind} on ${operation.id}` };
  }
}

export function drawTraits(seed) {
  const random = seeded(seed);
  return random() < SHARE_OF_FAULTY ? drawFaulty(random, pick(random, Object.keys(FAULTS))) : drawHabits(random);
}
