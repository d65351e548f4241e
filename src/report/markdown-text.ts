// The pieces of Markdown. Whatever goes through them stays text, in any renderer.
import type { Conclusion } from '../result/summary.ts';
import { listed } from '../text/counting.ts';
import { oneLine } from './wording.ts';

const LONGEST = { text: 500, name: 150 };

export const ICONS: Record<Conclusion, string> = { held: '✅', failed: '❌', unproven: '⚠️', interrupted: '⚠️' };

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

export function names(all: string[], most: number): string {
  return listed(all.map(code), most);
}

export function fenced(source: string, language: string): string {
  const longest = (source.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = '`'.repeat(longest + 1);
  return `\n${fence}${language}\n${source}\n${fence}\n`;
}

export function row(cells: string[]): string {
  return `| ${cells.join(' | ')} |\n`;
}

/** As many items as fit in `room` bytes, and word of the rest. */
export function within<Item>(
  room: number,
  items: Item[],
  render: (item: Item) => string,
  rest = 'report.html',
): string {
  let written = '';
  let left = room;
  for (const [index, item] of items.entries()) {
    const piece = render(item);
    left -= Buffer.byteLength(piece);
    if (left < 0) return `${written}\n… and ${items.length - index} more, in ${rest}.\n`;
    written += piece;
  }
  return written;
}

function clipped(raw: string, most: number): string {
  const line = oneLine(raw).trim();
  return line.length > most ? `${line.slice(0, most)}…` : line;
}
