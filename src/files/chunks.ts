import { closeSync, openSync, readSync } from 'node:fs';

const SIZE = 2 ** 18;

/** A part of a file, a little at a time, since a report can be large. Each chunk lasts only until the next. */
export function* chunksOf(file: string, start = 0, end = Infinity): Generator<Buffer> {
  const descriptor = openSync(file, 'r');
  try {
    const buffer = Buffer.allocUnsafe(SIZE);
    for (let position = start; position < end; ) {
      const count = readSync(descriptor, buffer, 0, Math.min(SIZE, end - position), position);
      if (count === 0) return;
      position += count;
      yield buffer.subarray(0, count);
    }
  } finally {
    closeSync(descriptor);
  }
}
