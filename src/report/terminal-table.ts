import type { Report, ReportedScenario } from '../result/result.ts';
import { counted } from '../text/counting.ts';
import type { Mark } from './mark.ts';
import { patternsOf } from './matrix.ts';
import { hanging, type Paint, WIDTH, wrapped } from './terminal-text.ts';

/** Each mark as a word, and as a letter where the words would not fit. */
const SIGNS: Record<Mark | 'not run', [word: string, letter: string]> = {
  pass: ['pass', '.'],
  unconfirmed: ['pass?', 'u'],
  fail: ['FAIL', 'F'],
  inconclusive: ['INCON', 'I'],
  skipped: ['skip', 's'],
  'not run': ['-', '-'],
};
const MOST_WORDS = 6;
const MOST_LETTERS = 22;

/** The verdicts come before the operation and the headings are a staircase, so that neither is abbreviated. */
export function* terminalTable(report: Report, mostRows: number, paint: Paint): Iterable<string> {
  const { scenarios } = report;
  if (report.results.length === 0) return;
  const form = scenarios.length > MOST_WORDS ? 1 : 0;
  const size = Math.ceil(scenarios.length / Math.ceil(scenarios.length / MOST_LETTERS));
  const used = new Set<string>();
  for (let start = 0; start < scenarios.length; start += size) {
    yield '';
    yield* band(report, scenarios.slice(start, start + size), mostRows, form, used, paint);
  }
  const legend = Object.entries(SIGNS)
    .filter(([mark, signs]) => used.has(mark) && signs[form].toLowerCase() !== mark)
    .map(([mark, signs]) => `${signs[form]} ${mark}`);
  if (legend.length > 0) yield paint('faint', `(${legend.join(', ')})`);
}

function* band(
  report: Report,
  scenarios: ReportedScenario[],
  mostRows: number,
  form: 0 | 1,
  used: Set<string>,
  paint: Paint,
) {
  const step = form === 0 ? 6 : 2;
  const bars = (count: number): string => paint('faint', '|'.padEnd(step).repeat(count));
  for (const [index, { id }] of scenarios.entries()) {
    for (const line of wrapped(id, WIDTH - index * step)) yield bars(index) + line;
  }
  const { patterns, omitted } = patternsOf(report, scenarios, mostRows);
  for (const { marks, operations } of patterns) {
    const cells = marks.map((mark) => {
      used.add(mark ?? 'not run');
      return paint(mark ?? 'faint', SIGNS[mark ?? 'not run'][form].padEnd(step));
    });
    const name = operations.length > 1 ? `${operations[0]} and ${operations.length - 1} more` : operations[0];
    yield* hanging(`${cells.join('')} `, marks.length * step + 1, name);
  }
  if (omitted > 0) yield `... and ${counted(omitted, 'more operation')}, in report.html.`;
}
