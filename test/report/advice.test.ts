import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { loadConfig } from '../../src/config/load.ts';
import { configBlock } from '../../src/report/advice.ts';
import { causesOf, causeText } from '../../src/report/causes.ts';
import { operationNamer } from '../../src/report/operation-globs.ts';
import { globMatcher } from '../../src/text/glob.ts';
import { folderWith } from '../support/files.ts';
import { HOSTILE, manyRows, sample, written } from './sample.ts';

const PUBLIC = { kind: 'access', access: 'public' };
const expecting = (status) => ({ kind: 'expect', scenario: 'invalid-key', status });
const needing = (...names) => ({ kind: 'parameter', names });
const owning = (key) => ({ kind: 'ownership', key });
const WAIVER = { kind: 'waiver' };
const LOGIN = { request: 'POST /login', body: { email: '{{username}}', password: '{{password}}' } };
const setting = (path, value) => ({ kind: 'setting', path, value });

/** A report from each operation's fixes, one a check from invalid-key on. With none, invalid-key passes with 403. */
function withFixes(fixes, changes) {
  const rows = Object.entries(fixes).map(([name, own]) => [name, 'F'.repeat(own.length) || 'P']);
  const report = sample(Object.fromEntries(rows), { allOperations: { count: rows.length, sha256: '' }, ...changes });
  const all = Object.values(fixes).flat();
  for (const result of report.results) if (result.verdict === 'fail') result.fix = all.shift();
  return report;
}

test.each([
  [
    'a status that all got',
    { 'GET /a': [expecting(400)], 'GET /b': [expecting(400)] },
    { expect: { 'invalid-key': 400 } },
  ],
  [
    'a status that most got, beside one that passes and one of its own',
    { ...manyRows(3, () => [expecting(400)]), 'GET /a': [], 'GET /b': [expecting(404)] },
    { expect: { 'invalid-key': [400, 403] }, operations: { 'GET /b': { expect: { 'invalid-key': 404 } } } },
  ],
  [
    'a status that few got',
    { ...manyRows(3, () => []), 'GET /a/b': [expecting(400)], 'PUT /a': [expecting(400)] },
    { operations: { '* /a/**': { expect: { 'invalid-key': 400 } } } },
  ],
  [
    'a 2xx, which must not reach operations that refuse',
    { ...manyRows(3, () => [expecting(200)]), 'GET /a': [] },
    { operations: { 'GET /items/**': { expect: { 'invalid-key': 200 } } } },
  ],
  [
    'open reads beside a guarded write',
    { 'GET /x/y': [PUBLIC], 'GET /x/y/{id}': [PUBLIC], 'PUT /x/y': [], 'GET /x/yz': [], 'GET /health': [PUBLIC] },
    { operations: { 'GET /x/y/**': { access: 'public' }, 'GET /health': { access: 'public' } } },
  ],
  [
    'several fixes of one operation',
    {
      'POST /a': [expecting(400), { kind: 'access', access: 'signed-in' }, PUBLIC, { kind: 'send-refusals' }],
      'GET /a': [],
    },
    { operations: { 'POST /a': { access: 'public', send: 'refusals', expect: { 'invalid-key': 400 } } } },
  ],
  [
    'settings that disagree, or add up',
    {
      'GET /a': [setting(['gateway', 'vendor'], 'kong'), setting(['backend', 'rewrite'], { '/a': '/' })],
      'GET /b': [setting(['gateway', 'vendor'], 'aws'), setting(['backend', 'rewrite'], { '/b': '' })],
      'GET /c': [setting(['gateway', 'vendor'], 'aws'), setting(['gateway', 'message'], 'No')],
    },
    { gateway: { vendor: 'aws', message: 'No' }, backend: { rewrite: { '/a': '/', '/b': '' } } },
  ],
  [
    'settings that are nested',
    {
      'GET /a': [setting([], { token: { cookie: 'sid' }, login: LOGIN })],
      'GET /b': [setting(['token'], { cookie: 'sid' })],
    },
    { token: { cookie: 'sid' }, login: LOGIN },
  ],
  [
    'writes that may be open to all, which only a waiver suits',
    { 'POST /logout': [WAIVER, WAIVER], 'POST /me/ping': [WAIVER], 'GET /a': [] },
    { waivers: [{ operations: ['POST /logout', 'POST /me/ping'], reason: expect.any(String) }] },
  ],
  ['ownership, which is not chosen for the user', { 'GET /a': [owning('* /a/**')] }, { operations: null }],
  ['parameters, which stay unset until they are filled in', { 'GET /a': [needing('id')] }, { parameters: null }],
])('%s', async (_, fixes, config) => {
  const block = configBlock(withFixes(fixes));
  expect(parse(block)).toEqual(config);
  await expect(loadConfig(`${folderWith({ 'a.yaml': block })}/a.yaml`)).resolves.toBeDefined();
});

test('the block says what each line gives up, and which parameters unlock most', () => {
  const report = withFixes({
    ...manyRows(9, () => [expecting(400), needing('owner', 'repo')]),
    ...Object.fromEntries(
      [...'abcccdde'].map((name, index) => [`GET /${index}`, [expecting(400), needing(name, 'owner')]]),
    ),
    'GET /health': [PUBLIC],
  });
  expect(configBlock(report)).toMatchInlineSnapshot(`
    "# Nothing here has been applied. Where the config has one of these keys
    # already, merge the two: a key may stand only once.
    expect:
      # Your decision: invalid-key passes on 400, so a wrong 400 goes unnoticed.
      invalid-key: 400 # 17 checks
    operations:
      # Your decision: anyone may call these. No key or token check is tested.
      GET /health: { access: public }
    parameters:
      # Fill in a real value for each, and remove its #. That unlocks 15 of 17 operations.
      # owner: <a real value> # 17 operations
      # repo: <a real value> # 9 operations
      # c: <a real value> # 3 operations
      # d: <a real value> # 2 operations
      # a: <a real value> # 1 operation"
  `);
});

