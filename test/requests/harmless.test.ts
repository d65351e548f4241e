import { expect, test } from 'vitest';
import { hasHarmlessForm, partsOf } from '../../src/engine/prepare/forms.ts';
import { fillPath } from '../../src/engine/prepare/url.ts';
import { loadPlan } from '../../src/plan/load.ts';
import { operationMetadata } from '../../src/plan/metadata.ts';
import { bodyOf, described, requestsOf } from './arrivals.ts';

const MADE_UP = '9007197107257325';
const STRING = { type: 'string' };
const INTEGER = { type: 'integer' };
const inPath = (name, schema = STRING, example = undefined) => ({ name, in: 'path', schema, example });
const query = (name, schema = STRING) => ({ name, in: 'query', required: true, schema });
const NAMED = { type: 'object', required: ['name'], properties: { name: STRING } };
const FORM = 'application/x-www-form-urlencoded';

/** The harmless form's path, or undefined if there is none. `others` are the paths that have a GET. */
async function harmlessPath(name, operation, config, others = []) {
  const [method, path] = name.split(' ');
  const paths = { [path]: { [method.toLowerCase()]: operation } };
  for (const other of others) paths[other] = { ...paths[other], get: {} };
  const plan = await loadPlan(described(paths, { operations: config && { [name]: config } }));
  const metadata = operationMetadata(
    plan,
    plan.operations.find((planned) => planned.operation.method === method),
  );
  return hasHarmlessForm(metadata) ? fillPath(metadata.path, partsOf(metadata, 'harmless').values) : undefined;
}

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
const optional = { requestBody: { ...bodyOf(NAMED).requestBody, required: false } };

test.each([
  ['DELETE /teams/{team}/users/{id}', both, given, [], '/teams/ours/users/*'],
  ['DELETE /teams/{team}/users/{id}', { parameters: [inPath('id', SMALL)] }, undefined, [], undefined],
  [
    'DELETE /users/{id}/roles/{role}',
    { parameters: [inPath('role', { enum: ['admin'] })] },
    { parameters: { id: 'real' } },
    [],
    '/users/*/roles/admin',
  ],
  ['DELETE /users/{id}', { parameters: [inPath('id', SMALL)], ...bodyOf(NAMED) }, undefined, [], undefined],
  ['DELETE /users', bodyOf(NAMED), undefined, [], '/users'],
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
  ['PUT /teams/{team}/users/{id}', both, given, ['/teams/{team}'], '/teams/*/users/*'],
  ['POST /users/{id}/disable', {}, undefined, [], '/users/*/disable'],
  ['POST /users/{id}:disable', {}, undefined, [], '/users/*:disable'],
  ['POST /users', bodyOf({ type: 'object' }), undefined, [], '/users'],
  ['POST /users', optional, undefined, [], undefined],
  ['PATCH /users/{id}', optional, undefined, [], '/users/*'],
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
  const { write } = await requestsOf('POST /users', bodyOf(AGED, {}, type));
  expect(write.harmlessByBody).toBe(true);
  assertUnparsable(write.safeBody);
});

test.each([
  ['application/json', { allOf: [AGED] }, /^\{\s+"age": \{\s+"gatefive"[^,]+$/],
  ['application/json', { type: 'array', items: NAMED }, /^\[\s+\{\s+"name": \{/],
  ['application/json', { required: ['any'] }, /^\{\}$/],
  [FORM, AGED, /^age=invalid%20on%20purpose$/],
  [FORM, NAMED, /^gatefive=/],
  ['multipart/form-data', AGED, /^--\S+\r\n.*name="age"\r\n\r\ninvalid on purpose\r\n--\S+--\r\n$/],
  ['application/xml', AGED, /<root><age>invalid on purpose<\/age><\/root>$/],
])('an invalid %s body is well-formed', async (type, schema, wanted) => {
  const { write } = await requestsOf('POST /users', bodyOf(schema, {}, type));
  expect(write.invalidBody).toMatch(wanted);
});

test('a form that cannot be made invalid does not repeat the real id', async () => {
  const { write } = await requestsOf(
    'PATCH /users/{id}',
    bodyOf({ type: 'object' }, { example: { id: 'real', a: 1 } }, FORM),
  );
  expect(write.safeBody).toBe(`id=${MADE_UP}&a=1`);
});

const example = (value, rest) => ({ ...STRING, example: value, ...rest });

test.each([
  [{ email: STRING, country: example('NL') }, '{"email":"user{{$unique}}@example.com","country":"NL"}', ['email']],
  [{ login: { ...STRING, maxLength: 10 } }, '{"login":"ex{{$unique}}"}', ['login']],
  [
    { code: example('ABC', { pattern: '^[A-Z]{3}$' }), note: STRING },
    '{"code":"{{$capitals3}}","note":"example{{$unique}}"}',
    ['note'],
  ],
  [{ telefon: example('555-0103') }, '{"telefon":"5{{$digits2}}-{{$digits4}}"}', undefined],
  [{ kennzeichen: example('Berlin') }, '{"kennzeichen":"Berlin{{$unique}}"}', ['kennzeichen']],
  [{ userId: { ...STRING, format: 'uuid' } }, '{"userId":"{{$guid}}"}', undefined],
  [{ id: INTEGER, quantity: INTEGER }, '{"id":20{{$digits8}},"quantity":1}', undefined],
  [{ badge: INTEGER, day: example('2024-05-01') }, '{"badge":20{{$digits8}},"day":"21{{$digits2}}-05-01"}', undefined],
  [{ code: example('AB12', { maxLength: 6 }) }, '{"code":"{{$capitals2}}{{$digits2}}{{$digits2}}"}', undefined],
  [{ user: NAMED }, '{"user":{"name":"example{{$unique}}"}}', ['name']],
  [{ name: { enum: ['a'] }, id: SMALL, born: example('2001-02-03') }, undefined, undefined],
])('a create of %j reuses no example that could name a record', async (properties, body, tagged) => {
  const { write } = await requestsOf('POST /users', bodyOf({ required: Object.keys(properties), properties }));
  expect([write.own?.body.replace(/\s/g, ''), write.own?.tagged]).toEqual([body, tagged]);
});

test('only a required id that the config does not give is a guess', async () => {
  const guessed = async (name, config) =>
    (await requestsOf('GET /x', { parameters: [query(name)] }, { config })).guessed;
  expect([await guessed('user_id'), await guessed('paid'), await guessed('id', { parameters: { id: 1 } })]).toEqual([
    ['user_id'],
    [],
    [],
  ]);
});
