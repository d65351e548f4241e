import type { Report, Result } from '../result/result.ts';
import { listed } from '../text/counting.ts';
import { distinct, groupBy } from '../text/lists.ts';
import { answerOf, type LabelledText } from './wording.ts';

/** One thing to fix, with every result that it explains. */
export interface GroupedFinding {
  verdict: Result['verdict'];
  /** The baseline lists all of its results. */
  known: boolean;
  title: string;
  fields: LabelledText[];
  operations: string[];
  results: Result[];
  /** A result whose request can be repeated, if any was sent. */
  example?: Result;
}

export function needsAttention({ verdict }: Result): boolean {
  return verdict === 'fail' || verdict === 'inconclusive';
}

/** Failures first, then what kept checks from proving anything, then what the baseline knows. */
export function findingsOf(report: Report): GroupedFinding[] {
  const order = new Map(report.scenarios.map(({ id }, index) => [id, index]));
  const rank = (result: Result): number =>
    (result.known ? 3 : 0) + (result.verdict === 'fail' ? 0 : followsAnother(result) ? 2 : 1);
  const troubled = report.results
    .filter(needsAttention)
    .sort((a, b) => rank(a) - rank(b) || (order.get(a.scenario) ?? 0) - (order.get(b.scenario) ?? 0));
  return [...groupBy(troubled, findingKey).values()].map((results) => {
    const [first] = results;
    return {
      verdict: first.verdict,
      known: first.known ?? false,
      title: titleOf(first),
      fields: fieldsOf(report, results),
      operations: distinct(results.map(({ operation }) => operation)),
      results,
      example: followsAnother(first) ? undefined : exampleOf(results),
    };
  });
}

/**
 * Results are one finding only if all that is said of it is true of each. A failure's consequence is its
 * scenario's, while one cause of inconclusive results, such as a missing variable, may hit several scenarios.
 */
function findingKey({ verdict, known, scenario, finding, reason }: Result): string {
  const said = finding ? [finding.cause, finding.title, finding.remedy, finding.layer] : [reason];
  return [verdict, known, verdict === 'fail' && scenario, ...said].join('\n');
}

/** A refusal without a success has nothing of its own to fix or to repeat. */
export function followsAnother({ finding }: Result): boolean {
  return finding?.cause === 'no-success';
}

/** A read where there is one, since it is safe to repeat. */
function exampleOf(results: Result[]): Result | undefined {
  const sent = results.filter(({ curl }) => curl);
  return sent.find(({ exchange }) => exchange?.request.method === 'GET') ?? sent[0];
}

export function titleOf({ finding, reason }: Result): string {
  return finding?.title ?? reason;
}

/** What a tester needs to know of some results that have one cause. */
export function fieldsOf({ scenarios }: Pick<Report, 'scenarios'>, results: Result[]): LabelledText[] {
  const all = (value: (result: Result) => string | undefined): string[] =>
    distinct(results.flatMap((result) => value(result) ?? []));
  const ids = all(({ scenario }) => scenario);
  const failed = results[0]?.verdict === 'fail' ? scenarios.find(({ id }) => id === ids[0]) : undefined;
  const fields: LabelledText[] = [
    [ids.length > 1 ? 'Scenarios' : 'Scenario', listed(ids, 5)],
    ['Consequence', failed?.consequence ?? ''],
    ['OWASP', failed ? `${failed.owasp} (${failed.cwe})` : ''],
    ['Expected', ids.length > 1 ? '' : all(({ expected }) => expected).join('; ')],
    ['Actual', listed(all(answerOf), 8)],
    ['Layer', all(({ finding }) => finding?.layer).join(', ')],
    ['Remedy', results[0]?.finding?.remedy ?? ''],
  ];
  return fields.filter(([, value]) => value);
}
