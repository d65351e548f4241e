import { isObject, type Json, type JsonObject, tryJson } from '../text/json.ts';

/** Stands for the keys of an object that are data, such as ids or addresses. */
const DATA_KEY = '[key]';
const DEEPEST = 8;
const MOST_FIELDS = 100;

/** What may be shown of a body that was served: its names and types, and none of its values. */
export function bodyShape(body: string): string {
  if (body === '') return '';
  const value = tryJson(body);
  return value === undefined ? `[${body.length} characters, not JSON]` : JSON.stringify(shapeOf(value, 0));
}

function shapeOf(value: Json | undefined, depth: number): Json {
  if (Array.isArray(value))
    return depth < DEEPEST ? value.slice(0, 1).map((item) => shapeOf(item, depth + 1)) : 'array';
  if (!isObject(value)) return value === null ? 'null' : typeof value;
  if (depth >= DEEPEST) return 'object';
  const fields = Object.keys(value)
    .slice(0, MOST_FIELDS)
    .map((key) => ({ key, shape: shapeOf(value[key], depth + 1), isData: !isFieldName(key) || repeats(key, value) }));
  const isMap = looksLikeMap(fields);
  return Object.fromEntries(fields.map(({ key, shape, isData }) => [isMap || isData ? DATA_KEY : key, shape]));
}

/** A few words, as in `createdAt`, `avatar_url`, `sha256` or `@odata.count`. An id, an address or a token is not. */
function isFieldName(key: string): boolean {
  const name = key.replace(/^(@odata\.|[@$]|_+)/, '').replace(/(32|64|256|512|\d)(?!\d)/, '');
  const words = name.split(/[_-]|(?<=[a-z])(?=[A-Z])/);
  const isWord = (word: string): boolean => /^([A-Z]{0,4}[a-z]{1,15}|[A-Z]{1,12})$/.test(word);
  // Random letters fall apart into many short words.
  const isRandom = words.filter(({ length }) => length <= 2).length > 2;
  return key.length <= 48 && words.length <= 7 && !isRandom && words.every(isWord);
}

/** Whether the key is also a value of its own entry, as in `{"ann": {"login": "ann"}}`. */
function repeats(key: string, object: JsonObject): boolean {
  const entry = object[key];
  const isKey = (value: unknown): boolean => typeof value === 'string' && value.toLowerCase() === key.toLowerCase();
  return isObject(entry) && Object.values(entry).some(isKey);
}

/** Entries that are all alike are a map's, whose keys are data even where they read as words. */
function looksLikeMap(fields: { shape: Json; isData: boolean }[]): boolean {
  const [first, ...others] = fields.map(({ shape }) => shape);
  if (others.length === 0) return false;
  if (isObject(first))
    return Object.keys(first).some((key) => others.every((other) => isObject(other) && key in other));
  if (Array.isArray(first)) return others.every(Array.isArray);
  // A record may well hold only strings, so it takes a key that is plainly data.
  return others.every((other) => other === first) && fields.some(({ isData }) => isData);
}
