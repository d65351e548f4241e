import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { markKnown, updatedBaseline } from '../../src/report/baseline.ts';
import { readBaseline, writeBaseline } from '../../src/report/baseline-file.ts';
import { conclude } from '../../src/result/summary.ts';
import { environmentOf, folderWith, USERS_CONFIG, usersConfig } from '../support/files.ts';
import { gatefive } from '../support/processes.ts';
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

test('the file is the same for entries in any order, and is read back whole', () => {
  const entries = [...BASELINE, { ...BASELINE[0], api: 'constructor', environment: 'a "b"' }];
  const file = join(folderWith(), 'known.json');
  const textOf = (list) => {
    writeBaseline(file, list);
    return readFileSync(file, 'utf8');
  };
  expect(JSON.parse(textOf([]))).toEqual({ formatVersion: 1, known: {} });
  expect(textOf(entries.toReversed())).toBe(textOf(entries));
  expect(new Set(readBaseline(file))).toEqual(new Set(entries));
});

test('a baseline passes its known failure in every format, blocks a new one and reports a fixed one', async () => {
  const cwd = folderWith();
  const config = usersConfig({ baseline: join(cwd, 'known.json') });
  const runWithFault = async (operation, ...flags) => {
    const { variables } = await mockStack({ faults: operation ? [`backend-no-role-check:${operation}`] : [] });
    const env = join(folderWith({ 'test.json': environmentOf(variables) }), 'test.json');
    const args = ['--config', config, '--env', env, '--report-dir', 'reports', '--operation', 'GET /**', ...flags];
    return { ...(await gatefive(['run', ...args], { cwd })), variables };
  };
  const update = await runWithFault('searchUsers', '--update-baseline');
  expect(update.code).toBe(0);
  const text = readFileSync(join(cwd, 'known.json'), 'utf8');
  expect(JSON.parse(text).known.users.test).toMatchObject([{ operation: 'GET /users/v2', scenario: 'pentest-only' }]);
  expect(text).not.toContain(update.variables.subscription_key);

  expect(await runWithFault('searchUsers')).toMatchObject({ code: 0, stdout: expect.stringContaining('KNOWN FAIL') });
  const { json, junit, sarif } = formatsIn(join(cwd, 'reports'));
  expect(JSON.parse(json).results.filter(({ known }) => known)).toMatchObject([{ verdict: 'fail', status: 200 }]);
  expect(elementsOf(junit)('testsuite')).toMatchObject([{ failures: '0', skipped: '1' }]);
  expect(sarifRun(sarif).results).toMatchObject([{ level: 'note', suppressions: [{ kind: 'external' }] }]);
  expect((await gatefive(['report', 'reports', '--report-dir', 'merged'], { cwd })).code).toBe(0);

  const other = await runWithFault('getUser');
  expect(other).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Fixed since.*GET \/users\/v2: pentest-only/s),
  });
  expect(readFileSync(join(cwd, 'known.json'), 'utf8')).toBe(text);
});

test.each([
  [['--baseline', 'absent.json'], 'no such baseline'],
  [['--update-baseline'], 'no baseline to update'],
  [['--baseline', 'notes.json', '--update-baseline'], 'notes.json: not a baseline'],
  [['--baseline', 'lint.json', '--update-baseline'], "lint's baseline"],
  [['--baseline', 'damaged.json', '--update-baseline'], 'at known.users.test.0'],
])('%j is refused before anything is sent or written', async (flags, phrase) => {
  const files = {
    'notes.json': '{}',
    'lint.json': '{"formatVersion":1,"accepted":{}}',
    'damaged.json': '{"formatVersion":1,"known":{"users":{"test":[1]}}}',
  };
  const api = await recordingServer();
  const args = ['run', '--config', USERS_CONFIG, '--var', `token_url=${api.url}`, '--var', 'valid_client_id=a'];
  const { code, stderr, cwd } = await gatefive([...args, '--var', 'valid_client_secret=b', ...flags], {
    cwd: folderWith(files),
  });
  expect([code, stderr, api.requests]).toEqual([2, expect.stringContaining(phrase), []]);
  for (const [name, text] of Object.entries(files)) expect(readFileSync(join(cwd, name), 'utf8')).toBe(text);
});
