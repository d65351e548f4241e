import type { Report } from '../result/result.ts';
import { counted } from '../text/counting.ts';
import type { Mark } from './mark.ts';
import { names, row, text, within } from './markdown-text.ts';
import { MOST_TEXT_COLUMNS, type Pattern, patternsOf, scenariosWith } from './matrix.ts';

const MOST_ROWS = 40;
const MOST_NAMED = 5;

export const CELLS: Record<Mark, string> = {
  pass: 'pass',
  unconfirmed: '_unconfirmed_',
  fail: '❌ **fail**',
  inconclusive: '⚠️ **inconclusive**',
  skipped: '_skipped_',
};

type Column = [heading: string, cell: (pattern: Pattern) => string];

/** `room` is in bytes. */
export function markdownTable(report: Report, room: number): string {
  if (report.results.length === 0) return '';
  const { patterns, omitted } = patternsOf(report, MOST_ROWS);
  const columns: Column[] = [
    ['Operation', ({ operations }) => names(operations, 1)],
    ...(report.scenarios.length > MOST_TEXT_COLUMNS ? byVerdict(report) : byScenario(report)),
  ];
  return [
    `\n### Verdicts\n\n${row(columns.map(([heading]) => heading))}|${'---|'.repeat(columns.length)}\n`,
    within(room, patterns, (pattern) => row(columns.map(([, cell]) => cell(pattern)))),
    omitted > 0 ? `\n… and ${counted(omitted, 'more operation')}, in report.html.\n` : '',
  ].join('');
}

function byScenario({ scenarios }: Report): Column[] {
  return scenarios.map(({ id }, index) => [text(id), ({ marks }) => (marks[index] ? CELLS[marks[index]] : '')]);
}

function byVerdict(report: Report): Column[] {
  const named = (mark: Mark, icon: string) => (pattern: Pattern) => {
    const ids = scenariosWith(mark, pattern, report);
    return ids.length > 0 ? `${icon} ${names(ids, MOST_NAMED)}` : '';
  };
  const count = (mark: Mark) => (pattern: Pattern) => String(scenariosWith(mark, pattern, report).length || '');
  return [
    ['Failed', named('fail', '❌')],
    ['Inconclusive', named('inconclusive', '⚠️')],
    ['Confirmed', count('pass')],
    ['Unconfirmed', count('unconfirmed')],
    ['Skipped', count('skipped')],
  ];
}
