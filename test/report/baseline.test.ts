import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { markKnown, updatedBaseline } from '../../src/report/baseline.ts';
import { baselineText, readBaseline } from '../../src/report/baseline-file.ts';
import { conclude } from '../../src/result/summary.ts';
import { command } from '../support/command.ts';
import { environmentOf, folderWith, USERS_CONFIG, usersConfig } from '../support/files.ts';
import { varFlags } from '../support/processes.ts';
import { mockStack, recordingServer } from '../support/servers.ts';
import { elementsOf, sarifRun } from './parsers.ts';
import { formatsIn, sample } from './sample.ts';

const BASELINE = updatedBaseline(sample({ 'GET /a': 'FIP', 'GET /b': 'FPP' }), []);
const NARROWED = { selection: { operations: [], tags: [], scenarios: ['no-role'], extended: false } };

test.each([
  ['the same results', 'FIP', {}, 'held', 0],
  ['a new failure', 'FIF', {}, 'failed', 0],
  ['a new inconclusive result', 'FII', {}, 'unproven', 0],
  ['a known inconclusive check that fails', 'FFP', {}, 'failed', 0],
  ['a known failure that proves nothing', 'IIP', {}, 'unproven', 0],
  ['fixed checks', 'PUP', {}, 'held', 2],
  ['skipped checks', 'SSP', {}, 'held', 0],
  ['only a known failure', 'F', {}, 'held', 0],
  ['only a known inconclusive result', '-I', {}, 'unproven', 0],
  ['another environment', 'FIP', { environment: 'production' }, 'failed', 0],
  ['another API', 'FIP', { api: { slug: 'other' } }, 'failed', 0],
])('%s', (_, letters, changes, conclusion, fixed) => {
  const report = markKnown(sample({ 'GET /a': letters }, changes), 'file', BASELINE);
  expect([conclude(report), report.baseline.fixed.length]).toEqual([conclusion, fixed]);
});

test('a known check that fails for another cause is new', () => {
  const report = sample({ 'GET /a': 'FIP' });
  report.results[0].finding = { ...report.results[0].finding, cause: 'another' };
  expect(conclude(markKnown(report, 'file', BASELINE))).toBe('failed');
});

test.each([
  ['a run of some operations', 'PPP', {}, ['/b F']],
  ['a run of all, where one is gone', 'FPP', { allOperations: { count: 1 } }, ['/a F']],
  ['a run of some scenarios', '-U', NARROWED, ['/a F', '/a I', '/b F']],
  ['an interrupted run', 'III', { interrupted: true }, ['/a F', '/a I', '/b F']],
  ['a run that waives them', 'SSP', {}, ['/a F', '/a I', '/b F']],
  ['a run that could not repeat a failure', 'IPP', {}, ['/a F', '/a I', '/b F']],
  [
    'another environment',
    'PPF',
    { environment: 'other', allOperations: { count: 1 } },
    ['/a F', '/a F', '/a I', '/b F'],
  ],
])('an update from %s', (_, letters, changes, entries) => {
  const updated = updatedBaseline(sample({ 'GET /a': letters }, changes), BASELINE);
  const short = ({ operation, verdict }) => `${operation.slice(4)} ${verdict[0].toUpperCase()}`;
  expect(updated.map(short).sort()).toEqual(entries);
});

test.each([
  [401, 401, true],
  [401, 403, false],
  [403, 500, false],
  [403, null, false],
  [404, 500, false],
  [500, 503, true],
  [500, 403, true],
])('a check that got %s, and gets %s for the same cause, is known: %s', (before, after, isKnown) => {
  const [first, second] = [before, after].map((status) => {
    const report = sample({ 'GET /a': 'I' });
    Object.assign(report.results[0], { status, expected: '403 or 404' });
    return report;
  });
  expect(markKnown(second, 'file', updatedBaseline(first, [])).results[0].known ?? false).toBe(isKnown);
});

test('the file is the same for entries in any order, and is read back whole', () => {
  const other = { api: 'constructor', environment: 'a "b"', refusedWith: 401, notes: { ticket: [1] } };
  const entries = [...BASELINE, { ...BASELINE[0], ...other }];
  expect(JSON.parse(baselineText([]))).toEqual({ formatVersion: 1, known: {} });
  expect(baselineText(entries.toReversed())).toBe(baselineText(entries));
  const file = join(folderWith({ 'known.json': baselineText(entries) }), 'known.json');
  expect(new Set(readBaseline(file))).toEqual(new Set(entries));
});

test('a fault in a baseline that was edited by hand has its line', () => {
  const read = (from, to) => readBaseline(join(folderWith({ a: baselineText(BASELINE).replace(from, to) }), 'a'));
  expect(read('}\n      ]', '}, // SEC-1\r\n      ]')).toHaveLength(3);
  expect(() => read('"inconclusive"', '"accepted"')).toThrow(expect.objectContaining({ line: 7 }));
  expect(() => read('},\n', '}\n')).toThrow(expect.objectContaining({ place: expect.stringMatching(/^7:/) }));
});

const noted = (text) => text.replace('"cause"', '"ticket":"SEC-1","cause"');
const commented = (text) => text.replace('"}\n', '"} // SEC-1\n');

