import { join } from 'node:path';
import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { readReport } from '../../src/report/read.ts';
import { reportSchema } from '../../src/report/schema.ts';
import { summarise } from '../../src/result/summary.ts';
import { command } from '../support/command.ts';
import { folderWith, ROOT, readData } from '../support/files.ts';
import { matrix, runWith } from '../support/runs.ts';
import { mockStack } from '../support/servers.ts';
import { sample, VERSION_1 } from './sample.ts';

const SCHEMA = join(ROOT, 'schemas/report.schema.json');
const shard = (index, total, rows, changes) => sample(rows, { shards: { covered: [index], total }, ...changes });
const report = (files, args = ['.']) => command(['report', ...args], { cwd: folderWith(files) });
const mergedBy = ({ cwd }, folder = 'merged') => readReport(join(cwd, folder, 'report.json'));

test('the published schema is current (renew it with "npx vitest run test/report -u")', async () => {
  await expect(`${JSON.stringify(z.toJSONSchema(reportSchema), null, 2)}\n`).toMatchFileSnapshot(SCHEMA);
});

// The fixture is never renewed: every release must read what the first one wrote.
test('a version 1 report is opened and merged whole', async () => {
  const original = readData(VERSION_1);
  expect(addFormats(new Ajv({ strict: false })).validate(readData(SCHEMA), original)).toBe(true);
  const half = (index) => {
    const operations = original.operations.filter((operation) => operation.index % 2 === index - 1);
    const isOwn = ({ operation }) => operations.some(({ name }) => name === operation);
    const [results, leftovers] = [original.results.filter(isOwn), original.leftovers.filter(isOwn)];
    return {
      ...original,
      shards: { covered: [index], total: 2 },
      operations,
      results,
      leftovers,
      summary: summarise(results),
    };
  };
  const alone = await report({}, [VERSION_1, '--report-dir', 'merged']);
  const halves = await report({ 'a.json': half(2), 'b.json': half(1) }, ['a.json', 'b.json', '--report-dir', 'merged']);
  expect(mergedBy(alone)).toEqual(original);
  expect(mergedBy(halves)).toEqual({ ...original, shards: { covered: [1, 2], total: 2 } });
  expect([alone.code, halves.code]).toEqual([1, 1]);
});

test('real shards merge to the unsharded run, in its order, and again in the same folder', async () => {
  const { variables } = await mockStack({ faults: ['backend-no-role-check:getUser'] });
  const [whole, ...shards] = await Promise.all(
    [undefined, 1, 2, 3].map((index) => runWith(variables, { shard: index && { index, total: 3 } })),
  );
  const folder = 'out/reports/users/test';
  const cwd = folderWith(Object.fromEntries(shards.map((part, index) => [`${folder}/${3 - index}/report.json`, part])));
  for (const _ of ['first', 'again']) {
    const merge = await command(['report', folder], { cwd });
    expect(merge.code).toBe(1);
    const merged = mergedBy(merge, folder);
    expect(Object.entries(matrix(merged))).toEqual(Object.entries(matrix(whole)));
    expect(merged).toMatchObject({ summary: whole.summary, operations: JSON.parse(JSON.stringify(whole.operations)) });
  }
});

test.for([
  ['a missing shard', { 'GET /b': 'PPPPP' }, 3, {}, [], 3],
  ['a missing shard and a failure', { 'GET /b': 'PPFPP' }, 3, {}, [], 1],
  ['an empty shard', {}, 2, {}, [], 0],
  ['an interrupted shard', {}, 2, { interrupted: true }, [], 3],
  ['an unconfirmed pass', { 'GET /b': 'PPPPU' }, 2, {}, [], 0],
  ['an unconfirmed pass, strictly', { 'GET /b': 'PPPPU' }, 2, {}, ['--strict'], 3],
])('%s', async ([, rows, total, changes, flags, code]) => {
  const files = {
    'a/report.json': shard(1, total, { 'GET /a': 'PPPPP' }),
    'b/report.json': shard(2, total, rows, changes),
  };
  const merge = await report(files, ['.', '--report-dir', 'merged', ...flags]);
  expect([merge.code, mergedBy(merge)]).toMatchObject([code, { shards: { covered: [1, 2], total }, ...changes }]);
});

const during = (from, to = from) => ({
  startedAt: `2026-01-0${from}T00:00:00.000Z`,
  finishedAt: `2026-01-0${to}T01:00:00.000Z`,
});
const RED = { 'GET /a': 'PPFPP', 'GET /b': 'PPPPP' };
const HERE = ['.', '--report-dir', '.'];

