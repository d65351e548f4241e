import { appendFileSync, existsSync } from 'node:fs';
import { GatefiveError } from '../errors.ts';
import { readText } from '../files/read.ts';

const GITIGNORE = '.gitignore';

/** Whether .gitignore has a line for just this path. */
export function isIgnored(path: string): boolean {
  const bare = (line: string): string => line.trimEnd().replace(/^(\*\*)?\/|\/(\*\*?)?$/g, '');
  return gitignore().split('\n').map(bare).includes(bare(path));
}

/** Adds the paths that .gitignore lacks, and returns those. */
export function addIgnored(paths: string[]): string[] {
  const missing = paths.filter((path) => !isIgnored(path));
  if (missing.length === 0) return missing;
  const text = gitignore();
  const end = text.includes('\r\n') ? '\r\n' : '\n';
  try {
    appendFileSync(GITIGNORE, (/[^\n]$/.test(text) ? end : '') + missing.join(end) + end);
  } catch (cause) {
    throw new GatefiveError('file', 'cannot be written', { file: GITIGNORE, remedy: 'Check its permissions.', cause });
  }
  return missing;
}

function gitignore(): string {
  return existsSync(GITIGNORE) ? readText(GITIGNORE, 'file') : '';
}
