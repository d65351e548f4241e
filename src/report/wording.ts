import type { Report, Result, Summary, Writes } from '../result/result.ts';
import { printable } from '../text/printable.ts';

/** Text that can neither steer a terminal nor start a line of its own. */
export function oneLine(text: string): string {
  return printable(text.replaceAll('\n', '\\n').replaceAll('\t', '\\t'));
}

/** CI systems obey a log's `::name::` and `##vso[name]`. Empty quotes break them, and change no curl command. */
export function withoutCiCommands(text: string): string {
  return text.replace(/^[^\S\n]*:(?=:)|#(?=#(vso)?\[)/gim, "$&''");
}

export function countsOf({ pass, fail, inconclusive, skipped, unconfirmed }: Summary): string {
  const counts = `${pass} passed, ${fail} failed, ${inconclusive} inconclusive, ${skipped} skipped`;
  return unconfirmed > 0 ? `${counts}; ${unconfirmed} unconfirmed` : counts;
}

/** Said once in each format that offers a command with such a variable. */
export const ABOUT_VARIABLES =
  'Each $GATEFIVE_* in a command stands for a secret, which no report holds. Export it first. For a token that the run fetched, get one for the same identity from your issuer.';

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
