import pluralize from 'pluralize';
import type { Operation } from '../description/api.ts';
import { wordsOf as wordListOf } from '../text/words.ts';

/** A large description has few names, and asks for the words of each thousands of times. */
const knownWords = new Map<string, string>();
const MOST_KNOWN = 10_000;

/** A parameter's or a field's name as lower-case words with a space between. */
export function wordsOf(name: string): string {
  let words = knownWords.get(name);
  if (words !== undefined) return words;
  // A run of capitals stays with what follows it, so that `ETag` and `USERid` are each one word, as people mean them.
  words = wordListOf(name.replace(/(?<=[A-Z])[A-Z]+/g, (capitals) => capitals.toLowerCase())).join(' ');
  if (knownWords.size === MOST_KNOWN) knownWords.clear();
  knownWords.set(name, words);
  return words;
}

export function isIdLike(name: string): boolean {
  return /([ug]u?id|\bid|(user|account|customer|order|item|group|object)id)s?$/.test(wordsOf(name));
}

/** Gives a name without the resource that the operation is about: `userId` is `id` in `POST /users`. */
export function ownNames({ publicPath }: Operation): (name: string) => string {
  let prefixes: string[] | undefined;
  const resourceNames = (): string[] => {
    const segment = publicPath.split('/').findLast((one) => /^[^{]/.test(one) && !/^v\d/.test(one)) ?? '';
    const resource = pluralize.singular(wordsOf(segment.slice(0, 100)));
    return [`${resource} `, `${resource.replace(/.* /, '')} `];
  };
  return (name) => {
    const words = wordsOf(name);
    // Finding a singular is slow, and its first letters are mostly the plural's.
    if (!words.includes(' ') || !publicPath.toLowerCase().includes(words.slice(0, 2))) return words;
    prefixes ??= resourceNames();
    return words.slice(prefixes.find((prefix) => words.startsWith(prefix))?.length);
  };
}
