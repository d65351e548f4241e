import { INDEX_SIGNATURE } from '../discard.ts';
import { sectionMarkdown } from '../markdown-section.ts';
import { code, ICONS, row, text, within } from '../markdown-text.ts';
import { COLUMNS, type Overview, reportLink, type Standing, WORDS } from './overview.ts';

/** In bytes. A comment on GitHub holds 65,536. */
const ROOM = 50_000;

export function* indexMarkdown(overview: Overview): Iterable<string> {
  const { title, environment, standings, conclusion, why, notTested } = overview;
  const heads = ['API', 'Result', 'Operations judged', ...COLUMNS.map(([, label]) => label), 'Read first'];
  yield `## ${ICONS[conclusion]} ${WORDS[conclusion]}: ${code(title)} in ${code(environment)}\n\n**${text(why)}**\n\n`;
  yield `${row(heads)}|${'---|'.repeat(heads.length)}\n`;
  yield within(ROOM, standings, rowOf, 'index.html');
  yield sectionMarkdown(notTested);
  yield `\n${INDEX_SIGNATURE}\n`;
}

function rowOf({ slug, state, why, summary, coverage, worst }: Standing): string {
  const explanation = state === 'held' ? '' : text(why.replaceAll('\n', ' — '));
  return row([
    summary ? `[${slug}](${reportLink(slug)})` : slug,
    `${ICONS[state === 'untested' ? 'unproven' : state]} ${WORDS[state]}`,
    coverage ? `${coverage.judged} of ${coverage.all}` : '',
    ...COLUMNS.map(([key]) => String(summary?.[key] ?? '')),
    worst ? `[${text(worst.title)}](${worst.link}) ${code(worst.operation)}` : explanation,
  ]);
}
