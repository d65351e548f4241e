import { existsSync, lstatSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeWhole } from '../files/write.ts';
import { addIgnored } from './gitignore.ts';

export interface Saved {
  written: string[];
  /** The files that existed. */
  kept: string[];
  /** The lines that .gitignore gained. */
  ignored: string[];
}

/** Writes the files that do not exist, all or none, and adds the missing lines to .gitignore. */
export function save(files: Map<string, string | Iterable<string>>, ignore: string[]): Saved {
  const kept = [...files.keys()].filter(isTaken);
  const written: string[] = [];
  const folders = new Set([...files.keys()].flatMap(parentsOf).filter((folder) => !isTaken(folder)));
  try {
    for (const [file, content] of files) {
      if (kept.includes(file)) continue;
      writeWhole(file, content);
      written.push(file);
    }
    return { written, kept, ignored: addIgnored(ignore) };
  } catch (error) {
    for (const file of written) rmSync(file);
    for (const folder of folders) if (existsSync(folder)) rmdirSync(folder);
    throw error;
  }
}

/** A link that leads nowhere is the user's too. */
function isTaken(path: string): boolean {
  try {
    return lstatSync(path) !== undefined;
  } catch {
    return false;
  }
}

/** The deepest first. */
function parentsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === '.' || parent === path ? [] : [parent, ...parentsOf(parent)];
}
