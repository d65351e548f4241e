import { type Note, noteLine, type Section } from './section.ts';
import { hanging, type Paint } from './terminal-text.ts';

/** How many of each are listed. */
interface Limits {
  notes: number;
  details: number;
  subjects: number;
}

export function sectionLines({ heading, urgent, notes }: Section, most: Limits, paint: Paint): string[] {
  // "Not tested" has at most one note of a kind, and no kind may go unsaid.
  const shown = notes.filter(({ kind }, index) => kind || index < most.notes);
  return [
    '',
    paint(urgent ? 'inconclusive' : 'heading', heading),
    ...shown.flatMap((note) => [...hanging('  - ', 4, noteLine(note, most.subjects)), ...detailLines(note, most)]),
    ...wordOfRest('  ', notes.length - shown.length),
  ];
}

function detailLines({ kind, details = [] }: Note, most: Limits): string[] {
  // This list is the same in every default run, and longer than the rest of a green one.
  if (kind === 'unselected') return details.length > 0 ? ['    report.html says what each one needs.'] : [];
  return [
    ...details.slice(0, most.details).flatMap((detail) => hanging('    - ', 6, noteLine(detail, 2))),
    ...wordOfRest('    ', details.length - most.details),
  ];
}

function wordOfRest(indent: string, count: number): string[] {
  return count > 0 ? [`${indent}... and ${count} more, in report.html.`] : [];
}
