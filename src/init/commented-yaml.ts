import { Document, isMap, isScalar, Scalar, visit } from 'yaml';
import { printable } from '../text/printable.ts';

/** Characters that a YAML reader refuses, or that would steer a terminal. */
const UNUSUAL = /(?!\n)[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/gu;

/** Keys to write as comments, for the user to switch on. `reasons` are remarks to put after some of them. */
export interface Proposal {
  values: Record<string, unknown>;
  reasons?: Record<string, string | undefined>;
}

/**
 * One key of a config, with the proposed keys that its value lacks as comments below it.
 * Taking `# ` off those lines, and off the key's own line if it has no value, gives valid YAML.
 */
export function entryText(key: string, value: unknown, { values, reasons }: Proposal = { values: {} }): string {
  const open = Object.entries(values).filter(([name, one]) => one !== undefined && !Object.hasOwn(Object(value), name));
  const proposed = open.length > 0 ? textOf(documentOf(Object.fromEntries(open), reasons)) : '';
  if (value === undefined)
    return proposed && `${key}:\n${proposed.replace(/^(?=.)/gm, '  ')}`.replace(/^(?=.)/gm, '# ');
  const document = documentOf({ [key]: value });
  const node = document.get(key, true);
  if (proposed && isMap(node)) node.comment = proposed.trimEnd().replace(/^/gm, ' ');
  return textOf(document);
}

export function yamlOf(value: unknown): string {
  return textOf(documentOf(value));
}

/** Comment lines that no text can break out of, and in which nothing looks like a variable. */
export function commented(lines: string[]): string {
  const safe = (line: string): string => escaped(printable(line.replaceAll('\n', ' '))).replace(/\{(?=\{)/g, '{ ');
  return lines.map((line) => `# ${safe(line)}\n`).join('');
}

function documentOf(value: unknown, reasons: Proposal['reasons'] = {}): Document {
  // Other readers of the file may follow YAML 1.1, to which `no` and `2027-03-31` are not text.
  const document = new Document(value, { compat: 'yaml-1.1', aliasDuplicateObjects: false });
  visit(document, {
    Seq(_, list) {
      list.flow = list.items.every(isScalar);
    },
    Pair(_, { key, value: inner }) {
      const reason = isScalar(key) && Object.hasOwn(reasons, String(key.value)) && reasons[String(key.value)];
      if (reason && isScalar(inner)) inner.comment = ` ${reason}`;
    },
    Scalar(_, scalar) {
      // Only between double quotes can a character be escaped.
      const text = String(scalar.value);
      if (text.includes('\n') || escaped(text) !== text) scalar.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return document;
}

function textOf(document: Document): string {
  return escaped(document.toString({ lineWidth: 0, doubleQuotedAsJSON: true, flowCollectionPadding: false }));
}

function escaped(text: string): string {
  return text.replace(UNUSUAL, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
