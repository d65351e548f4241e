import { execFile } from 'node:child_process';
import { chownSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { vi } from 'vitest';
import { folderWith } from '../../support/files.ts';
import { merge, seed, snapshot } from './gitea-data.ts';
import { demand, KEYS, startNginx, tokenCheck } from './nginx.ts';
import { freePorts, startServer, urlOf } from './processes.ts';
import { projectFor } from './project.ts';
import { PROGRAMS, program } from './tools.ts';

const PASSWORD = 'password-of-a-test';
const NOBODY = 65534;

/** Everything that could call another host is off. */
function settings(folder, port, publicUrl) {
  return `WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${publicUrl}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
DISABLE_WEBHOOKS = true
[service]
REQUIRE_SIGNIN_VIEW = true
[repository]
DISABLE_MIGRATIONS = true
[mirror]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
`;
}

async function startGiteaItself(port, publicUrl) {
  const cwd = folderWith();
  const file = join(cwd, 'app.ini');
  writeFileSync(file, settings(cwd, port, publicUrl));
  // Gitea refuses to run as root.
  const isRoot = process.getuid() === 0;
  if (isRoot) for (const path of [cwd, file]) chownSync(path, NOBODY, NOBODY);
  const env = { HOME: cwd, USER: isRoot ? 'nobody' : userInfo().username, PATH: `${PROGRAMS}:/usr/bin:/bin` };
  const options = { cwd, env, ...(isRoot && { uid: NOBODY, gid: NOBODY }) };
  const command = (...args) => promisify(execFile)(program('gitea'), ['--config', file, ...args], options);
  await command('migrate');
  const account = ['--username', 'operator', '--email', 'operator@example.test', '--password', PASSWORD];
  await command('admin', 'user', 'create', '--admin', '--must-change-password=false', ...account);
  await startServer('gitea', ['--config', file, 'web'], port, options);
}

function clientOf(url, authorization) {
  return async (method, path, body) => {
    const headers = { authorization, 'content-type': 'application/json' };
    const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`Gitea answered ${method} ${path} with ${response.status}: ${text}`);
    return text ? JSON.parse(text) : undefined;
  };
}

/** Gives the tokens of the three identities, and a client for each user. */
async function createUsers(url) {
  async function tokenOf(user, scope) {
    const withPassword = clientOf(url, `Basic ${btoa(`${user}:${PASSWORD}`)}`);
    return (await withPassword('POST', `/users/${user}/tokens`, { name: scope, scopes: [scope] })).sha1;
  }
  const valid_token = await tokenOf('operator', 'all');
  const clients = { admin: clientOf(url, `token ${valid_token}`) };
  for (const username of ['member', 'outsider', 'blocked']) {
    const email = `${username}@example.test`;
    await clients.admin('POST', '/admin/users', { username, email, password: PASSWORD, must_change_password: false });
    clients[username] = clientOf(url, `token ${await tokenOf(username, 'all')}`);
  }
  // A token must have a scope, so these two get the ones that open least.
  const no_role_token = await tokenOf('outsider', 'read:activitypub');
  const pentest_token = await tokenOf('outsider', 'read:misc');
  return { clients, tokens: { valid_token, no_role_token, pentest_token } };
}

/** nginx before Gitea, with fresh data. A second nginx server stands for the backend's check of the gateway's key. */
export async function startGitea({ fault } = {}) {
  const [gatewayPort, backendPort, giteaPort] = await freePorts(3);
  const [base_url, backend_url, gitea] = [gatewayPort, backendPort, giteaPort].map(urlOf);
  await startGiteaItself(giteaPort, base_url);
  const { clients, tokens } = await createUsers(gitea);
  await seed(clients);
  await vi.waitFor(() => merge(clients.admin), { timeout: 60_000, interval: 300 });

  const guarded = `
    ${fault === 'no-key-check' ? '' : demand('X-API-Key', KEYS.subscription_key, 401)}
    auth_request /token-check;
    proxy_set_header X-Gateway-Secret ${KEYS.backend_key};
    proxy_pass ${backend_url};`;
  const asAdmin = `location = /api/v1/admin/emails { ${guarded} proxy_set_header Authorization "token ${tokens.valid_token}"; }`;
  await startNginx({
    [gatewayPort]: `
      location = /swagger.v1.json { proxy_pass ${gitea}; }
      ${tokenCheck(`${gitea}/api/v1/version`)}
      ${fault === 'no-role-check' ? asAdmin : ''}
      location / { ${guarded} }`,
    [backendPort]: `location / {
      ${fault === 'backend-open' ? '' : demand('X-Gateway-Secret', KEYS.backend_key, 403)}
      proxy_pass ${gitea};
    }`,
  });

  const variables = { base_url, backend_url, ...KEYS, ...tokens };
  const project = projectFor('gitea', { description: `${base_url}/swagger.v1.json` }, variables);
  return { ...project, admin: clients.admin, data: () => snapshot(clients.admin) };
}
