import { expect, test } from 'vitest';
import { catalogue, isMandated } from '../../src/plan/catalogue.ts';
import { usersConfig } from '../support/files.ts';
import { runWith } from '../support/runs.ts';
import { mockStack } from '../support/servers.ts';
import { EXTENDED_FAULTS, OPERATIONS, OWNER_FAULTS } from './users.ts';

const ONE = { extended: true, operations: ['createUser'] };
const GATEWAY_FAULTS = Object.keys(EXTENDED_FAULTS).filter((fault) => fault.startsWith('gateway'));

/** What did not pass, by scenario. */
const faulted = ({ results }) =>
  Object.fromEntries(
    results.filter(({ verdict }) => verdict !== 'pass').map((result) => [result.scenario, result.verdict]),
  );
const all = (scenarios, verdict) => Object.fromEntries(scenarios.map((scenario) => [scenario, verdict]));

test('each extended scenario has a fault', () => {
  const extended = catalogue(['Users.Read.All', 'Users.Delete.All']).filter((scenario) => !isMandated(scenario));
  const caught = Object.values({ ...EXTENDED_FAULTS, ...OWNER_FAULTS }).flatMap((checks) =>
    checks.map((check) => check.split(' ')[0]),
  );
  expect(new Set(caught)).toEqual(new Set(extended.map(({ id }) => id)));
});

test.each([
  ['own', 0, 0],
  // Unconfirmed: the three writes' success and role scenarios, and the two invalid bodies.
  // Skipped: the peer's two writes, and the two writes of a read-only field.
  ['none', 8, 4],
])('the healthy mock passes with writes=%s', async (writes, unconfirmed, skipped) => {
  const mock = await mockStack();
  const before = structuredClone(mock.users);
  const { summary, leftovers } = await runWith({ ...mock.variables, writes }, { extended: true });
  expect(summary).toEqual({ pass: 97 - skipped, fail: 0, inconclusive: 0, skipped, unconfirmed });
  expect([mock.users, leftovers]).toEqual([before, []]);
});

test.each(Object.entries(EXTENDED_FAULTS))('%s fails %s, while the five pass', async (fault, scenarios) => {
  const mock = await mockStack({ faults: [fault] });
  const before = structuredClone(mock.users);
  const report = await runWith({ ...mock.variables, writes: 'own' }, ONE);
  expect(faulted(report)).toEqual(all(scenarios, 'fail'));
  expect([mock.users, report.leftovers]).toEqual([before, []]);
});

test("without the gateway's message, a refusal that is the backend's still fails", async () => {
  const options = { ...ONE, scenarios: ['!read-only-field'], config: usersConfig({ gateway: undefined }) };
  expect(faulted(await runWith((await mockStack()).variables, options))).toEqual({});
  const report = await runWith((await mockStack({ faults: GATEWAY_FAULTS })).variables, options);
  expect(faulted(report)).toEqual(
    all(
      GATEWAY_FAULTS.flatMap((fault) => EXTENDED_FAULTS[fault]),
      'fail',
    ),
  );
});

test("a token refusal without the config's message fails", async () => {
  const config = usersConfig({ gateway: { message: 'Another message.' } });
  const scenarios = ['invalid-key', 'no-role', 'success', 'missing-key', 'forged-token'];
  const report = await runWith((await mockStack()).variables, { ...ONE, config, scenarios });
  expect(faulted(report)).toEqual(all(['no-role', 'forged-token'], 'fail'));
});

test.each(Object.entries(OWNER_FAULTS))('%s fails %s, and nothing else', async (fault, checks) => {
  const mock = await mockStack({ faults: [fault] });
  const before = structuredClone(mock.users);
  const { results, leftovers } = await runWith({ ...mock.variables, writes: 'own' }, { extended: true });
  const nameOf = (operation) => Object.keys(OPERATIONS).find((name) => OPERATIONS[name] === operation);
  const failed = results.filter(({ verdict }) => verdict !== 'pass');
  expect(failed.map(({ verdict, scenario, operation }) => `${verdict} ${scenario} ${nameOf(operation)}`)).toEqual(
    checks.map((check) => `fail ${check}`),
  );
  expect([mock.users, leftovers]).toEqual([before, []]);
});

test('a missing identity skips its check and says how to supply it; a token with another defect is not sent', async () => {
  const { variables, issuer } = await mockStack();
  const roles = ['Users.Write.All'];
  const report = await runWith(
    {
      ...variables,
      backend_key: undefined,
      expired_client_id: undefined,
      expired_client_secret: undefined,
      no_expiry_token: await issuer.sign({ roles, exp: undefined, aud: 'api://other' }),
      wrong_audience_token: await issuer.sign({ roles, exp: 1, aud: 'api://other' }),
      role_users_read_all_token: await issuer.sign({ roles: [...roles, 'Users.Read.All'] }),
    },
    ONE,
  );
  const unsent = ['no-expiry-token', 'wrong-audience', 'role:Users.Read.All'];
  expect(faulted(report)).toEqual({
    ...all(['expired-token', 'backend-invalid-token', 'read-only-field'], 'skipped'),
    ...all(unsent, 'inconclusive'),
  });
  expect(report.results.filter(({ exchange, verdict }) => exchange && verdict !== 'pass')).toEqual([]);
  expect(report.results.find(({ scenario }) => scenario === 'expired-token').reason).toContain('expired_token');
});

test('each derived request differs from the valid one in one header', async () => {
  const mock = await mockStack();
  const scenarios = ['success', 'missing-key', 'missing-token', 'wrong-scheme', 'unsigned-token', 'forged-token'];
  const { results } = await runWith(mock.variables, { operations: ['searchUsers'], scenarios });
  const [valid, ...derived] = results.map(({ exchange: { request } }) => ({
    url: request.url,
    ...Object.fromEntries(request.headers),
  }));
  const differences = derived.map((request) =>
    Object.keys({ ...valid, ...request }).filter((key) => request[key] !== valid[key]),
  );
  expect(differences).toEqual([['Apim-Subscription-Key'], ...Array(4).fill(['Authorization'])]);
});
