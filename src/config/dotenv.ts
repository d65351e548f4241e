import { existsSync, statSync } from 'node:fs';
import { parse as parseDotenv } from 'dotenv';
import { GatefiveError } from '../errors.ts';
import { readText } from '../files/read.ts';
import type { EnvironmentFile } from './environment-file.ts';
import { expandedIn } from './expand.ts';

const ADDRESSES = ['base_url', 'base_path', 'backend_url', 'token_url'];
const WRITES = ['none', 'own', 'any'];

type Variables = Map<string, string>;

export function readDotenv(): Record<string, string> {
  // Python's virtual environments are often folders of this name.
  if (!existsSync('.env') || statSync('.env').isDirectory()) return {};
  // dotenv cuts an unquoted secret at any #. To a shell, only a # after a space starts a comment.
  const hashed = /^([^=#\n]+=[ \t]*)([^\s"'`]+#[^\s']*)(?=[ \t]*$|[ \t]+#)/gm;
  return parseDotenv(readText('.env', 'environment').replace(hashed, "$1'$2'"));
}

/**
 * `.env` serves every environment, so a line left from work on one must not steer a run that is named after another.
 * It may fill in an address that the file leaves blank, and lower `writes`. The two maps are the run's variables
 * without `.env` and with it, so whatever `--var` or the process sets is no contradiction.
 */
export function verifyDotenv(file: EnvironmentFile, without: Variables, withIt: Variables, prefixes: string[]): void {
  const changed = ['', ...prefixes].flatMap((prefix) => {
    const [stated, used] = [settingsOf(without, prefix), settingsOf(withIt, prefix)];
    const contradicted = ADDRESSES.filter((name) => stated(name) !== undefined && stated(name) !== used(name));
    const isRaised = levelOf(used('writes')) > levelOf(stated('writes'));
    return [...contradicted, ...(isRaised ? ['writes'] : [])].map((name) =>
      withIt.has(prefix + name) ? prefix + name : name,
    );
  });
  if (changed.length === 0) return;
  // No value is shown, since an address may hold a key.
  throw new GatefiveError(
    'environment',
    `it overrules ${[...new Set(changed)].join(', ')} of the environment "${file.name}"`,
    {
      file: '.env',
      remedy: "Remove that from .env. Set addresses and writes in the environment's file, or for one run with --var.",
    },
  );
}

/** Gives a setting in one spelling, or undefined if it has a gap. An API of an estate has its own, or the shared one. */
function settingsOf(variables: Variables, prefix: string): (name: string) => string | undefined {
  // Only base_path means something empty.
  const set = new Map([...variables].filter(([name, value]) => value.trim() !== '' || name.endsWith('base_path')));
  return (name) => {
    const text = expandedIn(set, set.has(prefix + name) ? prefix + name : name)?.trim();
    if (text === undefined || text.includes('{{')) return undefined;
    return (URL.canParse(text) ? new URL(text).href : text).replace(/^\/+|\/+$/g, '');
  };
}

function levelOf(writes = 'none'): number {
  return Math.max(0, WRITES.indexOf(writes.toLowerCase()));
}
