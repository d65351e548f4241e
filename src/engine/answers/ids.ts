import { headerOf } from '../../result/headers.ts';
import { asObject, asText, isObject, type Json, type JsonObject, tryJson } from '../../text/json.ts';
import type { Answer } from '../draft.ts';
import type { IdHints, Resource } from '../metadata.ts';

// Which value of a record may be its id in a path. These only rank candidates: a read settles it.

/** What the run's unique tags look like. */
export const ANY_TAG = /gfv[a-z]{5}/i;

const WRAPPERS = ['data', 'items', 'results', 'result', 'value', 'content', 'records', '_embedded'];
const NOT_RECORDS = /^_?(links|errors|warnings|included|facets|meta|sort)$/i;
const BY_ID = ['id', 'uuid', 'guid', 'number', 'index', 'key', 'code', 'slug', 'name', 'login', 'username'];
const BY_NAME = ['name', 'slug', 'login', 'username', 'key', 'code', 'handle', 'id', 'uuid', 'number', 'title'];

export function showsTag(text: string, tag: string): boolean {
  return text.toLowerCase().includes(tag);
}

export function isUuid(id: string): boolean {
  return /^[\da-f-]{32,36}$/i.test(id);
}

/** `user_id` in a path is often `userId` in a body. */
export function sameField(one: string, other: string): boolean {
  const loose = (name: string): string => name.toLowerCase().replace(/[_-]/g, '');
  return loose(one) === loose(other);
}

/** Long integers are read as text, since a rounded id is another record's id. */
export function parseRecords(body: string): Json | undefined {
  if (!/\d{16}/.test(body)) return tryJson(body);
  return tryJson(
    body.replace(/"(?:[^"\\]|\\.)*"|-?\d[\d.e+-]*/gi, (token) => (/^-?\d{16,}$/.test(token) ? `"${token}"` : token)),
  );
}

/** The entries of a list, wherever its response keeps them. Undefined for a body that holds no list. */
export function entriesOf(body: string): Json[] | undefined {
  let level = [parseRecords(body)];
  for (let depth = 0; depth < 4; depth++) {
    const lists = level.filter((node) => Array.isArray(node));
    const list = lists.find((entries) => entries.some(isObject)) ?? lists[0];
    // A list of edges wraps each record in a node.
    if (list) return list.map((entry) => (isObject(asObject(entry).node) ? (asObject(entry).node as Json) : entry));
    level = level.flatMap((node) => {
      const names = Object.keys(asObject(node)).filter((name) => !NOT_RECORDS.test(name));
      return names
        .sort((a, b) => Number(WRAPPERS.includes(b)) - Number(WRAPPERS.includes(a)))
        .map((name) => asObject(node)[name]);
    });
  }
  return undefined;
}

/**
 * Whether an answer that is not known to list a resource does so. The list in a record, such as a user's roles, and a
 * table of labels or counts do not. Where the config says that it has owners, its entries need no ids.
 */
export function holdsRecords({ body }: Answer, entries: Json[], hasOwners: boolean): boolean {
  const isData = (value: Json | undefined): boolean =>
    typeof value === 'string' && value.length >= 8 && /[\d@]/.test(value);
  const isRecord = (entry: Json): boolean =>
    recordId(entry, { fields: [] }) !== undefined || (hasOwners && Object.values(asObject(entry)).some(isData));
  const whole = asObject(parseRecords(body));
  return entries.length > 0 && !('id' in whole || 'id' in asObject(whole.data)) && entries.every(isRecord);
}

/** The records of an answer that `entriesOf` does not give: those of its other lists, as a search has, or the rows of a CSV file. */
export function furtherEntries(answer: Answer): Json[] {
  if (headerOf(answer, 'content-type')?.includes('csv'))
    return answer.body
      .trim()
      .split(/\r?\n/)
      .slice(1)
      .map((row) => ({ id: row.split(/[,;]/)[0] ?? '', row }));
  const whole = asObject(parseRecords(answer.body));
  const first = JSON.stringify(entriesOf(answer.body));
  return Object.entries({ ...asObject(whole.data), ...asObject(whole.results), ...whole }).flatMap(([name, list]) =>
    Array.isArray(list) && !NOT_RECORDS.test(name) && JSON.stringify(list) !== first
      ? list.filter((entry) => 'id' in asObject(entry))
      : [],
  );
}

/** The objects of a body that may be the record itself. One that holds a unique tag beats the envelope around it. */
export function recordsIn(body: string | undefined): JsonObject[] {
  const whole = parseRecords(body ?? '');
  const inner = Object.values(asObject(whole)).filter(isObject);
  const wrapped = [...WRAPPERS.map((name) => asObject(whole)[name]), inner.length === 1 ? inner[0] : undefined];
  const holdsTag = (record: JsonObject): boolean =>
    Object.values(record).some((value) => ANY_TAG.test(asText(value) ?? ''));
  // A create that takes a list answers with one.
  const listed = [whole, ...wrapped].map((node) => (Array.isArray(node) ? node[0] : undefined));
  // An envelope's `code` or `status` is no record's key.
  const isEnvelope =
    'success' in asObject(whole) || (WRAPPERS.some((name) => name in asObject(whole)) && 'code' in asObject(whole));
  return [...new Set([isEnvelope && !('id' in asObject(whole)) ? undefined : whole, ...wrapped, ...listed])]
    .filter(isObject)
    .sort((a, b) => Number(holdsTag(b)) - Number(holdsTag(a)));
}

