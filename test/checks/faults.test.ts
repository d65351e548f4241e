import { describe, expect, test } from 'vitest';
import { FAULTS } from '../../src/mock/faults.ts';
import { matrix, runWith } from '../support/runs.ts';
import { mockStack } from '../support/servers.ts';
import { DATA_FAULTS, EXTENDED_FAULTS, OPERATIONS } from './users.ts';

// A row's letters are the verdicts of invalid-key, no-role, pentest-only, success and invalid-backend-credential.
const VERDICTS = {
  'gateway-no-key-check': 'FPPPP',
  'gateway-no-role-check': 'PFPPP',
  'gateway-blocks-pentest': 'PPFPP',
  'gateway-answers-403': 'PPIPP',
  'backend-no-role-check': 'PPFPP',
  'backend-no-credential-check': 'PPPPF',
  'gateway-leaves-key-to-backend': 'FPPPP',
  'gateway-leaves-role-to-backend': 'PFPPP',
  firewall: 'IIIII',
  'gateway-500': 'IIIII',
  'missing-route': 'IIIII',
  quota: 'IIIII',
  'ip-filter': 'IIIII',
  'login-redirect': 'FFFFI',
  'everything-401': 'IIIFI',
  'backend-down': 'IIIII',
  'backend-stopped': 'IIIII',
};
const ROWS = Object.entries(VERDICTS);
const NAMES = Object.keys(OPERATIONS);

/** Under `none`, a write's success is unconfirmed. */
function expected(name, verdicts, writes) {
  return writes === 'none' && !OPERATIONS[name].startsWith('GET') ? verdicts.replace(/^(...)P/, '$1U') : verdicts;
}

function table(verdictsOf, writes, names = NAMES) {
  return Object.fromEntries(names.map((name) => [OPERATIONS[name], expected(name, verdictsOf(name), writes)]));
}

async function runOn(faults, writes, options) {
  const mock = await mockStack({ faults });
  const before = structuredClone(mock.users);
  const report = await runWith({ ...mock.variables, writes }, options);
  return { report, before, after: mock.users };
}

function expectNoTrace({ report, before, after }) {
  expect(after).toEqual(before);
  expect(report.leftovers).toEqual([]);
}

test('every fault of the mock is tested', () => {
  const apart = ['rate-limit', 'backend-hangs', 'cache-before-checks', 'cache-before-backend'];
  expect([...Object.keys(VERDICTS), ...apart, ...Object.keys({ ...EXTENDED_FAULTS, ...DATA_FAULTS })].sort()).toEqual(
    Object.keys(FAULTS).sort(),
  );
});

describe.each([
  ['none', NAMES],
  ['own', ['createUser', 'deleteUser']],
])('with writes=%s', (writes, operations) => {
  test.each([['no fault', 'PPPPP'], ...ROWS])('%s gives %s', async (fault, verdicts) => {
    const { report, before, after } = await runOn(fault in FAULTS ? [fault] : [], writes, { operations });
    expect(matrix(report)).toEqual(table(() => verdicts, writes, operations));
    expect(after).toEqual(before);
    // Where a create's connection is dropped and no list answers, nothing shows that it made nothing.
    expect(report.leftovers.map(({ resource }) => resource)).toEqual(fault === 'backend-down' ? ['/users/v2/?'] : []);
  });
});

test('a rate limit is waited for', async () => {
  const operations = ['searchUsers', 'getUser'];
  expect(matrix((await runOn(['rate-limit'], 'none', { operations })).report)).toEqual(
    table(() => 'PPPPP', 'none', operations),
  );
});

describe('a fault on one operation', () => {
  // The search stays healthy, since it supplies the id that getUser reads.
  const broken = NAMES.slice(1);
  const groups = Array.from({ length: Math.ceil(ROWS.length / broken.length) }, (_, group) =>
    ROWS.slice(group * broken.length, (group + 1) * broken.length),
  );
  test.each(groups.map((rows) => [rows.map(([fault]) => fault).join(', '), rows]))(
    '%s: each shows only there',
    async (_, rows) => {
      const ran = await runOn(
        rows.map(([fault], index) => `${fault}:${broken[index]}`),
        'none',
      );
      expect(matrix(ran.report)).toEqual(table((name) => rows[broken.indexOf(name)]?.[1] ?? 'PPPPP', 'none'));
      expectNoTrace(ran);
    },
  );

  test.each(['missing-route', 'everything-401', 'login-redirect', 'quota', 'backend-down'])(
    '%s on the delete: nothing is created that could not be removed',
    async (fault) => {
      const ran = await runOn([`${fault}:deleteUser`], 'own');
      expect(matrix(ran.report)).toEqual(table((name) => (name === 'deleteUser' ? VERDICTS[fault] : 'PPPPP'), 'none'));
      expectNoTrace(ran);
    },
  );

  test('a create that hangs after its work is found by its tag, and removed', async () => {
    const ran = await runOn(['backend-hangs:createUser'], 'own', {
      timeout: 1,
      operations: ['createUser'],
      scenarios: ['success'],
    });
    expect(matrix(ran.report)).toEqual({ 'POST /users/v2': 'I' });
    expectNoTrace(ran);
  });
});

test('a backend that stores the harmless form is inconclusive, and the report says that data may have changed', async () => {
  const { report, before, after } = await runOn(['backend-no-validation'], 'none', { operations: ['createUser'] });
  expect(matrix(report)).toEqual({ 'POST /users/v2': 'PPUIU' });
  expect(report.results.filter(({ mayHaveChanged }) => mayHaveChanged)).toHaveLength(1);
  expect(report.leftovers).toHaveLength(1);
  expect(after.size).toBe(before.size + 1);
});

test('a harmless write that is let through is told from one that is served', async () => {
  const { report } = await runOn(['backend-no-role-check'], 'none', { operations: ['deleteUser'] });
  expect(report.results[2]).toMatchObject({
    status: 404,
    finding: { cause: 'let-through:rejected', layer: 'backend' },
  });
});

test('a create that the handshake refuses is not listed as left behind', async () => {
  const mock = await mockStack({ backendCredential: 'certificate' });
  const before = structuredClone(mock.users);
  const options = { caFile: mock.caFile, operations: ['createUser'] };
  const report = await runWith({ ...mock.variables, writes: 'own' }, options);
  expect(matrix(report)).toEqual({ 'POST /users/v2': 'PPPPP' });
  expectNoTrace({ report, before, after: mock.users });
});

test.each([
  ['cache-before-checks', 'FFFPP'],
  ['cache-before-backend', 'PPFPP'],
])('%s fails the first run, on the reads', async (fault, verdicts) => {
  const ran = await runOn([fault], 'none');
  expect(matrix(ran.report)).toEqual(
    table((name) => (OPERATIONS[name].startsWith('GET') ? verdicts : 'PPPPP'), 'none'),
  );
});
