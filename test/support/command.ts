import { vi } from 'vitest';
import { runProgram } from '../../src/cli/program.ts';
import { folderWith } from './files.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/**
 * Runs a command line in this process, by default in an empty folder. That is many times quicker than starting the
 * binary. It borrows the process's folder, variables and output, so run one at a time.
 */
export async function command(args, { cwd = folderWith(), env = {} } = {}) {
  const home = process.cwd();
  const listeners = SIGNALS.flatMap((signal) => process.listeners(signal));
  const inherited = Object.keys(process.env).filter((name) => /^(GATEFIVE_.*|.*_proxy|CI)$/i.test(name));
  for (const name of inherited) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const output = { stdout: '', stderr: '' };
  const spies = Object.keys(output).map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text) => {
      output[name] += text;
      return true;
    }),
  );
  process.chdir(cwd);
  try {
    await runProgram(args);
    return { code: process.exitCode ?? 0, cwd, ...output };
  } finally {
    process.exitCode = undefined;
    process.chdir(home);
    for (const spy of spies) spy.mockRestore();
    vi.unstubAllEnvs();
    process.stderr.removeAllListeners('error');
    for (const signal of SIGNALS) {
      for (const listener of process.listeners(signal))
        if (!listeners.includes(listener)) process.off(signal, listener);
    }
  }
}
