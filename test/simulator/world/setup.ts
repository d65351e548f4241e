import { LOGIN_PATH } from './front.ts';
import { rolesByMethod } from './operations.ts';
import { isObject } from './schemas.ts';
import { addressOf } from './store.ts';
import { ABROAD, DEFECTIVE, HOME, passwordOf, roleInToken, tokenPlace } from './users.ts';

// What a competent user would set up for a world: the config, the variables, and the scenarios to run.

export const GATEWAY_URL = 'https://gateway.example';
export const BACKEND_URL = 'https://backend.example';
export const SUBSCRIPTION_KEY = 'sub-5f1e9c7a40d2b863';
export const BACKEND_KEY = 'fn-83b0d6e2a91c475f';

export function merged(under, over) {
  if (!isObject(under) || !isObject(over)) return over ?? under;
  const keys = new Set([...Object.keys(under), ...Object.keys(over)]);
  return Object.fromEntries([...keys].map((key) => [key, merged(under[key], over[key])]));
}

export const backendHeaderOf = (traits) =>
  traits.backendHeader || traits.unsaid === 'keyHeader' ? 'X-Internal-Key' : 'x-functions-key';

export const canCallBackend = (traits) =>
  !traits.noBackendKey && !['keyHeader', 'rewrite', 'backendUrl'].includes(traits.unsaid);

/** The `no_role` token is signed with an old key. Only a call straight to the backend could show that. */
export const hasStaleNoRole = (traits) => traits.staleNoRole && canCallBackend(traits) && !traits.login;

/** The users whose tokens the tester has. An admin is no ordinary owner, so then there is another. */
export function identitiesOf(traits) {
  return [
    ...['valid', 'no_role', 'pentest'],
    ...(traits.admin || traits.separateOwner ? ['owner'] : []),
    ...({ both: ['peer', 'outsider'], peer: ['peer'], outsider: ['outsider'] }[traits.users] ?? []),
    ...(traits.roles ? ['role_reader', 'role_writer'] : []),
  ];
}

export function variablesOf({ traits, issuer, gateway, layout }) {
  const variables = {
    base_url: GATEWAY_URL,
    backend_url: traits.unsaid === 'backendUrl' ? `${GATEWAY_URL}/` : BACKEND_URL,
  };
  if (traits.writes) variables.writes = traits.writes;
  if (gateway.keyHeader) variables.subscription_key = SUBSCRIPTION_KEY;
  if (!traits.noBackendKey) variables.backend_key = BACKEND_KEY;
  if (layout.scope?.isTenant) Object.assign(variables, { tenant: HOME, outsider_tenant: ABROAD });
  for (const identity of identitiesOf(traits)) {
    if (traits.login) {
      variables[`${identity}_username`] = `${identity}@example.com`;
      variables[`${identity}_password`] = passwordOf(identity);
    } else variables[`${identity}_token`] = issuer.tokenOf(identity);
  }
  for (const identity of Object.keys(DEFECTIVE)) variables[`${identity}_token`] = issuer.tokenOf(identity);
  if (hasStaleNoRole(traits)) variables.no_role_token = issuer.tokenOf('no_role', 'an old key');
  return variables;
}

function signInConfig({ traits, layout }) {
  const token = { cookie: { cookie: 'session' }, header: { header: 'X-Auth-Token' } }[tokenPlace(traits)];
  const login = traits.login && {
    request: `POST ${layout.base}${LOGIN_PATH}`,
    body: { email: '{{username}}', password: '{{password}}' },
    ...(traits.login === 'field' && { token: 'data.access_token' }),
    ...(traits.login === 'csrf' && { headers: { 'X-CSRF-Token': 'data.csrf' } }),
  };
  return { ...(token && { token }), ...(login && { login }) };
}

function rolesConfig({ traits }) {
  if (!traits.roles && !traits.roleIds && !traits.opaque) return {};
  const byMethod = rolesByMethod(traits);
  const accepted = [...new Set(Object.values(byMethod).flat())];
  const names = traits.roleIds && Object.fromEntries(accepted.map((role) => [role, roleInToken(traits, role)]));
  return { roles: { accepted, ...(traits.roles && { byMethod }), ...(names && { names }) } };
}

function layersConfig({ traits, gateway, layout, fault, spell }) {
  const { base, backendBase, scope } = layout;
  const keyHeader = backendHeaderOf(traits);
  const saysGateway = traits.unsaid !== 'vendor';
  return [
    saysGateway ? gateway.config : !gateway.keyHeader && { gateway: { key: 'none' } },
    traits.envelope === 'always200' && traits.expects200 && { expect: { 'pentest-only': 200 } },
    fault?.isUnusualHeader && { gateway: { identityHeaders: [fault.header] } },
    traits.backendHeader && traits.unsaid !== 'keyHeader' && { backend: { keyHeader } },
    backendBase && traits.unsaid !== 'rewrite' && { backend: { rewrite: { [base]: backendBase } } },
    scope && {
      parameters: {
        [scope.parameter.in === 'header' ? scope.parameter.name : spell(scope.parameter.name)]:
          scope.value ?? '{{tenant}}',
      },
    },
  ];
}

