// What the formats say beside the verdicts, before any of them has laid it out.
import { listed } from '../text/counting.ts';

export interface Note {
  /** For a note of "Not tested": what it is that was left out. */
  kind?: 'apis' | 'operations' | 'unselected' | 'skipped' | 'no-case' | 'roles' | 'shared' | 'writes' | 'checks';
  text: string;
  /** The ids of the scenarios that it is about. They are few, so each format names them all. */
  scenarios?: string[];
  /** The other names that it is about, such as operations. They may be thousands. */
  subjects?: string[];
  /** Its parts, such as one for each reason. */
  details?: Note[];
}

export interface Section {
  id: string;
  heading: string;
  /** Whether the reader must not miss it. */
  urgent: boolean;
  notes: Note[];
}

/** All the built-in scenarios fit. Only an API with many roles has more. */
export const MOST_SCENARIOS = 40;

/** The one section that every report has, so that a reader can tell "nothing" from "not said". */
export function notTestedSection(notes: Note[]): Section {
  const shown = notes.length > 0 ? notes : [{ text: 'No operation, scenario or check was left out.' }];
  return { id: 'not-tested', heading: 'Not tested', urgent: false, notes: shown };
}

/** A note without its details, naming at most `most` subjects. `name` and `say` put a name and a text into the format. */
export function noteLine(
  { text, scenarios = [], subjects = [] }: Note,
  most: number,
  { name, say }: Record<'name' | 'say', (raw: string) => string> = { name: String, say: String },
): string {
  const lists = [listed(scenarios.map(name), MOST_SCENARIOS), listed(subjects.map(name), most)].filter(Boolean);
  return lists.length > 0 ? `${say(text)} (${lists.join('; ')})` : say(text);
}

/** A note with its first details, for a format that has no lists. */
export function noteText(note: Note, most: number): string {
  return [note, ...(note.details ?? []).slice(0, most)].map((part) => noteLine(part, most)).join(' ');
}
