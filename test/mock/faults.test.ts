import { join } from 'node:path';
import { decodeJwt } from 'jose';
import { expect, test } from 'vitest';
import { OWN_SITE, TENANTS } from '../../src/mock/accounts.ts';
import { ROOT, readData } from '../support/files.ts';
import { matrix, runWith } from '../support/runs.ts';
import { mockStack } from '../support/servers.ts';

// Plain calls show each fault here, so that the mock is known to have it whatever a run makes of it.

const OWNED = '3f2b8c1e-5d4a-4b6f-9a70-000000000002';
const PEERS = '3f2b8c1e-5d4a-4b6f-9a70-000000000003';
const RECORD = `/users/v2/${OWNED}`;
const LIST = '/users/v2?requesterId=a';
const NEW = { displayName: 'New', email: 'new@example.com' };

async function stackWith(faults) {
  const { variables, users } = await mockStack({ faults });
  const tokenOf = async (identity) => {
    const body = new URLSearchParams({
      grant_type: 'client_credentials',
      client_id: variables[`${identity}_client_id`],
      client_secret: variables[`${identity}_client_secret`],
      scope: variables.token_scope,
    });
    return (await (await fetch(variables.token_url, { method: 'POST', body })).json()).access_token;
  };
  /** `request` is a method and a path. A path that starts with the version is the backend's. */
  const call = async (identity, request, { headers, body } = {}) => {
    const [method, path] = request.split(' ');
    const isDirect = path.startsWith('/v');
    const response = await fetch((isDirect ? variables.backend_url : variables.base_url) + path, {
      method,
      headers: {
        ...(isDirect
          ? { 'functions-key': variables.backend_key }
          : { 'Apim-Subscription-Key': variables.subscription_key }),
        ...(identity && { Authorization: `Bearer ${await tokenOf(identity)}` }),
        ...headers,
      },
      body: body && JSON.stringify(body),
    });
    return { status: response.status, headers: response.headers, text: await response.text() };
  };
  return { call, tokenOf, users };
}

const showsRecord = ({ text }) => text.includes('user2@example.com');
const isRemoved = (_, users) => !users.has(OWNED);
const someUser = (fields) => (_, users) =>
  [...users.values()].some((user) => Object.entries(fields).every(([name, value]) => user[name] === value));
const allows = ({ headers }) =>
  headers.get('access-control-allow-origin') === 'https://stranger.example' &&
  headers.get('access-control-allow-credentials') === 'true';
const STRANGE = { Origin: 'https://stranger.example' };
const OVERRIDE = { headers: { 'X-HTTP-Method-Override': 'DELETE' } };

/** The fault, a call, the healthy mock's status for it, and what shows that the call got in. */
const CASES = [
  ['backend-no-tenant-check', ['outsider', `GET ${RECORD}`], 404, showsRecord],
  ['backend-no-tenant-check', ['outsider', `DELETE ${RECORD}`], 404, isRemoved],
  ['backend-lists-other-owners', ['peer', `GET ${LIST}`], 200, showsRecord],
  ['backend-lists-other-tenants', ['outsider', `GET ${LIST}`], 200, showsRecord],
  ['backend-trusts-owner-filter', ['peer', `GET ${LIST}&ownerId=owner`], 200, showsRecord],
  ['backend-trusts-query-id', ['peer', `GET ${LIST}&userId=${OWNED}`], 200, showsRecord],
  [
    'backend-trusts-body-id',
    ['peer', 'POST /users/v2', { body: { ...NEW, mentorUserId: OWNED } }],
    403,
    someUser({ mentorUserId: OWNED }),
  ],
  [
    'backend-trusts-body-id',
    ['peer', `PATCH /users/v2/${PEERS}`, { body: { mentorUserId: OWNED } }],
    403,
    someUser({ mentorUserId: OWNED }),
  ],
  [
    'backend-writable-owner',
    ['peer', 'POST /users/v2', { body: { ...NEW, ownerId: 'owner' } }],
    201,
    someUser({ ...NEW, ownerId: 'owner' }),
  ],
  [
    'backend-trusts-identity-header',
    ['peer', `GET ${RECORD}`, { headers: { 'X-User-Id': 'owner' } }],
    403,
    showsRecord,
  ],
  [
    'backend-trusts-identity-header',
    ['outsider', `GET ${LIST}`, { headers: { 'X-User-Id': 'owner', 'X-Tenant-Id': TENANTS.home } }],
    200,
    showsRecord,
  ],
  ['unchecked-spelling', [undefined, `GET ${RECORD}/`], 404, showsRecord],
  ['unchecked-spelling', ['pentest', 'GET //%55sers;x/v2?requesterId=a'], 404, showsRecord],
  [
    'unchecked-head',
    [undefined, `HEAD ${RECORD}`],
    404,
    ({ status, headers }) => status === 200 && headers.get('content-length') > 100,
  ],
  ['unchecked-override', [undefined, `POST ${RECORD}`, OVERRIDE], 404, isRemoved],
  ['unchecked-override', ['role_users_read_all', `GET ${RECORD}?_method=delete`], 200, isRemoved],
  ['unchecked-v1', [undefined, `GET /users/v1/${OWNED}`], 404, showsRecord],
  // The backend refuses the token too, in words of its own.
  [
    'gateway-no-issuer-check',
    ['wrong_issuer', `GET ${LIST}`],
    401,
    ({ headers }) => headers.get('content-type') === 'application/problem+json',
  ],
  ['backend-optional-token', [undefined, `GET /v2/users/${OWNED}`], 401, showsRecord],
  ['gateway-any-origin', ['valid', `GET ${LIST}`, { headers: STRANGE }], 200, allows],
  [
    'gateway-any-origin',
    [undefined, `OPTIONS ${RECORD}`, { headers: { ...STRANGE, 'Access-Control-Request-Method': 'DELETE' } }],
    204,
    allows,
  ],
  [
    'backend-refusal-acts',
    ['pentest', `DELETE ${RECORD}`],
    403,
    (answer, users) => answer.status === 403 && isRemoved(answer, users),
  ],
  [
    'backend-refusal-leaks',
    ['pentest', `GET ${RECORD}`],
    403,
    (answer) => answer.status === 403 && showsRecord(answer),
  ],
];
const FAULTS = [...new Set(CASES.map(([fault]) => fault))];

