#!/usr/bin/env node
import { EXIT } from './exit.ts';
import { complain } from './output.ts';
import { runProgram } from './program.ts';

function crash(error: unknown): void {
  complain(`This is a bug in gatefive. Please report it.\n${(error as Error).stack ?? error}`);
  process.exit(EXIT.bug);
}

process.on('uncaughtException', crash);
// A reader such as `head` may close the pipe early.
process.stdout.on('error', () => {});
runProgram(process.argv.slice(2)).catch(crash);
