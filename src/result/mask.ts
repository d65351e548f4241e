import { readingsOf } from './escapes.ts';

/** Shorter values would match ordinary text, and protect nothing. */
export const SHORTEST_SECRET = 4;
const JWT = /eyJ[\w-]{8,2000}\.[\w-]{8,}(\.[\w-]*)?/g;
/** How much longer escapes make a secret. One that starts before a cut is looked for this far past it. */
const ROOM_FOR_ESCAPES = 1500;
const MOST_REMEMBERED = 500;

interface Match {
  start: number;
  end: number;
  name: string;
}

/**
 * Replaces secrets by value, wherever they stand and however they are escaped. A server may set a new
 * cookie in every response, so neither adding a secret nor masking a text gets slower as secrets are added.
 */
export class Masker {
  /** The name of each secret, by each of its forms. */
  readonly #names = new Map<string, string>();
  /** The lengths of the forms, longest first, by the hash of their first characters. */
  readonly #lengths = new Map<number, number[]>();
  /** Which hashes are in `#lengths`. It is asked at every character, where a map would be too slow. */
  readonly #present = new Uint8Array(2 ** 16);
  /** Recent texts with their matches. Tokens and refusals recur, so this saves a tenth of a large direct run's time. */
  readonly #remembered = new Map<string, Match[]>();
  #longest = 0;

  add(name: string, value: string): void {
    if (value.length < SHORTEST_SECRET || this.#names.has(folded(value))) return;
    this.#remembered.clear();
    this.#longest = Math.max(this.#longest, value.length);
    for (const form of new Set(formsOf(value).map(folded))) {
      if (form.length < SHORTEST_SECRET || this.#names.has(form)) continue;
      this.#names.set(form, name);
      const hash = hashAt(form, 0);
      const lengths = this.#lengths.get(hash) ?? [];
      if (lengths.includes(form.length)) continue;
      this.#present[hash] = 1;
      this.#lengths.set(
        hash,
        [...lengths, form.length].sort((a, b) => b - a),
      );
    }
  }

  /** The text with `[name]` for each secret. It is cut after `limit` characters, but never inside a secret. */
  mask(text: string, limit = Infinity): string {
    const reach = limit + 2 * this.#longest + ROOM_FOR_ESCAPES;
    // A copy is remembered, since a slice would keep the whole of a large body in memory.
    const matches = this.#matchesOf(text.length > reach ? structuredClone(text.slice(0, reach)) : text);
    if (matches.length === 0 && text.length <= limit) return text;
    const pieces: string[] = [];
    let done = 0;
    for (const { start, end, name } of matches) {
      if (start >= Math.max(limit, done)) break;
      if (start >= done) pieces.push(text.slice(done, start), `[${name}]`);
      done = Math.max(done, end);
    }
    pieces.push(text.slice(done, limit), text.length > Math.max(limit, done) ? '… (cut)' : '');
    return pieces.join('');
  }

  /** The matches of every reading of a text, in the order of their starts. */
  #matchesOf(text: string): Match[] {
    const remembered = this.#remembered.get(text);
    if (remembered) return remembered;
    const matches = readingsOf(text)
      .flatMap(({ text: reading, origin }) =>
        this.#search(reading).map(({ start, end, name }) => ({ start: origin(start), end: origin(end), name })),
      )
      .sort((a, b) => a.start - b.start);
    if (this.#remembered.size >= MOST_REMEMBERED) this.#remembered.clear();
    this.#remembered.set(text, matches);
    return matches;
  }

  #search(text: string): Match[] {
    const matches: Match[] = [];
    const plain = folded(text);
    for (let start = 0; start <= plain.length - SHORTEST_SECRET; start++) {
      const hash = hashAt(plain, start);
      if (this.#present[hash] === 0) continue;
      for (const length of this.#lengths.get(hash) ?? []) {
        const name = start + length <= plain.length && this.#names.get(plain.slice(start, start + length));
        if (!name) continue;
        matches.push({ start, end: start + length, name });
        break;
      }
    }
    for (const { index, 0: token } of text.includes('eyJ') ? text.matchAll(JWT) : []) {
      matches.push({ start: index, end: index + token.length, name: 'token' });
    }
    return matches;
  }
}

function hashAt(text: string, start: number): number {
  let hash = 0;
  for (let index = start; index < start + SHORTEST_SECRET; index++) hash = hash * 37 + text.charCodeAt(index);
  return hash & 0xffff;
}

/** Servers change case, and read `+` as a space. The length stays the same: İ alone would grow in lower case. */
function folded(text: string): string {
  return text.replaceAll('İ', 'i').toLowerCase().replaceAll('+', ' ');
}

/** The forms of a value that undoing the escapes of a text does not reveal. */
function formsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  const percent = encodeURIComponent(bytes.toString());
  return [
    // A server may undo what looks like an escape in the value itself.
    ...readingsOf(value).map(({ text }) => text),
    bytes.toString('hex'),
    ...base64Forms(bytes),
    ...(percent === value ? [] : base64Forms(Buffer.from(percent))),
    // A token's signature is the part that makes it usable.
    ...(/^[\w-]+\.[\w-]+\.([\w-]{16,})$/.exec(value)?.slice(1) ?? []),
  ];
}

/** The value in base64 on its own, and at each of the three offsets that it can have inside a longer text. */
function base64Forms(bytes: Buffer): string[] {
  const inside = [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString('base64')
      .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );
  return [bytes.toString('base64'), ...inside.filter((form) => form.length >= 8)].flatMap((form) => [
    form,
    form.replaceAll('+', '-').replaceAll('/', '_'),
  ]);
}
