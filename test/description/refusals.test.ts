import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadDescription } from '../../src/description/load.ts';
import { command } from '../support/command.ts';
import { environmentOf, folderWith } from '../support/files.ts';
import { described, namesOf, openapi } from './described.ts';

const START = 'openapi: 3.0\npaths:\n  /a:\n    get: {}\n';
const laughs = Array.from({ length: 30 }, (_, n) => `  - &a${n + 1} [*a${n}, *a${n}, *a${n}]\n`).join('');
const chain = Array.from({ length: 600 }, (_, n) => ({ $ref: `#/x/${n + 1}` }));
const many = (prefix, value) => Object.fromEntries(Array.from({ length: 400 }, (_, n) => [prefix + n, value]));
const multiplied = openapi({ paths: many('/a', { $ref: '#/x' }), x: { additionalOperations: many('M', {}) } });

test.each([
  ['an empty file', ' \n', /the file is empty/],
  ['cut-off JSON', JSON.stringify(openapi({})).slice(0, 60), /:1:\d+: .*cut off/],
  ['cut-off YAML', `${START}info: { title: "Us`, /:5:\d+: .*cut off/],
  ['a login page', '<!DOCTYPE html>\n<html><body>Sign in</body></html>', /an HTML page/],
  ['a WSDL', '<?xml version="1.0"?><definitions/>', /this is XML/],
  ['an archive', Buffer.from('PK\x03\x04\x14\0\0\0'), /UTF-8/],
  ['a Postman collection', { info: { name: 'a' }, item: [] }, /a Postman collection/],
  ['a Postman environment', environmentOf({ a: 'b' }), /a Postman environment/],
  ['a config', 'description: openapi.yaml', /a gatefive config/],
  ['prose', 'Not Found', /not an OpenAPI description/],
  ['a later version', openapi({ openapi: '4.0.0' }), /at \/openapi: version "4.0.0"/],
  ['no operations', openapi({ paths: { '/a': {} } }), /at \/paths: it has no operations/],
  ['only webhooks', openapi({ paths: undefined, webhooks: { a: { post: {} } } }), /only webhooks/],
  ['a merge conflict', `${START}<<<<<<< HEAD\n  /b: {}\n=======\n>>>>>>> main\n`, /:5:1: .*merge conflict/],
  ['a path that stands twice', `${START}  /a:\n    put: {}\n`, /:5:3: the key "\/a" stands twice/],
  ['a method that stands twice', '{"openapi":"3.0.0","paths":{"/a":{"get":{},\n"get":{}}}}', /:2:1: the key "get"/],
  ['deep JSON', `{"openapi":"3.0.0","x":${'['.repeat(1e5)}${']'.repeat(1e5)}}`, /:1:\d+: .*limit of 500 levels/],
  ['deep YAML', `${START}x:\n${'- '.repeat(1e5)}a\n`, /:6:\d+: .*limit of 500 levels/],
  ['aliases that multiply', `${START}x:\n  - &a0 ha\n${laughs}`, /aliases under \/x\/.* grow it past/],
  ['operations that multiply', multiplied, /limit of 100000 operations/],
  ['an endless chain', openapi({ paths: { '/a': { $ref: '#/x/0' } }, x: chain }), /chain past the limit of 500/],
  ['an alias within itself', `${START}x: &x { y: *x }`, /aliases under \/x\/y/],
])('%s is refused', async (_, content, message) => {
  await expect(described(content)).rejects.toMatchObject({
    code: 'description',
    message: expect.stringMatching(message),
  });
});

test('a file past the size limit is refused unread', async () => {
  const file = join(folderWith({ 'a.json': '' }), 'a.json');
  truncateSync(file, 129 * 2 ** 20);
  await expect(loadDescription(file)).rejects.toThrow(/limit of 128 MB/);
});

test('a duplicate key that loses no operation is a warning', async () => {
  const api = await described(`${START}components:\n  schemas:\n    A:\n      properties: { get: {}, get: {} }\n`);
  expect(namesOf(api)).toEqual(['GET /a']);
  expect(api.warnings).toEqual([expect.stringMatching(/:8:30: the key "get" stands twice/)]);
});

test('a missing schema that a request needs gives exit 2, the place and the remedy', async () => {
  const requestBody = {
    required: true,
    content: { 'application/json': { schema: { $ref: '#/components/schemas/Usr' } } },
  };
  const description = openapi({ paths: { '/a': { post: { requestBody } } }, components: { schemas: { User: {} } } });
  const { code, stderr } = await command(['generate', 'a.json'], { cwd: folderWith({ 'a.json': description }) });
  expect(stderr).toMatch(
    /^error: a\.json, at \/paths\/~1a\/post\/requestBody\S+: .*leads nowhere\nDid you mean "User"\? .*\n$/,
  );
  expect(code).toBe(2);
});
