import type { Report } from '../result/result.ts';
import { counted } from '../text/counting.ts';
import { configBlock } from './advice.ts';
import { type Cause, causesOf, causeText } from './causes.ts';
import type { Closing } from './closing.ts';
import { commandsOf, readsVariables } from './command.ts';
import { coverageOf, coverageText } from './coverage.ts';
import { findingsOf, type GroupedFinding, remediesOf } from './findings.ts';
import { sectionMarkdown } from './markdown-section.ts';
import { CELLS, markdownTable } from './markdown-table.ts';
import { code, fenced, ICONS, names, text, within } from './markdown-text.ts';
import { sectionsOf } from './notes.ts';
import { ABOUT_VARIABLES, countsOf, recordOf } from './wording.ts';

/** In bytes. A comment on GitHub holds 65,536, and the rest of that is for headings and the file's mark. */
const WHOLE = 63_000;
/** What the table and the findings have between them. */
const EVIDENCE = { most: 27_000, least: 6_000 };
const LONGEST_COMMAND = 3_000;
const MOST_COMMANDS = 4;

/** A block to paste is of no use in part, so it is never cut. The table and the findings make room for it. */
export function markdownReport(report: Report, closing: Closing, inEstate = false): string[] {
  const sections = sectionsOf(report);
  const before = [
    headOf(report, closing, inEstate),
    ...sections.filter(({ urgent }) => urgent).map(sectionMarkdown),
    adviceOf(report),
  ];
  const after = [...sections.filter(({ urgent }) => !urgent).map(sectionMarkdown), aboutOf(report)];
  const left = WHOLE - Buffer.byteLength([...before, ...after].join(''));
  const room = Math.max(EVIDENCE.least, Math.min(EVIDENCE.most, left));
  return [...before, markdownTable(report, room / 3), findingsWithin((2 * room) / 3, report), ...after];
}

function headOf(report: Report, { conclusion, word, why }: Closing, inEstate: boolean): string {
  const { api, environment, summary, writes } = report;
  return `## ${ICONS[conclusion]} ${word}: ${code(inEstate ? api.slug : api.title)} in ${code(environment)}

**${countsOf(summary)}; ${coverageText(coverageOf(report))}**

${why} Writes: ${code(writes)}.\n`;
}

function adviceOf(report: Report): string {
  const { causes, others } = causesOf(report);
  const config = configBlock(report);
  const causeOf = (cause: Cause): string => `- ${text(causeText(cause))} ${text(remediesOf(cause.results)[0] ?? '')}\n`;
  return [
    causes.length > 0 ? `\n### Causes, largest first\n\n${causes.map(causeOf).join('')}` : '',
    others > 0 ? `- … and ${counted(others, 'smaller cause')}, in report.html.\n` : '',
    config ? `\n### Config to paste\n${fenced(config, 'yaml')}` : '',
  ].join('');
}

function findingsWithin(room: number, report: Report): string {
  const findings = within(room, findingsOf(report), findingOf);
  return findings && `\n### Findings\n${readsVariables(findings) ? `\n${text(ABOUT_VARIABLES)}\n` : ''}${findings}`;
}

function findingOf({ verdict, known, title, fields, operations, example }: GroupedFinding): string {
  const lines = fields.map(([label, value]) => `- **${label}:** ${text(value)}\n`).join('');
  const commands = commandsOf(example).slice(0, MOST_COMMANDS);
  // A control never stands without the request that it explains.
  const tooLong = commands.findIndex(({ length }) => length > LONGEST_COMMAND);
  const blocks = commands.slice(0, tooLong < 0 ? undefined : tooLong).map((command) => fenced(command, 'sh'));
  const label = known ? `Known ${verdict}` : CELLS[verdict];
  return `\n#### ${label}: ${text(title)}\n\n${lines}- **Operations:** ${names(operations, 10)}\n${blocks.join('')}`;
}

function aboutOf(report: Report): string {
  const lines = recordOf(report).map(([label, value]) => `- ${label}: ${code(value)}\n`);
  return `\n<details><summary>About this run</summary>\n\n${lines.join('')}\n</details>\n`;
}
