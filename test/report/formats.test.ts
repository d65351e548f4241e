import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { closingOf } from '../../src/report/closing.ts';
import { findingsOf } from '../../src/report/findings.ts';
import { htmlReport } from '../../src/report/html.ts';
import { jsonReport } from '../../src/report/json.ts';
import { junitReport } from '../../src/report/junit.ts';
import { markdownReport } from '../../src/report/markdown.ts';
import { sarifReport } from '../../src/report/sarif.ts';
import { elementsOf, sarifRun } from './parsers.ts';
import { HOSTILE, manyRows, sample, sampleOf, written } from './sample.ts';

const MIXED = { 'GET /a': 'PPFUU', 'POST /a': 'IIFSP', 'GET /b': 'PIFP-' };
const whole = (format, report) => [...format(report, closingOf(report))].join('');
const withoutData = (html) => html.slice(0, html.indexOf('<script'));
const tagsIn = (html) => [...html.matchAll(/<\/?[a-z!][\w-]*/gi)].map(([tag]) => tag);

test('all formats agree on the counts', () => {
  const report = sample(MIXED);
  const { terminal, json, junit, sarif, html, markdown } = written(report);
  const summary = { pass: 7, fail: 3, inconclusive: 3, skipped: 1, unconfirmed: 2 };
  expect(JSON.parse(json)).toEqual({ ...report, summary, _gatefive: expect.any(String) });
  for (const text of [terminal, markdown])
    expect(text).toContain('7 passed, 3 failed, 3 inconclusive, 1 skipped; 2 unconfirmed');

  const xml = elementsOf(junit);
  expect(['testcase', 'failure', 'error', 'skipped'].map((tag) => xml(tag).length)).toEqual([14, 3, 3, 1]);
  expect(xml('testsuite')).toMatchObject([{ tests: '14', failures: '3', errors: '3', skipped: '1', time: '4.500' }]);
  expect(new Set(xml('testcase').map(({ name }) => name)).size).toBe(14);

  const run = sarifRun(sarif);
  expect(run.results.map(({ level }) => level).sort()).toEqual([
    ...Array(3).fill('error'),
    ...Array(3).fill('warning'),
  ]);
  expect(run.properties.summary).toEqual(summary);

  const cells = (mark) => html.split(`<button class="mark ${mark}"`).length - 1;
  expect(['pass', 'unconfirmed', 'fail', 'inconclusive', 'skipped'].map(cells)).toEqual([5, 2, 3, 3, 1]);
  expect(html).toContain('<b>7</b> passed');
});

test.each(['terminal', 'junit', 'sarif', 'html', 'markdown'])('%s tells all that is not a verdict', (format) => {
  const report = sample(MIXED, {
    interrupted: true,
    shards: { covered: [1, 3], total: 3 },
    waivers: [{ reason: 'Agreed with the owner.' }],
    leftovers: [{ operation: 'POST /a', resource: '/a/17', reason: 'Its removal failed.' }],
  });
  report.results[0].mayHaveChanged = 'A write got through.';
  const output = written(report)[format];
  const text = (format === 'html' ? withoutData(output) : output).replace(/\s+/g, ' ');
  for (const phrase of [
    'interrupted',
    'Shard 2 of 3',
    'Agreed with the owner.',
    'Waived: not yet.',
    '/a/17',
    'A write got through.',
    'Set backend_key.',
  ])
    expect(text).toContain(phrase);
});

test('a report with no results is valid in every format', () => {
  const { json, junit, sarif, markdown } = written(sample({}));
  expect(JSON.parse(json).results).toEqual([]);
  expect(elementsOf(junit)('testcase')).toEqual([]);
  expect(sarifRun(sarif).results).toEqual([]);
  expect(markdown).toContain('0 of 0 operations');
});

