import { expect, test } from 'vitest';
import { usualExpectation } from '../../src/engine/scenarios/scenario.ts';
import { planOf, runSite } from '../sites/in-memory.ts';
import { report } from '../sites/layered.ts';
import { CREDENTIALS } from '../sites/stack.ts';
import { ROLE } from '../sites/tokens.ts';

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
  const plan = await planOf({ paths: { '/things': { get } } }, { config: { ...config, roles }, scenarios: ['role:*'] });
  const [{ checks, metadata }] = plan.operations;
  expect(checks.map(({ scenario }) => usualExpectation(scenario, metadata))).toEqual(
    roles.accepted.map((each) => (each === role ? 'success' : [403])),
  );
});

test('with no roles known for an operation, what was seen is reported as skipped', async () => {
  const options = { config: { roles: { accepted: [ROLE] } }, scenarios: ['role:*'] };
  const { results } = await runSite(report(), { role_field_all_token: CREDENTIALS.valid_token }, options);
  expect(results).toMatchObject([{ verdict: 'skipped', skipCause: 'lacking', status: 200 }]);
});
