import type { Report } from '../result/result.ts';
import { counted } from '../text/counting.ts';
import { configBlock, SHORT_BLOCK } from './advice.ts';
import { causesOf, causeText } from './causes.ts';
import type { Closing } from './closing.ts';
import { commandsOf, readsVariables } from './command.ts';
import { coverageOf, coverageText } from './coverage.ts';
import { findingsOf, type GroupedFinding, remediesOf } from './findings.ts';
import { sectionsOf } from './notes.ts';
import { sectionLines } from './terminal-section.ts';
import { terminalTable } from './terminal-table.ts';
import { COLOURS, hanging, type Paint, painter, WIDTH, wrapped } from './terminal-text.ts';
import { ABOUT_VARIABLES, countsOf, type LabelledText, oneLine, targetOf, withoutCiCommands } from './wording.ts';

/** How much is listed. With more than `MANY` failed or inconclusive results, the files are the place to read them. */
const LIMITS = {
  usual: { rows: 40, findings: 20, subjects: 5, controls: 3, notes: 10, details: 4 },
  short: { rows: 6, findings: 3, subjects: 2, controls: 0, notes: 3, details: 1 },
};
type Limits = typeof LIMITS.usual;
const MANY = 50;
const MOST_REMEDIES = 2;

interface TerminalOptions {
  colour?: boolean;
  /** Where the files were written, if they were. */
  folder?: string;
}

/**
 * Text that is safe to print as it is. What matters most is nearest to the prompt.
 * Only what must stay on one line can be wider than 80 columns: commands, config, the folder and the verdict.
 */
export function terminalReport(
  report: Report,
  closing: Closing,
  { colour = false, folder }: TerminalOptions = {},
): string {
  const paint = painter(colour);
  const most = LIMITS[report.summary.fail + report.summary.inconclusive > MANY ? 'short' : 'usual'];
  // Warnings go to standard error as they arise.
  const sections = sectionsOf(report).filter(({ id }) => id !== 'warnings');
  const notes = (urgent: boolean): string[] =>
    sections
      .filter((section) => section.urgent === urgent)
      .toReversed()
      .flatMap((section) => sectionLines(section, most, paint));
  const word = paint(COLOURS[closing.conclusion], `${closing.word.toUpperCase()}:`);
  const lines = [
    ...wrapped(`${report.api.title}, environment ${report.environment}`, WIDTH).map((line) => paint('heading', line)),
    ...fieldLines(targetOf(report), paint),
    ...terminalTable(report, most.rows, paint),
    ...findingsLines(findingsOf(report), most, paint),
    ...notes(false),
    ...adviceLines(report, paint),
    ...notes(true),
    '',
    ...(folder === undefined ? [] : [`Reports: ${oneLine(folder)}`]),
    ...wrapped(closing.why, WIDTH),
    `${word} ${countsOf(report.summary)}; ${coverageText(coverageOf(report))}`,
    '',
  ];
  return withoutCiCommands(lines.join('\n'));
}

function fieldLines(fields: LabelledText[], paint: Paint): string[] {
  const width = Math.max(...fields.map(([label]) => label.length)) + 2;
  return fields.flatMap(([label, value]) => hanging(`  ${paint('faint', label.padEnd(width))}`, width + 2, value));
}

function findingsLines(findings: GroupedFinding[], most: Limits, paint: Paint): string[] {
  const lines = findings.slice(0, most.findings).flatMap((finding) => findingLines(finding, most, paint));
  const unlisted = findings.length - most.findings;
  return [
    ...lines,
    ...(lines.some(readsVariables) ? ['', ...wrapped(ABOUT_VARIABLES, WIDTH).map((line) => paint('faint', line))] : []),
    ...(unlisted > 0 ? ['', `... and ${counted(unlisted, 'more finding')}, in report.html.`] : []),
  ];
}

function findingLines(
  { verdict, known, title, fields, operations, example }: GroupedFinding,
  most: Limits,
  paint: Paint,
): string[] {
  const shown = operations.slice(0, most.subjects);
  if (operations.length > shown.length) shown.push(`and ${operations.length - shown.length} more`);
  const where = shown.map((name, index): LabelledText => [index === 0 ? 'Operations' : '', name]);
  const label = `${known ? 'known ' : ''}${verdict}`.toUpperCase();
  const heading = ['', ...hanging(`${paint(known ? 'faint' : verdict, label)}  `, label.length + 2, title)];
  if (known) return [...heading, ...fieldLines([...fields.slice(0, 1), ...where], paint)];
  const commands = commandsOf(example, '  ').slice(0, 1 + most.controls);
  return [...heading, ...fieldLines([...fields, ...where], paint), ...commands.flatMap((command) => ['', command])];
}

/** The config is not indented, so that it can be pasted as it is. */
function adviceLines(report: Report, paint: Paint): string[] {
  const { causes, others } = causesOf(report);
  const config = configBlock(report, SHORT_BLOCK);
  return [
    ...(causes.length > 0 ? ['', paint('heading', 'Causes, largest first')] : []),
    ...causes.flatMap((cause) => [
      ...hanging('  - ', 4, causeText(cause)),
      ...remediesOf(cause.results)
        .slice(0, MOST_REMEDIES)
        .flatMap((remedy) => hanging(`    ${paint('faint', 'Remedy')}  `, 12, remedy)),
    ]),
    ...(others > 0 ? [`  ... and ${counted(others, 'smaller cause')}, in report.html.`] : []),
    ...(config ? ['', paint('heading', 'Config to paste'), '', config] : []),
  ];
}
