// A report says how many operations it judged, and what it left out.
import { expect, test } from 'vitest';
import { closingOf } from '../../src/report/closing.ts';
import { coverageOf, hasAllOperations } from '../../src/report/coverage.ts';
import { indexHtml } from '../../src/report/estate/html.ts';
import { indexMarkdown } from '../../src/report/estate/markdown.ts';
import { overviewOf, standingOf } from '../../src/report/estate/overview.ts';
import { indexTerminal } from '../../src/report/estate/terminal.ts';
import { mergeReports } from '../../src/report/merge.ts';
import { notTested } from '../../src/report/not-tested.ts';
import { readReport } from '../../src/report/read.ts';
import { usersConfig } from '../support/files.ts';
import { runWith } from '../support/runs.ts';
import { mockStack } from '../support/servers.ts';
import { manyRows, sample, VERSION_1, written } from './sample.ts';

const described = (...names) => ({ allOperations: { count: names.length, sha256: 'ab', names } });
const byKind = (report) => Object.fromEntries(notTested(report).map((note) => [note.kind, note]));

/** The part "Not tested" of each report for people. */
function partsOf({ terminal, markdown, html }) {
  return [
    /^Not tested\n.*?\n\n/ms.exec(terminal)[0],
    /^### Not tested\n.*?\n(?=###|<details)/ms.exec(`${markdown}\n###`)[0],
    /<h2>Not tested<\/h2>.*?<\/section>/s.exec(html)[0],
  ].map((part) => part.replace(/\s+/g, ' '));
}

/** A report in which each of these letters is a skip with that cause, which is also its reason. */
const CAUSES = { w: 'waived', e: 'excused', h: 'shared', u: 'unsafe', l: 'lacking', n: 'no-case' };
function withSkips(rows, changes) {
  const plain = Object.entries(rows).map(([name, letters]) => [name, letters.replace(/[a-z]/g, 'S')]);
  const report = sample(Object.fromEntries(plain), changes);
  for (const [index, letter] of [...Object.values(rows).join('').replaceAll('-', '')].entries()) {
    if (CAUSES[letter]) Object.assign(report.results[index], { skipCause: CAUSES[letter], reason: CAUSES[letter] });
  }
  return report;
}

test.each([
  ['one pass or one failure is enough', { 'GET /a': 'SSSSU', 'GET /b': 'IIIIF' }, {}, [2, 2]],
  ['skipped and inconclusive checks judge nothing', { 'GET /a': 'SSSSS', 'GET /b': 'IISSS' }, {}, [0, 2]],
  ['an operation that was not selected counts', { 'GET /a': 'P' }, described('GET /a', 'GET /b'), [1, 2]],
  ["an own check's request counts", { 'GET /a': 'P', 'GET /debug': 'P' }, described('GET /a', 'GET /b'), [2, 3]],
  ['an earlier release gave only a number', { 'GET /a': 'P' }, { allOperations: { count: 9, sha256: '' } }, [1, 9]],
])('%s', (_, rows, changes, [judged, all]) => {
  const report = sample(rows, changes);
  expect(coverageOf(report)).toEqual({ judged, all });
  const { terminal, markdown, html } = written(report);
  for (const text of [terminal.trimEnd().split('\n').at(-1), markdown.split('\n')[2], html])
    expect(text).toContain(`${judged} of ${all} operations`);
});

test("an own check's request does not stand in for an operation that is missing", () => {
  const rows = { 'GET /a': 'P', 'GET /debug': 'P' };
  const isWhole = (...names) => hasAllOperations(sample(rows, described(...names)));
  expect([isWhole('GET /a'), isWhole('GET /a', 'GET /b')]).toEqual([true, false]);
});

test('a run that left nothing out says so in one line', () => {
  const report = sample({ 'GET /a': 'PPPPP' }, described('GET /a'));
  expect(notTested(report)).toEqual([]);
  for (const part of partsOf(written(report))) expect(part.length).toBeLessThan(120);
});

test('every operation that was not judged is named once, under its most telling reason', () => {
  const rows = {
    'GET /judged': 'PPPPP',
    'GET /waived': 'eeeww',
    'GET /unsafe': 'eeenu',
    'GET /excused': 'neeee',
    'GET /inconclusive': 'IIIII',
    'GET /unsent': '-----',
  };
  const report = withSkips(rows, described(...Object.keys(rows), 'GET /unselected'));
  const { details } = byKind(report).operations;
  const names = ['unselected', 'waived', 'unsafe', 'excused', 'inconclusive', 'unsent'];
  expect(details.map(({ subjects }) => subjects)).toEqual(names.map((name) => [`GET /${name}`]));
  for (const index of [1, 2, 3]) expect(details[index].text).toContain(names[index]);
  const [, ...files] = partsOf(written(report));
  for (const part of files) for (const name of names) expect(part).toContain(`GET /${name}`);
});

test('a scenario that was skipped everywhere has the reason of the judged operations, and what it needs', () => {
  const report = withSkips({ 'GET /a': 'Plne-', 'GET /b': 'PnnP-', 'GET /c': 'ww-w-' });
  report.scenarios[1].needs = 'The identity peer';
  expect(byKind(report)).toMatchObject({
    skipped: { scenarios: ['no-role'], details: [{ text: expect.stringMatching(/^lacking .*the identity peer/) }] },
    'no-case': { scenarios: ['pentest-only', 'invalid-backend-credential'] },
    checks: { details: [{ scenarios: ['success'], subjects: ['GET /a'] }] },
  });
  for (const part of partsOf(written(report))) expect(part).toMatch(/no-role.*identity peer/);
});

