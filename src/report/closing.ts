import type { Report } from '../result/result.ts';
import { type Conclusion, conclude, summariseNew } from '../result/summary.ts';
import { counted } from '../text/counting.ts';
import { filtersOf, missingShards } from './coverage.ts';

export interface Demands {
  /** An unconfirmed pass is not enough. */
  strict?: boolean;
  /** The report stands for a whole run, so a gap in it is a lack of proof. */
  merged?: boolean;
}

/** What a report comes to, for the exit code and for the reader. */
export interface Closing {
  conclusion: Conclusion;
  word: string;
  why: string;
}

const WORDS: Record<Conclusion, string> = {
  held: 'Held',
  failed: 'Failed',
  unproven: 'Not proven',
  interrupted: 'Interrupted',
};

export function closingOf(report: Report, demands: Demands = {}): Closing {
  const { strict, merged } = demands;
  const own = conclude(merged ? { ...report, interrupted: false } : report, strict);
  const gap = merged && (report.interrupted || missingShards(report).length > 0);
  const conclusion = gap && own === 'held' ? 'unproven' : own;
  const why = gap && conclusion !== 'failed' ? 'Part of the run is missing.' : explain(report, conclusion);
  return { conclusion, word: WORDS[conclusion], why: [why, ...remarksOn(report)].join(' ') };
}

function explain({ summary, results }: Report, conclusion: Conclusion): string {
  if (conclusion === 'interrupted') return 'The run was stopped before its end.';
  const { pass, fail, inconclusive, unconfirmed } = summariseNew(results);
  if (fail > 0) return `The API answered ${counted(fail, 'check')} wrongly.`;
  if (inconclusive > 0) return `${counted(inconclusive, 'check')} proved nothing.`;
  if (pass + summary.fail === 0) return conclusion === 'held' ? 'This shard has no operations.' : 'Nothing was judged.';
  if (conclusion !== 'held') {
    return `${counted(unconfirmed, 'check')} passed without confirmation, which --strict does not accept.`;
  }
  if (results.some(({ known }) => known)) return 'Nothing new went wrong.';
  return unconfirmed === 0
    ? 'Every check that ran passed, and was confirmed.'
    : `Every check that ran passed, ${unconfirmed} without confirmation.`;
}

/** What someone who reads only the last lines must still learn. */
function remarksOn(report: Report): string[] {
  const known = report.results.filter((result) => result.known).length;
  const fixed = report.baseline?.fixed.length ?? 0;
  return [
    known > 0 && `The baseline excuses ${counted(known, 'known result')}.`,
    fixed > 0 && `${counted(fixed, 'known result')} ${fixed === 1 ? 'is' : 'are'} fixed.`,
    filtersOf(report).length > 0 && 'The run was narrowed.',
    report.leftovers.length > 0 && 'Test data was left behind.',
    report.results.some(({ mayHaveChanged }) => mayHaveChanged) && 'Data may have changed.',
  ].filter((remark) => remark !== false);
}
