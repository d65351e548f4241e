import type { Report, Result } from '../result/result.ts';
import { counted, listed } from '../text/counting.ts';
import { distinct, groupBy } from '../text/lists.ts';
import { followsAnother, needsAttention, titleOf } from './findings.ts';

/** One reason why a run is not green, whatever the scenario and the remedy. */
export interface Cause {
  title: string;
  results: [Result, ...Result[]];
  /** How many refusals prove nothing because this kept their operation's valid call from being served. */
  followers: number;
}

const MOST_CAUSES = 5;

/** The few causes behind most of the results that decide the exit code, largest first, and how many others there are. */
export function causesOf(report: Report): { causes: Cause[]; others: number } {
  const troubled = report.results.filter((result) => needsAttention(result) && !result.known);
  const unserved = new Set(troubled.filter(isSuccessCheck).map(({ operation }) => operation));
  const follows = (result: Result): boolean => followsAnother(result) && unserved.has(result.operation);
  const followers = groupBy(troubled.filter(follows), ({ operation }) => operation);
  const groups = groupBy(
    troubled.filter((result) => !follows(result)),
    (result) => `${result.verdict} ${titleOf(result)}`,
  );
  const size = (cause: Cause): number => cause.results.length + cause.followers;
  const causes = Array.from(groups.values(), (results): Cause => {
    const following = results.filter(isSuccessCheck).flatMap(({ operation }) => followers.get(operation) ?? []);
    return { title: titleOf(results[0]), results, followers: following.length };
  }).sort((a, b) => size(b) - size(a));
  return { causes: causes.slice(0, MOST_CAUSES), others: Math.max(0, causes.length - MOST_CAUSES) };
}

export function causeText({ title, results, followers }: Cause): string {
  const count = counted(results.length, results[0].verdict === 'fail' ? 'failure' : 'inconclusive check');
  const scenarios = listed(distinct(results.map(({ scenario }) => scenario)), 3);
  const following = followers > 0 ? `, which left ${counted(followers, 'more check')} inconclusive` : '';
  return `${count} (${scenarios})${following}: ${title}`;
}

function isSuccessCheck({ scenario }: Result): boolean {
  return scenario === 'success';
}