/** The values of a record under these names, percent-encoded. An entry that is no object is its own value. */
function valuesOf(record: Json | undefined, names: string[], { kind }: Pick<IdHints, 'kind'> = {}): string[] {
  const at = (node: Json | undefined, name: string): Json | undefined =>
    Object.entries(typeof node === 'object' && node ? node : {}).find(([key]) => sameField(key, name))?.[1];
  const found = isObject(record)
    ? names.map((name) => name.split('.').reduce(at, record) ?? (name === 'id' ? linkedId(record) : undefined))
    : [record];
  // A lone surrogate has no encoding.
  const texts = found.map((value) => asText(value)?.replace(/\p{Cs}/gu, '') ?? '');
  const values = texts.flatMap((text) => usable(encodeURIComponent(text)) ?? []);
  return [...new Set(values)].filter((value) => kind !== 'integer' || /^-?\d+$/.test(value));
}

/** HAL and JSON-LD may give a record's id only as the end of its own address. */
function linkedId(record: JsonObject): string | undefined {
  const address = asText(asObject(asObject(record._links).self).href ?? record['@id']);
  return /\/(\d+|[\da-f-]{24,36})$/i.exec(address ?? '')?.[1];
}

/** The values of a record that a path parameter may take, the likeliest first. */
export function candidatesOf(record: Json | undefined, hints: IdHints): string[] {
  const { fields, kind, certain } = hints;
  return valuesOf(record, certain ? fields : [...fields, ...(kind ? BY_ID : BY_NAME)], hints);
}

/** The value that the description itself points to, with no guess among other fields. */
export function evidentId(record: Json | undefined, hints: IdHints): string | undefined {
  return valuesOf(record, hints.kind && !hints.certain ? [...hints.fields, 'id'] : hints.fields, hints)[0];
}

/** What tells a record from others, whichever of its values the path takes. */
export function recordId(record: Json | undefined, hints: IdHints): string | undefined {
  return valuesOf(record, hints.certain ? hints.fields : ['id', ...hints.fields, ...BY_ID])[0];
}

/** The keys that may name an entry of a list. A key of two parts has its first in a field, an object, or a full name. */
export function keysOf(entry: Json | undefined, { id, firstPart }: Pick<Resource, 'id' | 'firstPart'>): string[][] {
  // A field with a name that says nothing, or in another language, comes last.
  const others = id.certain
    ? []
    : valuesOf(entry, Object.keys(asObject(entry)), id).filter((value) => /^[\w.-]{1,64}$/.test(value));
  const seconds = [...new Set([...candidatesOf(entry, id), ...others])];
  if (!firstPart) return seconds.map((value) => [value]);
  const fields = Object.entries(asObject(entry));
  const named = fields.filter(([key]) => firstPart.fields.some((name) => sameField(key, name)));
  const firsts = named.flatMap(([, value]) => candidatesOf(value, firstPart).slice(0, 2));
  const fullNames = fields.flatMap(([, value]) =>
    /^[\w.-]+\/[\w.-]+$/.test(asText(value) ?? '') ? [String(value).split('/')] : [],
  );
  const keys = [...fullNames, ...firsts.flatMap((first) => seconds.slice(0, 2).map((second) => [first, second]))];
  return keys.filter(
    (key, index) => key.every(usable) && keys.findIndex((other) => String(other) === String(key)) === index,
  );
}

/** The last segment of a create's Location, unless that names a job or the collection. */
export function locationId(answer: Answer, { remove }: Resource): string | undefined {
  const location = (answer.status !== 202 && headerOf(answer, 'location')) || '';
  const segment = /(?:^|\/)([\w.~%@:=+-]+)\/?$/.exec(location.replace(/[?#].*/, ''))?.[1];
  return `${remove?.basePath ?? ''}${remove?.path}`.split('/').includes(segment ?? '') ? undefined : usable(segment);
}

/** An empty id, or one of dots, would address the whole collection. */
function usable(id: string | undefined): string | undefined {
  return id === undefined || /^(\.|%2e)*$/i.test(id) ? undefined : id;
}

/** An id that names nothing, and looks like a real one, so that it gets past a backend's validation. */
export function shapedLike(real: string, madeUp: string): string {
  if (/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(real)) return '98765431-93c2-4d5b-8e41-5d1c0b9e73a4';
  // A longer number could overflow the column that holds such ids.
  if (/^\d{1,9}$/.test(real)) return '2147483629';
  // Such as cus_9s6XKzkNRiz8i3, an ObjectId or a ULID. A shorter one could be a real record's.
  const [, prefix = '', random = ''] = /^([a-z]+[_-])?((?=.*\d)(?=.*[a-z])[a-z\d]{12,})$/i.exec(real) ?? [];
  if (random) return prefix + '2147483629'.padEnd(random.length, /[a-z]/.test(random) ? 'e3b9' : 'E3B9');
  return (/^[a-z]+[_-](?=\d+$)/i.exec(real)?.[0] ?? '') + madeUp;
}
