// What a report keeps of an error's body, beyond its shape. A debug page may hold anything, so each part is chosen.
import { STATUS_CODES } from 'node:http';
import { isObject, type Json, type JsonObject, tryJson } from '../text/json.ts';
import { bodyShape, DEEPEST, type FieldNames, MOST_FIELDS, shapeOf, shownKey } from './shape.ts';

/** The fields in which errors say what is wrong. */
const MESSAGE =
  /^((error|fault|user|status)?_?(message|msg|reason|code)s?|errors?|error_?description|details?|fault(string)?)$/i;
/** Records have these too, so they count as messages only in an object that has no field but those of errors. */
const MESSAGE_OR_DATA = /^(title|description|type|status)$/i;
const OTHER_ERROR_FIELD =
  /^(instance|timestamp|path|success|ok|extensions|source|(trace|request|correlation|activity)_?id)$/i;
/** The fields under which a validation error lists its complaints, and the fields in which one names its subject. */
const COMPLAINTS = /^((field|validation)?_?errors|details?|violations|issues|invalid[-_]?params|modelState)$/i;
const SUBJECT = /^(loc|field(_?name)?|param(eter)?|(instance|property)?_?path|property|pointer|target)$/i;
const MOST_ITEMS = 20;

/** The elements in which a page or an XML error says what is wrong. */
const MESSAGE_ELEMENT = /<((?:\w+:)?(?:title|h1|message|code|faultstring|reason))(?: [^<>]*)?>([^<]+)/gi;
const STOCK_PHRASES = new Set(
  [...Object.values(STATUS_CODES), 'Resource not found', 'Unprocessable Content'].map((text) => text?.toLowerCase()),
);

export interface Keeping {
  status: number;
  names: FieldNames;
  /** For a refusal: what may be shown of a message. Any other error keeps only stock phrases. */
  words?: (message: string) => string;
}

export function errorBody(body: string, keeping: Keeping): string {
  const value = tryJson(body);
  if (value !== undefined) return JSON.stringify(keptValue(value, 'message', keeping, 0));
  const elements = /^\s*</.test(body) ? Array.from(body.matchAll(MESSAGE_ELEMENT)).slice(0, 3) : undefined;
  const kept = elements
    ? elements.flatMap(([, tag, text = '']) => keptMessage(text, keeping)?.replace(/.+/, `<${tag}>$&</${tag}>`) ?? [])
    : // JSON that was cut off is no sentence.
      [/^\s*[{[]/.test(body) ? '' : keptMessage(body, keeping)];
  return kept.join('') || bodyShape(body, keeping.names);
}

/** Words that say no more than a status does, such as "Not Found". */
export function isStockPhrase(text: string): boolean {
  return text.length < 50 && STOCK_PHRASES.has(text.trim().replace(/\.$/, '').toLowerCase());
}

function keptMessage(text: string, { words }: Keeping): string | undefined {
  return isStockPhrase(text) ? text.trim() : words?.(text);
}

/** `field` is the name under which the value stands. */
function keptValue(value: Json | undefined, field: string, keeping: Keeping, depth: number): Json {
  if (depth >= DEEPEST) return shapeOf(value, keeping.names, depth);
  if (Array.isArray(value)) return value.slice(0, MOST_ITEMS).map((item) => keptValue(item, field, keeping, depth + 1));
  if (isObject(value)) return keptFields(value, field, keeping, depth);
  const isCode = /code$/i.test(field);
  if (value === keeping.status || (typeof value === 'number' && isCode)) return value;
  if (typeof value !== 'string') return shapeOf(value, keeping.names);
  // At the top of an error, `path` is the request's.
  const isSubject = SUBJECT.test(field) && (field !== 'path' || depth > 1);
  if (isSubject && isValidation(keeping) && isFieldPath(value)) return value;
  if (isCode && /^[A-Z]+(_[A-Z]+)+$/.test(value)) return value;
  return (isMessage(field) && keptMessage(value, keeping)) || 'string';
}

function keptFields(object: JsonObject, holder: string, keeping: Keeping, depth: number): Json {
  const entries = Object.entries(object).slice(0, MOST_FIELDS);
  const isOnlyError = entries.every(([key]) => isMessage(key) || OTHER_ERROR_FIELD.test(key));
  // Django REST framework has no field round its complaints: {"title": ["This field is required."]}.
  const isBareList = depth === 0 && entries.every(([, value]) => Array.isArray(value) && typeof value[0] === 'string');
  const namesFields = isValidation(keeping) && (COMPLAINTS.test(holder) || isBareList);
  const isErrorPart = (key: string): boolean =>
    MESSAGE_OR_DATA.test(key)
      ? isOnlyError
      : [MESSAGE, OTHER_ERROR_FIELD, COMPLAINTS, SUBJECT].some((is) => is.test(key));
  return Object.fromEntries(
    entries.map(([key, value]) => {
      if (isErrorPart(key)) return [key, keptValue(value, key, keeping, depth + 1)];
      const shown = namesFields && isFieldPath(key) ? key : shownKey(key, keeping.names);
      return [shown, shapeOf(value, keeping.names, depth + 1)];
    }),
  );
}

function isMessage(field: string): boolean {
  return MESSAGE.test(field) || MESSAGE_OR_DATA.test(field);
}

function isValidation({ status }: Keeping): boolean {
  return status === 400 || status === 422;
}

/** Such as `title`, `$.items[0].unit_price` or `/address/line2`. An id, a token or an e-mail address is none. */
function isFieldPath(text: string): boolean {
  return text.length <= 100 && text.split(/[$#./[\]]+/).every((part) => /^[a-z_-]{0,40}\d{0,3}$/i.test(part));
}
