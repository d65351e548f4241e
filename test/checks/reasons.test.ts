import { expect, test } from 'vitest';
import { matrix } from '../support/runs.ts';
import { startStack, token, withBody, withIds } from './stack.ts';

const resultOf = ({ results }, operation, scenario) =>
  results.find((result) => result.operation === operation && result.scenario === scenario);

test("a gateway's own 401 for another role points to expect, which then passes it", async () => {
  const role = 'role:Things.Other';
  const stack = await startStack({
    paths: { '/plain': { get: {} }, '/set': { get: {} } },
    config: {
      roles: { accepted: ['Things.All', 'Things.Other'], byMethod: { GET: ['Things.All'] } },
      operations: { 'GET /set': { expect: { [role]: [401, 403] } } },
    },
  });
  const scenarios = ['no-role', 'success', role];
  const report = await stack.run({ role_things_other_token: token(['Things.Other']) }, { scenarios });
  expect(matrix(report)).toEqual({ 'GET /plain': 'PPF', 'GET /set': 'PPP' });
  expect(resultOf(report, 'GET /plain', role).reason).toMatch(
    /^The gateway refused .* set "role:Things.Other": \[401, 403\] under the config's expect/,
  );
  expect(resultOf(report, 'GET /set', role).reason).toBe('The API refused a token with only Things.Other (401).');
});

test("a backend's 401 for a missing role is not blamed on the gateway", async () => {
  const stack = await startStack({ forbidden: () => ({ status: 401, body: { error: 'You may not do this.' } }) });
  expect(resultOf(await stack.run(), 'GET /things', 'pentest-only')).toMatchObject({
    verdict: 'fail',
    finding: { layer: 'backend' },
  });
  const blind = resultOf(await stack.run({ backend_key: undefined }), 'GET /things', 'pentest-only');
  expect(blind.reason).toMatch(/^The gateway, or the backend behind it, refused/);
});

test('expected names the layer and what a harmless form may get, and writes=own is advised only where it helps', async () => {
  const stack = await startStack({
    paths: {
      '/things': { post: withBody({ name: 'a' }, { responses: { 422: {} } }) },
      '/things/{id}': { ...withIds('id'), delete: {} },
      '/search': { post: withBody({ text: 'a' }) },
      '/reindex': { post: {} },
    },
    serve: ({ method }) => ({ status: method === 'DELETE' ? 204 : 400 }),
  });
  const report = await stack.run();
  expect(report.results.slice(0, 5).map(({ expected }) => expected)).toEqual([
    '401',
    '401 from the gateway',
    '403 from the backend',
    '400 or 422',
    '401 or 403',
  ]);
  expect(resultOf(report, 'DELETE /things/{id}', 'success')).toMatchObject({
    expected: '404 or 2xx',
    unconfirmed: [expect.stringContaining('Set writes to own.')],
  });
  expect(resultOf(report, 'POST /search', 'success').unconfirmed).toEqual([expect.stringContaining('changesNothing')]);
  expect(resultOf(report, 'POST /reindex', 'success').reason).toMatch(
    /writes=own.*send: refusals.*changesNothing.*waiver/,
  );
});

test('a wrong backend path is not confirmed by its 404, nor blamed on the gateway', async () => {
  const stack = await startStack({
    paths: { '/things/{id}': { ...withIds('id'), delete: {} } },
    config: { backend: { rewrite: { '/things': '/wrong' } } },
    serve: () => ({ status: 404 }),
    backendFirst: ({ url, headers }) =>
      url.startsWith('/wrong') && headers['functions-key'] === 'the-backend-key' && { status: 404 },
  });
  const report = await stack.run();
  expect(matrix(report)).toEqual({ 'DELETE /things/{id}': 'PPIUI' });
  for (const index of [2, 4]) expect(report.results[index].reason).toContain('backend.rewrite');
});

test('a refused token that is not a JWT points to the ready token', async () => {
  const { results } = await (await startStack({})).run({ valid_token: 'null' }, { scenarios: ['success'] });
  expect(results[0].reason).toMatch(/not a JWT.*valid_token/);
});
