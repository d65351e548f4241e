import { INDEX_SIGNATURE } from '../discard.ts';
import { code, ICONS, text, within } from '../markdown.ts';
import { COLUMNS, type Overview, reportLink, type Standing, WORDS } from './overview.ts';

/** In bytes. A comment on GitHub holds 65,536. */
const ROOM = 60_000;

export function* indexMarkdown({ title, environment, standings, conclusion, why }: Overview): Iterable<string> {
  const heads = ['API', 'Result', ...COLUMNS.map(([, label]) => label), 'Read first'];
  yield `## ${ICONS[conclusion]} ${WORDS[conclusion]}: ${code(title)} in ${code(environment)}\n\n**${text(why)}**\n\n`;
  yield `${row(heads)}|${'---|'.repeat(heads.length)}\n`;
  yield* within(ROOM, standings, rowOf, 'index.html');
  yield `\n${INDEX_SIGNATURE}\n`;
}

function rowOf({ slug, state, why, summary, worst }: Standing): string {
  const explanation = state === 'held' ? '' : text(why.replaceAll('\n', ' — '));
  return row([
    summary ? `[${slug}](${reportLink(slug)})` : slug,
    `${ICONS[state === 'untested' ? 'unproven' : state]} ${WORDS[state]}`,
    ...COLUMNS.map(([key]) => String(summary?.[key] ?? '')),
    worst ? `[${text(worst.title)}](${worst.link}) ${code(worst.operation)}` : explanation,
  ]);
}

function row(cells: string[]): string {
  return `| ${cells.join(' | ')} |\n`;
}
