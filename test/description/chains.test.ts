import { join } from 'node:path';
import { expect, test } from 'vitest';
import { generate, lint } from '../../dist/index.js';
import { folderWith } from '../support/files.ts';
import { openapi } from './described.ts';

const LENGTH = 5000;
const LAST = { type: 'object', required: ['last_name'], properties: { last_name: { enum: ['End'] } } };
const responses = { 200: { description: 'OK' } };
const posting = (media) => ({ requestBody: { content: { 'application/json': media } }, responses });

/** A description whose one operation starts a chain of thousands of links, in another file. */
function chained(link, last, operation) {
  const links = Array.from({ length: LENGTH }, (_, index) => link({ $ref: `#/${index + 1}` }, index));
  const description = openapi({ paths: { '/users/v1': { post: operation({ $ref: 'links.json#/0' }) } } });
  return join(folderWith({ 'openapi.json': description, 'links.json': [...links, last] }), 'openapi.json');
}

const ofSchemas = (link) => chained(link, LAST, (schema) => posting({ schema }));

test('a chain of allOf gives the body at its end', async () => {
  const { collection } = await generate({ description: ofSchemas((next) => ({ allOf: [next] })) });
  expect(JSON.stringify(collection)).toMatch(/last_name\W+End/);
});

test.each([
  ['$ref', (next) => next],
  ['allOf', (next) => ({ allOf: [next] })],
  ['oneOf', (next) => ({ oneOf: [next] })],
  ['conditions', (next) => Object.fromEntries(['if', 'then', 'else'].map((key) => [key, next]))],
  ['items', (next) => ({ type: 'array', minItems: 1, items: next })],
  ['properties', (next) => ({ required: ['a'], properties: { a: next } })],
  [
    'branches and properties',
    (next, at) => (at % 39 ? { oneOf: [next] } : { required: ['a'], properties: { a: next } }),
  ],
])('a chain of %s gets its requests, and is linted to its end', async (_, link) => {
  const description = ofSchemas(link);
  expect(JSON.stringify((await generate({ description, extended: true })).collection)).toContain('POST /users/v1');
  const findings = (await lint({ description })).filter(({ rule }) => rule === 'camel-case-field');
  expect(findings.map(({ pointer }) => pointer)).toEqual([`/${LENGTH}/properties/last_name`]);
});

test.each([
  ['responses', (next) => next, (first) => ({ responses: { 200: first } })],
  ['examples', (next) => next, (first) => posting({ examples: { first } })],
  [
    'callbacks',
    (next) => ({ '{$url}': { post: { responses, callbacks: { next } } } }),
    (first) => ({ responses, callbacks: { first } }),
  ],
])('a chain of %s is linted to its end', async (_, link, operation) => {
  const findings = await lint({ description: chained(link, { $ref: '#/absent' }, operation) });
  const broken = findings.filter(({ rule }) => rule === 'broken-reference');
  expect(broken.map(({ pointer }) => pointer)).toEqual([`/${LENGTH}/$ref`]);
});
