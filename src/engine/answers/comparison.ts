import { asObject, isObject, type Json } from '../../text/json.ts';
import type { Answer } from '../draft.ts';
import { ANY_TAG, parseRecords, sameField } from './ids.ts';

// Compares two views of a record, to see whether one shows the other, or whether the record has changed.

interface Value {
  /** Its whole place in the body, and its own field's name. */
  place: string;
  name: string;
  text: string;
}

const TIME = /^(\d{4}-\d\d-\d\d[T ]\d\d:.*|1\d{9}(\d{3})?(\.\d+)?)$/;
/** What an API puts round any answer, an error too. */
const ENVELOPE =
  /^\.(_?meta|_?links|path|url|uri|instance|method|host|server|service|app|env(ironment)?|region|(api_?)?version|\$schema|status|code|success|ok|message|type|\w*(request|trace|correlation)_?id)(\.|$)/i;
/** Enough for any page of records. Comparing a whole export would take long, and show nothing more. */
const MOST_VALUES = 2000;

function valuesOf(body: string): Value[] {
  const values: Value[] = [];
  const walk = (given: Json | undefined, place: string, name: string): void => {
    // A gateway may wrap the backend's JSON as a string.
    const node = typeof given === 'string' && /^[{[]/.test(given) ? (parseRecords(given) ?? given) : given;
    if (typeof node !== 'object' || node === null) return void values.push({ place, name, text: String(node) });
    // A set comes in any order.
    const inner = Array.isArray(node) && node.every((one) => typeof one === 'string') ? node.toSorted() : node;
    for (const key of Object.keys(node)) {
      if (values.length < MOST_VALUES) walk(Object(inner)[key], `${place}.${key}`, Array.isArray(node) ? name : key);
    }
  };
  const json = parseRecords(body);
  if (json !== undefined) walk(json, '', '');
  return values;
}

/** A value that two records, or a record and an error, are unlikely to have by chance. */
function isDistinctive(text: string): boolean {
  return ANY_TAG.test(text) || (text.length >= 8 && /[\d@ ]/.test(text));
}

export interface Innocent {
  /** Bodies that hold no secret of the record's: the caller's own record, or the answer to an id that names nothing. */
  bodies?: (string | undefined)[];
  /** What the request itself held, which an answer may echo. */
  sent?: string;
  /** Takes a value under any field's name, as another version of an API may use. */
  anyName?: boolean;
}

/** Whether a body shows something that only the `reference` should. */
export function showsData(
  body: string,
  reference: string,
  { bodies = [], sent = '', anyName }: Innocent = {},
): boolean {
  const known = bodies.filter((one) => one !== undefined);
  const telling = tellingValues(reference, known, sent);
  if (parseRecords(reference) === undefined) {
    // A text is told by the run's tag in it, or by being the same but for its numbers.
    const blanked = (text: string): string => text.replace(/\d+/g, '#').trim();
    const tags = reference.match(new RegExp(ANY_TAG, 'gi')) ?? [];
    const isNew = (part: string): boolean => !sent.includes(part) && !known.some((one) => blanked(one).includes(part));
    return [...tags, blanked(reference)].some(
      (part) => part.length >= 8 && isNew(part) && blanked(body).includes(part),
    );
  }
  if (telling.length === 0) return false;
  // A bare count may stand in any error by chance.
  if (reference.trim().length >= 8 && body.includes(reference.trim())) return true;
  const shown = valuesOf(body);
  const pairs = new Set(shown.map(({ name, text }) => `${name}=${text}`));
  const same = telling.filter(({ name, text }) => pairs.has(`${name}=${text}`));
  if (same.some(({ text }) => isDistinctive(text)) || new Set(same.map(({ name }) => name)).size > 1) return true;
  // A sentence that quotes the record, or an error with the record written after it, has no fields to compare.
  const quoted = telling.filter(({ text }) => isDistinctive(text) && body.includes(text));
  const isEnough = anyName || shown.length === 0 ? quoted.length > (anyName ? 0 : 1) : false;
  return isEnough || quoted.some(({ text }) => ANY_TAG.test(text));
}

/** Whether a body has anything by which it could be recognised in another. */
export function isRecognisable(reference: string, innocent: Innocent = {}): boolean {
  return showsData(reference, reference, innocent);
}

function tellingValues(reference: string, known: string[], sent: string): Value[] {
  const common = new Set(known.flatMap(valuesOf).map(({ text }) => text));
  const echoed = new Set(sent.split(/[^\w.@+-]+/));
  // What stands beside `data`, such as an address for support, may stand in every answer.
  const { data, id } = asObject(parseRecords(reference));
  const start = typeof data === 'object' && id === undefined ? '.data' : '';
  return valuesOf(reference).filter(
    ({ place, text }) =>
      place.startsWith(start) &&
      !/^(null|true|false|0|)$/.test(text) &&
      !TIME.test(text) &&
      !ENVELOPE.test(place) &&
      !/^\.(total\w*|count|page\w*|limit|offset|size|per_?page)$/i.test(place) &&
      !common.has(text) &&
      !echoed.has(text) &&
      !(text.length >= 6 && sent.includes(text)),
  );
}

/** The places at which two reads of a record differ. A time that only moved does not count, since a mere read may move it. */
export function differences(before: string, after: string): string[] {
  const [earlier, later] = [before, after].map((body) => {
    const values = valuesOf(body).filter(
      ({ place }) => !/^\.(meta\.)?(\w*(request|trace)_?id|took|elapsed\w*)$/i.test(place),
    );
    const all = values.length > 0 ? values : [{ place: '', text: body }];
    return new Map(all.map(({ place, text }) => [place, TIME.test(text) ? 'a time' : text]));
  }) as [Map<string, string>, Map<string, string>];
  return [...new Set([...earlier.keys(), ...later.keys()])].filter((place) => earlier.get(place) !== later.get(place));
}

/** Whether two answers are the same but for ids, paths, numbers and times. */
export function isAlike(one: Answer, other: Answer): boolean {
  const blanked = ({ body }: Answer): string =>
    body.slice(0, 4000).replace(/[^\s"<>]*\/[^\s"<>]*|[\w-]*(\d|gfv)[\w-]*/gi, '#');
  return one.status === other.status && blanked(one) === blanked(other);
}

/** A field's value as JSON, in a record or in the object that wraps it. */
export function fieldOf(record: string | Json | undefined, name: string, depth = 0): string | undefined {
  const node = typeof record === 'string' && depth === 0 ? parseRecords(record) : record;
  if (!isObject(node) || depth > 2) return undefined;
  const own = Object.keys(node).find((key) => sameField(key, name));
  if (own !== undefined) return JSON.stringify(node[own]);
  return Object.values(node)
    .map((child) => fieldOf(child, name, depth + 1))
    .find((value) => value !== undefined);
}

/** Whether a value that was read back is the one that was sent, allowing for how a backend writes numbers and times. */
export function isSameValue(sent: string, read: string | undefined): boolean {
  if (read === undefined) return false;
  const [one = '', other = ''] = [sent, read].map((json) => json.replace(/^"|"$/g, ''));
  return (
    one === other ||
    Number(one) === Number(other || 'none') ||
    (/^\d{4}-/.test(one) && one.slice(0, 10) === other.slice(0, 10))
  );
}

/** Whether a body has a field, at any depth and however it is cased. Dots in the name reach into objects. */
export function hasField(body: string, name: string): boolean {
  const wanted = name.split('.');
  const has = (given: Json | undefined, rest: string[]): boolean => {
    const node = typeof given === 'string' && /^[{[]/.test(given) ? parseRecords(given) : given;
    if (Array.isArray(node)) return node.some((entry) => has(entry, rest));
    return Object.entries(asObject(node)).some(
      ([key, child]) =>
        sameField(key, rest.join('.')) ||
        (rest.length > 1 && sameField(key, rest[0] ?? '') && has(child, rest.slice(1))) ||
        (rest === wanted && has(child, wanted)),
    );
  };
  return has(parseRecords(body), wanted);
}

/** Those of the names that an error speaks of. They are the request's own names, so they give away nothing of the answer. */
export function complaintsIn({ body }: Answer, names: string[]): string[] {
  const loose = (text: string): string => text.toLowerCase().replace(/[_-]/g, '');
  // The error's own `title` or `status` is no complaint about a field of that name.
  const said = body
    .slice(0, 8000)
    .replace(/"(title|type|status|message|detail|code|name|path|error)":\s*(?=["\d{])/gi, '');
  const words = new Set(loose(said).split(/\W+/));
  return names.filter((name) => words.has(loose(name)));
}

/** The names of a body's fields, at any depth. */
export function fieldNames(body: string): Set<string> {
  return new Set(valuesOf(body).map(({ name }) => name));
}
