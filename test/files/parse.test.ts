import { describe, expect, test } from 'vitest';
import { decode } from '../../src/files/encodings.ts';
import { parseData } from '../../src/files/parse.ts';

const parse = (text, code = 'description') => parseData(text, 'f', code);

describe('encodings', () => {
  const text = 'a: Malmö €';
  const wide = (content) => Buffer.from(content, 'utf16le');
  test.each([
    ['UTF-8 with a mark', Buffer.from(`\ufeff${text}`)],
    ['UTF-16LE', wide(`\ufeff${text}`)],
    ['UTF-16BE', wide(`\ufeff${text}`).swap16()],
    ['UTF-8', Buffer.from(text)],
  ])('%s is read', (_, bytes) => {
    expect(decode(bytes, 'f', 'config')).toBe(text);
  });

  test.each([
    ['Windows-1252', Buffer.from('a: 1\nb: Malm\xf6', 'latin1'), 2],
    ['UTF-16 without a mark', wide('a: 1'), 1],
  ])('%s is refused, and not guessed', (_, bytes, line) => {
    expect(() => decode(bytes, 'f', 'config')).toThrow(expect.objectContaining({ code: 'config', file: 'f', line }));
  });
});

test.each([
  [
    'large integers in JSON',
    '{"a":[-9223372036854775808,1e30,9007199254740991,"9007199254740993"]}',
    { a: [-9223372036854775808n, 1e30, 9007199254740991, '9007199254740993'] },
  ],
  [
    'large integers in YAML',
    'a: 9007199254740993\nb: [-9007199254740993]',
    { a: 9007199254740993n, b: [-9007199254740993n] },
  ],
  [
    'YAML 1.2 scalars',
    'a: [no, on, 2024-01-31, 12:30, 1_000, 1.50, ~]',
    { a: ['no', 'on', '2024-01-31', '12:30', '1_000', 1.5, null] },
  ],
  [
    'numerals of a string schema',
    'schema: { type: string, enum: [1.10, 1e3] }\nexample: 007',
    { schema: { type: 'string', enum: ['1.10', '1e3'] }, example: '007' },
  ],
  [
    'numerals of an integer schema',
    'type: integer\nexample: 010\nminimum: 01',
    { type: 'integer', example: 10, minimum: 1 },
  ],
  ['numerals of no known schema', 'example: { zip: 01234, price: 1.50 }', { example: { zip: '01234', price: 1.5 } }],
  [
    'versions',
    'openapi: 3.0\nservers: [{ variables: { v: { default: 1.0 } } }]',
    { openapi: '3.0', servers: [{ variables: { v: { default: '1.0' } } }] },
  ],
  ['merge keys', 'a: &a { x: 1, y: 1 }\nb:\n  y: 2\n  <<: *a', { a: { x: 1, y: 1 }, b: { x: 1, y: 2 } }],
  ['unknown tags', 'a: !Sub x\nb: !If [y]\nc: !!timestamp 2024-01-31', { a: 'x', b: ['y'], c: '2024-01-31' }],
  [
    'brackets and quotes that are not indented',
    'a:\n  b: [\n    1,\n  ]\n  c: |\n    [ "\n  d: "x\n  y"',
    { a: { b: [1], c: '[ "\n', d: 'x y' } },
  ],
  ['an unquoted variable', 'a: {{user_id}}', { a: '{{user_id}}' }],
  ['a control character in prose', 'a: x\x92y', { a: 'x\ufffdy' }],
  ['no-break spaces', 'a:\n\u00a0\u00a0b:\u00a0x\u00a0y', { a: { b: 'x\u00a0y' } }],
  ['a Markdown fence', '```json\n{"a": 1}\n```\n', { a: 1 }],
  ['document markers', '---\na: 1\n---\n', { a: 1 }],
  ['flow YAML', '{a: 1}', { a: 1 }],
  ['JSON with comments and a last comma', '// x\r\n{"a": /* y */ 1,}', { a: 1 }],
  ["Python's JSON", '{"a": -Infinity, "b": "NaN", "c": NaN}', { a: Number.NEGATIVE_INFINITY, b: 'NaN', c: null }],
])('%s', (_, text, data) => {
  expect(parse(text)).toEqual(data);
});

test.each(['__proto__:\n  a: 1', '{"__proto__":{"a":1}}', '{"__proto__":{"a":1},}'])(
  '__proto__ is a plain key in %j',
  (text) => {
    const data = parse(text);
    expect([Object.keys(data), data.a]).toEqual([['__proto__'], undefined]);
  },
);

test.each([
  ['{\r\n  "value": hunter2\r\n}', '2:12'],
  ['{"value": "hunter2" "b": 1}', '1:21'],
  ['{"value": "hunter2', '1:11'],
  ['a: 1\nvalue: *hunter2', '2:9'],
  ['a: !hunter2!x b', /^1:/],
  ['a: !hunter2"x b', /^1:/],
  ['a: "hunter2\nb: 1\n', '2:1'],
  ['a: [\n]\nhunter2: 1\nhunter2: 2', '4:1'],
])('a fault in %j has a place, and quotes nothing', (text, place) => {
  expect(() => parse(text, 'environment')).toThrow(
    expect.objectContaining({
      place: expect.stringMatching(place),
      message: expect.not.stringContaining('hunter'),
      cause: undefined,
    }),
  );
});
