// A refusal's words are its evidence, so a report keeps them. Whatever among them looks like a value is left out.

export const NOT_KEPT = '[not kept]';
const LONGEST = 300;

/** Letters and digits in one long run, as in a key, a session or an id. */
const RANDOM = /(?<![\w+~-])(?=[\w+~-]*\d)(?=[\w+~-]*[a-z])[\w+~-]{16,}/gi;

/** What each pattern's first group matches stays. */
const VALUES = [
  // The user and password of an address.
  /(\/\/)[^\s/]+(?=@)/g,
  // A setting, as in a connection string or a query.
  /(\w"?=)(?!\[)(?:"[^"]*"?|'[^']*'?|[^\s;&]+)/g,
  /((?:password|passwd|pwd|secret)["']?: *)(?!\[)\S+/gi,
  /((?:key|token|session|credential)["']?: *)(?!\[)\S*\d\S*/gi,
  // An e-mail address.
  /(^|[^\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+/g,
];

/** The first line of a text whose known secrets are masked. A stack trace or a dump of settings comes after it. */
export function wordsIn(text: string): string {
  const [line = ''] = text.trim().split(/[\r\n]/, 1);
  const words = VALUES.reduce((rest, value) => rest.replace(value, `$1${NOT_KEPT}`), withoutRandom(line));
  return words.length > LONGEST ? `${words.slice(0, LONGEST)}… (cut)` : words;
}

export function withoutRandom(text: string): string {
  return text.replace(RANDOM, NOT_KEPT);
}
