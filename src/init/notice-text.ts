import { listed } from '../text/counting.ts';
import { distinct, groupBy } from '../text/lists.ts';
import type { Notice } from './apim/notes.ts';

/** These mean that callers may get in with no token. They come first, and are never cut short. */
const GRAVEST = ['no-token-check', 'uncertain-token-check', 'answer-before-token-check'];

/** The variables that notices name and that each API of an estate has its own of. One in quotes is a policy's word. */
const OWN_VARIABLE = /(?<![\w"/\\.-])(backend_url|backend_credential|base_path)\b/g;

/**
 * The notices as text, by kind. A sentence stands once, above the places that it is about.
 * `most` limits the sentences of a kind, and the places of a sentence.
 */
export function noticeTexts(notices: Notice[], most = Infinity): string[] {
  const rank = (kind: string): number => (GRAVEST.includes(kind) ? GRAVEST.indexOf(kind) : GRAVEST.length);
  const kinds = [...groupBy(notices, ({ kind }) => kind)].sort(([a], [b]) => rank(a) - rank(b));
  return kinds.flatMap(([kind, ofKind]) => {
    const limit = GRAVEST.includes(kind) ? Infinity : most;
    const texts = [...groupBy(ofKind, ({ text }) => text)].map(([text, same]) => withPlaces(text, same, limit));
    const rest = texts.length - limit;
    return rest > 1
      ? [...texts.slice(0, limit), `${rest} more of that kind are listed at the top of each config.`]
      : texts;
  });
}

/** The notices with the names that an API's own variables have in an estate, such as `orders_backend_url`. */
export function withPrefix(notices: Notice[], prefix: string): Notice[] {
  return notices.map((notice) => ({ ...notice, text: notice.text.replace(OWN_VARIABLE, `${prefix}$&`) }));
}

function withPlaces(text: string, notices: Notice[], most: number): string {
  // The APIs of an export share its outer policies, so one place can come several times.
  const places = [...groupBy(notices, ({ place }) => place)].map(([place, same]) => {
    const names = distinct(same.flatMap(({ operations }) => operations));
    return { place, operations: names.length > 0 ? ` (${listed(names, 3)})` : '' };
  });
  const [first, second] = places;
  if (first && !second) return `${first.place}: ${text}${first.operations}`;
  const lines = places.map(({ place, operations }) => place + operations);
  const rest = lines.length - most;
  const shown = rest > 1 ? [...lines.slice(0, most), `and ${rest} more, listed at the top of each config`] : lines;
  return [text, ...shown].join('\n  ');
}
