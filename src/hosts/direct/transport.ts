import { subscribe } from 'node:diagnostics_channel';
import type { Socket } from 'node:net';
import { toNodeUrl } from 'postman-url-encoder';
import type { Dispatcher } from 'undici';
import { type Answer, noAnswer, type OutgoingRequest, type TransportError } from '../../engine/draft.ts';
import { dispatcherFor } from '../../network/dispatcher.ts';
import type { NetworkOptions } from '../../options.ts';
import type { Header } from '../../result/result.ts';
import { type BodyReader, readBody } from '../body-reader.ts';
import type { BackendCertificates, ClientCertificate, Limits } from '../connection.ts';
import { proxyError, transportErrorOf } from '../transport-error.ts';

/** What Newman adds to a request that lacks them, apart from what names the client. */
const USUAL_HEADERS: Header[] = [
  ['User-Agent', 'gatefive'],
  ['Accept', '*/*'],
  ['Cache-Control', 'no-cache'],
  ['Accept-Encoding', 'gzip, deflate, br'],
];

// A TLS alert is followed by the end of the connection, and undici reports only that. The alert says why.
subscribe('undici:client:connected', (message) => {
  let first: Error | undefined;
  (message as { socket: Socket }).socket.prependListener('error', (error) => {
    if (first) error.cause ??= first;
    first ??= error;
  });
});

/** Sends requests with undici, as Newman would send them. It follows no redirect and keeps no cookie. */
export class Transport {
  readonly #network: NetworkOptions;
  readonly #limits: Limits;
  /** One for each certificate, so that no connection is shared between two. */
  readonly #dispatchers = new Map<ClientCertificate | undefined, Dispatcher>();

  constructor(network: NetworkOptions, limits: Limits) {
    this.#network = network;
    this.#limits = limits;
    // A proxy or a CA file that cannot be used is refused before anything is sent.
    this.#dispatcherFor(undefined);
  }

  send(request: OutgoingRequest, certificates?: BackendCertificates): Promise<Answer> {
    const { origin, path, auth } = addressOf(request.url);
    const wanted = request.certificate ?? 'right';
    const certificate = origin === certificates?.origin && wanted !== 'none' ? certificates[wanted] : undefined;
    const given = new Set(request.headers.map(([name]) => name.toLowerCase()));
    const login: Header[] = auth ? [['Authorization', `Basic ${Buffer.from(auth).toString('base64')}`]] : [];
    const headers = [
      ...request.headers,
      ...[...login, ...USUAL_HEADERS].filter(([name]) => !given.has(name.toLowerCase())),
    ];
    const options = {
      origin,
      path,
      method: request.method,
      headers: headers.flat(),
      body: request.body || null,
      reset: false,
      headersTimeout: 0,
      bodyTimeout: 0,
    };
    return new Promise((resolve) => {
      const handler = this.#handler(origin, resolve);
      try {
        this.#dispatcherFor(certificate).dispatch(options, handler);
      } catch (error) {
        handler.onResponseError(undefined, error as Error);
      }
    });
  }

