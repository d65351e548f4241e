import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ignoresBody } from '../sites/lenient.ts';
import { startSite } from '../sites/on-sockets.ts';
import { PASSWORDS, signingIn } from '../sites/sessions.ts';
import { CREDENTIALS, reply } from '../sites/stack.ts';
import { command } from '../support/command.ts';
import { environmentOf, folderWith, USERS_CONFIG } from '../support/files.ts';
import { varFlags } from '../support/processes.ts';
import { recordingServer } from '../support/servers.ts';

test('a harmless write that was accepted is named in the summary', async () => {
  const { configFile, variables } = await startSite(ignoresBody());
  const { stdout } = await command(['run', '--config', configFile, '--runner', 'direct', ...varFlags(variables)]);
  expect(stdout).toMatch(/may have changed/i);
});

test.each(['base_url', 'backend_url', 'token_url', 'pentest_token_url'])(
  'a plain public %s is exit 2, and nothing is sent',
  async (name) => {
    // Every call goes to this proxy, and no further.
    const proxy = await recordingServer(() => reply(401));
    const variables = { ...CREDENTIALS, base_url: proxy.url, requester_id: 'a', [name]: 'http://api.test' };
    const args = [
      'run',
      '--config',
      USERS_CONFIG,
      '--runner',
      'direct',
      '--proxy',
      proxy.url,
      '--operation',
      'searchUsers',
      ...varFlags(variables),
    ];
    const { code, stderr } = await command(args);
    expect([code, proxy.requests]).toEqual([2, []]);
    expect(stderr).toMatch(new RegExp(`${name}.*allow_http`, 's'));
    expect((await command([...args, '--var', 'allow_http=true'])).code).not.toBe(2);
  },
);

test('no password, session or CSRF value reaches any output, though the server echoes them', async () => {
  const site = signingIn('a cookie and a CSRF value');
  const backend = ({ headers }) =>
    reply(401, { error: `Refused ${headers.cookie} ${headers['x-csrf-token']} ${PASSWORDS.valid_password}` });
  const { configFile, variables } = await startSite({ ...site, backend }, { config: site.config });
  const cwd = folderWith({ 'test.json': environmentOf({ ...variables, ...PASSWORDS }) });
  const { stdout, stderr } = await command(
    ['run', '--config', configFile, '--env', 'test.json', '--runner', 'direct', '--report-dir', 'reports'],
    { cwd },
  );
  const files = readdirSync(join(cwd, 'reports')).map((name) => readFileSync(join(cwd, 'reports', name), 'utf8'));
  const output = [stdout, stderr, ...files].join('\n');
  expect(output).toContain('Refused session=');
  expect(['PLANTED', ...site.issued].filter((secret) => output.includes(secret))).toEqual([]);
});
