import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { partsOf } from '../../src/engine/wire/parts.ts';
import { loadPlan } from '../../src/plan/load.ts';
import { matches } from '../../src/requests/schema/pattern.ts';
import { planOf } from '../sites/in-memory.ts';
import { bodyOf, described } from './arrivals.ts';

const seed = 20_260_301;
const RUNS = Number(process.env.SCHEMAS ?? 500);
const small = (max) => fc.integer({ min: 0, max });
const some = (keywords) => fc.record(keywords, { requiredKeys: [], noNullPrototype: true });

const atom = fc.constantFrom(
  'a',
  'Z',
  '-',
  '\\.',
  '\\d',
  '\\w',
  '[A-F]',
  '[^a-z]',
  '[а-я]',
  '\\p{Lu}',
  '.',
  '\\s',
  '\\S',
);
const quantifier = fc.constantFrom('', '', '?', '*', '+', '{2}', '{1,3}', '{3,}', '+?');
const run = (piece) =>
  fc.array(fc.tuple(piece, quantifier), { minLength: 1, maxLength: 3 }).map((all) => all.flat().join(''));
const group = fc.array(run(atom), { minLength: 1, maxLength: 2 }).map((all) => `(${all.join('|')})`);
const expression = run(fc.oneof(atom, atom, group));

// Each schema is built around a witness, so that it can be satisfied.
const number = fc
  .tuple(fc.constantFrom('integer', 'number'), fc.integer({ min: -500, max: 500 }), fc.constantFrom(1, 3, 10, 0.25))
  .chain(([type, times, step]) => {
    const witness = times * step * (type === 'integer' && step < 1 ? 4 : 1);
    const away = (sign, least) => small(20).map((by) => witness + (sign * (by + least)) / 8);
    const bounds = {
      minimum: away(-1, 0),
      maximum: away(1, 0),
      exclusiveMinimum: away(-1, 1),
      exclusiveMaximum: away(1, 1),
    };
    return some({ ...bounds, multipleOf: fc.constant(step) }).map((keywords) => ({ type, ...keywords }));
  });
const patterned = expression.chain((source) =>
  fc.stringMatching(new RegExp(`^${source.replaceAll('\\p{Lu}', 'A')}$`), { size: 'xsmall' }).chain((witness) => {
    const { length } = [...witness];
    const lengths = { minLength: small(length), maxLength: small(5).map((more) => length + more) };
    return some(lengths).map((keywords) => ({ pattern: `^${source}$`, ...keywords }));
  }),
);
const FORMATS = 'date time date-time duration email hostname ipv4 ipv6 uri uri-reference uuid byte json-pointer regex';
const string = fc
  .oneof(
    patterned,
    patterned,
    fc.constantFrom(...FORMATS.split(' ')).map((format) => ({ format })),
    small(30).map((length) => ({ minLength: length, maxLength: length })),
    fc
      .subarray(['(?=.*[A-Z])', '(?=.*\\d)', '(?=.*[#?!])', '(?!.*ab)'])
      .map((all) => ({ pattern: `^${all.join('')}.{8,}$` })),
  )
  .map((keywords) => ({ type: 'string', ...keywords }));
const listed = fc
  .uniqueArray(fc.oneof(fc.string(), fc.integer()), { minLength: 1 })
  .map((values) => ({ enum: values }));

const { schema } = fc.letrec((tie) => {
  const inner = tie('schema');
  const object = fc
    .dictionary(fc.constantFrom('id', 'name', 'email', 'slug', 'a'), inner, { maxKeys: 3, noNullPrototype: true })
    .chain((properties) =>
      fc.subarray(Object.keys(properties)).map((required) => ({ type: 'object', properties, required })),
    );
  const plain = fc.oneof(
    { maxDepth: 3, depthIdentifier: 'schema' },
    fc.oneof(number, string, string, listed, fc.constant({ type: 'boolean' })),
    object,
    object.map((one) => ({ ...one, additionalProperties: false, minProperties: Object.keys(one.properties).length })),
    object.map(({ required, ...rest }) => ({ allOf: [{ required }, rest] })),
    fc.tuple(inner, small(3)).map(([items, minItems]) => ({ type: 'array', items, minItems, maxItems: minItems + 1 })),
    fc.tuple(inner, inner).map((prefixItems) => ({ type: 'array', prefixItems, minItems: 2, items: false })),
    small(5).map((minItems) => ({
      type: 'array',
      minItems,
      uniqueItems: true,
      items: { required: ['a'], type: 'object' },
    })),
    fc.tuple(inner, inner).map((anyOf) => ({ anyOf })),
    fc.tuple(number, string).map((oneOf) => ({ oneOf })),
    number.map(({ type, ...bounds }) => ({ allOf: [{ type: [type, 'null'] }, bounds] })),
  );
  // Most such examples break their schema, and must lose to it.
  return {
    schema: fc.tuple(plain, some({ example: fc.jsonValue({ maxDepth: 1 }) })).map((both) => Object.assign({}, ...both)),
  };
});

