import { createServer } from 'node:net';
import { expect, test } from 'vitest';
import { folderWith, USERS_DESCRIPTION } from '../support/files.ts';
import { gatefive } from '../support/processes.ts';
import { listening } from '../support/servers.ts';

const config = (text) => ({ 'gatefive.config.yaml': text });

test.each([
  ['a missing description', ['generate', 'absent.yaml'], {}, /absent\.yaml: no such file/],
  ['no description', ['generate'], {}, /no description given/],
  [
    'a misspelt key',
    ['generate', USERS_DESCRIPTION],
    config('gateway: { keyHedaer: x }'),
    /at gateway: unknown key.*\n.*"keyHeader"/,
  ],
  [
    'an unknown operation',
    ['generate', USERS_DESCRIPTION],
    config('operations: { getUsr: {} }'),
    /Did you mean "getUser"/,
  ],
  ['a waiver without a reason', ['generate', USERS_DESCRIPTION], config('waivers: [{}]'), /needs a reason/],
  [
    'a missing environment',
    ['run', USERS_DESCRIPTION, '--env', 'tset'],
    {},
    /tset\.postman_environment\.json: no such file/,
  ],
  ['an unknown write level', ['run', USERS_DESCRIPTION, '--var', 'writes=all'], {}, /none, own, any/],
  ['a shard out of range', ['run', USERS_DESCRIPTION, '--shard', '3/2'], {}, /I\/N/],
  ['a selector that matches nothing', ['run', USERS_DESCRIPTION, '--tag', 'user'], {}, /Did you mean "users"/],
  ['an unknown fault', ['demo', '--fault', 'qouta'], {}, /Did you mean "quota"/],
  ['a mistyped command', ['genrate'], {}, /Did you mean "generate"/],
  ['a mistyped flag', ['run', '--stict'], {}, /Did you mean "--strict"/],
])('%s gives exit 2 and one clear message', async (_, args, files, message) => {
  const { code, stdout, stderr } = await gatefive(args, { cwd: folderWith(files) });
  expect(stderr).toMatch(message);
  expect(stderr.trimEnd().split('\n')).toHaveLength(2);
  expect([code, stdout]).toEqual([2, '']);
});

test('a port in use gives exit 2', async () => {
  const port = await listening(createServer());
  const { code, stderr } = await gatefive(['mock', '--port', String(port)]);
  expect(stderr).toContain(`port ${port} is in use`);
  expect(code).toBe(2);
});
