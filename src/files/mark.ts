// The mark near the end of a file that gatefive wrote. It says which API the file is for, and holds a hash of the rest.
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { extname } from 'node:path';
import { chunksOf } from './chunks.ts';

const START = 'gatefive-mark:';
const DIGITS = 16;
const MARK = new RegExp(`(?<=${START}([\\da-f]+):)[\\da-f]{${DIGITS}}`);
/** Longer than any format's last line. */
const ENDING = 32;
/** Room for a mark and what follows it. */
const TAIL = 200;

/** The field that holds the mark in a JSON file. */
export const MARK_FIELD = '_gatefive';

/** A file's text with its mark, in the syntax that the file's name stands for. `owner` is in hex. */
export function* marked(file: string, pieces: Iterable<string>, owner: string): Generator<string> {
  const hash = createHash('sha256');
  const hashed = (text: string): string => {
    hash.update(text.replaceAll('\r', ''));
    return text;
  };
  let indent: string | undefined;
  let end = '';
  for (const piece of pieces) {
    indent ??= /^\{\n([ \t]*)/.exec(piece)?.[1] ?? '';
    if (piece.length < ENDING) end += piece;
    else {
      yield hashed(end);
      end = piece;
    }
  }
  const [before, after] = around(extname(file), end, indent ?? '');
  yield hashed(`${before}${START}${owner}:`);
  hashed(after);
  yield hash.digest('hex').slice(0, DIGITS) + after;
}

/** The end of a text, as the parts that stand before and after the mark. */
function around(extension: string, end: string, indent: string): [string, string] {
  if (extension === '.md') return [`${end}\n<!-- `, ' -->\n'];
  if (extension === '.xml' || extension === '.html') {
    const lastTag = end.lastIndexOf('</');
    return [`${end.slice(0, lastTag)}<!-- `, ` -->\n${end.slice(lastTag)}`];
  }
  const fields = `${end.slice(0, end.lastIndexOf('}')).trimEnd()},\n${indent}`;
  // SARIF allows a field of our own only among the properties.
  if (extension === '.sarif') return [`${fields}"properties": { "${MARK_FIELD}": "`, '" }\n}\n'];
  return [`${fields}"${MARK_FIELD}": "`, '"\n}\n'];
}

/** Whether gatefive wrote a file, which may have been edited since. */
export function hasMark(file: string): boolean {
  return markAtEnd(file) !== undefined || readFileSync(file).includes(START);
}

/** The owner in a file's mark, if nothing has changed but the line ends, which git may convert. */
export function ownerIfUnedited(file: string): string | undefined {
  const mark = markAtEnd(file);
  if (!mark) return undefined;
  const hash = createHash('sha256');
  for (const part of [chunksOf(file, 0, mark.offset), chunksOf(file, mark.offset + DIGITS)]) {
    for (const chunk of part) {
      if (chunk.includes('\r')) hash.update(chunk.toString('latin1').replaceAll('\r', ''), 'latin1');
      else hash.update(chunk);
    }
  }
  return hash.digest('hex').startsWith(mark.digits) ? mark.owner : undefined;
}

/** `offset` is that of the hash's digits. */
function markAtEnd(file: string): { owner: string; digits: string; offset: number } | undefined {
  const start = Math.max(0, statSync(file).size - TAIL);
  const [tail] = chunksOf(file, start);
  const found = MARK.exec(tail?.toString('latin1') ?? '');
  return found?.[1] ? { owner: found[1], digits: found[0], offset: start + found.index } : undefined;
}

/** A short name in hex for some text or bytes. */
export function shortHash(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 8);
}