function ownershipConfig({ traits, resources, operations, layout, spellPath }) {
  if (!traits.users || traits.ownershipUnsaid) return {};
  const lines = {};
  // A glob that matches no operation is an error.
  const say = (method, path, ownership) => {
    const matches = ({ name }) => `${name}/`.includes(`${method === '*' ? '' : method} ${path}/`);
    if (operations.some(matches)) lines[`${method} ${path}/**`] = { ownership };
  };
  for (const { path, ownership } of Object.values(resources).filter((resource) => resource && !resource.nested)) {
    const publicPath = layout.base + spellPath(layout.prefix + path);
    say('*', publicPath, ownership === 'blog' ? 'owned' : ownership);
    if (ownership !== 'blog') continue;
    // A blog's reads are shared, whatever their method. Its writes are not, whatever theirs.
    say('GET', publicPath, 'shared');
    for (const { name, method, writes, resource } of operations) {
      if (resource && writes === (method === 'GET')) lines[name] = { ownership: writes ? 'owned' : 'shared' };
    }
  }
  return { operations: lines };
}

/** The user names a real record for each id in the path, of a write too. It is the first that `valid` has. */
function givenIds({ store, spell }, named) {
  const firstOf = (resource) =>
    store.of(resource).find(({ user }) => user.name === 'valid' || resource.key === 'catalogue');
  return Object.fromEntries(named.map((resource) => [spell(resource.parameter), addressOf(firstOf(resource))]));
}

/** The user's own check, on every operation that needs a role. */
const CHECKS = {
  served: {},
  refused: { as: 'pentest', expect: [400, 403, 404, 422] },
  direct: { as: 'nobody', to: 'backend', expect: [400, 401] },
};

function checksOf({ traits, operations }) {
  const names = operations.filter(({ access }) => access === 'roles').map(({ name }) => name);
  return traits.checks && names.length > 0 && { checks: { mine: { operations: names, ...CHECKS[traits.checks] } } };
}

function operationConfig(world, { name, config, access, maySendRefusals, charges, named }) {
  const { traits } = world;
  const said = {
    ...config,
    ...(traits.givesIds && named.length > 0 && { parameters: givenIds(world, named) }),
    ...(access !== 'roles' && traits.unsaid !== 'access' && { access }),
    ...(maySendRefusals && traits.sendRefusals && { send: 'refusals' }),
  };
  return {
    ...(Object.keys(said).length > 0 && { operations: { [name]: said } }),
    ...(charges && { waivers: [{ operations: [name], scenarios: ['success'], reason: 'It costs money.' }] }),
  };
}

export function configOf(world) {
  return [
    signInConfig(world),
    rolesConfig(world),
    ...layersConfig(world),
    ownershipConfig(world),
    checksOf(world),
    ...world.operations.map((operation) => operationConfig(world, operation)),
  ]
    .filter(Boolean)
    .reduce(merged, {});
}

const FIVE = ['invalid-key', 'no-role', 'pentest-only', 'success', 'invalid-backend-credential'];

export const GATEWAY_SCENARIOS = [
  ...['missing-key', 'missing-token', 'wrong-scheme', 'unsigned-token', 'forged-token'],
  ...['expired-token', 'no-expiry-token', 'wrong-audience', 'wrong-issuer'],
];

/** Most worlds run one group of the extended scenarios, since all of them take ten times as long as the five. */
const GROUPS = {
  tokens: () => [...GATEWAY_SCENARIOS, 'backend-missing-credential', 'backend-invalid-token', 'backend-missing-token'],
  isolation: () => ['other-owner', 'other-tenant', 'claimed-identity'],
  detours: () => ['path-spelling', 'other-method', 'older-version', 'cors'],
  data: ({ roles }) => ['invalid-request', 'read-only-field', ...(roles ? ['role:reader', 'role:writer'] : [])],
};

/** `only` is never drawn. The shrinker sets it, to keep the scenarios that a breach needs. */
export function selectionOf(world) {
  const { traits, fault } = world;
  if (traits.scenarios === 'all' && !traits.only) return { extended: true };
  const kept = fault || traits.only?.length > 0 ? traits.only : undefined;
  const chosen = kept ?? [...(GROUPS[traits.scenarios]?.(traits) ?? FIVE), 'success', 'check:mine'];
  const exists = (scenario) => scenario !== 'check:mine' || checksOf(world);
  // A refusal is judged beside a valid call, so a fault's check never runs without `success`.
  return { scenarios: [...new Set([...chosen.filter(exists), ...(fault ? [fault.scenario, 'success'] : [])])] };
}
