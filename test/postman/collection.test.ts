import { join } from 'node:path';
import sdk from 'postman-collection';
import { expect, test } from 'vitest';
import { generate } from '../../src/index.ts';
import { folderWith, readData, USERS_CONFIG, USERS_DESCRIPTION } from '../support/files.ts';
import { matrix, runWith } from '../support/runs.ts';
import { mockStack } from '../support/servers.ts';

const saved = (description) => join(folderWith({ 'api.json': description }), 'api.json');

test("Postman's own model reads five requests an operation, and no address", async () => {
  const { collection } = await generate({ config: USERS_CONFIG });
  const folder = new sdk.Collection(collection).items.idx(0);
  const query = '?requesterId={{requester_id}}&sort=displayName_asc';
  expect(folder.items.map(({ name, request }) => [name, request.url.toString()])).toEqual([
    ['Invalid subscription key', `{{base_url}}/users/v2${query}`],
    ['No required role', `{{base_url}}/users/v2${query}`],
    ['Pentest role only', `{{base_url}}/users/v2${query}`],
    ['Success', `{{base_url}}/users/v2${query}`],
    ['Invalid backend credential', `{{backend_url}}/v2/search-users${query}`],
  ]);
  expect(collection.item.map(({ item }) => item.length)).toEqual([5, 5, 5, 5, 5]);
  expect(JSON.stringify(collection)).not.toContain('api.example.com');
});

test('adding an operation changes only its own folder', async () => {
  const description = readData(USERS_DESCRIPTION);
  description.paths = { '/groups/v1': { get: { responses: {} } }, ...description.paths };
  const before = (await generate({ config: USERS_CONFIG })).collection;
  const after = (await generate({ config: USERS_CONFIG, description: saved(description) })).collection;
  expect(after.item[0].name).toBe('GET /groups/v1');
  expect({ ...after, item: after.item.slice(1) }).toEqual({ ...before, _gatefive: expect.any(String) });
});

test('the API as API Management exports it passes with the same config and environment', async () => {
  const description = readData(USERS_DESCRIPTION);
  description.servers = [{ url: 'https://api.example.com/users/v2' }];
  description.paths = { '/': description.paths['/users/v2'], '/{id}': description.paths['/users/v2/{id}'] };
  const report = await runWith((await mockStack()).variables, {
    config: USERS_CONFIG,
    description: saved(description),
  });
  expect(matrix(report)).toEqual({
    'GET /users/v2': 'PPPPP',
    'POST /users/v2': 'PPPUP',
    'GET /users/v2/{id}': 'PPPPP',
    'PATCH /users/v2/{id}': 'PPPUP',
    'DELETE /users/v2/{id}': 'PPPUP',
  });
});

test('every request has a test that names what it expects, a description, and only variables that are defined', async () => {
  const { collection, environment } = await generate({ config: USERS_CONFIG, extended: true });
  const items = (folder) => folder.item.flatMap((item) => (item.item ? items(item) : item));
  const defined = environment.values.map(({ key }) => key);
  for (const { event, request } of items(collection)) {
    expect(event[0].script.exec.join('\n')).toMatch(/pm\.test\("[^"]+: expects (?!unknown)/);
    expect(request.description).toMatch(/Caller: .*\n- Expects: .*\n- Control: .*\n- Changes data: /);
    expect(
      [...JSON.stringify(request).matchAll(/\{\{([^{}]+)\}\}/g)].filter(([, name]) => !defined.includes(name)),
    ).toEqual([]);
  }
});

test('the shared script keeps its names and comments', async () => {
  const script = (await generate({ config: USERS_CONFIG })).collection.event[0].script.exec.join('\n');
  expect(script).toMatch(/\/\*\* .+ \*\/\nfunction objectionTo\(outgoing\)/);
});
