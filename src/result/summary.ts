import type { Report, Result, Summary } from './result.ts';

export function summarise(results: Result[]): Summary {
  const summary: Summary = { pass: 0, fail: 0, inconclusive: 0, skipped: 0, unconfirmed: 0 };
  for (const result of results) {
    summary[result.verdict] += 1;
    if (result.verdict === 'pass' && result.unconfirmed.length > 0) summary.unconfirmed += 1;
  }
  return summary;
}

export type Conclusion = 'held' | 'failed' | 'unproven' | 'interrupted';

/** The counts that decide the exit code: those of the results that the baseline does not know. */
export function summariseNew(results: Result[]): Summary {
  return summarise(results.filter(({ known }) => !known));
}

/** What a report comes to. With `strict`, an unconfirmed pass is not enough. */
export function conclude({ summary, interrupted, shards, results }: Report, strict = false): Conclusion {
  if (interrupted) return 'interrupted';
  const { fail, inconclusive, unconfirmed } = summariseNew(results);
  if (fail > 0) return 'failed';
  const emptyShard = results.length === 0 && shards !== undefined && shards.covered.length < shards.total;
  const nothingJudged = summary.pass + summary.fail === 0 && !emptyShard;
  return inconclusive > 0 || nothingJudged || (strict && unconfirmed > 0) ? 'unproven' : 'held';
}
