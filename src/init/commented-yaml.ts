import { type Document, isMap, isScalar, visit } from 'yaml';
import { newDocument, remark, yamlText } from '../text/yaml-text.ts';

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
  const proposed = open.length > 0 ? yamlText(documentOf(Object.fromEntries(open), reasons)) : '';
  if (value === undefined)
    return proposed && `${key}:\n${proposed.replace(/^(?=.)/gm, '  ')}`.replace(/^(?=.)/gm, '# ');
  const document = documentOf({ [key]: value });
  const node = document.get(key, true);
  if (proposed && isMap(node)) node.comment = proposed.trimEnd().replace(/^/gm, ' ');
  return yamlText(document);
}

export function yamlOf(value: unknown): string {
  return yamlText(documentOf(value));
}

/** Comment lines that no text can break out of, and in which nothing looks like a variable. */
export function commented(lines: string[]): string {
  const safe = (line: string): string => remark(line).replace(/\{(?=\{)/g, '{ ');
  return lines.map((line) => `# ${safe(line)}\n`).join('');
}

function documentOf(value: unknown, reasons: Proposal['reasons'] = {}): Document {
  const document = newDocument(value);
  visit(document, {
    Pair(_, { key, value: inner }) {
      const reason = isScalar(key) && Object.hasOwn(reasons, String(key.value)) && reasons[String(key.value)];
      if (reason && isScalar(inner)) inner.comment = ` ${reason}`;
    },
  });
  return document;
}
