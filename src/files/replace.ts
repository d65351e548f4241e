// gatefive replaces or deletes only a file that it can tell it wrote, for this API, and that no one has edited.
// Any other is set aside first. To refuse would stop a pipeline over a file of an earlier release, which has no mark.
import { copyFileSync, existsSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { GatefiveError } from '../errors.ts';
import { hasMark, ownerIfUnedited, shortHash } from './mark.ts';
import { readText } from './read.ts';
import { writeWhole } from './write.ts';

export interface Claim {
  /** Whether the owner in a file's mark is this API. */
  isOwner(owner: string): boolean;
  warn(message: string): void;
  /** Where an edit would last, if anywhere. */
  advice?: string;
}

/** `content` has its mark already. */
export function replaceFile(file: string, content: Iterable<string>, claim: Claim): void {
  keepUnlessOwn(file, claim);
  writeWhole(file, content);
}

export function discardFile(file: string, claim: Claim): void {
  keepUnlessOwn(file, claim);
  removeFile(file);
}

/**
 * Replaces a file that people are meant to edit, such as a baseline, and that so has no mark. `ours` is the part of
 * it that gatefive may change. Any other word that the new text lacks, as in a comment, is the user's.
 */
export function updateFile(file: string, text: string, ours: string, warn: Claim['warn']): void {
  const wordsOf = (whole: string): string[] => whole.match(/[\p{L}\p{N}-]+/gu) ?? [];
  const kept = new Set([...wordsOf(ours), ...wordsOf(text)]);
  const exists = existsSync(file);
  if (exists && !wordsOf(readText(file, 'file')).every((word) => kept.has(word))) {
    warn(`${file} has notes or entries that this run cannot keep in it, so it is also kept as ${setAside(file)}.`);
  }
  // A link stays a link.
  writeWhole(exists ? realpathSync(file) : file, text);
}

function keepUnlessOwn(file: string, { isOwner, warn, advice = '' }: Claim): void {
  if (!existsSync(file)) return;
  const owner = attempt(file, 'read', () => ownerIfUnedited(file));
  if (owner === undefined) {
    const isOurs = attempt(file, 'read', () => hasMark(file));
    const why = isOurs ? 'has been edited' : "lacks gatefive's mark (it is not ours, or is from an earlier release)";
    warn(`${file} ${why}, so it is kept as ${setAside(file)}. ${advice}`.trim());
  } else if (!isOwner(owner)) {
    warn(
      `${file} seems to be another API's, so it is kept as ${setAside(file, owner)}. Give each API a name in its config, or a folder of its own.`,
    );
  }
}

/**
 * Copies a file to a name beside it, and gives that name. It ends in .bak, so that no pipeline's `*.xml` takes it
 * for a result. Two APIs that take turns in one folder leave one copy each, and not one for each run.
 */
function setAside(file: string, owner?: string): string {
  const content = contentOf(file) ?? Buffer.alloc(0);
  const stem = `${file}.${shortHash(owner ?? content)}`;
  for (let count = 1; ; count++) {
    const copy = `${stem}${count > 1 ? `-${count}` : ''}.bak`;
    const earlier = contentOf(copy);
    if (earlier && !earlier.equals(content) && (!owner || ownerIfUnedited(copy) !== owner)) continue;
    attempt(copy, 'written', () => copyFileSync(file, copy));
    return copy;
  }
}

/** Undefined if there is no such file. */
export function contentOf(file: string): Buffer | undefined {
  return attempt(file, 'read', () => readFileSync(file));
}

export function removeFile(file: string): void {
  attempt(file, 'removed', () => rmSync(file));
}

function attempt<Value>(file: string, done: string, work: () => Value): Value | undefined {
  try {
    return work();
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (done !== 'written' && (code === 'ENOENT' || code === 'ENOTDIR')) return undefined;
    throw new GatefiveError('file', `cannot be ${done} (${code})`, {
      file,
      remedy: 'Move it out of the way, or choose a folder that you may write to.',
      cause,
    });
  }
}
