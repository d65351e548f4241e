import type { IncomingMessage, RequestListener, Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { GatefiveError } from '../errors.ts';

export interface Incoming {
  method: string;
  url: URL;
  body: string;
  header(name: string): string | undefined;
  raw: IncomingMessage;
}

export interface Reply {
  status: number;
  statusText?: string;
  headers?: Record<string, string>;
  /** A string is sent as it is, anything else as JSON. */
  body?: unknown;
}

/** A handler that gives undefined leaves the caller waiting. */
export function listener(handle: (request: Incoming) => Promise<Reply | undefined>): RequestListener {
  return async (raw, response) => {
    try {
      const reply = await handle({
        method: raw.method ?? 'GET',
        url: new URL(`http://127.0.0.1${raw.url}`),
        body: await textOf(raw),
        header: (name) => raw.headers[name]?.toString(),
        raw,
      });
      if (!reply) return;
      const json = reply.body !== undefined && typeof reply.body !== 'string';
      const text = json ? JSON.stringify(reply.body) : String(reply.body ?? '');
      response.writeHead(reply.status, reply.statusText, {
        ...(json && { 'content-type': 'application/json' }),
        ...(text && { 'content-length': Buffer.byteLength(text) }),
        ...reply.headers,
      });
      response.end(text);
    } catch {
      response.writeHead(500).end();
    }
  };
}

export async function textOf(message: IncomingMessage): Promise<string> {
  return Buffer.concat(await message.toArray()).toString();
}

export function listen(server: Server, port: number): Promise<number> {
  return new Promise((resolve, reject) => {
    server.once('error', (cause: NodeJS.ErrnoException) => {
      const problem =
        cause.code === 'EADDRINUSE' ? `port ${port} is in use` : `cannot listen on port ${port} (${cause.code})`;
      reject(
        new GatefiveError('port', problem, { remedy: 'Stop what uses it, or choose three others with --port.', cause }),
      );
    });
    server.listen(port, '127.0.0.1', () => resolve((server.address() as AddressInfo).port));
  });
}
