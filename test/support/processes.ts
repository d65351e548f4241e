import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { environmentOf, folderWith, ROOT } from './files.ts';

/** Starts a Node program. `ended` gives its exit code and output; `printed` waits for some output. */
function start(program, args, { cwd = folderWith(), env = {} } = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(GATEFIVE_.*|.*_proxy|CI|FORCE_COLOR)$/i.test(name),
  );
  const child = spawn(process.execPath, [join(ROOT, program), ...args], {
    cwd,
    env: { ...Object.fromEntries(inherited), ...env },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  return {
    child,
    ended: new Promise((resolve) => child.on('close', (code) => resolve({ code, cwd, ...output }))),
    printed: (pattern) =>
      new Promise((resolve, reject) => {
        child.stdout.on('data', () => pattern.test(output.stdout) && resolve(output.stdout));
        child.on('close', () => reject(new Error(`It ended first: ${output.stderr}`)));
      }),
  };
}

export function startGatefive(args, options) {
  return start('dist/cli.js', args, options);
}

/** Runs the built binary, by default in an empty folder. */
export function gatefive(args, options) {
  return startGatefive(args, options).ended;
}

/** Runs stock Newman's own command line, as the docs tell a pentester to. */
export function stockNewman(collection, variables, args = [], env = {}) {
  const cwd = folderWith({ 'collection.json': collection, 'environment.json': environmentOf(variables) });
  const command = ['run', 'collection.json', '-e', 'environment.json', '--color', 'off', ...args];
  return start('node_modules/newman/bin/newman.js', command, { cwd, env }).ended;
}

export function varFlags(variables) {
  return Object.entries(variables).flatMap(([name, value]) => ['--var', `${name}=${value}`]);
}
