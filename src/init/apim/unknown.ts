import type { Operation } from '../../description/api.ts';
import { FROM_TEMPLATE, LOOSE_TEXT } from './directives.ts';
import type { Element } from './element.ts';
import type { Notes } from './notes.ts';

/** Lists an element that this reader does not know, since it may do anything. */
export function noteUnknown({ name, attributes, place }: Element, notes: Notes, operation?: Operation): void {
  const isTemplate = name === LOOSE_TEXT || FROM_TEMPLATE in attributes;
  const subject = isTemplate ? 'What a template puts here' : `<${name}>`;
  const remedy = 'Check whether it changes who gets in, or with which status.';
  notes.leaveOpen('not-understood', place, `${subject} is not understood. ${remedy}`, operation);
}
