import { expect, test } from 'vitest';
import { loadPlan } from '../../src/plan/load.ts';
import { startStack } from '../checks/stack.ts';

const SCOPES = { security: [{ oauth: ['api://things/C'] }] };

test.each([
  [
    "the operation's config",
    { operations: { 'GET /things': { roles: ['A'] } }, roles: { byMethod: { GET: ['B'] } } },
    { 'x-roles': ['C'] },
    'A',
  ],
  ["the method's default", { roles: { byMethod: { get: ['B'] } } }, { 'x-roles': ['C'] }, 'B'],
  ['x-roles', {}, { 'x-roles': ['A'], ...SCOPES }, 'A'],
  ['the security scopes', {}, SCOPES, 'C'],
])('the role matrix takes its roles from %s first', async (_, config, get, role) => {
  const roles = { accepted: ['A', 'B', 'C'], ...config.roles };
  const { options } = await startStack({ paths: { '/things': { get } }, config: { ...config, roles } });
  const [{ checks }] = (await loadPlan({ ...options, scenarios: ['role:*'] })).operations;
  expect(checks.map((check) => check.metadata.expect)).toEqual(
    roles.accepted.map((each) => (each === role ? 'success' : [403])),
  );
});

test('with no roles known for an operation, what was seen is reported as skipped', async () => {
  const { run, values } = await startStack({ config: { roles: { accepted: ['Things.All'] } } });
  const { results } = await run({ role_things_all_token: values.valid_token }, { scenarios: ['role:*'] });
  expect(results).toMatchObject([{ verdict: 'skipped', status: 200 }]);
});