test('no kind is crowded out of any report by a long list', () => {
  const report = withSkips(manyRows(300, (index) => (index % 2 ? 'wwwww' : index % 4 ? 'FlPeP' : 'FlPPP')));
  for (const [index, result] of report.results.entries()) result.reason += ` ${Math.floor(index / 5)}`;
  report.unselectedScenarios = Array.from({ length: 25 }, (_, index) => ({
    ...report.scenarios[0],
    id: `left-${index}`,
  }));
  report.roleIdentities = ['role_editor'];
  Object.assign(report.operations[298], { shared: true });
  expect(Object.keys(byKind(report))).toEqual(['operations', 'unselected', 'skipped', 'roles', 'shared', 'checks']);
  const parts = partsOf(written(report));
  for (const part of parts)
    for (const name of ['waived', 'left-24', 'no-role', 'role_editor', 'GET /items/298', 'excused'])
      expect(part).toContain(name);
  expect(parts[0].length).toBeLessThan(1500);
});

test.each([
  ['POST /a', 'none', ['writes']],
  ['POST /a', 'own', []],
  ['GET /a', 'none', []],
])('%s under writes=%s leaves out %j', (name, writes, kinds) => {
  expect(Object.keys(byKind(sample({ [name]: 'PPPPP' }, { writes })))).toEqual(kinds);
});

test("an earlier release's report gives its skips, and does not claim to be whole", () => {
  const report = readReport(VERSION_1);
  const skips = report.results.filter(({ verdict }) => verdict === 'skipped');
  expect(skips).not.toEqual([]);
  expect(byKind(report)).toHaveProperty('unselected');
  for (const { reason } of skips) expect(partsOf(written(report))[0]).toContain(reason);
});

test('a run records what it left out, and its shards merge to the same', async () => {
  const { variables } = await mockStack();
  const config = usersConfig({
    operations: { getUser: { ownership: 'shared' } },
    waivers: [{ operations: ['deleteUser'], reason: 'Being retired.' }],
  });
  const values = {
    ...variables,
    scenarios: 'invalid-key,success',
    role_auditor_refresh_token: 'a-token',
    role_x_token: '',
  };
  const run = (shard) => runWith(values, { config, operations: ['!createUser'], shard });
  const [whole, ...shards] = await Promise.all([undefined, 1, 2].map((index) => run(index && { index, total: 2 })));
  expect(coverageOf(whole)).toEqual({ judged: 3, all: 5 });
  expect(byKind(whole)).toMatchObject({
    operations: { details: [{ subjects: ['POST /users/v2'] }, { subjects: ['DELETE /users/v2/{id}'] }] },
    unselected: { scenarios: expect.arrayContaining(['no-role', 'forged-token', 'role:Users.Read.All']) },
    roles: { subjects: expect.arrayContaining(['role_auditor']) },
    shared: { subjects: ['GET /users/v2/{id}'] },
  });
  expect(whole.roleIdentities).not.toContain('role_x');
  expect([...whole.scenarios, ...whole.unselectedScenarios].filter(({ proves }) => !proves)).toEqual([]);

  expect(shards.map((shard) => coverageOf(shard).all)).toEqual([5, 5]);
  const parts = shards.map((shard) => ({ file: '', report: readReport(`${written(shard).folder}/report.json`) }));
  const merged = mergeReports(parts);
  expect([coverageOf(merged), notTested(merged)]).toEqual([coverageOf(whole), notTested(whole)]);
});

test("a run counts an own check's request, and names a scenario whose identity is missing", async () => {
  const { variables } = await mockStack();
  const config = usersConfig({ checks: { 'no-debug': { request: 'GET /debug', expect: [401, 403, 404] } } });
  const values = Object.fromEntries(Object.entries(variables).filter(([name]) => !name.startsWith('expired_')));
  const report = await runWith(values, { config, scenarios: ['success', 'expired-*', 'check:*'] });
  expect(report.operations.map(({ name }) => name)).toContain('GET /debug');
  expect(coverageOf(report).all).toBe(6);
  expect(byKind(report).skipped.scenarios).toEqual(['expired-token']);
  expect(report.scenarios.find(({ id }) => id === 'expired-token').needs).toContain('expired');
});

test('a role matrix that ran is not missing', () => {
  const report = sample({ 'GET /a': 'P'.repeat(40) }, { roleIdentities: ['role_editor'] });
  expect(notTested(report)).toEqual([]);
});

test("an estate's index sums its APIs, and names what they left out", () => {
  const standing = (slug, rows) => {
    const report = sample(rows);
    report.api = { ...report.api, slug };
    report.unselectedScenarios = [{ ...report.scenarios[0], id: 'forged-token' }];
    return standingOf(report, closingOf(report));
  };
  const standings = [
    standing('orders', { 'GET /a': 'PPPPP', 'GET /b': 'SSSSS' }),
    standing('users', { 'GET /a': 'PPPPP' }),
    { slug: 'broken', state: 'untested', why: 'Unreadable.' },
  ];
  const overview = overviewOf(standings, { environment: 'test', startedAt: '', total: 3, missing: ['gone'] });
  const index = {
    terminal: indexTerminal(overview, false),
    markdown: [...indexMarkdown(overview)].join(''),
    html: indexHtml(overview),
  };
  for (const text of Object.values(index)) expect(text).toContain('2 of 3 operations');
  for (const part of partsOf(index)) {
    for (const name of ['orders', 'broken', 'gone', 'forged-token']) expect(part).toContain(name);
    expect(part).not.toContain('users');
  }
});
