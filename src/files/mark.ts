// The mark near the end of a file that gatefive wrote. It says which API the file is for, and holds a hash of the rest.
import { createHash } from 'node:crypto';
import { extname } from 'node:path';

const START = 'gatefive-mark:';
const DIGITS = 16;
const MARK = new RegExp(`^${START}([\\da-f]+):([\\da-f]{${DIGITS}})`);
/** Longer than any format's last line, and than any mark. */
const [ENDING, LONGEST] = [32, 200];

/** The field that holds the mark in a JSON file. */
export const MARK_FIELD = '_gatefive';

export interface Mark {
  owner: string;
  /** Nothing has changed since it was written, but for its line ends, which git may convert. */
  isIntact: boolean;
}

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

export function markIn(content: Buffer): Mark | undefined {
  const bytes = content.includes('\r')
    ? Buffer.from(content.toString('latin1').replaceAll('\r', ''), 'latin1')
    : content;
  const start = bytes.lastIndexOf(START);
  const [whole, owner, digits] = (start >= 0 && MARK.exec(bytes.toString('latin1', start, start + LONGEST))) || [];
  if (!whole || !owner) return undefined;
  const end = start + whole.length;
  const hash = createHash('sha256')
    .update(bytes.subarray(0, end - DIGITS))
    .update(bytes.subarray(end));
  return { owner, isIntact: hash.digest('hex').slice(0, DIGITS) === digits };
}

/** A short name in hex for some text or bytes. */
export function shortHash(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 8);
}
