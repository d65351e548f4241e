import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { closingOf } from '../../src/report/closing.ts';
import { terminalReport } from '../../src/report/terminal.ts';
import { manyRows, sample, sampleOf } from './sample.ts';

const shown = (report, demands = {}, options = {}) => terminalReport(report, closingOf(report, demands), options);

test('a run reads from its target to its verdict, with one finding a cause', () => {
  const report = sample({ 'GET /a': 'PPFUU', 'POST /a': 'IIFSP' });
  expect(shown(report, {}, { folder: 'out/reports' })).toMatchInlineSnapshot(`
    "Shop, environment test: 2 operations
      Gateway  https://gateway.example.com
      Backend  not set
      Writes   none (only harmless forms of writes are sent)

    invalid-key
    |     no-role
    |     |     pentest-only
    |     |     |     success
    |     |     |     |     invalid-backend-credential
    pass  pass  FAIL  pass? pass?  GET /a
    INCON INCON FAIL  skip  pass   POST /a
    (pass? unconfirmed, INCON inconclusive, skip skipped)

    FAIL  The backend accepted it.
      Scenario     pentest-only
      Consequence  The backend's own role check is missing, or cannot be shown to
                   work.
      OWASP        API5:2023 Broken Function Level Authorization (CWE-863)
      Expected     403
      Actual       200
      Layer        backend
      Remedy       Check the role.
      Operations   GET /a
                   POST /a

      curl 'https://gateway.example.com/a'

    INCONCLUSIVE  The environment lacks base_url.
      Scenarios   invalid-key, no-role
      Actual      not sent
      Layer       setup
      Remedy      Set it.
      Operations  POST /a

    Skipped
      - 1 check: Waived: not yet. (success)

    Unconfirmed passes
      - 2 checks: Nothing showed success. Nothing showed invalid-backend-credential.
        Set backend_key. (success, invalid-backend-credential)

    Causes, largest first
      - 2 failures (pentest-only): The backend accepted it.
      - 2 inconclusive checks (invalid-key, no-role): The environment lacks
        base_url.

    Reports: out/reports
    The API answered 2 checks wrongly.
    FAILED: 5 passed, 2 failed, 2 inconclusive, 1 skipped; 2 unconfirmed
    "
  `);
});

test.each([
  ['PPPPP', {}, 'HELD: 5 passed, 0 failed, 0 inconclusive, 0 skipped'],
  ['PPPPU', {}, 'HELD: 5 passed, 0 failed, 0 inconclusive, 0 skipped; 1 unconfirmed'],
  ['PPPPU', { strict: true }, 'NOT PROVEN: 5 passed, 0 failed, 0 inconclusive, 0 skipped; 1 unconfirmed'],
  ['SSSSS', {}, 'NOT PROVEN: 0 passed, 0 failed, 0 inconclusive, 5 skipped'],
  ['PPPIF', {}, 'FAILED: 3 passed, 1 failed, 1 inconclusive, 0 skipped'],
])('%s with %o ends in %s', (letters, demands, line) => {
  expect(
    shown(sample({ 'GET /a': letters }), demands)
      .trimEnd()
      .split('\n')
      .at(-1),
  ).toBe(line);
});

test.each([5, 6, 7, 19, 22, 23, 60])('%i scenarios and a long path fit 80 columns, and none is cut', (count) => {
  const name = `DELETE /${'subscriptions/{subscriptionId}/'.repeat(5)}end`;
  const report = sample({ [name]: 'PUFIS-'.repeat(10).slice(0, count) });
  const text = shown(report);
  expect(text.split('\n').filter((line) => line.length > 80)).toEqual([]);
  const table = text.slice(0, text.indexOf('\nFAIL ')).replace(/\s/g, '');
  for (const whole of [name, ...report.scenarios.map(({ id }) => id)]) expect(table).toContain(whole.replace(' ', ''));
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
