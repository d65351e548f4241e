import { existsSync } from 'node:fs';
import type { Lookup } from '../engine/host.ts';
import { GatefiveError } from '../errors.ts';
import { readText } from '../files/read.ts';

/** The PEM text that a variable holds, or that is in the file it names. */
export function pemOf(name: string, get: Lookup): string {
  const value = get(name) ?? '';
  if (value.includes('-----BEGIN')) return `${value.replaceAll('\\n', '\n')}\n`;
  if (existsSync(value)) return readText(value, 'environment');
  // The value is not shown: it may be a key that lost its first line.
  throw new GatefiveError('environment', `${name} is neither PEM text nor the path of a file`, {
    remedy: 'Check the path. It is taken from the working directory.',
  });
}