  /** Ends every connection at once. Requests that were under way get no answer. */
  async close(): Promise<void> {
    await Promise.all([...this.#dispatchers.values()].map((dispatcher) => dispatcher.destroy()));
  }

  #dispatcherFor(clientCertificate: ClientCertificate | undefined): Dispatcher {
    const known = this.#dispatchers.get(clientCertificate);
    if (known) return known;
    const { proxy, caFile, insecure } = this.#network;
    const dispatcher = dispatcherFor({
      proxy,
      caFile,
      insecure,
      clientCertificate,
      connectTimeout: this.#limits.milliseconds,
    });
    this.#dispatchers.set(clientCertificate, dispatcher);
    return dispatcher;
  }

  #handler(origin: string, resolve: (answer: Answer) => void) {
    const { milliseconds, bytes } = this.#limits;
    let connection: Dispatcher.DispatchController | undefined;
    let reader: BodyReader | undefined;
    let isOver = false;
    const hangUp = (): void => {
      if (!isOver) connection?.abort(new Error('The rest of the response is not needed.'));
    };
    // The limit runs to the end of the response, since undici's own would miss one that drips.
    const timer = setTimeout(() => {
      if (!reader) resolve(noAnswer(connection ? { code: 'TIME_OUT', connected: true } : this.#unconnected()));
      hangUp();
      isOver = true;
    }, milliseconds);
    const end = (): void => {
      isOver = true;
      clearTimeout(timer);
      reader?.end();
    };
    return {
      onRequestStart: (controller: Dispatcher.DispatchController): void => {
        connection = controller;
        // A connection that comes after the time is up must not carry a write that was given up.
        if (isOver) controller.abort(new Error('The time is up.'));
      },
      onResponseStart: (
        _: unknown,
        status: number,
        received: Record<string, string | string[] | undefined>,
        statusText = '',
      ): void => {
        if (status < 200) return;
        const headers = Object.entries(received).flatMap(([name, values]) =>
          [values ?? []].flat().map((value): Header => [name, value]),
        );
        const [type, encoding] = [received['content-type']?.toString(), received['content-encoding']?.toString()];
        reader = readBody({ type, encoding }, bytes, (body, isCut) => {
          resolve({ status, statusText, headers, body: textOf(body, type) });
          if (isCut) hangUp();
        });
      },
      onResponseData: (_: unknown, chunk: Buffer): void => reader?.push(chunk),
      onResponseEnd: end,
      onResponseError: (_: unknown, error: Error): void => {
        if (!reader) resolve(failureOf(error, origin));
        end();
      },
    };
  }

  #unconnected(): TransportError {
    const mayUseProxy =
      this.#network.proxy ?? Object.keys(process.env).find((name) => /^https?_proxy$/i.test(name) && process.env[name]);
    return mayUseProxy ? proxyError() : { code: 'ETIMEDOUT', connected: false };
  }
}

/** Postman's own encoder, so that an address goes out exactly as it does from Newman. */
function addressOf(url: string): { origin: string; path: string; auth?: string } {
  const { protocol, host, path, auth } = toNodeUrl(url);
  const origin = `${protocol}//${host}`.replace(/^(http:.*):80$|^(https:.*):443$/, '$1$2');
  return { origin, path: path ?? '/', auth: auth ?? undefined };
}

function textOf(body: Buffer, type = ''): string {
  const charset = /charset="?([\w-]+)/i.exec(type)?.[1];
  try {
    return new TextDecoder(charset).decode(body);
  } catch {
    // The charset is one that does not exist.
    return body.toString();
  }
}

function failureOf(thrown: Error, origin: string): Answer {
  // A name with several addresses fails with an error for each.
  const error: NodeJS.ErrnoException & { port?: number; hostname?: string } =
    thrown instanceof AggregateError
      ? thrown.errors[0]
      : thrown.name === 'SocketError'
        ? (thrown.cause ?? thrown)
        : thrown;
  if (/Proxy Authentication Required/.test(error.message)) return { ...noAnswer(), status: 407 };
  const code =
    { UND_ERR_SOCKET: 'ECONNRESET', UND_ERR_CONNECT_TIMEOUT: 'ETIMEDOUT', ERR_SSL_WRONG_VERSION_NUMBER: 'EPROTO' }[
      error.code ?? ''
    ] ?? error.code;
  const failure = transportErrorOf({ code, message: error.message, syscall: error.syscall });
  const target = URL.canParse(origin) ? new URL(origin) : undefined;
  const targetPort = Number(target?.port || (target?.protocol === 'https:' ? 443 : 80));
  const wasProxy =
    (error.port ?? targetPort) !== targetPort || (error.hostname ?? target?.hostname) !== target?.hostname;
  return noAnswer(!failure.connected && wasProxy ? proxyError() : failure);
}
