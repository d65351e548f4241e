import { dump } from 'js-yaml';
import { isObject } from '../text/json.ts';
import { printable } from '../text/printable.ts';

/** A value that is written as a comment, for the user to switch on. */
export class Proposal {
  readonly value: unknown;
  readonly reason?: string;

  constructor(value: unknown, reason?: string) {
    this.value = value;
    this.reason = reason;
  }
}

/** Proposals under the keys at which they belong. */
export interface Proposals {
  [key: string]: Proposals | Proposal | undefined;
}

/**
 * One key of a mapping, with the proposals that its value does not settle as comments in their places.
 * Taking `# ` off a line, and off the lines of the keys above it, gives valid YAML.
 */
export function entryText(key: string, value: unknown, proposed: Proposals[string], indent = ''): string {
  if (proposed instanceof Proposal && value === undefined) {
    const [first = '', ...rest] = linesOf({ [key]: proposed.value }, indent);
    return commented([proposed.reason ? `${first} # ${proposed.reason}` : first, ...rest]);
  }
  if (proposed === undefined || proposed instanceof Proposal) {
    return value === undefined ? '' : `${linesOf({ [key]: value }, indent).join('\n')}\n`;
  }
  const own = new Map(Object.entries(isObject(value) ? value : {}));
  const others = new Map(Object.entries(proposed));
  const body = [...new Set([...own.keys(), ...others.keys()])]
    .map((name) => entryText(name, own.get(name), others.get(name), `${indent}  `))
    .join('');
  const head = `${indent}${keyText(key)}:`;
  return body && (value === undefined ? commented([head]) : `${head}\n`) + body;
}

export function yamlOf(value: unknown): string {
  return dump(value, { lineWidth: -1, noRefs: true });
}

/** Comment lines that no text can break out of, and in which nothing looks like a variable. */
export function commented(lines: string[]): string {
  const oneLine = (line: string): string => printable(line.replace(/[\n\p{Cs}\ufeff\ufffe\uffff]/gu, ' '));
  return lines.map((line) => `# ${oneLine(line).replace(/\{(?=\{)/g, '{ ')}\n`).join('');
}

function linesOf(value: unknown, indent: string): string[] {
  return yamlOf(value)
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => indent + line);
}

function keyText(key: string): string {
  const text = yamlOf(key).trimEnd();
  return text.includes('\n') ? printable(JSON.stringify(key)) : text;
}
