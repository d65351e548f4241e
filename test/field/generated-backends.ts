import fc from 'fast-check';
import { answers, collectionPaths, INTEGER, inPath, objectOf, TEXT } from './descriptions.ts';
import { BAD_BODY, NOT_FOUND, reply } from './stack.ts';

// Lenient backends, put together from the ways in which real ones are lenient. Their checks of a caller are sound.

const digitsOf = (text) => BigInt(/^\d+/.exec(text)?.[0] ?? 0);

const CASTS = {
  exact: (text) => text,
  decimal: (text) => Number.parseInt(text, 10),
  hexadecimal: (text) => Number.parseInt(text, 16).toString(16),
  float: (text) => Math.trunc(Number.parseFloat(text)),
  textAsZero: (text) => Number(text) || 0,
  leadingDigitsOrZero: digitsOf,
  allDigits: (text) => Number(text.replace(/\D/g, '')),
  truncated: (text) => digitsOf(text.slice(0, 8)),
  wrapsAt32Bits: (text) => BigInt.asUintN(32, digitsOf(text)),
  wrapsAt64Bits: (text) => BigInt.asUintN(64, digitsOf(text)),
  bitwise: (text) => Number(text) | 0,
};

const ID_SCHEMAS = {
  integer: INTEGER,
  int32: { ...INTEGER, format: 'int32' },
  int64: { ...INTEGER, format: 'int64' },
  text: TEXT,
  digits: { ...TEXT, pattern: '^\\d+$' },
  uuid: { ...TEXT, format: 'uuid' },
  objectId: { ...TEXT, pattern: '^[0-9a-f]{24}$' },
};

/** The field by which a create may upsert. An existing record has its example. */
const KEYS = {
  email: { ...TEXT, format: 'email', example: 'someone@example.com' },
  phone: { ...TEXT, example: '555-0142' },
  code: { ...TEXT, maxLength: 6, example: 'AB12' },
  number: { ...INTEGER, example: 12 },
  external_id: { ...TEXT, format: 'uuid', example: '3f2c1a9e-5b7d-4e21-9c3a-0d8e6f4b2a10' },
  id: { ...INTEGER, example: 30 },
};

const oneOf = (table) => fc.constantFrom(...Object.keys(table));

export const backends = fc
  .record(
    {
      cast: oneOf(CASTS),
      id: oneOf(ID_SCHEMAS),
      key: oneOf(KEYS),
      upserts: fc.boolean(),
      putCreates: fc.boolean(),
      form: fc.boolean(),
      bodyRequired: fc.boolean(),
      page: fc.constantFrom(2, 100),
      wrapped: fc.boolean(),
      bulkDelete: fc.boolean(),
      without: fc.subarray(['read', 'list']),
    },
    { noNullPrototype: true },
    // No value of these formats is a number, so such a backend could find no record but the first.
  )
  .filter(({ cast, id }) => !(['textAsZero', 'bitwise'].includes(cast) && ['uuid', 'objectId'].includes(id)));

function pathsOf({ id, key, form, bodyRequired, bulkDelete, without }) {
  const paths = collectionPaths('/items', {
    id: inPath('id', ID_SCHEMAS[id]),
    body: objectOf({ name: { ...TEXT, example: 'Item 30' }, [key]: KEYS[key] }),
    type: form ? 'application/x-www-form-urlencoded' : undefined,
    without,
  });
  paths['/items'].post.requestBody.required = bodyRequired;
  paths['/items/{id}'].put.requestBody.required = bodyRequired;
  const parameters = [{ name: 'name', in: 'query', required: true, schema: TEXT }];
  if (bulkDelete) paths['/items'].delete = { parameters, ...answers(204) };
  return paths;
}

export function lenientSite(traits) {
  const { cast, key, upserts, putCreates, form, page, wrapped } = traits;
  const older = (id) => ({ [key]: id === 30 ? KEYS[key].example : `${id}`, id, name: `Item ${id}` });
  const data = new Map(Array.from({ length: 40 }, (_, id) => [String(id), older(id)]));
  let next = 1000;
  const store = (id, fields) => {
    const record = { name: String(fields.name ?? 'Unnamed'), [key]: fields[key] ?? null, id };
    data.set(String(id), record);
    return record;
  };
  const onCollection = ({ method, query }, fields) => {
    const records = [...data.values()];
    if (method === 'GET') return reply(200, wrapped ? { items: records.slice(0, page) } : records.slice(0, page));
    if (method === 'POST') {
      const same = upserts ? records.find((record) => String(record[key]) === String(fields[key])) : undefined;
      return reply(201, store(same?.id ?? next++, fields));
    }
    const matching = records.filter(({ name }) => name === query.get('name'));
    for (const { id } of matching.length > 0 ? matching : records) data.delete(String(id));
    return reply(204);
  };
  return {
    data,
    paths: pathsOf(traits),
    serve(request) {
      const { method, segments, body, json } = request;
      const fields = form || !body ? Object.fromEntries(new URLSearchParams(body)) : json;
      if (!fields) return BAD_BODY;
      if (!segments[1]) return onCollection(request, fields);
      const id = String(CASTS[cast](segments[1]));
      if (!data.has(id) && !(method === 'PUT' && putCreates)) return NOT_FOUND;
      if (method === 'DELETE') return data.delete(id) && reply(204);
      return reply(200, method === 'PUT' ? store(data.get(id)?.id ?? id, fields) : data.get(id));
    },
  };
}
