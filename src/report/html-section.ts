import { type Markup, markup } from './markup.ts';
import { MOST_SCENARIOS, type Note, type Section } from './section.ts';

/** Longer lists start folded. */
export const MOST_UNFOLDED = 12;

export function sectionHtml({ id, heading, urgent, notes }: Section): Markup {
  return markup`<section class="card${urgent && ' urgent'}" id="${id}" tabindex="-1"><h2>${heading}</h2>${listOf(notes)}</section>\n`;
}

/** The first notes are the largest, so they stay in sight. */
function listOf(notes: Note[]): Markup {
  const list = (part: Note[]): Markup | false => part.length > 0 && markup`<ul>${part.map(itemOf)}</ul>`;
  const rest = notes.slice(MOST_UNFOLDED);
  const folded = rest.length > 0 && markup`<details><summary>Show ${rest.length} more</summary>${list(rest)}</details>`;
  return markup`${list(notes.slice(0, MOST_UNFOLDED))}${folded}`;
}

function itemOf({ text, scenarios = [], subjects = [], details = [] }: Note): Markup {
  return markup`<li>${text} ${namesOf(scenarios, MOST_SCENARIOS)}${namesOf(subjects, MOST_UNFOLDED)}${listOf(details)}</li>\n`;
}

function namesOf(names: string[], most: number): Markup | false {
  const all = markup`<span class="names">${names.map((name) => markup`<code>${name}</code>`)}</span>`;
  if (names.length <= most) return names.length > 0 && all;
  return markup`<details><summary>Show all ${names.length}</summary>${all}</details>`;
}
