import { child } from '../../description/pointer.ts';
import { GatefiveError } from '../../errors.ts';
import type { Part } from '../parts.ts';
import type { Rule } from '../rule.ts';

export const brokenReference: Rule = {
  id: 'broken-reference',
  severity: 'warning',
  summary: 'Every $ref leads to a definition.',
  *check({ parts }) {
    const circular = inCircles(parts);
    for (const part of parts.filter(({ target }) => target)) {
      const at = child(part, '$ref');
      if (part.target instanceof GatefiveError) {
        // The finding has the file and the place, with which the error's message starts.
        const { message, remedy } = part.target;
        yield { at, message: `${message.replace(/^.*?the \$ref/s, 'The $ref')}. ${remedy}` };
      } else if (circular.has(part.node)) {
        yield { at, message: 'The $ref leads in a circle. Point it at a definition.' };
      }
    }
  },
};

/** The references that lead back to themselves. Each is followed once, however long its chain. */
function inCircles(parts: Part[]): Set<unknown> {
  const next = new Map<unknown, unknown>();
  for (const { node, target } of parts) if (target && !(target instanceof GatefiveError)) next.set(node, target.node);
  const circular = new Set<unknown>();
  for (const start of next.keys()) {
    const walked: unknown[] = [];
    let node = start;
    while (next.has(node)) {
      const from = node;
      walked.push(from);
      node = next.get(from);
      next.delete(from);
    }
    const rejoined = walked.indexOf(node);
    if (rejoined >= 0) for (const member of walked.slice(rejoined)) circular.add(member);
  }
  return circular;
}
