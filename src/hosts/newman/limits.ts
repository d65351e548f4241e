import { subscribe } from 'node:diagnostics_channel';
import { type ClientRequest, IncomingMessage } from 'node:http';
import { Socket } from 'node:net';
import type { TransportError } from '../../engine/draft.ts';
import { readBody } from '../body-reader.ts';
import type { Limits } from '../connection.ts';
import { proxyError, transportErrorOf } from '../transport-error.ts';

const viaProxy = new WeakSet<Error>();

/**
 * Holds every request of this thread to the limits. Newman's own time-out misses a response that drips, it expands a
 * body of any size, and it throws the status away when a body is cut. So it is handed each response whole, once read.
 */
export function enforceLimits({ milliseconds, bytes }: Limits): void {
  subscribe('http.client.request.start', (message) => {
    const { request } = message as { request: ClientRequest };
    // Only a proxy is sent a whole address, and a failure to reach it says nothing about the target.
    if (/^https?:/.test(request.path)) request.prependListener('error', (error) => viaProxy.add(error));
    let endBody: (() => void) | undefined;
    const timer = setTimeout(() => {
      const code = request.socket?.connecting === false ? 'TIME_OUT' : 'ETIMEDOUT';
      if (endBody) endBody();
      else request.destroy(Object.assign(new Error(code), { code }));
    }, milliseconds);
    request.once('close', () => clearTimeout(timer));

    const emit = request.emit.bind(request);
    request.emit = (event: string, ...values: unknown[]): boolean => {
      // Once the status has arrived, a broken connection only ends the body.
      if (endBody && (event === 'error' || event === 'timeout')) return true;
      // A proxy's refusal becomes part of an error, and Newman crashes as it copies a whole response.
      const { statusCode } = (values[0] ?? {}) as IncomingMessage;
      if (event === 'connect' && statusCode !== 200) return emit(event, { statusCode }, values[1]);
      if (event !== 'response') return emit(event, ...values);
      endBody = readWhole(values[0] as IncomingMessage, bytes, (whole) => emit('response', whole));
      return true;
    };
  });
}

/** Gives a function that ends the reading early. */
function readWhole(response: IncomingMessage, bytes: number, hand: (whole: IncomingMessage) => void): () => void {
  const { headers, rawHeaders, statusCode, statusMessage, httpVersion, socket } = response;
  const reader = readBody({ type: headers['content-type'], encoding: headers['content-encoding'] }, bytes, (body) => {
    if (!response.complete) response.destroy();
    // The body is expanded already, and an event stream has ended.
    const { 'content-encoding': _, ...rest } = headers;
    const whole = Object.assign(new IncomingMessage(new Socket()), {
      headers: rest,
      rawHeaders,
      statusCode,
      statusMessage,
      httpVersion,
      complete: true,
    });
    // Newman asks the socket whether the server's certificate was trusted.
    Object.assign(whole.socket, { authorized: 'authorized' in socket && socket.authorized });
    whole.push(body);
    whole.push(null);
    hand(whole);
  });
  response.on('data', reader.push).on('end', reader.end).on('error', reader.end);
  return reader.end;
}

export function explainedError(error: NodeJS.ErrnoException): TransportError {
  const explained = transportErrorOf(error);
  return !explained.connected && viaProxy.has(error) ? proxyError() : explained;
}
