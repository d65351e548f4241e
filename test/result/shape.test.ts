import { expect, test } from 'vitest';
import { bodyShape } from '../../src/result/shape.ts';

test.each([
  [
    { id: 7, avatar_url: 'x', isAdmin: true, sha256: null, '@odata.count': 1, tags: [{ name: 'a' }, { name: 'b' }] },
    {
      id: 'number',
      avatar_url: 'string',
      isAdmin: 'boolean',
      sha256: 'null',
      '@odata.count': 'number',
      tags: [{ name: 'string' }],
    },
  ],
  [
    { name: 'Ann', email: 'ann@example.com' },
    { name: 'string', email: 'string' },
  ],
  ['a token', 'string'],
  [[], []],
  [{ 'ann@example.com': 1, bob: 2 }, { '[key]': 'number' }],
  [
    { total: 1, '5f1c9a7e-0b1d': 'x' },
    { total: 'number', '[key]': 'string' },
  ],
  [{ kQzXbTrWmPaLvNcYdHsE: true }, { '[key]': 'boolean' }],
  [{ qwhdkzmxnvbrtplsyeug: true }, { '[key]': 'boolean' }],
  [{ 'Ann Lee': 1 }, { '[key]': 'number' }],
  [{ user4711: 1 }, { '[key]': 'number' }],
  [
    { users: { ann: { age: 1 }, bob: { age: 2, city: 'x' } } },
    { users: { '[key]': { age: 'number', city: 'string' } } },
  ],
  [{ ann: ['admin'], bob: ['reader'] }, { '[key]': ['string'] }],
  [{ ann: { login: 'Ann' } }, { '[key]': { login: 'string' } }],
])('%j has the shape %j', (body, shape) => {
  expect(JSON.parse(bodyShape(JSON.stringify(body)))).toEqual(shape);
});

test.each([
  ['', ''],
  ['<token>abc</token>', '[18 characters, not JSON]'],
  ['{"token":"ab', '[12 characters, not JSON]'],
])('%j is shown as %j', (body, shape) => {
  expect(bodyShape(body)).toBe(shape);
});

test('a body of any depth has a small shape', () => {
  expect(bodyShape(`${'['.repeat(5000)}${']'.repeat(5000)}`)).toBe('[[[[[[[["array"]]]]]]]]');
});
