import type { Report } from '../result/result.ts';
import { counted } from '../text/counting.ts';
import { configBlock, SHORT_BLOCK } from './advice.ts';
import { causesOf, causeText } from './causes.ts';
import type { Closing } from './closing.ts';
import { controlCommands, pasteable } from './command.ts';
import { findingsOf, type GroupedFinding } from './findings.ts';
import { noteText, type Section, sectionsOf } from './notes.ts';
import { terminalTable } from './terminal-table.ts';
import { hanging, type Paint, painter, WIDTH, wrapped } from './terminal-text.ts';
import { countsOf, type LabelledText, oneLine, targetOf } from './wording.ts';

/** How much is listed. With more than `MANY` failed or inconclusive results, the files are the place to read them. */
const LIMITS = {
  usual: { rows: 40, findings: 20, operations: 5, controls: 3, notes: 10 },
  short: { rows: 6, findings: 3, operations: 2, controls: 0, notes: 3 },
};
type Limits = typeof LIMITS.usual;
const MANY = 50;
export const COLOURS = { held: 'pass', failed: 'fail', unproven: 'inconclusive', interrupted: 'inconclusive' } as const;

interface TerminalOptions {
  colour?: boolean;
  /** Where the files were written, if they were. */
  folder?: string;
}

/** Text that is safe to print as it is. Only commands, config and the folder can be wider than 80 columns. */
export function terminalReport(
  report: Report,
  closing: Closing,
  { colour = false, folder }: TerminalOptions = {},
): string {
  const paint = painter(colour);
  const findings = findingsOf(report);
  const title = `${report.api.title}, environment ${report.environment}: ${counted(report.operations.length, 'operation')}`;
  const most = LIMITS[report.summary.fail + report.summary.inconclusive > MANY ? 'short' : 'usual'];
  const unlisted = findings.length - most.findings;
  // Warnings go to standard error as they arise. The most serious section is nearest to the prompt.
  const sections = sectionsOf(report).filter(({ heading }) => heading !== 'Warnings');
  const lines = [
    ...wrapped(title, WIDTH).map((line) => paint('heading', line)),
    ...fieldLines(targetOf(report), paint),
    ...terminalTable(report, most.rows, paint),
    ...findings.slice(0, most.findings).flatMap((finding) => findingLines(finding, most, paint)),
    ...(unlisted > 0 ? ['', `... and ${counted(unlisted, 'more finding')}, in report.html.`] : []),
    ...sections.toReversed().flatMap((section) => sectionLines(section, most, paint)),
    ...adviceLines(report, paint),
    '',
    ...(folder === undefined ? [] : [`Reports: ${oneLine(folder)}`]),
    ...wrapped(closing.why, WIDTH),
    `${paint(COLOURS[closing.conclusion], `${closing.word.toUpperCase()}:`)} ${countsOf(report.summary)}`,
    '',
  ];
  return withoutCiCommands(lines.join('\n'));
}

/** CI systems obey a log's `::name::` and `##vso[name]`. Empty quotes break them, and change no curl command. */
export function withoutCiCommands(text: string): string {
  return text.replace(/^[^\S\n]*:(?=:)|#(?=#(vso)?\[)/gim, "$&''");
}

function fieldLines(fields: LabelledText[], paint: Paint): string[] {
  const width = Math.max(...fields.map(([label]) => label.length)) + 2;
  return fields.flatMap(([label, value]) => hanging(`  ${paint('faint', label.padEnd(width))}`, width + 2, value));
}

function findingLines(
  { verdict, known, title, fields, operations, example }: GroupedFinding,
  most: Limits,
  paint: Paint,
): string[] {
  const shown = operations.slice(0, most.operations);
  if (operations.length > shown.length) shown.push(`and ${operations.length - shown.length} more`);
  const where = shown.map((name, index): LabelledText => [index === 0 ? 'Operations' : '', name]);
  const label = `${known ? 'known ' : ''}${verdict}`.toUpperCase();
  const heading = ['', ...hanging(`${paint(known ? 'faint' : verdict, label)}  `, label.length + 2, title)];
  if (known) return [...heading, ...fieldLines([...fields.slice(0, 1), ...where], paint)];
  const controls = example ? controlCommands(example, '  ').slice(0, most.controls) : [];
  return [
    ...heading,
    ...fieldLines([...fields, ...where], paint),
    ...(example?.curl ? ['', pasteable(example.curl, '  ')] : []),
    ...controls.flatMap((command) => ['', command]),
  ];
}

function sectionLines({ heading, urgent, notes }: Section, most: Limits, paint: Paint): string[] {
  return [
    '',
    paint(urgent ? 'inconclusive' : 'heading', heading),
    ...notes.slice(0, most.notes).flatMap((note) => hanging('  - ', 4, noteText(note, most.operations))),
    ...(notes.length > most.notes ? [`  ... and ${notes.length - most.notes} more, in report.html.`] : []),
  ];
}

/** The config is not indented, so that it can be pasted as it is. */
function adviceLines(report: Report, paint: Paint): string[] {
  const { causes, others } = causesOf(report);
  const config = configBlock(report, SHORT_BLOCK);
  return [
    ...(causes.length > 0 ? ['', paint('heading', 'Causes, largest first')] : []),
    ...causes.flatMap((cause) => hanging('  - ', 4, causeText(cause))),
    ...(others > 0 ? [`  ... and ${counted(others, 'smaller cause')}, in report.html.`] : []),
    ...(config ? ['', paint('heading', 'Config to paste'), '', config] : []),
  ];
}
