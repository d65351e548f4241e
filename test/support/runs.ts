import { run } from '../../src/index.ts';
import { USERS_CONFIG } from './files.ts';

export const RUNNERS = ['newman', 'direct'];

/** Runs the users example with the fast runner, unless the options say otherwise. An undefined variable is left out. */
export function runWith(variables, options = {}) {
  const values = Object.fromEntries(Object.entries(variables).filter(([, value]) => value !== undefined));
  return run({
    runner: 'direct',
    config: options.description ? undefined : USERS_CONFIG,
    env: { name: 'test', values },
    ...options,
  });
}

/** Each operation's verdicts as letters, in the scenarios' order: Pass, Unconfirmed, Fail, Inconclusive, Skipped. */
export function matrix({ results }) {
  const rows = {};
  for (const { operation, verdict, unconfirmed } of results) {
    rows[operation] = (rows[operation] ?? '') + (unconfirmed.length > 0 ? 'U' : verdict[0].toUpperCase());
  }
  return rows;
}
