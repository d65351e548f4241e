import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { answers, collectionPaths, inPath, objectOf, TEXT, takes } from '../sites/descriptions.ts';
import { notes } from '../sites/notes.ts';
import { startSite } from '../sites/on-sockets.ts';
import { BAD_BODY, isWrite, joined, lineOf, NOT_FOUND, reply } from '../sites/stack.ts';
import { command } from '../support/command.ts';
import { USERS_CONFIG } from '../support/files.ts';
import { varFlags } from '../support/processes.ts';
import { recordingServer } from '../support/servers.ts';

const BODY = objectOf({ name: TEXT });
const linesOf = (stdout) => stdout.split('\n').map((line) => line.replace(/ +/g, ' ').trim());
const settings = () => ({
  paths: { '/settings': { put: { ...takes(BODY), ...answers(200) } } },
  serve: () => reply(200, {}),
});

test('it lists the selected requests, sends nothing, writes nothing and needs no secret', async () => {
  const api = await recordingServer();
  const selectors = [
    '--operation',
    '* /users/v2/*',
    '--operation',
    '!updateUser',
    '--tag',
    'users',
    '--scenario',
    'no-role,*-backend-*',
  ];
  const { code, stdout, cwd } = await command([
    'run',
    '--config',
    USERS_CONFIG,
    '--dry-run',
    '--var',
    `base_url=${api.url}/`,
    ...selectors,
  ]);
  expect(linesOf(stdout.replace(/[\da-f-]{36}/g, 'ID')).slice(0, 4)).toEqual([
    `no-role no_role GET ${api.url}/users/v2/{found id}`,
    'invalid-backend-credential valid GET {{backend_url}}/v2/users/{found id}',
    `no-role no_role DELETE ${api.url}/users/v2/ID (harmless form)`,
    'invalid-backend-credential valid DELETE {{backend_url}}/v2/users/ID (harmless form)',
  ]);
  expect([code, api.requests, readdirSync(cwd)]).toEqual([0, [], []]);
});

test('it shows what the gate holds back, and the line that releases a read', async () => {
  const paths = { ...settings().paths, '/cart': { delete: {} }, '/api-key/rotate': { get: {} } };
  const { configFile } = await startSite({ paths });
  const { stdout } = await command(['run', '--config', configFile, '--dry-run', '--scenario', 'no-role,success']);
  const lines = linesOf(stdout);
  expect(lines.slice(0, 6).map((line) => /\((not sent|skipped)/i.test(line))).toEqual([
    false,
    true,
    true,
    true,
    true,
    true,
  ]);
  expect(lines).toContain('"GET /api-key/rotate": { changesNothing: true }');
});

test.each(['none', 'own', 'any'])('with writes=%s, it shows each address that is then written to', async (writes) => {
  const staff = new Set(['42']);
  const refusing = {
    paths: collectionPaths('/staff', {
      id: inPath('id', TEXT, { example: '42' }),
      body: BODY,
      without: ['read', 'list'],
    }),
    serve: ({ method, segments: [, id] }) =>
      method !== 'DELETE' ? BAD_BODY : staff.delete(id) ? reply(204) : NOT_FOUND,
  };
  const listing = notes({ paths: collectionPaths('/notes', { body: objectOf({ title: TEXT }), without: ['create'] }) });
  const { configFile, variables, served, calls, run } = await startSite(
    joined({ refusing, listing, plain: notes(), single: settings() }),
  );
  // The creates are left out, so that only the calls for test data go to their addresses.
  const flags = [...varFlags({ ...variables, writes }), '--operation', '!POST **'];
  const { stdout } = await command(['run', '--config', configFile, '--dry-run', ...flags]);
  expect(calls).toEqual([]);
  await run({ writes }, { operations: ['!POST **'] });
  const written = served
    .filter(isWrite)
    .map(({ method, url }) => ({ method, url: url.replace(/notes\/1\d\d$/, 'notes/{own id}') }));
  const isShown = ({ method, url }) =>
    linesOf(stdout).some((line) => line.includes(method) && `${line} `.includes(`${url} `));
  expect(written.length).toBeGreaterThan(0);
  expect(written.filter((request) => !isShown(request)).map(lineOf)).toEqual([]);
});
