import type { Report } from '../result/result.ts';
import { counted, listed } from '../text/counting.ts';
import type { Mark } from './mark.ts';
import { MOST_TEXT_COLUMNS, type Pattern, patternsOf, scenariosWith } from './matrix.ts';
import { hanging, type Paint, WIDTH, wrapped } from './terminal-text.ts';

const WORDS: Record<Mark, string> = {
  pass: 'pass',
  unconfirmed: 'pass?',
  fail: 'FAIL',
  inconclusive: 'INCON',
  skipped: 'skip',
};
const MARKS = Object.keys(WORDS) as Mark[];
const NOT_RUN = '-';
/** The width of a column. */
const STEP = 6;
/** How many of a row's scenarios are named. Inconclusive ones mostly share one cause, which a finding gives. */
const MOST_NAMED = [
  ['fail', 30],
  ['inconclusive', 3],
] as const;

/** The verdicts come before the operation, so that its name is never cut. */
export function terminalTable(report: Report, mostRows: number, paint: Paint): string[] {
  if (report.results.length === 0) return [];
  const { patterns, omitted } = patternsOf(report, mostRows);
  const table = report.scenarios.length > MOST_TEXT_COLUMNS ? countsTable : verdictsTable;
  return [
    '',
    ...table(report, patterns, paint),
    ...(omitted > 0 ? [`... and ${counted(omitted, 'more operation')}, in report.html.`] : []),
  ];
}

/** A column for each scenario. The headings are a staircase, so that none is abbreviated. */
function verdictsTable({ scenarios }: Report, patterns: Pattern[], paint: Paint): string[] {
  const headings = scenarios.flatMap(({ id }, index) =>
    wrapped(id, WIDTH - index * STEP).map((line) => paint('faint', '|'.padEnd(STEP).repeat(index)) + line),
  );
  const rows = patterns.flatMap((pattern) =>
    rowLines(
      pattern.marks.map((mark) => paint(mark ?? 'faint', (mark ? WORDS[mark] : NOT_RUN).padEnd(STEP))),
      pattern,
    ),
  );
  return [...headings, ...rows, ...legend(new Set(patterns.flatMap(({ marks }) => marks)), paint)];
}

/** A column for each verdict, with the number of checks. The scenarios that went wrong are named under their operation. */
function countsTable(report: Report, patterns: Pattern[], paint: Paint): string[] {
  const cell = (text: string | number): string => `${String(text).padStart(STEP - 1)} `;
  const rows = patterns.flatMap((pattern) => {
    const counts = MARKS.map((mark) => {
      const { length } = scenariosWith(mark, pattern, report);
      return length > 0 ? paint(mark, cell(length)) : paint('faint', cell('.'));
    });
    const named = MOST_NAMED.flatMap(([mark, most]) => {
      const ids = scenariosWith(mark, pattern, report);
      const indent = MARKS.length * STEP + 3;
      const lead = ' '.repeat(indent) + paint(mark, WORDS[mark].padEnd(STEP));
      return ids.length > 0 ? hanging(lead, indent + STEP, listed(ids, most)) : [];
    });
    return [...rowLines(counts, pattern), ...named];
  });
  const heading = `${MARKS.map((mark) => cell(WORDS[mark])).join('')} of ${report.scenarios.length} scenarios`;
  return [paint('heading', heading), ...rows, ...legend(new Set(MARKS), paint)];
}

function rowLines(cells: string[], { operations }: Pattern): string[] {
  return hanging(`${cells.join('')} `, cells.length * STEP + 1, listed(operations, 1));
}

/** Explains the words that are not their own meaning. */
function legend(used: Set<Mark | undefined>, paint: Paint): string[] {
  const entries = MARKS.filter((mark) => used.has(mark) && WORDS[mark].toLowerCase() !== mark).map(
    (mark) => `${WORDS[mark]} ${mark}`,
  );
  if (used.has(undefined)) entries.push(`${NOT_RUN} not run`);
  return entries.length > 0 ? [paint('faint', `(${entries.join(', ')})`)] : [];
}
