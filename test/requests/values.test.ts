import { expect, test } from 'vitest';
import { generate } from '../../src/index.ts';
import { bodyOf, described, requestsOf } from './arrivals.ts';

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const object = (properties, more = {}) => ({ type: 'object', required: Object.keys(properties), properties, ...more });
const STRING = { type: 'string' };
const schemas = {
  Pet: object({ kind: STRING }, { discriminator: { propertyName: 'kind', mapping: { cat: ref('Cat').$ref } } }),
  Cat: { allOf: [ref('Pet'), object({ lives: { type: 'integer' } })] },
  Dog: { allOf: [ref('Pet'), object({ bark: { type: 'boolean' } })] },
  Figure: { oneOf: [ref('Circle'), ref('Square')], discriminator: { propertyName: 'type' } },
  Circle: { allOf: [ref('Figure'), object({ radius: { type: 'number' } })] },
  Square: { allOf: [ref('Figure'), object({ side: { type: 'number' } })] },
  Id: { type: 'integer', readOnly: true },
  Nest: { type: 'array', items: ref('Nest'), example: 5 },
  Endless: object({ next: ref('Endless') }),
  ...Object.fromEntries(
    Array.from({ length: 30 }, (_, n) => [
      `Wide${n}`,
      n < 29 ? object({ a: ref(`Wide${n + 1}`), b: ref(`Wide${n + 1}`) }) : STRING,
    ]),
  ),
};
const built = (schema, media, config) =>
  requestsOf('POST /x', bodyOf(schema, media), { components: { schemas }, config });

test.each([
  ['a base type becomes a mapped subtype', ref('Pet'), { kind: 'cat', lives: 1 }],
  ['a subtype without a mapping is tagged by name', ref('Dog'), { kind: 'Dog', bark: false }],
  ['a oneOf is tagged with its branch', ref('Figure'), { type: 'Circle', radius: 1 }],
  ['a subtype of a oneOf stays itself', ref('Square'), { type: 'Square', side: 1 }],
  [
    'read-only is left out, even where required',
    { allOf: [{ required: ['id'] }, { properties: { id: ref('Id') } }] },
    {},
  ],
  [
    'keywords beside a $ref count',
    object({ n: { ...ref('Id'), readOnly: true }, s: { ...ref('Wide29'), maxLength: 2 } }),
    { s: 'ex' },
  ],
  [
    'an example loses its read-only fields',
    object({ id: ref('Id'), a: STRING }, { example: { id: 1, a: 'b' } }),
    { a: 'b' },
  ],
  [
    'an example that breaks the schema loses',
    object({ n: { type: 'integer', minimum: 5, example: 1, default: 7 } }, { example: {} }),
    { n: 7 },
  ],
  ['a number is read as the string that was meant', object({ zip: { ...STRING, example: 12345 } }), { zip: '12345' }],
  ['an example that is JSON text is read', object({ a: STRING }, { example: '{"a":"b"}' }), { a: 'b' }],
  [
    'an optional field goes with its example',
    object({ a: STRING }, { properties: { a: STRING, b: STRING, c: { example: 3 } } }),
    { a: 'example', c: 3 },
  ],
  [
    'a body with nothing required has fields, but no invented id',
    { properties: { teamId: STRING, email: STRING } },
    { email: 'user@example.com' },
  ],
  [
    'a broken reference in an optional field stops nothing',
    { properties: { a: ref('Gone'), b: STRING } },
    { b: 'example' },
  ],
  [
    'overlapping branches are told apart',
    { oneOf: [{ required: ['a'] }, { required: ['a', 'b'] }], properties: { b: { example: 1 } } },
    { a: 'example' },
  ],
  [
    'a condition is met',
    JSON.parse('{"required":["a"],"if":{"required":["a"]},"then":{"required":["b"]}}'),
    { a: 'example', b: 'example' },
  ],
  ['dependencies are met', { required: ['a'], dependentRequired: { a: ['b'] } }, { a: 'example', b: 'example' }],
  [
    'a map gets a key that its rules allow',
    { minProperties: 1, patternProperties: { '^x-\\d$': { const: 1 } }, additionalProperties: false },
    { 'x-1': 1 },
  ],
  ['a look-ahead that asks for a word is met', { ...STRING, pattern: '^(?=ab-9$)[a-z0-9-]{4}$' }, 'ab-9'],
  ['an example for a list of such lists ends', object({ nest: ref('Nest') }), { nest: [] }],
  ["Java's pattern syntax is read", { ...STRING, pattern: '\\A\\p{Digit}{3}\\z' }, '123'],
  [
    'a field may be called __proto__',
    JSON.parse('{"required":["__proto__","constructor"]}'),
    JSON.parse('{"__proto__":"example","constructor":"example"}'),
  ],
])('%s', async (_, schema, wanted) => {
  const { example, warnings } = await built(schema);
  expect(Object.entries(JSON.parse(example.body))).toEqual(expect.arrayContaining(Object.entries(wanted)));
  expect(Object.keys(JSON.parse(example.body))).toHaveLength(Object.keys(wanted).length);
  expect(warnings).toEqual([]);
});

test.each([
  ['bounds that cross', { type: 'integer', minimum: 5, maximum: 4 }],
  ['a circle with no end', ref('Endless')],
  ['a billion fields', ref('Wide0')],
  ['a billion items', { type: 'array', minItems: 1e9 }],
  ['a billion characters', { ...STRING, minLength: 1e9 }],
  ['a pattern of a billion characters', { ...STRING, pattern: '^((a{1000}){1000}){1000}$' }],
  [
    'a pattern that backtracks for years',
    { ...STRING, pattern: '^(a+)+(?<!a)$', minLength: 60, example: `${'a'.repeat(60)}!` },
  ],
])('%s gives a small body and a warning', async (_, schema) => {
  const { example, warnings } = await built(object({ field: schema }));
  expect(example.body.length).toBeLessThan(500_000);
  expect(warnings).toEqual([
    'POST /x: no body was found that satisfies the schema. Give a value in the config, at operations."POST /x".body.',
  ]);
});

test("a parameter's warning names its key in the config, and that key ends it", async () => {
  const operation = {
    parameters: [{ name: 'q', in: 'query', required: true, schema: { ...STRING, pattern: '^a$', minLength: 2 } }],
  };
  expect((await requestsOf('GET /x', operation)).warnings).toEqual([
    expect.stringContaining('operations."GET /x".parameters.q.'),
  ]);
  expect((await requestsOf('GET /x', operation, { config: { parameters: { q: 'b' } } })).warnings).toEqual([]);
});

test('a broken reference in a required field is refused', async () => {
  await expect(built(object({ a: ref('Gone') }))).rejects.toThrow(/Gone.*leads nowhere/);
});

test("the config's body is laid over the generated one, and an object that it brings in is completed", async () => {
  const schema = object({ a: STRING }, { properties: { a: STRING, home: object({ city: STRING, zip: STRING }) } });
  const { example } = await built(schema, {}, { body: { home: { city: 'Lund' } } });
  expect(JSON.parse(example.body)).toEqual({ a: 'example', home: { city: 'Lund', zip: 'example' } });
});

test("adding operations changes no other operation's folder", async () => {
  const paths = (names) => Object.fromEntries(names.map((name) => [`/${name}`, { post: bodyOf(ref(name)) }]));
  const lastFolder = async (names) =>
    (await generate(described(paths(names), { components: { schemas } }))).collection.item.at(-1);
  expect(await lastFolder(['Wide0', 'Pet', 'Figure', 'Cat'])).toEqual(await lastFolder(['Cat']));
});
