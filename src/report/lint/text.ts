import type { Document } from '../../description/api.ts';
import type { LintFinding } from '../../lint/finding.ts';
import { counted } from '../../text/counting.ts';
import { groupBy } from '../../text/lists.ts';
import { printable } from '../../text/printable.ts';

/** How much of a line is shown before and after the place. A minified description is one long line. */
const BEFORE = 40;
const AFTER = 70;

/** A URL's credentials and its query, which may be a signature. */
const URL_SECRETS = /(?<=https?:\/\/)[^\s/"']+(?=@)|(?<=\?(?<=https?:\/\/[^\s"']{1,500}))[^\s"'#]+/g;

function stars(text: string): string {
  return '*'.repeat(text.length);
}

export function findingsText(findings: LintFinding[], documents: Document[], unread: string[] = []): string {
  if (findings.length === 0) return unread.length > 0 ? 'No findings in the APIs that could be read.' : 'No findings.';
  const lines = new Map(documents.map(({ file, text }) => [file, text.replace(URL_SECRETS, stars).split(/\r\n?|\n/)]));
  const entries = findings.map((finding) => {
    const { file, line, column, severity, message, rule } = finding;
    const heading = `${file}:${line}:${column}: ${severity}: ${message} [${rule}]`.replaceAll('\n', '\\n');
    return `${heading}\n${codeFrame(lines.get(file)?.[line - 1] ?? '', finding)}\n`;
  });
  return [...entries, tally(findings)].join('\n');
}

function codeFrame(source: string, { line, column }: LintFinding): string {
  const start = column - 1;
  const before = printable((start > BEFORE ? '…' : '') + source.slice(Math.max(0, start - BEFORE), start));
  const after = printable(source.slice(start, start + AFTER) + (source.length > start + AFTER ? '…' : ''));
  const key = /^("[^"]*"|'[^']*'|.+?(?=:\s|:$)|[^\s,\]}]+)/.exec(after)?.[0] ?? ' ';
  const gutter = ' '.repeat(String(line).length);
  return `  ${line} | ${before}${after}\n  ${gutter} | ${' '.repeat(before.length)}${'^'.repeat(key.length)}`;
}

function tally(findings: LintFinding[]): string {
  const totals = ['error', 'warning'].map((level) =>
    counted(findings.filter(({ severity }) => severity === level).length, level),
  );
  const rules = [...groupBy(findings, ({ rule }) => rule)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([rule, { length }]) => `${rule} ${length}`);
  return `${totals.join(', ')}: ${rules.join(', ')}.`;
}
