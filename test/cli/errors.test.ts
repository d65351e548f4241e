import { createServer } from 'node:net';
import { expect, test } from 'vitest';
import { command } from '../support/command.ts';
import { folderWith, USERS_DESCRIPTION } from '../support/files.ts';
import { listening } from '../support/servers.ts';

const config = (text) => ({ 'gatefive.config.yaml': text });

test.each([
  ['a missing description', ['generate', 'absent.yaml'], {}, /absent\.yaml/],
  ['no description', ['generate'], {}, /--config/],
  [
    'a misspelt key',
    ['generate', USERS_DESCRIPTION],
    config('gateway: { keyHedaer: x }'),
    /yaml:1, at gateway.*\n.*"keyHeader"/,
  ],
  [
    'an unknown operation',
    ['generate', USERS_DESCRIPTION],
    config('operations: { getUsr: {} }'),
    /yaml:1, at operations.*\n.*"getUser"/,
  ],
  ['a waiver without a reason', ['generate', USERS_DESCRIPTION], config('waivers: [{}]'), /at waivers\.0\.reason/],
  ['a missing environment', ['run', USERS_DESCRIPTION, '--env', 'tset'], {}, /tset\.postman_environment\.json/],
  ['an unknown write level', ['run', USERS_DESCRIPTION, '--var', 'writes=all'], {}, /none, own, any/],
  ['a shard out of range', ['run', USERS_DESCRIPTION, '--shard', '3/2'], {}, /I\/N/],
  ['a selector that matches nothing', ['run', USERS_DESCRIPTION, '--tag', 'user'], {}, /"users"/],
  ['an unknown fault', ['demo', '--fault', 'qouta'], {}, /"quota"/],
  ['a mistyped command', ['genrate'], {}, /"generate"/],
  ['a mistyped flag', ['run', '--stict'], {}, /"--strict"/],
])('%s gives exit 2 and one clear message', async (_, args, files, message) => {
  const { code, stdout, stderr } = await command(args, { cwd: folderWith(files) });
  expect(stderr).toMatch(message);
  expect(stderr.trimEnd().split('\n')).toHaveLength(2);
  expect([code, stdout]).toEqual([2, '']);
});

test('a port in use gives exit 2', async () => {
  const port = await listening(createServer());
  const { code, stderr } = await command(['mock', '--port', String(port)]);
  expect(stderr).toContain(String(port));
  expect(code).toBe(2);
});
