import { decodeHTML } from 'entities/decode';

/** One way to read a text: as it stands, or with some of its escapes undone. */
export interface Reading {
  text: string;
  /** Where an offset of this reading is in the original text. */
  origin(offset: number): number;
}

interface Escaping {
  pattern: RegExp;
  decode(escaped: string): string;
}

const CONTROLS: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

const ESCAPINGS: Escaping[] = [
  // HTML and XML.
  { pattern: /&(?:#\d+;?|#x[\da-f]+;?|[a-z][a-z\d]{1,31};)/gi, decode: (escaped) => decodeHTML(escaped) },
  // URLs and forms: the bytes of one character.
  {
    pattern: /%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f]){1,3}/gi,
    decode: (escaped) => Buffer.from(escaped.replaceAll('%', ''), 'hex').toString(),
  },
  // JSON, and the strings of most languages.
  {
    pattern: /\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|[bfnrt]|[^\w\s])/g,
    decode: (escaped) =>
      escaped.length > 2
        ? String.fromCharCode(Number.parseInt(escaped.slice(2), 16))
        : (CONTROLS[escaped.charAt(1)] ?? escaped.charAt(1)),
  },
];

/** Enough for a URL that is quoted in HTML, inside a JSON string. */
const MOST_LAYERS = 3;

/** A text, and each other text that it becomes when layers of escapes are undone in any order. */
export function readingsOf(text: string): Reading[] {
  const readings: Reading[] = [{ text, origin: (offset) => offset }];
  if (!/[&%\\]/.test(text)) return readings;
  let done = 0;
  for (let layer = 0; layer < MOST_LAYERS; layer++) {
    const newest = readings.slice(done);
    done = readings.length;
    for (const next of newest.flatMap((reading) => ESCAPINGS.map((escaping) => decoded(reading, escaping)))) {
      if (readings.every((known) => known.text !== next.text)) readings.push(next);
    }
  }
  return readings;
}

function decoded(reading: Reading, { pattern, decode }: Escaping): Reading {
  // For each escape: where it ends in the new text, and how much shorter the text has become by then.
  const marks: { end: number; lost: number }[] = [];
  let lost = 0;
  const text = reading.text.replace(pattern, (escaped: string, offset: number) => {
    const plain = decode(escaped);
    lost += escaped.length - plain.length;
    marks.push({ end: offset + escaped.length - lost, lost });
    return plain;
  });
  return { text, origin: (offset) => reading.origin(offset + (marks.findLast(({ end }) => end <= offset)?.lost ?? 0)) };
}
