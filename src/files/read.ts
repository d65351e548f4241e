import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { type ErrorCode, GatefiveError } from '../errors.ts';
import { decode } from './encodings.ts';

const MEGABYTE = 2 ** 20;
export const MAX_BYTES = 128 * MEGABYTE;

const PROBLEMS: Record<string, string> = {
  ENOENT: 'no such file',
  ENOTDIR: 'no such file',
  EISDIR: 'this is a folder, not a file',
  EACCES: 'permission denied',
};

export function readText(file: string, code: ErrorCode): string {
  let bytes: Buffer | undefined;
  try {
    // What gatefive wrote itself may be larger than what it takes in.
    bytes = code === 'file' || code === 'report' ? readFileSync(file) : readWithinLimit(file);
  } catch (cause) {
    const { code: reason = '' } = cause as NodeJS.ErrnoException;
    throw new GatefiveError(code, PROBLEMS[reason] ?? `cannot be read (${reason})`, {
      file,
      remedy: `Check the path of the ${code}.`,
      cause,
    });
  }
  if (!bytes) throw tooLarge(file, code);
  return decode(bytes, file, code);
}

function readWithinLimit(file: string): Buffer | undefined {
  const descriptor = openSync(file, 'r');
  try {
    const stats = fstatSync(descriptor);
    if (stats.isFile()) return stats.size > MAX_BYTES ? undefined : readFileSync(descriptor);
    // A pipe does not tell its size.
    const bytes = Buffer.allocUnsafe(MAX_BYTES + 1);
    for (let length = 0; length <= MAX_BYTES; ) {
      const count = readSync(descriptor, bytes, length, bytes.length - length, null);
      if (count === 0) return bytes.subarray(0, length);
      length += count;
    }
    return undefined;
  } finally {
    closeSync(descriptor);
  }
}

export function tooLarge(file: string, code: ErrorCode): GatefiveError {
  return new GatefiveError(code, `larger than the limit of ${MAX_BYTES / MEGABYTE} MB`, {
    file,
    remedy: 'Check that it is the right file. Split a description of this size by API.',
  });
}
