import { wordsOf } from '../../text/words.ts';
import type { Rule } from '../rule.ts';

const KEBAB = /^[a-z0-9]+(-[a-z0-9]+)*$/;
/** What is not a name: a parameter with its separators, the colon of an action, a file's extension. */
const NOT_A_NAME =
  /([-_.,;=@('"]*\{[^{}]*\}[-_.,;=@)'"]*|:|^\.well-known$|\.(?:json|ya?ml|xml|csv|pdf|txt|html?|zip|tar|gz|png|jpe?g|gif|svg|ico|ics|xlsx?|docx?)(?=\.|$))/;

export const kebabCasePath: Rule = {
  id: 'kebab-case-path',
  severity: 'error',
  summary: 'Path segments are in kebab-case.',
  *check({ routes }) {
    for (const { text, kind, at } of routes.flatMap(({ segments }) => segments)) {
      if (kind !== 'word' && !(kind === 'id' && text.startsWith('{'))) continue;
      // The names are at the even places.
      const pieces = text.split(NOT_A_NAME);
      const holds = (piece: string, index: number): boolean => index % 2 === 1 || piece === '' || KEBAB.test(piece);
      if (pieces.every(holds)) continue;
      const fixed = pieces.map((piece, index) => (holds(piece, index) ? piece : wordsOf(piece).join('-')));
      const advice = fixed.every(holds) && fixed.join('') ? ` Use "${fixed.join('')}".` : '';
      yield { at, name: text, message: `The segment "${text}" is not in kebab-case.${advice}` };
    }
  },
};
