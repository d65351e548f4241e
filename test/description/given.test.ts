import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { generate, lint, run } from '../../dist/index.js';
import { folderWith, readData, USERS_CONFIG, USERS_DESCRIPTION } from '../support/files.ts';
import { mockStack } from '../support/servers.ts';
import { openapi } from './described.ts';

const users = () => readData(USERS_DESCRIPTION);

test('generate makes the same of a document as of its file, and leaves the object as it was', async () => {
  const description = users();
  expect(await generate({ description, config: USERS_CONFIG })).toEqual(await generate({ config: USERS_CONFIG }));
  expect(description).toEqual(users());
});

test('lint places a finding in the document written as JSON', async () => {
  const description = openapi({ paths: { '/userAccounts/v1': { get: {} } } });
  const { file, line } = (await lint({ description })).find(({ rule }) => rule === 'kebab-case-path');
  expect(file).toBe('(document)');
  expect(JSON.stringify(description, null, 2).split('\n')[line - 1]).toContain('/userAccounts/v1');
});

test('run tests the API that a document describes', async () => {
  const env = { name: 'mock', values: (await mockStack()).variables };
  const report = await run({ description: users(), config: USERS_CONFIG, operations: ['GET /users/v2'], env });
  expect(report.api.file).toBe('(document)');
  expect(report.summary).toMatchObject({ pass: 5, fail: 0, inconclusive: 0 });
});

test('a $ref starts from the working directory, and stays within it', async () => {
  const folder = folderWith({ 'project/item.json': { get: {} }, 'outside.json': { get: {} } });
  const before = process.cwd();
  process.chdir(join(folder, 'project'));
  onTestFinished(() => process.chdir(before));
  const from = ($ref) => generate({ description: openapi({ paths: { '/a': { $ref } } }) });
  expect(JSON.stringify((await from('item.json')).collection)).toContain('GET /a');
  await expect(from('../outside.json')).rejects.toThrow(/outside the working directory/);
});

const circular = openapi({ paths: {} });
circular.paths['/a'] = circular;

test.each([
  ['contains itself', circular, /cannot be written as JSON/],
  ['is something else', { values: [] }, /a Postman environment, not an OpenAPI description/],
  ['is a promise', Promise.resolve(users()), /not an OpenAPI description/],
])('an object that %s is refused', async (_, description, message) => {
  const error = { code: 'description', file: '(document)', message: expect.stringMatching(message) };
  await expect(generate({ description })).rejects.toMatchObject(error);
});
