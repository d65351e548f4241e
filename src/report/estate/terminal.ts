import { join } from 'node:path';
import { counted } from '../../text/counting.ts';
import { sectionLines } from '../terminal-section.ts';
import { COLOURS, hanging, painter, WIDTH, wrapped } from '../terminal-text.ts';
import { countsOf, oneLine, withoutCiCommands } from '../wording.ts';
import { type Overview, WORDS } from './overview.ts';

/** Every API that did not hold is listed, and this many of those that did. */
const MOST_HELD = 20;
const INDENT = 13;

/** Text that is safe to print as it is. `folder` is where the files were written, if they were. */
export function indexTerminal(overview: Overview, colour: boolean, folder: string | undefined): string {
  const { title, environment, standings, conclusion, why, notTested } = overview;
  const paint = painter(colour);
  const shown = standings.slice(0, standings.filter(({ state }) => state !== 'held').length + MOST_HELD);
  const rows = shown.flatMap(({ slug, state, why, summary, worst }) => {
    const label = paint(COLOURS[state === 'untested' ? 'unproven' : state], WORDS[state].toUpperCase().padEnd(INDENT));
    const notes = worst ? [`${worst.operation}: ${worst.title}`] : why.split('\n');
    return [
      ...hanging(label, INDENT, summary ? `${slug}: ${countsOf(summary)}` : slug),
      ...(state === 'held' ? [] : notes.flatMap((note) => hanging(' '.repeat(INDENT), INDENT, note))),
    ];
  });
  const lines = [
    ...wrapped(`${title}, environment ${environment}`, WIDTH).map((line) => paint('heading', line)),
    '',
    ...rows,
    ...(shown.length < standings.length
      ? [`... and ${counted(standings.length - shown.length, 'more API')} that held.`]
      : []),
    ...sectionLines(notTested, { notes: 10, details: 0, subjects: 10 }, paint),
    '',
    ...(folder === undefined ? [] : [`Reports: ${oneLine(join(folder, 'index.html'))}`]),
    `${paint(COLOURS[conclusion], `${WORDS[conclusion].toUpperCase()}:`)} ${why}`,
    '',
  ];
  return withoutCiCommands(lines.join('\n'));
}