describe('text stays text', () => {
  const structureOf = (report) => ({
    junit: elementsOf(whole(junitReport, report))().map(({ tag }) => tag),
    html: tagsIn(whole(htmlReport, report)),
    markdown: tagsIn(marked(whole(markdownReport, report))),
    sarif: sarifRun(whole(sarifReport, report)).results.length,
  });

  test('whatever it is, every format keeps its structure', () => {
    const plain = structureOf(sampleOf('plain'));
    const piece = fc.oneof(
      fc.constantFrom(...HOSTILE.split(' '), ...'\\`|*_~<>[]()#-+=! \n', '1.', '    ', '---'),
      fc.string({ unit: 'binary', maxLength: 3 }),
    );
    const text = fc.array(piece, { minLength: 1, maxLength: 6 }).map((pieces) => pieces.join(''));
    fc.assert(
      fc.property(text, (hostile) => {
        fc.pre(hostile.trim() !== '');
        expect(structureOf(sampleOf(hostile))).toEqual(plain);
      }),
      { seed: 7, numRuns: 200, examples: [[HOSTILE]] },
    );
  });

  test('it can still be read, and steers no terminal', () => {
    const { terminal, junit, markdown, html, json, sarif } = written(sampleOf(HOSTILE));
    for (const text of [terminal, junit, markdown, withoutData(html)]) {
      expect(text).not.toMatch(/(?!\n)[\p{Cc}\u202e]/u);
      expect(text).toContain('u001b');
    }
    expect(elementsOf(junit)('failure')[0].message).toContain(HOSTILE.slice(0, HOSTILE.indexOf('\x1b')));
    expect(marked(markdown)).toContain('*a* _b_ [c](http://d.example)');
    expect(sarifRun(sarif).results[0].message.text).toContain('[c] (http');
    expect(JSON.parse(json).environment).toBe(HOSTILE);
  });
});

describe('SARIF', () => {
  const resultsOf = (report) => sarifRun(whole(sarifReport, report)).results;
  const fingerprints = (report) => resultsOf(report).map((result) => result.partialFingerprints['gatefive/v1']);

  test('a fingerprint is its own, and outlasts a move and a changed answer', () => {
    const [before, after] = [sample(MIXED), sample({ 'GET /new': 'PPPPP', ...MIXED })];
    for (const result of after.results) result.status = 201;
    expect(fingerprints(after)).toEqual(fingerprints(before));
    expect(new Set(fingerprints(before)).size).toBe(6);
  });

  test.each([
    ['./specs/my api#1.yaml', 'specs/my%20api%231.yaml'],
    [join(process.cwd(), 'specs', 'a.yaml'), 'specs/a.yaml'],
    ['https://user:secret@example.com/v1/openapi.json?key=secret', 'example.com/v1/openapi.json'],
  ])('file %# has an address that a repository can hold', (file, uri) => {
    const report = sample({ 'GET /a': 'F' });
    report.operations[0].file = file;
    expect(resultsOf(report)[0].locations).toEqual([
      { physicalLocation: { artifactLocation: { uri }, region: { startLine: 10 } } },
    ]);
  });

  const selected = (changes) => ({
    selection: { operations: [], tags: [], scenarios: [], extended: false, ...changes },
  });

  test.each([
    ['a whole run', MIXED, selected({}), /^$/],
    ['all shards', MIXED, { shards: { covered: [1, 2], total: 2 } }, /^$/],
    ['one shard', MIXED, { shards: { covered: [1], total: 2 } }, /^shard-1-of-2\/$/],
    ['some operations', MIXED, selected({ operations: ['!a'] }), /^selection-\w+\/$/],
    ['some tags', MIXED, selected({ tags: ['a'] }), /^selection-/],
    ['some scenarios', MIXED, selected({ scenariosVariable: 'success' }), /^selection-/],
    ['an interrupted run', MIXED, { interrupted: true }, /^unproven\/$/],
    ['a run that judged nothing', { 'GET /a': 'IISSS' }, {}, /^unproven\/$/],
    ['an extended run', { 'GET /a': 'PPPPP' }, selected({ extended: true }), /^extended\/$/],
    ['a run with real writes', { 'GET /a': 'PPPPP' }, { writes: 'own' }, /^writes-own\/$/],
    ['a run in which one scenario proved nothing', { 'GET /a': 'PPIPP' }, {}, /^unproven-\w+\/$/],
  ])("%s has the whole run's category only if it may close its alerts", (_, rows, changes, rest) => {
    const { id } = sarifRun(whole(sarifReport, sample(rows, changes))).automationDetails;
    expect(id.replace('gatefive/shop/test/', '')).toMatch(rest);
  });
});

test.each(['title', 'remedy', 'consequence'])('results with one cause and another %s are another finding', (key) => {
  const report = sample({ 'GET /a': 'F', 'GET /b': 'F', 'GET /c': 'F' });
  report.results[1].finding = { ...report.results[1].finding, [key]: 'Another.' };
  expect(findingsOf(report).map(({ operations }) => operations)).toEqual([['GET /a', 'GET /c'], ['GET /b']]);
});

test('a breach comes before a larger cause, and a larger cause before a smaller one', () => {
  const report = sample({ 'GET /a': 'IFF', 'GET /b': 'PFPI', 'GET /c': 'PFPI' });
  for (const result of report.results.filter(({ finding }) => finding)) {
    result.finding = { ...result.finding, title: result.scenario };
    if (result.scenario === 'no-role') result.status = 403;
  }
  expect(findingsOf(report).map(({ title }) => title)).toEqual(['pentest-only', 'no-role', 'success', 'invalid-key']);
});

