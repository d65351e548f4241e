import type { Report, Result, Summary, Writes } from '../result/result.ts';
import { printable } from '../text/printable.ts';

/** Text that can neither steer a terminal nor start a line of its own. */
export function oneLine(text: string): string {
  return printable(text.replaceAll('\n', '\\n').replaceAll('\t', '\\t'));
}

export function countsOf({ pass, fail, inconclusive, skipped, unconfirmed }: Summary): string {
  const counts = `${pass} passed, ${fail} failed, ${inconclusive} inconclusive, ${skipped} skipped`;
  return unconfirmed > 0 ? `${counts}; ${unconfirmed} unconfirmed` : counts;
}

export function answerOf({ status, exchange }: Result): string {
  return String(status ?? (exchange ? 'no answer' : 'not sent'));
}

const WRITES: Record<Writes, string> = {
  none: 'none (only harmless forms of writes are sent)',
  own: 'own (real writes, on data that the run creates)',
  any: 'any (real writes, on existing data too)',
};

/** One labelled line of a report. */
export type LabelledText = [label: string, value: string];

export function targetOf({ target, writes }: Report): LabelledText[] {
  return [
    ['Gateway', target.gateway ?? 'not set'],
    ['Backend', target.backend ?? 'not set'],
    ['Writes', WRITES[writes]],
  ];
}

/** What an auditor needs to tell this run from any other. */
export function recordOf(report: Report): LabelledText[] {
  return [
    ['Environment', report.environment],
    ...targetOf(report),
    ['Description', report.api.file],
    ['SHA-256', report.api.sha256],
    ['Started', report.startedAt],
    ['Finished', report.finishedAt],
    ['Tool', `gatefive ${report.toolVersion}`],
  ];
}