test.each([
  ['a later whole run', sample(RED, during(5)), HERE, 2],
  ['a later whole run above them', sample(RED, during(5)), ['.', '--report-dir', 'merged'], 2],
  ['a later whole run in the folder to write to', sample(RED, during(5)), ['1', '2', '--report-dir', '.'], 2],
  ['a whole run between them', sample(RED, during(3)), HERE, 2],
  ['a merge with a later shard', sample(RED, { ...during(2, 5), shards: { covered: [1, 2], total: 2 } }), HERE, 2],
  ['an earlier whole run', sample(RED, during(1)), HERE, 0],
])('green shards beside %s', async (_, standing, args, code) => {
  const shards = {
    '1/report.json': shard(1, 2, { 'GET /a': 'PPPPP' }, during(2)),
    '2/report.json': shard(2, 2, { 'GET /b': 'PPPPP' }, during(4)),
  };
  const merge = await report({ ...shards, 'report.json': standing }, args);
  expect([merge.code, mergedBy(merge, '.').summary.fail]).toEqual([code, code === 2 ? 1 : 0]);
});

const selection = (operations) => ({ operations, tags: [], scenarios: [], extended: false });
const allOperations = { count: 3, sha256: 'ab' };

test('runs of different operations that are not shards merge, and stay narrowed', async () => {
  const part = (name) => sample({ [name]: 'PPPPP' }, { selection: selection([name]), allOperations });
  const merge = await report({ 'a/report.json': part('GET /a'), 'b/report.json': part('GET /b') }, [
    '.',
    '--report-dir',
    'merged',
  ]);
  expect([merge.code, mergedBy(merge).selection]).toEqual([0, selection(['GET /a', 'GET /b'])]);
});

const first = shard(1, 2, { 'GET /a': 'PPPPP' }, { selection: selection([]), allOperations, weakExpectations: [] });
const second = shard(2, 2, { 'GET /b': 'PPFPP' });

test.each([
  [{ ...second, api: { ...second.api, slug: 'other' } }, '(other)'],
  [{ ...second, api: { ...second.api, sha256: 'cd' } }, 'SHA-256 cd'],
  [{ ...second, environment: 'production' }, '(production)'],
  [{ ...second, shards: { covered: [2], total: 3 } }, '(3)'],
  [{ ...second, shards: undefined }, '(none)'],
  [{ ...second, writes: 'any' }, '(any)'],
  [shard(2, 2, { 'GET /b': 'PPPPPP' }), 'scenarios'],
  [{ ...second, selection: selection(['!a']) }, '--operation !a'],
  [{ ...second, waivers: [{ operations: ['GET /b'], reason: 'Later.' }] }, 'waivers'],
  [{ ...second, allOperations: { count: 2, sha256: 'cd' } }, 'SHA-256 cd'],
  [{ ...second, weakExpectations: [{ scenario: 'no-role', statuses: [200] }] }, 'no-role'],
  [first, 'shard 1'],
  [{ ...first, shards: second.shards }, 'GET /a'],
  [{ ...second, formatVersion: 2 }, 'version 2'],
  [{ ...second, results: [{ ...second.results[0], verdict: 'fine' }] }, 'at results.0.verdict'],
  [{ ...second, operations: [] }, 'at results.0:'],
  [{ ...second, results: second.results.slice(0, 2) }, 'at summary'],
  [JSON.stringify(second).slice(0, 200), 'JSON'],
  [[], 'report.json'],
])('refusal %#: exit 2, with the file and the reason', async (other, phrase) => {
  const { code, stderr, stdout } = await report({ 'a.json': first, 'b.json': other }, ['a.json', 'b.json']);
  expect(stderr).toMatch(/^error: b\.json/);
  expect(stderr).toContain(phrase);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
});

test.each([
  ['absent.json', 'absent.json'],
  ['.', 'report.json'],
])('%s is refused', async (path, phrase) => {
  expect(await report({}, [path])).toMatchObject({ code: 2, stderr: expect.stringContaining(phrase) });
});

test('an earlier merge in the searched folder is no shard', async () => {
  const cwd = folderWith({ 'a/report.json': first, 'b/report.json': second });
  for (const _ of ['first', 'again'])
    expect(await command(['report', '.', '--report-dir', 'merged'], { cwd })).toMatchObject({ code: 1, stderr: '' });
});

test('the result is printed even if its files cannot be written', async () => {
  const { code, stdout, stderr } = await report({ 'a.json': second }, ['a.json', '--report-dir', 'a.json/below']);
  expect(stdout).toContain('FAILED');
  expect(stdout).not.toContain('Reports:');
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining('a.json/below') });
});