test('the request to repeat is one that shows the breach', () => {
  const report = sample({ 'GET /a': 'F', 'DELETE /a': 'F' });
  report.results[0].status = 404;
  report.results[1].exchange.request.method = 'DELETE';
  expect(findingsOf(report).map(({ example }) => example.operation)).toEqual(['DELETE /a']);
});

test.each(['terminal', 'junit', 'html', 'markdown'])("%s gives a finding's own consequence alone", (format) => {
  const report = sample({ 'GET /a': 'F' });
  report.scenarios[0].consequence = 'of-scenario';
  const said = () => withoutData(`${written(report)[format]}<script`).match(/of-(scenario|finding)/g);
  expect(said()).toEqual(['of-scenario']);
  report.results[0].finding = { ...report.results[0].finding, consequence: 'of-finding' };
  expect(said()).toEqual(['of-finding']);
});

test.each([600, 3000])('a block to paste for %i operations stands whole in Markdown', (count) => {
  const report = sample(manyRows(count, () => 'F'));
  for (const [index, result] of report.results.entries()) {
    result.fix = { kind: 'access', access: 'public' };
    result.finding = { ...result.finding, title: `Fault ${index}.` };
  }
  const markdown = whole(markdownReport, report);
  const blocks = marked.lexer(markdown).filter(({ lang }) => lang === 'yaml');
  expect(blocks.map(({ text }) => Object.keys(parse(text).operations).length)).toEqual([count]);
  expect(Buffer.byteLength(markdown)).toBeLessThan(Math.max(65_536, blocks[0].text.length + 12_000));
});

test("Markdown's table names the failures among 30 scenarios in a few columns", () => {
  const report = sample({ 'GET /a': `${'P'.repeat(27)}USF` });
  const { rows } = marked.lexer(whole(markdownReport, report)).find(({ type }) => type === 'table');
  expect(rows.map((cells) => cells.map(({ text }) => text))).toEqual([
    ['`GET /a`', expect.stringContaining(report.scenarios[29].id), '', '27', '1', '1'],
  ]);
});

test.each(['terminal', 'junit', 'html', 'markdown'])("%s gives a failure's OWASP category and controls", (format) => {
  const report = sample({ 'GET /a': 'F' });
  const [failure] = report.results;
  failure.controls = [{ purpose: 'No token', ...failure.exchange, curl: 'curl control' }];
  expect(written(report)[format]).toMatch(
    /API2:2023 Broken Authentication.*# Control: No token. It got 200.\s+curl control/s,
  );
});

describe('2,000 operations that all go wrong', () => {
  const report = sample(
    manyRows(2000, (index) =>
      index
        .toString(2)
        .padStart(19, '0')
        .replace(/./g, (bit) => 'FI'[bit]),
    ),
  );
  for (const [index, result] of report.results.entries()) {
    result.finding = { ...result.finding, cause: `cause-${index % 500}` };
    result.mayHaveChanged = `Change ${index % 500} ${'é'.repeat(20)}`;
    result.curl = `curl '${'x'.repeat(800)}'`;
  }
  report.warnings = report.operations.map(({ name }) => `${name} is odd.`);

  test('Markdown fits a comment on GitHub, and says that there is more', () => {
    const markdown = whole(markdownReport, report);
    expect(Buffer.byteLength(markdown)).toBeLessThan(65_536);
    expect(markdown).toMatch(/and \d+ more, in report\.html.*SHA-256/s);
  });

  test("SARIF stays within GitHub's limits, errors first", () => {
    const sarif = whole(sarifReport, report);
    const [{ results, invocations }] = JSON.parse(sarif).runs;
    expect(results.length).toBe(5000);
    expect(results.every(({ level }) => level === 'error')).toBe(true);
    expect(invocations[0].toolExecutionNotifications.at(-1).message.text).toContain('5000 of 38000');
    expect(gzipSync(sarif).length).toBeLessThan(10e6);
  });

  test("JUnit stays within GitLab's limit, with every case", () => {
    const junit = whole(junitReport, report);
    expect(Buffer.byteLength(junit)).toBeLessThan(30e6);
    expect(junit.match(/<testcase /g).length).toBe(38_000);
  });

  test.each(Object.entries({ jsonReport, junitReport, sarifReport, htmlReport }))('%s comes in pieces', (_, format) => {
    const sizes = Array.from(format(report, closingOf(report)), ({ length }) => length);
    expect(sizes.length).toBeGreaterThan(5000);
    expect(sizes.reduce((a, b) => Math.max(a, b))).toBeLessThan(2e6);
  });
});
