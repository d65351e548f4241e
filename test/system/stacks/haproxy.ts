import { spawn } from 'node:child_process';
import { expect, onTestFinished } from 'vitest';
import { folderWith } from '../../support/files.ts';
import { freePorts, urlOf } from './processes.ts';

/** A rule that answers 401, to be followed by its condition. */
export const refuse = (message) =>
  `http-request return status 401 content-type application/json string '{"message":"${message}"}'`;

/** Runs HAProxy with these rules before a backend on loopback, until the test ends. Gives its address. */
export async function startHaproxy(rules, backendPort) {
  const [port] = await freePorts(1);
  const cwd = folderWith({
    'haproxy.cfg': `global
  maxconn 100
defaults
  mode http
  timeout connect 30s
  timeout client 30s
  timeout server 30s
listen gateway
  bind 127.0.0.1:${port}
  ${rules.join('\n  ')}
  server backend 127.0.0.1:${backendPort}
`,
  });
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const haproxy = spawn('haproxy', ['-db', '-f', 'haproxy.cfg'], { cwd, stdio: 'inherit', env });
  onTestFinished(() => void haproxy.kill());
  await expect.poll(async () => (await fetch(urlOf(port))).status, { timeout: 20_000 }).toBeLessThan(500);
  return urlOf(port);
}
