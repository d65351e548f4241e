#!/usr/bin/env node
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

const COMMANDS = [initCommand, generateCommand, runCommand, reportCommand, lintCommand, mockCommand, demoCommand];

function crash(error: unknown): void {
  complain(`This is a bug in gatefive. Please report it.\n${(error as Error).stack ?? error}`);
  process.exit(EXIT.bug);
}

process.on('uncaughtException', crash);
// A reader such as `head` may close the pipe early.
process.stdout.on('error', () => {});
runCommandLine(COMMANDS, process.argv.slice(2)).catch((error: unknown) => {
  if (!(error instanceof GatefiveError)) return crash(error);
  complain(`error: ${error.message}\n${error.remedy}`);
  process.exitCode = EXIT.input;
});
