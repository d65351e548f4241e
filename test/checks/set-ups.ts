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

// Each runs DELETE /users/v2/{id} with writes=own. `tokens` holds claims; `reason` is that of the first result that is not a plain pass.
export const SET_UPS = [
  [
    'an expired no_role token',
    'PIPPP',
    { tokens: { no_role: { exp: 1 } }, reason: /Not sent: the no_role token has expired/ },
  ],
  [
    'no_role for another audience',
    'PIPPP',
    { tokens: { no_role: { aud: 'api://other' } }, reason: /Not sent.*audience/ },
  ],
  [
    'no_role from another issuer, and pentest with no expiry',
    'PIIPP',
    {
      tokens: { no_role: { iss: 'other' }, pentest: { roles: [PENTEST], exp: undefined } },
      reason: /Not sent.*issuer/,
    },
  ],
  [
    'no_role and pentest with an accepted role',
    'PIIPP',
    { tokens: { no_role: { roles: [READ] }, pentest: { roles: [PENTEST, READ] } }, reason: /Not sent.*role/ },
  ],
  [
    'the same, with no roles in the config, where a role that all tokens hold may be a default one',
    'PIPPP',
    {
      config: { roles: undefined },
      tokens: { no_role: { roles: [READ] }, pentest: { roles: `${PENTEST},${READ}` } },
      reason: /shares a role.*roles.accepted/,
    },
  ],
  [
    'no_role and pentest swapped',
    'PIIPP',
    { tokens: { no_role: { roles: [PENTEST] }, pentest: {} }, reason: /Not sent.*role/ },
  ],
  ['no_role with a decoy role', 'PPPPP', { tokens: { no_role: { roles: ['Decoy'] } } }],
  [
    'an expired valid token',
    'IIIII',
    { tokens: { valid: { roles: [DELETE], exp: 1 } }, reason: /valid token has expired/ },
  ],
  ['a wrong client secret', 'PPIPP', { variables: { pentest_client_secret: 'not-the-secret' }, reason: /Not sent/ }],
  [
    'a misspelt backend header',
    'PPUPI',
    { config: { backend: { ...backend, keyHeader: 'function-key' } }, reason: /invalid-backend-credential/ },
  ],
  [
    'a wrong backend key',
    'PPUPI',
    { variables: { backend_key: 'not-the-backend-key' }, reason: /invalid-backend-credential/ },
  ],
  ['a wrong backend path', 'PPUPI', { config: { backend: undefined }, reason: /invalid-backend-credential/ }],
  [
    'a wrong backend path, with writes=none',
    'PPUUI',
    { config: { backend: undefined }, variables: { writes: 'none' }, reason: /invalid-backend-credential/ },
  ],
  [
    'a wrong subscription key',
    'IIIFI',
    { variables: { subscription_key: 'not-the-key' }, reason: /valid call was not shown to pass authorisation/ },
  ],
  ['a wrong base path', 'IIIII', { variables: { base_path: '/other' }, reason: /not to know this route/ }],
  ['no backend_key', 'PPUPU', { variables: { backend_key: undefined }, reason: /Set backend_key/ }],
  [
    'one identity and one scenario',
    'U',
    {
      variables: {
        ...without('valid', 'no_role', ...ROLE_IDENTITIES),
        backend_key: undefined,
        scenarios: 'pentest-only',
      },
      reason: /Run its success scenario/,
    },
  ],
  ['role identities in place of valid', 'PPPPP', { variables: without('valid') }],
  ['a role identity where valid lacks the role', 'PPPPP', { tokens: { valid: { roles: [READ] } } }],
  [
    'neither valid with the role nor its identity',
    'IIIII',
    { tokens: { valid: { roles: [READ] } }, variables: without(...ROLE_IDENTITIES), reason: /role_users_delete_all/ },
  ],
  [
    'another expected status for a scenario',
    'FPPPP',
    { config: { expect: { 'invalid-key': 403 } }, reason: /wrong status/ },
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
      reason: /not shown to be the backend's/,
    },
  ],
  ['a waiver', 'PPSPP', { faults: ['backend-no-role-check'], config: waiver(['te*']), reason: /Waived: By design/ }],
  [
    "another environment's waiver",
    'PPFPP',
    { faults: ['backend-no-role-check'], config: waiver(['production']), reason: /backend accepted/ },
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
