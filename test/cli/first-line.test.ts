import { expect, test } from 'vitest';
import { command } from '../support/command.ts';
import { environmentOf, folderWith, USERS_CONFIG } from '../support/files.ts';

test('a run first says which addresses and write level are in force, with no key', async () => {
  const file = environmentOf({ base_url: 'http://127.0.0.1:1/file', writes: 'none' }, 'production');
  const args = ['run', '--config', USERS_CONFIG, '--env', 'e.json', '--runner', 'direct', '--var', 'writes=own'];
  const { stdout } = await command(args, {
    cwd: folderWith({ 'e.json': file }),
    env: {
      GATEFIVE_BASE_URL: 'http://127.0.0.1:1/process',
      GATEFIVE_BACKEND_URL: 'http://127.0.0.1:1/back?code=PLANTED',
    },
  });
  expect(stdout.split('\n')[0]).toMatch(/production.*:1\/process.*:1\/back.*\bown$/);
  expect(stdout).not.toContain('PLANTED');
});
