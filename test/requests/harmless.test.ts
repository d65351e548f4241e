import { expect, test } from 'vitest';
import { runSite } from '../sites/in-memory.ts';
import { isWrite, NOT_FOUND } from '../sites/stack.ts';
import { bodyOf } from './arrivals.ts';

const MADE_UP = '9007197107257325';
const STRING = { type: 'string' };
const INTEGER = { type: 'integer' };
const inPath = (name, schema = STRING, example = undefined) => ({ name, in: 'path', schema, example });
const query = (name, schema = STRING) => ({ name, in: 'query', required: true, schema });
const NAMED = { type: 'object', required: ['name'], properties: { name: STRING } };
const FORM = 'application/x-www-form-urlencoded';

/** The write that a default run sends as the valid caller, if any. `others` are the paths that have a GET. */
async function harmlessWrite(name, operation, config, others = []) {
  const [method, path] = name.split(' ');
  const paths = { [path]: { [method.toLowerCase()]: operation } };
  for (const other of others) paths[other] = { ...paths[other], get: {} };
  const site = { paths, operations: config && { [name]: config }, serve: () => NOT_FOUND };
  return (await runSite(site, {}, { scenarios: ['success'] })).served.find(isWrite);
}

const harmlessPath = async (...row) => (await harmlessWrite(...row))?.path;

const ID_SCHEMAS = [
  [STRING, /^\d{16}$/],
  [INTEGER, /^2147483629$/],
  [{ ...INTEGER, format: 'int64' }, /^\d{16}$/],
  [{ ...INTEGER, maximum: 4_000_000_000, multipleOf: 100 }, /^(39999999|40000000)00$/],
  [{ ...STRING, format: 'uuid' }, /^[\da-f-]{36}$/],
  [{ ...STRING, format: 'email' }, /^\d{16}%40example\.com$/],
  [{ ...STRING, maxLength: 12 }, /^\d{10}$/],
  [{ ...STRING, pattern: '^[0-9a-f]{24}$' }, /^[0-9a-f]{24}$/],
  [{ anyOf: [INTEGER, STRING] }, /^2147483629$/],
];

test.each(ID_SCHEMAS)('a made-up id of %j fits its format, and is large however it is read', async (schema, format) => {
  const id = (await harmlessPath('DELETE /{id}', { parameters: [inPath('id', schema)] })).slice(1);
  expect(id).toMatch(format);
  const decimal = BigInt(/^\d*/.exec(id)[0]);
  const readings = [decimal, BigInt.asUintN(32, decimal), BigInt(`0x${/^[\da-f]*/.exec(id)[0]}`)];
  expect(readings.filter((number) => number < 10_000_000n)).toEqual([]);
});

test('a made-up id keeps a prefix that its pattern demands, and is a UUID where the example is one', async () => {
  const idOf = (schema, example) => harmlessPath('DELETE /{id}', { parameters: [inPath('id', schema, example)] });
  expect(await idOf({ ...STRING, pattern: '^usr_[0-9]+$' })).toMatch(/^\/usr_\d{13,18}$/);
  expect(await idOf(STRING, '3f2b8c1e-5d4a-4b6f-9a70-000000000001')).toMatch(/^\/\d{8}-[\da-f-]{27}$/);
});

test.each([
  { ...INTEGER, maximum: 99_999 },
  { ...INTEGER, format: 'int16' },
  { ...STRING, enum: [MADE_UP] },
  { ...STRING, maxLength: 4 },
  { ...STRING, pattern: '^ORD-\\d{6}$' },
  { ...STRING, pattern: '^(production-database|staging-database)$' },
  { ...STRING, format: 'date' },
  { type: 'boolean' },
])('an id of %j cannot be made up, so its DELETE has no harmless form', async (schema) => {
  expect(await harmlessPath('DELETE /{id}', { parameters: [inPath('id', schema)] })).toBeUndefined();
});

const SMALL = { ...INTEGER, maximum: 50 };
const both = { parameters: [inPath('team'), inPath('id')] };
const given = { parameters: { team: 'ours', id: 'real' } };
const role = { parameters: [inPath('role', { enum: ['admin'] })] };
const optional = (schema) => ({ requestBody: { ...bodyOf(schema).requestBody, required: false } });
const CREATES = { responses: { 201: {} } };

