import { expect, test } from 'vitest';
import { withBody, withIds } from '../sites/descriptions.ts';
import { runSite } from '../sites/in-memory.ts';
import { layers, report } from '../sites/layered.ts';
import { BACKEND_KEY, checkCredential, NOT_FOUND, reply } from '../sites/stack.ts';
import { ROLE, tokenFor } from '../sites/tokens.ts';
import { outcomeOf, resultOf } from '../sites/verdicts.ts';
import { matrix } from '../support/runs.ts';

// Which layer a result blames, and what it offers.

test("a gateway's own 401 for another role points to expect, which then passes it", async () => {
  const role = 'role:Other';
  const site = layers({
    paths: { '/plain': { get: {} }, '/allowed': { get: {} } },
    gatewayLast: ({ user }) =>
      user === 'other' && reply(401, { statusCode: 401, message: 'The token is missing or invalid.' }),
  });
  const config = {
    roles: { accepted: [ROLE, 'Other'], byMethod: { GET: [ROLE] } },
    operations: { 'GET /allowed': { expect: { [role]: [401, 403] } } },
  };
  const scenarios = ['no-role', 'success', role];
  const run = await runSite(site, { role_other_token: tokenFor('other', 'Other') }, { config, scenarios });
  expect(matrix(run)).toEqual({ 'GET /plain': 'PPF', 'GET /allowed': 'PPP' });
  expect(resultOf(run, role, 'GET /plain')).toMatchObject({
    finding: { cause: 'wrong-refusal:401', layer: 'gateway' },
    fix: { kind: 'expect', scenario: role, status: 401 },
  });
});

test("a backend's 401 for a missing role is blamed on it, where a direct call shows that", async () => {
  const site = layers({ forbidden: reply(401, { error: 'You may not do this.' }) });
  const findingWith = async (variables) => resultOf(await runSite(site, variables), 'pentest-only').finding;
  expect(await findingWith({})).toMatchObject({ cause: 'wrong-refusal:401:backend', layer: 'backend' });
  expect(await findingWith({ backend_key: undefined })).toMatchObject({ cause: 'wrong-refusal:401' });
});

test('expected names the layer and what a harmless form may get, and writes=own is advised only where it helps', async () => {
  const run = await runSite({
    paths: {
      '/things': { post: withBody({ name: 'a' }, { responses: { 422: {} } }) },
      '/things/{id}': { ...withIds('id'), delete: {} },
      '/messages': { post: withBody({ text: 'a' }) },
      '/search': { post: withBody({ text: 'a' }) },
    },
    serve: ({ method }) => reply(method === 'DELETE' ? 204 : 400),
  });
  expect(run.results.slice(0, 5).map(({ expected }) => expected)).toEqual([
    '401',
    '401 from the gateway',
    '403 from the backend',
    '400 or 422',
    '401 or 403',
  ]);
  expect(resultOf(run, 'success', 'DELETE')).toMatchObject({
    expected: '404 or 2xx',
    unconfirmed: [expect.stringContaining('writes to own')],
  });
  expect(resultOf(run, 'success', 'POST /messages').unconfirmed).toEqual([
    expect.not.stringContaining('writes to own'),
  ]);
  expect(resultOf(run, 'success', 'POST /search')).toMatchObject({
    skipCause: 'unsafe',
    reason: expect.stringContaining('changesNothing'),
  });
});

test('a wrong backend path is not confirmed by its 404, nor blamed on the gateway', async () => {
  const site = layers({
    paths: { '/things/{id}': { ...withIds('id'), delete: {} } },
    serve: reply(404),
    backendFirst: (request) => request.url.startsWith('/wrong') && !checkCredential(request) && reply(404),
  });
  const run = await runSite(site, {}, { config: { backend: { rewrite: { '/things': '/wrong' } } } });
  expect(run.results.map(outcomeOf)).toEqual([
    'pass',
    'pass',
    'inconclusive direct-not-found',
    'unconfirmed',
    'inconclusive failed-control',
  ]);
  for (const index of [2, 4]) expect(run.results[index].finding.layer).toBe('setup');
});

test('a refused token that is not a JWT is blamed on the set-up', async () => {
  const { results } = await runSite(report(), { valid_token: 'null' }, { scenarios: ['success'] });
  expect(results[0].finding).toMatchObject({ cause: 'refused:opaque', layer: 'setup' });
});

test.each([
  [
    'takes its key in another header',
    {
      direct: (request, forward) => (request.headers['x-backend-key'] === BACKEND_KEY ? forward(request) : reply(401)),
    },
    { path: ['backend', 'keyHeader'], value: 'X-Backend-Key' },
  ],
  [
    'has the base path too',
    { serve: ({ path }) => (path === '/shop/report' ? reply(200, { total: 3 }) : NOT_FOUND) },
    { path: ['backend', 'rewrite'], value: { '/shop': '/shop' } },
  ],
])('a backend that %s is offered the line, which then holds', async (_, changes, { path, value }) => {
  const document = { servers: [{ url: '/shop' }] };
  const first = await runSite(report(changes), {}, { document });
  expect(resultOf(first, 'invalid-backend-credential').fix).toEqual({ kind: 'setting', path, value });
  const second = await runSite(report(changes), {}, { document, config: { backend: { [path[1]]: value } } });
  expect(Object.values(matrix(second))).toEqual(['PPPPP']);
});
