import { createHash } from 'node:crypto';
import type { Report, ReportedScenario } from '../result/result.ts';
import { listed } from '../text/counting.ts';
import { groupBy } from '../text/lists.ts';
import { filtersOf, missingShards } from './coverage.ts';
import { needsAttention } from './findings.ts';
import { sectionsOf } from './notes.ts';
import { type SarifNotification, type SarifResult, type SarifRule, sarifLog } from './sarif-log.ts';
import { noteText } from './section.ts';
import { answerOf } from './wording.ts';

/** A rule of its own, since GitHub ranks by rule, and a check that proved nothing is no vulnerability. */
const INCONCLUSIVE: SarifRule = {
  id: 'inconclusive',
  title: 'A check proved nothing',
  description: 'The set-up, the network or another answer kept this check from showing whether the API holds.',
  help: "Follow the remedy in the result's message, and run again.",
  level: 'warning',
};

/** These fail without anyone getting in who should not. */
const NOT_ACCESS = new Set(['success', 'invalid-request']);

export function sarifReport(report: Report): Iterable<string> {
  const { api, environment, summary } = report;
  const operations = new Map(report.operations.map((operation) => [operation.name, operation]));
  // GitHub ignores a result's `suppressions`, and would open an alert for one that the baseline knows.
  const fresh = report.results.filter((result) => needsAttention(result) && !result.known);
  const results = fresh.map((result): SarifResult => {
    const { operation, scenario, verdict, reason, expected, finding } = result;
    // The rule's description gives the scenario's consequence, which this failure may not bear out.
    const consequence = verdict === 'fail' && finding?.consequence ? ` Consequence: ${finding.consequence}` : '';
    return {
      ...(verdict === 'fail' ? { rule: scenario, level: 'error' } : { rule: INCONCLUSIVE.id, level: 'warning' }),
      message: `${operation}, ${scenario}: ${reason} Expected: ${expected}. Actual: ${answerOf(result)}.${consequence}`,
      file: operations.get(operation)?.file ?? api.file,
      line: operations.get(operation)?.line,
      identity: [api.slug, environment, operation, scenario].join('\n'),
    };
  });
  return sarifLog({
    toolVersion: report.toolVersion,
    category: categoryOf(report),
    rules: [...report.scenarios.map(ruleOf), INCONCLUSIVE],
    results,
    notifications: notificationsOf(report),
    complete: !report.interrupted && summary.pass + summary.fail > 0,
    properties: { environment, summary },
  });
}

function notificationsOf(report: Report): SarifNotification[] {
  const notes = sectionsOf(report).flatMap(({ heading, urgent, notes }) =>
    notes.map(
      (note): SarifNotification => ({
        level: urgent ? 'warning' : 'note',
        message: `${heading}: ${noteText(note, 20)}`,
      }),
    ),
  );
  const known = report.results
    .filter((result) => result.known)
    .map(({ operation, scenario }) => `${operation}: ${scenario}`);
  const message = `Known to the baseline, and not among the results: ${listed(known, 20)}.`;
  return known.length > 0 ? [...notes, { level: 'note', message }] : notes;
}

/** An upload closes the alerts of its category that it lacks. So runs share one only if they can find the same faults. */
function categoryOf(report: Report): string {
  const { api, environment, shards, summary, interrupted, results, selection, writes } = report;
  const filters = filtersOf(report);
  const unproven = [...groupBy(results, ({ scenario }) => scenario)]
    .filter(
      ([, checks]) =>
        checks.some((check) => needsAttention(check) || check.skipCause === 'lacking') &&
        !checks.some(({ verdict }) => verdict === 'pass' || verdict === 'fail'),
    )
    .map(([scenario]) => scenario);
  const hash = (texts: string[]): string => createHash('sha256').update(texts.sort().join()).digest('hex').slice(0, 8);
  const provedNothing = interrupted || summary.pass + summary.fail === 0;
  const parts = [
    selection?.extended && 'extended',
    writes !== 'none' && `writes-${writes}`,
    filters.length > 0 && `selection-${hash(filters)}`,
    shards && missingShards(report).length > 0 && `shard-${shards.covered.join('-')}-of-${shards.total}`,
    provedNothing ? 'unproven' : unproven.length > 0 && `unproven-${hash(unproven)}`,
  ];
  return ['gatefive', api.slug, environment, ...parts.filter(Boolean)].join('/');
}

function ruleOf({ id, title, consequence, owasp, cwe }: ReportedScenario): SarifRule {
  return {
    id,
    title,
    description: consequence,
    help: `${consequence} See ${cwe}, and OWASP ${owasp}. report.html has the request and the response.`,
    level: 'error',
    tags: ['security', `external/cwe/${cwe.toLowerCase()}`],
    severity: NOT_ACCESS.has(id) ? 5 : 8,
  };
}