test.each([
  ['DELETE /teams/{team}/users/{id}', both, given, [], '/teams/ours/users/*'],
  ['DELETE /teams/{team}/users/{id}', { parameters: [inPath('id', SMALL)] }, undefined, [], undefined],
  ['DELETE /users/{id}/roles/{role}', role, undefined, [], '/users/*/roles/admin'],
  // What the config gives in the middle of a path may be a scope that the backend ignores, unless a read shows otherwise.
  ['DELETE /users/{id}/roles/{role}', role, { parameters: { id: 'real' } }, [], undefined],
  ['DELETE /users/{id}/roles/{role}', role, { parameters: { id: 'real' } }, ['/users/{id}'], '/users/*/roles/admin'],
  ['DELETE /users/{id}', { parameters: [inPath('id', SMALL)], ...bodyOf(NAMED) }, undefined, [], undefined],
  ['DELETE /users', bodyOf(NAMED), undefined, [], undefined],
  ['DELETE /users', bodyOf({ properties: { dryRun: { type: 'boolean' } } }), undefined, [], undefined],
  // A backend may drop a filter that matches nothing.
  ...['email', 'userId', 'id', 'status'].map((name) => [
    'DELETE /users',
    { parameters: [query(name)] },
    undefined,
    [],
    undefined,
  ]),
  ['POST /disable', { parameters: [query('userId')] }, undefined, [], undefined],
  ['DELETE /logs/vor/{id}', {}, undefined, ['/logs'], undefined],
  ['DELETE /logs/vor/{id}', {}, undefined, ['/logs', '/logs/vor'], '/logs/vor/*'],
  ['DELETE /users/delete/{id}', {}, undefined, ['/users'], '/users/delete/*'],
  ['DELETE /{version}/cache', {}, undefined, [], undefined],
  ['PUT /users/{id}', {}, undefined, [], undefined],
  ['PUT /files/{name}.{extension}', bodyOf(STRING, {}, 'text/plain'), undefined, [], undefined],
  ['PUT /users/{id}', bodyOf(NAMED), { parameters: { id: 'real' } }, [], '/users/*'],
  ['PUT /teams/{team}/users/{id}', both, undefined, [], undefined],
  ['PUT /teams/{team}/users/{id}', both, undefined, ['/teams/{team}'], '/teams/*/users/*'],
  ['PUT /teams/{team}/users/{id}', both, given, ['/teams/{team}'], undefined],
  ['POST /users/{id}/disable', {}, undefined, [], '/users/*/disable'],
  ['POST /users/{id}:disable', {}, undefined, [], '/users/*:disable'],
  ['POST /users', { ...bodyOf({ type: 'object' }), ...CREATES }, undefined, [], '/users'],
  // Nothing shows it to be a create.
  ['POST /users', bodyOf({ type: 'object' }), undefined, [], undefined],
  ['POST /users', { ...optional({ type: 'object' }), ...CREATES }, undefined, [], undefined],
  // Some generators mark no body as required.
  ['POST /users', optional(NAMED), undefined, [], '/users'],
  ['PATCH /users/{id}', optional(NAMED), undefined, [], '/users/*'],
  ['POST /users', bodyOf(NAMED, {}, FORM), undefined, [], undefined],
  ['POST /notes', bodyOf(STRING), undefined, [], undefined],
  ['POST /files', bodyOf({ ...STRING, format: 'binary' }, {}, 'application/octet-stream'), undefined, [], undefined],
  ['POST /reindex', {}, undefined, [], undefined],
])('%s, row %#', async (name, operation, config, others, wanted) => {
  expect((await harmlessPath(name, operation, config, others))?.replaceAll(MADE_UP, '*')).toBe(wanted);
});

const AGED = { ...NAMED, properties: { name: STRING, age: INTEGER } };

test.each([
  ['application/json', (body) => expect(() => JSON.parse(body)).toThrow()],
  ['application/xml', (body) => expect(body).toMatch(/^<[^>]*$/)],
  ['multipart/form-data', (body) => expect(body).not.toContain('--')],
])('a harmless %s body cannot be parsed', async (type, assertUnparsable) => {
  assertUnparsable((await harmlessWrite('POST /users', bodyOf(AGED, {}, type))).body);
});

test.each([
  [['id'], MADE_UP],
  [undefined, null],
])('a form, which can always be parsed, does not repeat the real id (required: %j)', async (required, sent) => {
  const form = bodyOf({ type: 'object', required }, { example: { id: 'real', a: 1 } }, FORM);
  expect(new URLSearchParams((await harmlessWrite('PATCH /users/{id}', form)).body).get('id')).toBe(sent);
});

test('a made-up id has the shape of those that the list shows', async () => {
  const paths = { '/users': { get: {} }, '/users/{id}': { delete: { parameters: [inPath('id')] } } };
  const listed = { status: 200, body: [{ id: '3f2b8c1e-5d4a-4b6f-9a70-000000000001' }] };
  const site = { paths, serve: (request) => (isWrite(request) ? NOT_FOUND : listed) };
  const { served } = await runSite(site, {}, { scenarios: ['success'] });
  expect(served.find(isWrite).path).toMatch(/^\/users\/(?!3f2b8c1e)\d{8}-[\da-f-]{27}$/);
});
