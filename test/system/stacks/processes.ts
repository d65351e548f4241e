import { spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { program } from './tools.ts';

export const urlOf = (port) => `http://127.0.0.1:${port}`;

function isFree(port) {
  const server = createServer();
  return new Promise((resolve) => {
    server.on('error', () => resolve(false));
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(true)));
  });
}

/** Ports below those that the system hands out, so that no other test's socket takes one while its program starts. */
export async function freePorts(count) {
  const ports = new Set();
  while (ports.size < count) {
    const port = randomInt(22_000, 32_000);
    if (await isFree(port)) ports.add(port);
  }
  return [...ports];
}

/** Runs a server until the test ends, and waits until it answers on `port`. Only `env` is passed on, so no proxy is. */
export async function startServer(name, args, port, options = {}) {
  const child = spawn(program(name), args, { env: {}, ...options });
  let output = '';
  const keep = (text) => {
    output = (output + text).slice(-4000);
  };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', keep);
  child.on('error', keep);
  let running = true;
  const ended = new Promise((resolve) => child.on('close', resolve)).then(() => {
    running = false;
  });
  onTestFinished(() => {
    child.kill('SIGKILL');
    return ended;
  });
  const answers = () => fetch(urlOf(port), { method: 'HEAD', redirect: 'manual' }).then(Boolean, () => false);
  while (!(await answers())) {
    if (!running) throw new Error(`${name} ended before it answered:\n${output}`);
    await sleep(100);
  }
}
