import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { catalogue } from '../../src/plan/catalogue.ts';
import { closingOf } from '../../src/report/closing.ts';
import { writeReports } from '../../src/report/formats.ts';
import { terminalReport } from '../../src/report/terminal.ts';
import { summarise } from '../../src/result/summary.ts';
import { folderWith, ROOT } from '../support/files.ts';

export const VERSION_1 = join(ROOT, 'test/report/fixtures/version-1.json');

const VERDICTS = { P: 'pass', U: 'pass', F: 'fail', I: 'inconclusive', S: 'skipped' };
const FINDINGS = {
  F: { cause: 'let-through', title: 'The backend accepted it.', layer: 'backend', remedy: 'Check the role.' },
  I: { cause: 'missing:base_url', title: 'The environment lacks base_url.', layer: 'setup', remedy: 'Set it.' },
};

/** A report from each operation's verdicts as letters: Pass, Unconfirmed, Fail, Inconclusive, Skipped, or `-`. */
export function sample(rows, changes = {}) {
  const width = Math.max(5, ...Object.values(rows).map((letters) => letters.length));
  const matrix = Array.from({ length: width }, (_, index) => `Users.Role${index}.All`);
  const scenarios = catalogue({ roles: { matrix } })
    .slice(0, width)
    .map(({ id, title, proves, consequence, owasp, cwe }) => ({ id, title, proves, consequence, owasp, cwe }));
  const results = Object.entries(rows).flatMap(([operation, letters]) =>
    [...letters].flatMap((letter, index) => (letter === '-' ? [] : resultOf(operation, scenarios[index].id, letter))),
  );
  return {
    formatVersion: 1,
    toolVersion: '1.2.3',
    api: { title: 'Shop', slug: 'shop', file: 'openapi.yaml', sha256: 'ab'.repeat(32) },
    environment: 'test',
    target: { gateway: 'https://gateway.example.com', backend: null },
    writes: 'none',
    startedAt: '2026-01-02T03:04:05.000Z',
    finishedAt: '2026-01-02T03:04:09.500Z',
    interrupted: false,
    summary: summarise(results),
    scenarios,
    unselectedScenarios: [],
    operations: Object.keys(rows).map((name, index) => ({
      name,
      index,
      tags: [index % 2 ? 'odd' : 'even'],
      file: 'openapi.yaml',
      line: index + 10,
    })),
    results,
    waivers: [],
    leftovers: [],
    warnings: [],
    ...changes,
  };
}

function resultOf(operation, scenario, letter) {
  const status = { P: 403, U: 403, F: 200 }[letter];
  const sent = status && {
    exchange: {
      request: { method: 'GET', url: 'https://gateway.example.com/a', headers: [['Authorization', 'Bearer [token]']] },
      response: { status, statusText: 'Text', headers: [], body: '{}' },
    },
    curl: "curl 'https://gateway.example.com/a'",
  };
  return {
    operation,
    scenario,
    verdict: VERDICTS[letter],
    status: status ?? null,
    reason: letter === 'S' ? 'Waived: not yet.' : 'A reason.',
    unconfirmed: letter === 'U' ? [`Nothing showed ${scenario}. Set backend_key.`] : [],
    expected: '403',
    finding: FINDINGS[letter],
    ...sent,
  };
}

export function manyRows(count, lettersOf) {
  return Object.fromEntries(Array.from({ length: count }, (_, index) => [`GET /items/${index}`, lettersOf(index)]));
}

export const HOSTILE = `</script><img src=x onerror="alert(1)">]]><!-- & '"|\\|\`\`\` *a* _b_ [c](http://d.example) @e www.f.example \x1b[2J\x00\r\n::error::\u202e\uffff\ud800 end`;

/** The report with its scenarios under other ids, none of them a role's, so that all are columns of one matrix. */
export function withOwnChecks(report) {
  const renamed = (id) => id.replace(/^role:/, 'check:');
  return {
    ...report,
    scenarios: report.scenarios.map((scenario) => ({ ...scenario, id: renamed(scenario.id) })),
    results: report.results.map((result) => ({ ...result, scenario: renamed(result.scenario) })),
  };
}

/** A report in which every free text is the given one. */
export function sampleOf(text) {
  const report = sample({ [`GET /${text}`]: 'FIUS-' });
  const exchange = {
    request: { method: 'GET', url: text, headers: [[text, text]], body: text },
    response: { status: 200, statusText: text, headers: [[text, text]], body: text },
  };
  report.scenarios[0].id = report.results[0].scenario = `role:${text}`;
  Object.assign(report.scenarios[0], { title: text, proves: text, needs: text, consequence: text });
  Object.assign(report.operations[0], { tags: [text], roles: [text], shared: true, file: text });
  for (const result of report.results) {
    const finding = result.finding && { ...result.finding, cause: text, title: text, remedy: text, consequence: text };
    const curl = `curl '${text.replaceAll("'", `'\\''`).replaceAll('\n', '')}'`;
    Object.assign(result, { finding, exchange, curl, reason: text, expected: text, mayHaveChanged: text });
    Object.assign(result, {
      controls: [{ purpose: text, ...exchange }],
      unconfirmed: result.unconfirmed.map(() => text),
    });
  }
  return {
    ...report,
    api: { ...report.api, title: text, file: text },
    environment: text,
    allOperations: { count: 2, sha256: '', names: [`GET /${text}`, `PUT /${text}`] },
    unselectedScenarios: [{ ...report.scenarios[0], id: `check:${text}` }],
    target: { gateway: text, backend: text },
    waivers: [{ reason: text, operations: [text] }],
    leftovers: [{ operation: text, resource: text, reason: text }],
    warnings: [text],
  };
}

/** Every format of a report, from the files that it is written to. */
export function written(report, demands = {}) {
  const folder = folderWith();
  const closing = closingOf(report, demands);
  writeReports(report, closing, folder, expect.unreachable);
  return { folder, terminal: terminalReport(report, closing), ...formatsIn(folder) };
}

export function formatsIn(folder) {
  const read = (name) => readFileSync(join(folder, name), 'utf8');
  return {
    json: read('report.json'),
    junit: read('junit.xml'),
    sarif: read('report.sarif'),
    html: read('report.html'),
    markdown: read('summary.md'),
  };
}
