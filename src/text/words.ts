import { split } from 'change-case';

/** The `s` of `userIDs`. change-case would start a word at the capital before it. */
const PLURAL_OF_ACRONYM = /(?<=\p{Lu}{2})s(?!\p{Ll})/gu;

/** The words of a name in any casing, in lower case. An acronym is one word, with or without a plural s. */
export function wordsOf(name: string): string[] {
  return split(name.replace(PLURAL_OF_ACRONYM, 'S ')).map((word) => word.toLowerCase());
}