test('a name that several resources use is offered for each, and the lines work once they are filled in', async () => {
  const block = configBlock(
    withFixes({
      'GET /teams/{id}': [needing('id'), PUBLIC],
      'GET /teams/{id}/members': [needing('id'), PUBLIC],
      'GET /{owner}/hooks/{id}': [needing('owner', 'id')],
    }),
  );
  const filled = block.replace(/# (.*)<a real value>/g, '$17');
  expect(await loadConfig(`${folderWith({ 'a.yaml': filled })}/a.yaml`)).toMatchObject({
    parameters: { owner: 7 },
    operations: {
      '* /teams/{id}/**': { parameters: { id: 7 } },
      '* /{owner}/hooks/{id}/**': { parameters: { id: 7 } },
    },
  });
  expect(block).toMatch(/teams.*# 2 operations\n.*hooks.*# 1 operation/);
});

test('each resource gets one ownership line, which works once it is chosen, also beside a line of the same key', async () => {
  const block = configBlock(
    withFixes({
      'GET /notes': [owning('* /notes/**')],
      'GET /notes/{id}': [owning('* /notes/**')],
      'GET /report': [owning('GET /report'), expecting(400)],
    }),
  );
  const chosen = block.replace(/# (.*ownership: ).*<owned \| tenant \| shared>"?/g, '$1tenant');
  const { operations } = await loadConfig(`${folderWith({ 'a.yaml': chosen })}/a.yaml`);
  const settingsOf = (name) => Object.entries(operations).flatMap(([key, own]) => (globMatcher(key)(name) ? own : []));
  expect(settingsOf('GET /notes/{id}')).toEqual([{ ownership: 'tenant' }]);
  expect(settingsOf('GET /report')).toEqual([{ expect: { 'invalid-key': 400 } }, { ownership: 'tenant' }]);
});

test('there is no block without a fix, or for known results', () => {
  const report = withFixes({ 'GET /a': [PUBLIC], 'GET /b': [undefined] });
  report.results[0].known = true;
  expect(configBlock(report)).toBeUndefined();
});

test('a run of some operations gets no glob, which might cover the others', () => {
  const report = withFixes(
    manyRows(2, () => [PUBLIC]),
    { allOperations: { count: 3, sha256: '' } },
  );
  expect(Object.keys(parse(configBlock(report)).operations)).toEqual(['GET /items/0', 'GET /items/1']);
});

test('keys cover exactly the operations that they were made for', () => {
  const path = fc.array(fc.constantFrom('/a', '/ab', '/{id}', '/', '#x', '?y'), { maxLength: 3 });
  const name = fc.tuple(fc.constantFrom('GET', 'PUT'), path).map(([method, rest]) => `${method} /a${rest.join('')}`);
  const property = fc.property(fc.uniqueArray(name), fc.nat(8), (all, count) => {
    const tests = operationNamer(all)(all.slice(0, count)).map(({ key }) => globMatcher(key));
    expect(all.filter((operation) => tests.some((matches) => matches(operation)))).toEqual(all.slice(0, count));
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});

test('text from a description stays text, in the block and where it is shown', () => {
  const text = `${HOSTILE.replaceAll('*', '')} ##[error]`;
  const report = withFixes({ [`GET /${text}`]: [PUBLIC, needing(text), setting(['gateway', 'message'], text)] });
  const block = configBlock(report);
  expect(parse(block)).toEqual({
    gateway: { message: text },
    operations: { [`GET /${text}`]: { access: 'public' } },
    parameters: null,
  });
  const { terminal, markdown } = written(report);
  for (const output of [terminal, markdown]) expect(output).toContain(`\n${block}\n`);
});

describe('600 failures with many causes', () => {
  const report = withFixes(manyRows(1200, (index) => (index % 2 ? [PUBLIC] : [])));
  for (const [index, result] of report.results.entries()) {
    if (result.finding && index > 500) result.finding = { ...result.finding, title: `Fault ${index % 80}.` };
  }

  test('the terminal stays short, and ends with the causes and valid config', () => {
    const { terminal, html } = written(report);
    expect(terminal.split('\n').length).toBeLessThan(110);
    const [, block] = /Causes, largest first\n {2}- 250 failures.*Config to paste\n\n(.*?)\n\n/s.exec(terminal);
    expect(Object.keys(parse(block).operations)).toHaveLength(15);
    expect(block.split('\n')).toHaveLength(20);
    expect(block).toContain('585 more');
    expect(html.match(/\{ access: public \}/g)).toHaveLength(600);
  });
});

test('refusals that proved nothing count towards the cause that kept the valid call out', () => {
  const report = sample({ 'GET /a': 'IIIF', 'GET /b': 'FPPP', 'GET /c': 'FPPP' });
  for (const result of report.results.slice(0, 3)) result.finding = { ...result.finding, cause: 'no-success' };
  report.results[3].finding = { ...report.results[3].finding, title: 'The key was refused.' };
  expect(causesOf(report).causes.map(causeText)).toEqual([
    '1 failure (success), which left 3 more checks inconclusive: The key was refused.',
    '2 failures (invalid-key): The backend accepted it.',
  ]);
});
