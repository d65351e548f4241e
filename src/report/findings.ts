import type { Report, Result } from '../result/result.ts';
import { listed } from '../text/counting.ts';
import { distinct, largestFirst } from '../text/lists.ts';
import { answerOf, type LabelledText } from './wording.ts';

type Results = [Result, ...Result[]];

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

/** A call that should have been refused was served. That is worse than any number of wrong statuses. */
export function gotThrough({ verdict, scenario, status }: Result): boolean {
  return verdict === 'fail' && scenario !== 'success' && status !== null && status < 300;
}

/**
 * Failures first, then what kept checks from proving anything, then what the baseline knows.
 * Within each of these, a cause that let a call through comes first, and then the one with the most checks.
 */
export function findingsOf(report: Report): GroupedFinding[] {
  const rank = ([first]: Results): number =>
    (first.known ? 3 : 0) + (first.verdict === 'fail' ? 0 : followsAnother(first) ? 2 : 1);
  const breaches = (results: Results): number => Number(results.some(gotThrough));
  const causes = largestFirst(
    report.results.filter(needsAttention),
    (result) => `${rank([result])} ${titleOf(result)}`,
  ).sort((a, b) => rank(a) - rank(b) || breaches(b) - breaches(a));
  return causes
    .flatMap((cause) => largestFirst(cause, findingKey))
    .map((results) => {
      const [first] = results;
      return {
        verdict: first.verdict,
        known: first.known ?? false,
        title: titleOf(first),
        fields: fieldsOf(report, results),
        operations: distinct(results.map(({ operation }) => operation)),
        results,
        example: exampleOf(results),
      };
    });
}

/**
 * Results are one finding only if all that is said of it is true of each. A failure has its scenario's
 * category, while one cause of inconclusive results, such as a missing variable, may hit several scenarios.
 */
function findingKey({ verdict, known, scenario, finding, reason }: Result): string {
  const said = finding ? [finding.cause, finding.title, finding.remedy, finding.layer] : [reason];
  return [verdict, known, ...(verdict === 'fail' ? [scenario, finding?.consequence] : []), ...said].join('\n');
}

/** What to do about some results, the remedy that settles the most of them first. */
export function remediesOf(results: Result[]): string[] {
  const remedies = results.flatMap(({ finding }) => finding?.remedy || []);
  return largestFirst(remedies, String).map(([remedy]) => remedy);
}

/** A refusal without a success has nothing of its own to fix or to repeat. */
export function followsAnother({ finding }: Result): boolean {
  return finding?.cause === 'no-success';
}

/** The result whose request is offered to repeat: one that shows a breach, and among those a read, which is safe to repeat. */
export function exampleOf(results: Result[]): Result | undefined {
  const sent = results.filter((result) => result.curl && !followsAnother(result));
  const telling = sent.some(gotThrough) ? sent.filter(gotThrough) : sent;
  return telling.find(({ exchange }) => exchange?.request.method === 'GET') ?? telling[0];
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
    ['Consequence', failed ? (results[0]?.finding?.consequence ?? failed.consequence) : ''],
    ['OWASP', failed ? `${failed.owasp} (${failed.cwe})` : ''],
    ['Expected', ids.length > 1 ? '' : all(({ expected }) => expected).join('; ')],
    ['Actual', listed(all(answerOf), 8)],
    ['Layer', all(({ finding }) => finding?.layer).join(', ')],
    ['Remedy', results[0]?.finding?.remedy ?? ''],
  ];
  return fields.filter(([, value]) => value);
}
