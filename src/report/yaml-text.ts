import { printable } from '../text/printable.ts';

/** A YAML mapping that is being put together. A comment belongs to the key, and is written above it. */
export type YamlMapping = Map<string, { comments: string[]; value: string | YamlMapping }>;

/** Sets a key, with the mappings on the way to it. `value` is YAML already. What was set first stays. */
export function setYaml(root: YamlMapping, [key, ...rest]: string[], value: string, comments: string[] = []): void {
  if (key === undefined) return;
  if (!root.has(key)) root.set(key, rest.length === 0 ? { comments, value } : { comments: [], value: new Map() });
  const inner = root.get(key)?.value;
  if (inner instanceof Map) setYaml(inner, rest, value, comments);
}

export function yamlLines(mapping: YamlMapping, indent = ''): string[] {
  return [...mapping].flatMap(([key, { comments, value }]) => [
    ...comments.map((comment) => indent + yamlComment(comment)),
    ...(typeof value === 'string'
      ? [`${indent}${yamlString(key)}: ${value}`]
      : [`${indent}${yamlString(key)}:`, ...yamlLines(value, `${indent}  `)]),
  ]);
}

/** A string that is read back as it is, on one line, and that steers no terminal and no CI system. */
export function yamlString(text: string): string {
  const isPlain = /^[a-z][\w-]*$/i.test(text) && !/^(true|false|null|yes|no|on|off|y|n)$/i.test(text);
  return isPlain ? text : escaped(JSON.stringify(text));
}

export function yamlComment(text: string): string {
  return `# ${escaped(text)}`;
}

function escaped(text: string): string {
  const unicode = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return printable(text).replace(/[\n\ufeff\ufffe\uffff\p{Cs}]|#(?=#)/gu, unicode);
}