describe('by Ajv', () => {
  const schemas = fc.sample(schema, { seed, numRuns: RUNS });
  const ajv = formats(new Ajv2020({ strict: false, validateSchema: false }));
  let plan;

  beforeAll(async () => {
    const paths = Object.fromEntries(schemas.map((one, index) => [`/${index}`, { post: bodyOf(one) }]));
    plan = await planOf({ paths }, { document: { openapi: '3.1.0' }, extended: true });
  });

  /** The body as it would go out, with each id's example in its slot. */
  function filled(endpoint, body, fields) {
    const { slots } = endpoint;
    return partsOf({ endpoint, path: [], ids: [], body, fields })
      .body.replaceAll('{{$unique}}', 'gfvqwert')
      .replace(/\{\{\$(digits|letters|capitals)(\d+)\}\}/g, (_, kind, length) =>
        ({ digits: '7', letters: 'q', capitals: 'Q' })[kind].repeat(length),
      )
      .replace(/\{\{\$id(\d+)\}\}/g, (_, slot) => JSON.stringify(decodeURIComponent(slots[slot].value)).slice(1, -1))
      .replaceAll('{{$guid}}', crypto.randomUUID());
  }

  test.each([
    ["the example's body satisfies its schema", (endpoint) => filled(endpoint, 'example'), true],
    ["the body of the run's own record does", (endpoint) => filled(endpoint, 'valid'), true],
    [
      'so does that with its optional fields',
      (endpoint) => endpoint.write.extras && filled(endpoint, 'valid', endpoint.write.extras),
      true,
    ],
    ['no invalid body does', (endpoint) => endpoint.write.invalid && filled(endpoint, 'invalid'), false],
  ])('%s', (_, bodyFor, wanted) => {
    const made = plan.operations
      .map(({ metadata }, index) => [bodyFor(metadata), schemas[index]])
      .filter(([body]) => body);
    const wrong = made
      .filter(([body, one]) => ajv.validate(one, JSON.parse(body)) !== wanted)
      .map(
        ([body, one]) =>
          `${ajv.validate(one, JSON.parse(body)) || ajv.errorsText()}: ${JSON.stringify([JSON.parse(body), one])}`,
      );
    expect(wrong.sort((a, b) => a.length - b.length).slice(0, 3)).toEqual([]);
    expect([made.length > 10, plan.warnings]).toEqual([true, []]);
  });
});

test('the bounded matcher agrees with the built-in one', () => {
  const extra = fc.constantFrom('', '', '^', '$', '\\b', '(?=a)', '(?!\\d)', '(?<=a)', '(?<!Z)', '(.)\\1');
  const pattern = fc.tuple(extra, expression, extra).map((all) => all.join(''));
  const text = fc.string({ unit: fc.constantFrom(...'aaZ1-. Bя'), maxLength: 6 });
  fc.assert(
    fc.property(pattern, text, (source, one) => matches(source, one) === new RegExp(source, 'u').test(one)),
    { seed, numRuns: 2000 },
  );
});

test('no malformed schema stops generation, in any place or media type', async () => {
  const KEYWORDS = `type format pattern enum const example examples default items prefixItems contains minContains
    properties patternProperties additionalProperties propertyNames required allOf oneOf anyOf not if then xml
    discriminator mapping dependencies minimum maximum exclusiveMinimum multipleOf minLength maxLength minItems
    maxItems minProperties uniqueItems name toString`.split(/\s+/);
  const words = 'string integer array object date email ( ^a*$ ^[^\\s\\S]$ (?=a)*b \ud800'.split(' ');
  const { junk } = fc.letrec((tie) => {
    const value = fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, true, false, '', 0, -1, 2.5, 3, 1e308, -1e308, 1e-300, ...words),
      fc.array(tie('junk'), { maxLength: 2 }),
      tie('junk'),
    );
    return { junk: fc.dictionary(fc.constantFrom(...KEYWORDS), value, { maxKeys: 4, noNullPrototype: true }) };
  });
  const types = [
    'application/json',
    'application/xml',
    'multipart/form-data',
    'application/x-www-form-urlencoded',
    'text/plain',
  ];
  const paths = fc.sample(junk, { seed, numRuns: RUNS }).map((one, index) => {
    const parameters = ['path', 'query', 'header', 'cookie'].map((place) => ({
      name: 'id',
      in: place,
      required: true,
      schema: one,
    }));
    const body = index % 2 === 0 ? one : { required: ['name'], properties: { name: one } };
    return [`/${index}/{id}`, { delete: { parameters, ...bodyOf(body, {}, types[index % types.length]) } }];
  });
  const { operations } = await loadPlan(described(Object.fromEntries(paths)));
  expect(operations.filter(({ requests }) => requests.parameters[0].value)).toHaveLength(RUNS);
});
