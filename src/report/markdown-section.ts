import { code, text, within } from './markdown-text.ts';
import { type Note, noteLine, type Section } from './section.ts';

/** In bytes: for a section's notes, and for the details of one note. */
const ROOM = { notes: 2_200, details: 2_800 };
const MOST_SUBJECTS = 10;

export function sectionMarkdown({ heading, notes }: Section): string {
  // "Not tested" has at most one note of a kind, and no kind may go unsaid.
  const room = notes.some(({ kind }) => kind) ? Infinity : ROOM.notes;
  const noteOf = (note: Note): string =>
    item(note) + within(ROOM.details, note.details ?? [], (part) => `  ${item(part)}`);
  return `\n### ${heading}\n\n${within(room, notes, noteOf)}`;
}

function item(note: Note): string {
  return `- ${noteLine(note, MOST_SUBJECTS, { name: code, say: text })}\n`;
}
