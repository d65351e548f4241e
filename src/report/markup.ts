import { printable } from '../text/printable.ts';

/** HTML or XML that is already safe. Everything else that goes into `markup` is text. */
export class Markup {
  readonly source: string;
  constructor(source: string) {
    this.source = source;
  }
}

type Insert = Markup | string | number | false | undefined | Insert[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** A template whose values are escaped, for element content and for attributes in double quotes. */
export function markup(strings: TemplateStringsArray, ...parts: Insert[]): Markup {
  return new Markup(strings.reduce((source, text, index) => source + sourceOf(parts[index - 1]) + text));
}

function sourceOf(part: Insert): string {
  if (part instanceof Markup) return part.source;
  if (Array.isArray(part)) return part.map(sourceOf).join('');
  if (part === undefined || part === false) return '';
  // XML cannot hold the last three at all.
  return printable(String(part)).replace(/[&<>"\ufffe\uffff\p{Cs}]/gu, (character) => ENTITIES[character] ?? '\ufffd');
}
