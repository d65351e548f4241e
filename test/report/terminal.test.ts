import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { closingOf } from '../../src/report/closing.ts';
import { terminalReport } from '../../src/report/terminal.ts';
import { manyRows, sample, sampleOf } from './sample.ts';

const shown = (report, demands = {}, options = {}) => terminalReport(report, closingOf(report, demands), options);
const linesOf = (text) => text.trimEnd().split('\n');

test('a run reads from its target to its verdict, and what may have changed stands next to that', () => {
  const report = sample({ 'GET /a': 'PPFUU', 'POST /a': 'IIFSP' });
  Object.assign(report.results[2], { mayHaveChanged: 'A write got through.', fix: { kind: 'send-refusals' } });
  const text = shown(report, {}, { folder: 'out/reports' });
  const parts = [
    report.target.gateway,
    'pass  pass  FAIL  pass? pass?  GET /a\nINCON INCON FAIL  skip  pass   POST /a',
    report.results[2].finding.title,
    report.results[2].curl,
    report.results[5].finding.title,
    'Not tested',
    'send: refusals',
    'A write got through.',
    'out/reports',
    'FAILED',
  ];
  expect(parts.filter((part) => !text.includes(part))).toEqual([]);
  expect(parts.toSorted((a, b) => text.indexOf(a) - text.indexOf(b))).toEqual(parts);
});

test.each([
  ['PPPPP', {}, 'HELD: 5 passed, 0 failed, 0 inconclusive, 0 skipped; 1 of 1 operations'],
  ['PPPPU', {}, 'HELD: 5 passed, 0 failed, 0 inconclusive, 0 skipped; 1 unconfirmed; 1 of 1 operations'],
  ['PPPPU', { strict: true }, 'NOT PROVEN: 5 passed, 0 failed, 0 inconclusive, 0 skipped; 1 unconfirmed; 1 of 1'],
  ['SSSSS', {}, 'NOT PROVEN: 0 passed, 0 failed, 0 inconclusive, 5 skipped; 0 of 1 operations'],
  ['PPPIF', {}, 'FAILED: 3 passed, 1 failed, 1 inconclusive, 0 skipped; 1 of 1 operations'],
])('%s with %o ends in %s', (letters, demands, line) => {
  expect(linesOf(shown(sample({ 'GET /a': letters }), demands)).at(-1)).toContain(line);
});

test.each([5, 6, 7, 30, 60])('%i scenarios and a long path fit 80 columns, and no failure is cut', (count) => {
  const name = `DELETE /${'subscriptions/{subscriptionId}/'.repeat(5)}end`;
  const report = sample({ [name]: 'PUFIS-'.repeat(10).slice(0, count) });
  const text = shown(report);
  const aboveVerdict = linesOf(text).slice(0, -1);
  expect(aboveVerdict.filter((line) => line.length > 80)).toEqual([]);
  const table = text.split('\n\n')[1].replace(/\s/g, '');
  const failed = report.results.filter(({ verdict }) => verdict === 'fail').map(({ scenario }) => scenario);
  for (const whole of [name, ...failed]) expect(table).toContain(whole.replace(' ', ''));
});

test('30 scenarios have one line of headings, and counts that add up', () => {
  const report = sample({ 'GET /a': 'P'.repeat(30), 'GET /b': `${'P'.repeat(23)}UUSSS-F` });
  const [, first, second, failure] = shown(report).split('\n\n')[1].split('\n');
  expect([first, second, failure].map((line) => line.trim().split(/ +/).join(' '))).toEqual([
    '30 . . . . GET /a',
    '23 2 1 . 3 GET /b',
    `FAIL ${report.scenarios[29].id}`,
  ]);
});

test('a character that is two columns wide counts as two', () => {
  const lines = linesOf(shown(sample({ [`GET /${'注文'.repeat(40)}`]: 'PPPPP' })));
  expect(lines.filter((line) => line.replace(/[注文]/g, '..').length > 80)).toEqual([]);
});

test('the largest causes are named with their remedies, however many small ones come first', () => {
  const report = sample(manyRows(80, (index) => (index < 18 ? 'PPFPP' : 'PPPPI')));
  const troubled = report.results.filter(({ finding }) => finding);
  for (const [index, result] of troubled.entries()) {
    const name = index < 18 ? `small-${index}` : index < 37 ? 'key-header' : 'base-path';
    result.finding = { ...result.finding, title: `title:${name}`, remedy: `remedy:${name}` };
  }
  expect(shown(report)).toMatch(/43 .*title:base-path.*remedy:base-path.*19 .*title:key-header.*remedy:key-header/s);
});

test('1,000 operations are a row for each pattern, the worst first', () => {
  const text = shown(sample(manyRows(1000, (index) => (index % 5 === 4 ? 'PPFPP' : 'PPPPP'))));
  expect(text).toContain(
    'pass  pass  FAIL  pass  pass   GET /items/4 and 199 more\npass  pass  pass  pass  pass   GET /items/0 and 799 more\n',
  );
  expect(text.match(/^FAIL {2}/gm)).toHaveLength(1);
  expect(text.split('\n').length).toBeLessThan(40);
});

test('colour changes no text', () => {
  const report = sample({ 'GET /a': 'PUFIS' });
  const coloured = shown(report, {}, { colour: true });
  expect(coloured).not.toBe(shown(report));
  expect(stripVTControlCharacters(coloured)).toBe(shown(report));
});

test.each(['::stop-commands::x', '##vso[task.complete]', '##[error]'])('%s is no command to a CI system', (text) => {
  expect(shown(sampleOf(text))).not.toMatch(/^\s*::|##(vso)?\[/m);
});