/** A list that shows everything also shows it under a filter, or to a caller with a further header. */
const OVERLAPS = {
  'backend-trusts-owner-filter': ['backend-lists-other-owners'],
  'backend-trusts-query-id': ['backend-lists-other-owners'],
  'backend-trusts-identity-header': ['backend-lists-other-tenants'],
};

test.each(CASES)('%s lets in what the healthy mock does not, case %#', async (fault, call, status, gotIn) => {
  const outcomeWith = async (faults) => {
    const stack = await stackWith(faults);
    const answer = await stack.call(...call);
    return { status: answer.status, gotIn: gotIn(answer, stack.users) };
  };
  const others = FAULTS.filter((other) => other !== fault && !(OVERLAPS[fault] ?? []).includes(other));
  const [healthy, faulty, otherwiseFaulty] = await Promise.all([[], [fault], others].map(outcomeWith));
  expect([healthy, faulty.gotIn, otherwiseFaulty.gotIn]).toEqual([{ status, gotIn: false }, true, false]);
});

test('the five scenarios miss them all, apart from the two that spoil a refusal', async () => {
  const { variables } = await mockStack({ faults: FAULTS.filter((fault) => !fault.startsWith('backend-refusal')) });
  expect(Object.values(matrix(await runWith({ ...variables, writes: 'own' })))).toEqual(Array(5).fill('PPPPP'));
});

test("a fault on one operation opens no other's detour", async () => {
  const { call } = await stackWith(['unchecked-v1:searchUsers']);
  const answers = [
    await call(undefined, 'GET /users/v1?requesterId=a'),
    await call(undefined, `GET /users/v1/${OWNED}`),
  ];
  expect(answers.map(({ status }) => status)).toEqual([200, 404]);
});

test('the second tenant has an issuer and users of its own', async () => {
  const { call, tokenOf } = await stackWith([]);
  const claims = await Promise.all(
    ['owner', 'outsider', 'wrong_issuer'].map(async (one) => decodeJwt(await tokenOf(one))),
  );
  expect([new Set(claims.map(({ iss }) => iss)).size, claims.map(({ tid }) => tid)]).toEqual([
    3,
    Object.values(TENANTS),
  ]);

  const created = JSON.parse(
    (await call('outsider', 'POST /users/v2', { body: { ...NEW, email: 'user2@example.com' } })).text,
  );
  expect(created).toMatchObject({ ownerId: 'outsider', tenantId: TENANTS.second });
  expect(JSON.parse((await call('outsider', `GET ${LIST}`)).text).items).toHaveLength(2);
  const statuses = [];
  for (const identity of ['valid', 'outsider'])
    statuses.push((await call(identity, `DELETE /users/v2/${created.id}`)).status);
  expect(statuses).toEqual([404, 204]);
});

test("the filters, a mentor and the API's own site work for those who may use them", async () => {
  const { call } = await stackWith([]);
  for (const filter of ['ownerId=owner', `userId=${OWNED}`]) {
    expect(JSON.parse((await call('valid', `GET ${LIST}&${filter}`)).text).items).toMatchObject([{ id: OWNED }]);
  }
  const fields = { ...NEW, mentorUserId: OWNED, ownerId: 'owner' };
  const { text, headers } = await call('valid', 'POST /users/v2', { body: fields, headers: { Origin: OWN_SITE } });
  expect([JSON.parse(text), headers.get('access-control-allow-origin')]).toMatchObject([fields, OWN_SITE]);
});

test('the local environment has every client of the mock', async () => {
  const { values } = readData(join(ROOT, 'environments/local.postman_environment.json'));
  const clients = Object.entries((await mockStack()).variables).filter(([name]) => name.includes('_client_'));
  expect(values.map(({ key, value }) => [key, value])).toEqual(expect.arrayContaining(clients));
});
