import { constants, createBrotliDecompress, createUnzip } from 'node:zlib';

/** What is kept of a body that passes the limit. */
const FIRST_BYTES = 64 * 1024;
/** How long an event stream's first event is waited for. */
const FIRST_EVENT = 500;

export interface BodyReader {
  push(chunk: Buffer): void;
  /** No more will come, because the body is whole, the connection broke, or the time is up. */
  end(): void;
}

/**
 * Collects a response's body, expanded. Once the status has arrived it decides, so a body that is endless or too
 * large is cut, and is no error. `done` is called once, and is told whether the rest is to be thrown away.
 */
export function readBody(
  headers: { type?: string; encoding?: string },
  mostBytes: number,
  done: (body: Buffer, isCut: boolean) => void,
): BodyReader {
  const chunks: Buffer[] = [];
  let size = 0;
  let isDone = false;
  const isEventStream = /^text\/event-stream/i.test(headers.type ?? '');
  const waiting = isEventStream ? setTimeout(() => finish(true), FIRST_EVENT) : undefined;
  const expander = expanderFor(headers.encoding);
  function finish(isCut: boolean): void {
    if (isDone) return;
    isDone = true;
    clearTimeout(waiting);
    expander?.destroy();
    done(Buffer.concat(chunks, size > mostBytes ? Math.min(size, FIRST_BYTES) : size), isCut);
  }
  function keep(chunk: Buffer): void {
    if (isDone) return;
    chunks.push(chunk);
    size += chunk.length;
    if (size > mostBytes || isEventStream) finish(true);
  }
  if (!expander) return { push: keep, end: () => finish(false) };
  expander
    .on('data', keep)
    .on('end', () => finish(true))
    .on('error', () => finish(true));
  return { push: (chunk) => void (isDone || expander.write(chunk)), end: () => void (isDone || expander.end()) };
}

/** A body that was cut short is expanded as far as it goes. */
function expanderFor(encoding = '') {
  if (/^\s*br\s*$/i.test(encoding)) return createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH });
  return /gzip|deflate/i.test(encoding) ? createUnzip({ finishFlush: constants.Z_SYNC_FLUSH }) : undefined;
}
