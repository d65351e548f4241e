import { GatefiveError } from '../errors.ts';
import { demoCommand } from './demo.ts';
import { EXIT } from './exit.ts';
import { generateCommand } from './generate.ts';
import { initCommand } from './init.ts';
import { lintCommand } from './lint.ts';
import { mockCommand } from './mock.ts';
import { complain } from './output.ts';
import { runCommandLine } from './parse.ts';
import { reportCommand } from './report.ts';
import { runCommand } from './run.ts';

export const COMMANDS = [
  initCommand,
  generateCommand,
  runCommand,
  reportCommand,
  lintCommand,
  mockCommand,
  demoCommand,
];

/** Does what the words ask, and sets the exit code. It throws only for a bug. */
export async function runProgram(words: string[]): Promise<void> {
  try {
    await runCommandLine(COMMANDS, words);
  } catch (error) {
    if (!(error instanceof GatefiveError)) throw error;
    const { message, remedy } = (await import('../config/lines.ts')).withLine(error);
    complain(`error: ${message}\n${remedy}`);
    process.exitCode = EXIT.input;
  }
}
