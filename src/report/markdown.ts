import type { Report } from '../result/result.ts';
import { counted, listed } from '../text/counting.ts';
import { configBlock, SHORT_BLOCK } from './advice.ts';
import { causesOf, causeText } from './causes.ts';
import type { Closing } from './closing.ts';
import { controlCommands, pasteable } from './command.ts';
import { findingsOf, type GroupedFinding } from './findings.ts';
import type { Mark } from './mark.ts';
import { patternsOf } from './matrix.ts';
import { type Section, sectionsOf } from './notes.ts';
import { countsOf, oneLine, recordOf } from './wording.ts';

/** In bytes. With all ten sections of notes, they stay under the 65,536 of a comment on GitHub. */
const ROOM = { table: 9_000, findings: 18_000, causes: 3_000, config: 8_000, section: 2_200, record: 3_000 };
const MOST_ROWS = 40;
const LONGEST = { text: 500, name: 150, curl: 3_000 };

export const ICONS = { held: '✅', failed: '❌', unproven: '⚠️', interrupted: '⚠️' };
const CELLS: Record<Mark, string> = {
  pass: 'pass',
  unconfirmed: '_unconfirmed_',
  fail: '❌ **fail**',
  inconclusive: '⚠️ **inconclusive**',
  skipped: '_skipped_',
};

export function* markdownReport(report: Report, { conclusion, word, why }: Closing): Iterable<string> {
  const { api, environment, operations, summary, writes } = report;
  const sections = sectionsOf(report);
  const findings = findingsOf(report);
  yield `## ${ICONS[conclusion]} ${word}: ${code(api.title)} in ${code(environment)}\n\n`;
  yield `**${countsOf(summary)}**\n\n${why} ${counted(operations.length, 'operation')}, writes: ${code(writes)}.\n`;
  for (const section of sections) if (section.urgent) yield* sectionOf(section);
  yield* adviceOf(report);
  yield* tableOf(report);
  if (findings.length > 0) yield '\n### Findings\n';
  yield* within(ROOM.findings, findings, findingOf);
  for (const section of sections) if (!section.urgent) yield* sectionOf(section);
  yield '\n<details><summary>About this run</summary>\n\n';
  yield* within(ROOM.record, recordOf(report), ([label, value]) => `- ${label}: ${code(value)}\n`);
  yield '\n</details>\n';
}

/** As many items as fit, and word of the rest. */
export function* within<Item>(
  room: number,
  items: Item[],
  render: (item: Item) => string,
  rest = 'report.html',
): Iterable<string> {
  let left = room;
  for (const [index, item] of items.entries()) {
    const piece = render(item);
    left -= Buffer.byteLength(piece);
    if (left < 0) return yield `\n… and ${items.length - index} more, in ${rest}.\n`;
    yield piece;
  }
}

function* tableOf(report: Report): Iterable<string> {
  if (report.results.length === 0) return;
  const { patterns, omitted } = patternsOf(report, report.scenarios, MOST_ROWS);
  const row = (cells: string[]): string => `| ${cells.join(' | ')} |\n`;
  const ids = report.scenarios.map(({ id }) => text(id));
  const rows = patterns.map(({ marks, operations }) =>
    row([names(operations, 1), ...marks.map((mark) => (mark ? CELLS[mark] : ''))]),
  );
  yield '\n### Verdicts\n';
  yield* within(ROOM.table, [`\n${row(['Operation', ...ids])}|${'---|'.repeat(ids.length + 1)}\n`, ...rows], String);
  if (omitted > 0) yield `\n… and ${counted(omitted, 'more operation')}, in report.html.\n`;
}

function* adviceOf(report: Report): Iterable<string> {
  const { causes, others } = causesOf(report);
  if (causes.length > 0) yield '\n### Causes, largest first\n\n';
  yield* within(ROOM.causes, causes, (cause) => `- ${text(causeText(cause))}\n`);
  if (others > 0) yield `- … and ${counted(others, 'smaller cause')}, in report.html.\n`;
  const config = configBlock(report, SHORT_BLOCK);
  if (!config) return;
  yield '\n### Config to paste\n';
  yield* within(ROOM.config, [config], (block) => fenced(block, 'yaml'));
}

function findingOf({ verdict, known, title, fields, operations, example }: GroupedFinding): string {
  const lines = fields.map(([label, value]) => `- **${label}:** ${text(value)}\n`).join('');
  const commands = (example?.curl ? [pasteable(example.curl), ...controlCommands(example).slice(0, 3)] : [])
    .filter(({ length }) => length <= LONGEST.curl)
    .map((command) => fenced(command, 'sh'));
  const label = known ? `Known ${verdict}` : CELLS[verdict];
  return `\n#### ${label}: ${text(title)}\n\n${lines}- **Operations:** ${names(operations, 10)}\n${commands.join('')}`;
}

function* sectionOf({ heading, notes }: Section): Iterable<string> {
  yield `\n### ${heading}\n\n`;
  yield* within(
    ROOM.section,
    notes,
    (note) => `- ${text(note.text)}${note.subjects.length > 0 ? ` (${names(note.subjects, 5)})` : ''}\n`,
  );
}

function names(all: string[], most: number): string {
  return listed(
    all.map((name, index) => (index < most ? code(name) : '')),
    most,
  );
}

function clipped(raw: string, most: number): string {
  const line = oneLine(raw).trim();
  return line.length > most ? `${line.slice(0, most)}…` : line;
}

/** Text that makes no markup, link or mention. */
export function text(raw: string): string {
  return clipped(raw, LONGEST.text)
    .replace(/[\\`*[\]<>&|~$#]|(?<![a-z\d])_|_(?![a-z\d])|^[-+]|(?<=^\d+)[.)]|:(?=\/\/)|(?<=www)\./gi, '\\$&')
    .replaceAll('@', '@&#8203;');
}

export function code(raw: string): string {
  const name = clipped(raw, LONGEST.name);
  // In a table, no escape of these is read alike by every renderer.
  return /[`|]|^$/.test(name) ? `<code>${text(name)}</code>` : `\`${name}\``;
}

function fenced(source: string, language: string): string {
  const fence = '`'.repeat(Math.max(2, ...(source.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `\n${fence}${language}\n${source}\n${fence}\n`;
}
