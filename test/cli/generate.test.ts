import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { generate } from '../../src/index.ts';
import { command } from '../support/command.ts';
import { folderWith, ROOT, USERS_CONFIG } from '../support/files.ts';

const GENERATE = ['generate', '--config', USERS_CONFIG];

test('the committed collection is current ("npm run example" renews it)', async () => {
  expect(await command([...GENERATE, '--check'], { cwd: ROOT })).toMatchObject({ code: 0, stderr: '' });
});

test("it writes the library's collection, the same each time, and keeps an edited environment", async () => {
  const cwd = folderWith();
  const read = (kind) => readFileSync(join(cwd, `out/users.postman_${kind}.json`), 'utf8');
  await command(GENERATE, { cwd });
  const first = read('collection');
  writeFileSync(join(cwd, 'out/users.postman_environment.json'), 'edited');
  await command(GENERATE, { cwd });
  expect(read('collection')).toBe(first);
  expect(read('environment')).toBe('edited');
  expect(JSON.parse(first)).toEqual((await generate({ config: USERS_CONFIG })).collection);
});

test('--check exits 1 for a missing or a stale collection', async () => {
  const cwd = folderWith();
  expect((await command([...GENERATE, '--check'], { cwd })).code).toBe(1);
  await command(GENERATE, { cwd });
  appendFileSync(join(cwd, 'out/users.postman_collection.json'), ' ');
  expect((await command([...GENERATE, '--check'], { cwd })).code).toBe(1);
});

test('what the loader passes over is a warning', async () => {
  const paths = { '/a': { get: {}, externalDocs: {} } };
  const cwd = folderWith({ 'api.json': { openapi: '3.0.3', paths } });
  expect(await command(['generate', 'api.json'], { cwd })).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('externalDocs'),
  });
});
