import { expect, test } from 'vitest';
import { catalogue } from '../../src/plan/catalogue.ts';
import { having, resultOf } from '../sites/verdicts.ts';
import { usersConfig } from '../support/files.ts';
import { runWith } from '../support/runs.ts';
import { mockStack } from '../support/servers.ts';
import { DATA_FAULTS, EXTENDED_FAULTS, OPERATIONS } from './users.ts';

// The scenarios that are left out take most of a run's calls, and have faults of their own below.
const COSTLY = ['!other-*', '!path-spelling', '!older-version'];
const ONE = { extended: true, operations: ['createUser'], scenarios: COSTLY };
const GATEWAY_FAULTS = Object.keys(EXTENDED_FAULTS).filter((fault) => fault.startsWith('gateway'));

/** What did not pass, by scenario. */
const faulted = ({ results }) =>
  Object.fromEntries(
    results.filter(({ verdict }) => verdict !== 'pass').map((result) => [result.scenario, result.verdict]),
  );
const all = (scenarios, verdict) => Object.fromEntries(scenarios.map((scenario) => [scenario, verdict]));

test('each extended scenario has a fault', () => {
  const scenarios = catalogue({ roles: { matrix: ['Users.Read.All', 'Users.Delete.All'] } });
  const caught = [
    ...Object.values(EXTENDED_FAULTS).flat(),
    ...Object.values(DATA_FAULTS).map(([scenario]) => scenario),
  ];
  expect(scenarios.filter(({ id, mandated }) => !mandated && !caught.includes(id))).toEqual([]);
});

test.each([
  ['own', []],
  ['none', ['unconfirmed']],
])('the healthy mock is clean with writes=%s', async (writes, allowed) => {
  const mock = await mockStack();
  const before = structuredClone(mock.users);
  const report = await runWith({ ...mock.variables, writes }, { extended: true });
  expect(having(report, ...['fail', 'inconclusive', 'unconfirmed'].filter((word) => !allowed.includes(word)))).toEqual(
    [],
  );
  // Only a write may be left in doubt, or be skipped for want of a real one.
  const reads = report.results.filter(({ operation }) => operation.startsWith('GET'));
  expect(having({ results: writes === 'own' ? report.results : reads }, 'unconfirmed', 'skipped')).toEqual([]);
  expect([mock.users, report.leftovers]).toEqual([before, []]);
});

test.each(Object.entries(EXTENDED_FAULTS))('%s fails %s, while the five pass', async (fault, scenarios) => {
  const mock = await mockStack({ faults: [fault] });
  const before = structuredClone(mock.users);
  const report = await runWith({ ...mock.variables, writes: 'own' }, ONE);
  expect(faulted(report)).toEqual(all(scenarios, 'fail'));
  expect([mock.users, report.leftovers]).toEqual([before, []]);
});

test("without the gateway's message, a refusal that is the backend's still fails", async () => {
  const options = {
    ...ONE,
    scenarios: [...COSTLY, '!read-only-field'],
    config: usersConfig({ gateway: undefined }),
  };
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

test.each(Object.entries(DATA_FAULTS))('%s fails %j', async (fault, [scenario, names]) => {
  const mock = await mockStack({ faults: [fault] });
  const before = structuredClone(mock.users);
  const options = { scenarios: ['success', scenario] };
  const { results, leftovers } = await runWith({ ...mock.variables, writes: 'own' }, options);
  const failed = results.filter(({ verdict }) => verdict !== 'pass');
  expect(failed.map((result) => `${result.verdict} ${result.scenario} ${result.operation}`)).toEqual(
    names.map((name) => `fail ${scenario} ${OPERATIONS[name]}`),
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
    ...all(['expired-token', 'backend-invalid-token', 'backend-missing-token', 'read-only-field'], 'skipped'),
    ...all(unsent, 'inconclusive'),
  });
  expect(report.results.filter(({ exchange, verdict }) => exchange && verdict !== 'pass')).toEqual([]);
  expect(resultOf(report, 'expired-token')).toMatchObject({
    skipCause: 'lacking',
    reason: expect.stringContaining('expired_token'),
  });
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
