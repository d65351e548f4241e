import { expect, test } from 'vitest';
import { loadDescription } from '../../src/description/load.ts';
import { bodyShape } from '../../src/result/shape.ts';
import { openapi } from '../description/described.ts';

const User = { properties: { avatar_url: {}, isAdmin: {}, tags: { items: { properties: { age: {} } } } } };
const scores = { additionalProperties: { type: 'integer' }, example: { alice: 12 } };
const names = (await loadDescription(openapi({ components: { schemas: { User, scores } } }))).fieldNames();

test.each([
  [
    { id: 7, avatar_url: 'x', IsAdmin: true, name: null, tags: [{ age: 1 }, { age: 2 }] },
    { id: 'number', avatar_url: 'string', IsAdmin: 'boolean', name: 'null', tags: [{ age: 'number' }] },
  ],
  ['a token', 'string'],
  [[], []],
  [{ alice: 12, bobsmith: 7 }, { '[key]': 'number' }],
  [{ alice: 'admin' }, { '[key]': 'string' }],
  [{ 'ann@example.com': 1 }, { '[key]': 'number' }],
  [
    { total: 1, '5f1c9a7e-0b1d': 'x' },
    { total: 'number', '[key]': 'string' },
  ],
  [{ data: { ann: { age: 1 }, bob: { age: 2 } } }, { data: { '[key]': { age: 'number' } } }],
  [[{ ann: ['admin'] }], [{ '[key]': ['string'] }]],
])('%j has the shape %j', (body, shape) => {
  expect(JSON.parse(bodyShape(JSON.stringify(body), names))).toEqual(shape);
});

test.each([
  ['', ''],
  ['<token>abc</token>', '[18 characters, not JSON]'],
  ['{"token":"ab', '[12 characters, not JSON]'],
])('%j is shown as %j', (body, shape) => {
  expect(bodyShape(body, names)).toBe(shape);
});

test('a body of any depth has a small shape', () => {
  expect(bodyShape(`${'['.repeat(5000)}${']'.repeat(5000)}`, names)).toBe('[[[[[[[["array"]]]]]]]]');
});