test.each([
  ['a field of an entry that stays', noted, ['searchUsers', 'getUser'], 'in the baseline'],
  ['a field of an entry that goes', noted, [], 'in a copy'],
  ['a comment, where nothing changes', commented, ['searchUsers'], 'in the baseline'],
  ['a comment, where something does', commented, ['searchUsers', 'getUser'], 'in a copy'],
  ["another API's entry under the same slug", (text) => text.replace('/users/v2', '/SEC-1'), [], 'in a copy'],
  ['nothing of the user', String, [], undefined],
])('an update keeps %s', async (_, edit, faulty, where) => {
  const cwd = folderWith();
  const update = async (operations) => {
    const { variables } = await mockStack({ faults: operations.map((name) => `backend-no-role-check:${name}`) });
    const flags = [
      '--baseline',
      'known.json',
      '--update-baseline',
      '--runner',
      'direct',
      '--scenario',
      'pentest-only,success',
    ];
    expect((await command(['run', '--config', USERS_CONFIG, ...flags, ...varFlags(variables)], { cwd })).code).toBe(0);
  };
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  await update(['searchUsers']);
  writeFileSync(join(cwd, 'known.json'), edit(read('known.json')));
  await update(faulty);
  const copies = readdirSync(cwd).filter((name) => name.endsWith('.bak'));
  expect(readBaseline(join(cwd, 'known.json'))).toHaveLength(faulty.length);
  expect(read('known.json').includes('SEC-1')).toBe(where === 'in the baseline');
  expect(copies.map(read)).toEqual(where === 'in a copy' ? [expect.stringContaining('SEC-1')] : []);
});

test("an update of lint's baseline keeps a comment in a copy", async () => {
  const text = '{ "formatVersion": 1, "accepted": { "kebab-case-path": ["#/paths/~1a"], } } // SEC-1';
  const cwd = folderWith({ 'lint.json': text });
  const { code } = await command(['lint', '--config', USERS_CONFIG, '--baseline', 'lint.json', '--update-baseline'], {
    cwd,
  });
  const texts = readdirSync(cwd).map((name) => readFileSync(join(cwd, name), 'utf8'));
  expect([code, texts]).toEqual([0, [expect.not.stringContaining('~1a'), text]]);
});

test('a baseline passes its known failure in every format, blocks a new one and reports a fixed one', async () => {
  const cwd = folderWith();
  const config = usersConfig({ baseline: join(cwd, 'known.json') });
  const runWithFault = async (operation, ...flags) => {
    const { variables } = await mockStack({ faults: operation ? [`backend-no-role-check:${operation}`] : [] });
    const env = join(folderWith({ 'test.json': environmentOf(variables) }), 'test.json');
    const args = [
      '--config',
      config,
      '--env',
      env,
      '--report-dir',
      'reports',
      '--operation',
      'GET /**',
      '--runner',
      'direct',
      ...flags,
    ];
    return { ...(await command(['run', ...args], { cwd })), variables };
  };
  const update = await runWithFault('searchUsers', '--update-baseline');
  expect(update.code).toBe(0);
  const text = readFileSync(join(cwd, 'known.json'), 'utf8');
  expect(JSON.parse(text).known.users.test).toMatchObject([{ operation: 'GET /users/v2', scenario: 'pentest-only' }]);
  expect(text).not.toContain(update.variables.subscription_key);

  expect((await runWithFault('searchUsers')).code).toBe(0);
  const { json, junit, sarif } = formatsIn(join(cwd, 'reports'));
  expect(JSON.parse(json).results.filter(({ known }) => known)).toMatchObject([{ verdict: 'fail', status: 200 }]);
  expect(elementsOf(junit)('testsuite')).toMatchObject([{ failures: '0', skipped: '1' }]);
  expect(sarifRun(sarif).results).toEqual([]);
  expect(sarif).toContain('GET /users/v2: pentest-only');
  expect((await command(['report', 'reports', '--report-dir', 'merged'], { cwd })).code).toBe(0);

  expect((await runWithFault('getUser')).code).toBe(1);
  const { fixed } = JSON.parse(formatsIn(join(cwd, 'reports')).json).baseline;
  expect(fixed).toEqual([{ operation: 'GET /users/v2', scenario: 'pentest-only' }]);
  expect(readFileSync(join(cwd, 'known.json'), 'utf8')).toBe(text);
});

test.each([
  [['--baseline', 'absent.json'], 'absent.json'],
  [['--update-baseline'], '--baseline'],
  [['--baseline', 'notes.json', '--update-baseline'], 'notes.json'],
  [['--baseline', 'lint.json', '--update-baseline'], 'lint.json'],
  [['--baseline', 'damaged.json', '--update-baseline'], 'damaged.json:1, at known.users.test.0'],
])('%j is refused before anything is sent or written', async (flags, phrase) => {
  const files = {
    'notes.json': '{}',
    'lint.json': '{"formatVersion":1,"accepted":{}}',
    'damaged.json': '{"formatVersion":1,"known":{"users":{"test":[1]}}}',
  };
  const api = await recordingServer();
  const args = ['run', '--config', USERS_CONFIG, '--var', `token_url=${api.url}`, '--var', 'valid_client_id=a'];
  const { code, stderr, cwd } = await command([...args, '--var', 'valid_client_secret=b', ...flags], {
    cwd: folderWith(files),
  });
  expect([code, stderr, api.requests]).toEqual([2, expect.stringContaining(phrase), []]);
  for (const [name, text] of Object.entries(files)) expect(readFileSync(join(cwd, name), 'utf8')).toBe(text);
});
