import { readData, USERS_CONFIG, usersConfig } from '../support/files.ts';
import { mockStack } from '../support/servers.ts';

const { backend, roles } = readData(USERS_CONFIG);
export const [READ, , DELETE] = roles.accepted;
const PENTEST = roles.pentest;
const without = (...identities) =>
  Object.fromEntries(
    identities.flatMap((name) => [
      [`${name}_client_id`, undefined],
      [`${name}_client_secret`, undefined],
    ]),
  );
const ROLE_IDENTITIES = ['role_users_read_all', 'role_users_write_all', 'role_users_delete_all'];
const waiver = (environments) => ({ waivers: [{ scenarios: ['pentest-only'], environments, reason: 'By design.' }] });

// Each runs DELETE /users/v2/{id} with writes=own. `tokens` holds claims; `cause` is that of the first result that has one.
export const SET_UPS = [
  ['an expired no_role token', 'PIPPP', { tokens: { no_role: { exp: 1 } }, cause: 'identity:no_role:has expired' }],
  [
    'no_role for another audience',
    'PIPPP',
    { tokens: { no_role: { aud: 'api://other' } }, cause: /^identity:no_role:.*audience/ },
  ],
  [
    'no_role from another issuer, and pentest with no expiry',
    'PIIPP',
    {
      tokens: { no_role: { iss: 'other' }, pentest: { roles: [PENTEST], exp: undefined } },
      cause: /^identity:no_role:.*issuer/,
    },
  ],
  [
    'no_role and pentest with an accepted role',
    'PIIPP',
    { tokens: { no_role: { roles: [READ] }, pentest: { roles: [PENTEST, READ] } }, cause: /^identity:no_role:.*role/ },
  ],
  [
    'the same, with no roles in the config, where a role that all tokens hold may be a default one',
    'PIPPP',
    {
      config: { roles: undefined },
      tokens: { no_role: { roles: [READ] }, pentest: { roles: `${PENTEST},${READ}` } },
      cause: 'shared-role',
    },
  ],
  [
    'no_role and pentest swapped',
    'PIIPP',
    { tokens: { no_role: { roles: [PENTEST] }, pentest: {} }, cause: /^identity:no_role:.*role/ },
  ],
  ['no_role with a decoy role', 'PPPPP', { tokens: { no_role: { roles: ['Decoy'] } } }],
  [
    'an expired valid token',
    'IIIII',
    { tokens: { valid: { roles: [DELETE], exp: 1 } }, cause: 'identity:valid:has expired' },
  ],
  [
    'a wrong client secret',
    'PPIPP',
    { variables: { pentest_client_secret: 'not-the-secret' }, cause: 'token:pentest' },
  ],
  [
    'a misspelt backend header',
    'PPUPI',
    { config: { backend: { ...backend, keyHeader: 'function-key' } }, cause: 'failed-control' },
  ],
  ['a wrong backend key', 'PPUPI', { variables: { backend_key: 'not-the-backend-key' }, cause: 'failed-control' }],
  ['a wrong backend path', 'PPUPI', { config: { backend: undefined }, cause: 'unknown-route:backend' }],
  [
    'a wrong backend path, with writes=none',
    'PPUUI',
    { config: { backend: undefined }, variables: { writes: 'none' }, cause: 'unknown-route:backend' },
  ],
  ['a wrong subscription key', 'IIIFI', { variables: { subscription_key: 'not-the-key' }, cause: 'no-success' }],
  ['a wrong base path', 'IIIII', { variables: { base_path: '/other' }, cause: 'unknown-route:gateway' }],
  ['no backend_key', 'PPUPU', { variables: { backend_key: undefined } }],
  [
    'one identity and one scenario',
    'U',
    {
      variables: {
        ...without('valid', 'no_role', ...ROLE_IDENTITIES),
        backend_key: undefined,
        scenarios: 'pentest-only',
      },
    },
  ],
  ['role identities in place of valid', 'PPPPP', { variables: without('valid') }],
  ['a role identity where valid lacks the role', 'PPPPP', { tokens: { valid: { roles: [READ] } } }],
  [
    'neither valid with the role nor its identity',
    'IIIII',
    {
      tokens: { valid: { roles: [READ] } },
      variables: without(...ROLE_IDENTITIES),
      cause: /^identity:valid:lacks the role/,
    },
  ],
  [
    'another expected status for a scenario',
    'FPPPP',
    { config: { expect: { 'invalid-key': 403 } }, cause: 'wrong-refusal:401' },
  ],
  [
    "an operation's expected status over the scenario's",
    'PPPPP',
    { config: { expect: { 'invalid-key': 403 }, operations: { deleteUser: { expect: { 'invalid-key': [401] } } } } },
  ],
  [
    'a gateway that is meant to block the pentest role',
    'PPUPP',
    {
      faults: ['gateway-blocks-pentest'],
      config: { expect: { 'pentest-only': 401 } },
    },
  ],
  ['a waiver', 'PPSPP', { faults: ['backend-no-role-check'], config: waiver(['te*']), cause: 'waived' }],
  [
    "another environment's waiver",
    'PPFPP',
    { faults: ['backend-no-role-check'], config: waiver(['production']), cause: 'let-through' },
  ],
];

export async function prepare({ faults, tokens = {}, variables, config }) {
  const mock = await mockStack({ faults });
  const values = { ...mock.variables, writes: 'own', ...variables };
  for (const [identity, claims] of Object.entries(tokens)) values[`${identity}_token`] = await mock.issuer.sign(claims);
  return {
    users: mock.users,
    before: structuredClone(mock.users),
    values,
    options: { config: usersConfig(config), operations: ['deleteUser'] },
  };
}
