import { isObject, type Json, tryJson } from '../text/json.ts';

/** Stands for the keys of an object that are not known to be the names of fields. */
const DATA_KEY = '[key]';
export const DEEPEST = 8;
export const MOST_FIELDS = 100;

/** The names that APIs use without describing them. */
const USUAL_NAME =
  /^(_?id|uuid|name|title|description|email|username|role|roles|type|kind|status|state|token|key|url|href|_?links|self|data|items|results?|values?|content|meta|total|count|page|limit|offset|next|previous|success|ok|code|message|errors?|details?|exception|stack|trace|(created|updated|deleted)_?at)$/i;

/** The names of the fields that a description gives its schemas, in lower case. */
export type FieldNames = ReadonlySet<string>;

/** What may be shown of any body: the known names of its fields and their types, and none of its values. */
export function bodyShape(body: string, names: FieldNames): string {
  if (body === '') return '';
  const value = tryJson(body);
  return value === undefined ? `[${body.length} characters, not JSON]` : JSON.stringify(shapeOf(value, names));
}

export function shapeOf(value: Json | undefined, names: FieldNames, depth = 0): Json {
  if (Array.isArray(value))
    return depth < DEEPEST ? value.slice(0, 1).map((item) => shapeOf(item, names, depth + 1)) : 'array';
  if (!isObject(value)) return value === null ? 'null' : typeof value;
  if (depth >= DEEPEST) return 'object';
  const keys = Object.keys(value).slice(0, MOST_FIELDS);
  return Object.fromEntries(keys.map((key) => [shownKey(key, names), shapeOf(value[key], names, depth + 1)]));
}

/** No spelling tells a field from the key of a map, such as a user's name. So only a known name is shown. */
export function shownKey(key: string, names: FieldNames): string {
  return names.has(key.toLowerCase()) || USUAL_NAME.test(key) ? key : DATA_KEY;
}
