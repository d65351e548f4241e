import { setMaxListeners } from 'node:events';
import type { Answer, OutgoingRequest } from '../engine/draft.ts';
import type { BackendCertificates, Limits } from '../hosts/connection.ts';
import type { Transport } from '../hosts/direct/transport.ts';
import { Pool } from '../hosts/newman/pool.ts';
import { readAuthorities } from '../network/authorities.ts';
import { Issuer } from './issuer.ts';
import type { RunOptions } from './options.ts';

/** What the APIs of one command share: connections, tokens and Newman's threads. Each is started on first use. */
export class Session {
  readonly issuer = new Issuer();
  /** Aborts when the session is closed. */
  readonly signal: AbortSignal;
  /** When the direct runner's rate limit last let a request go. */
  paced?: number;
  readonly #options: RunOptions;
  readonly #limits: Limits;
  readonly #end = new AbortController();
  readonly #poolSize?: { threads: number; lanes: number };
  #transport?: Promise<Transport>;
  #pool?: Pool;

  /** `poolSize` is for a session of many APIs, whose first may be the smallest. */
  constructor(options: RunOptions, poolSize?: { threads: number; lanes: number }) {
    const { timeout = 20, maxResponse = 10, caFile } = options;
    if (caFile !== undefined) readAuthorities(caFile);
    this.#options = options;
    this.#poolSize = poolSize;
    this.#limits = { milliseconds: timeout * 1000, bytes: maxResponse * 1e6 };
    this.signal = this.#end.signal;
    // Every wait of every lane listens to it.
    setMaxListeners(0, this.signal);
  }

  async send(request: OutgoingRequest, certificates?: BackendCertificates): Promise<Answer> {
    return (await this.transport()).send(request, certificates);
  }

  transport(): Promise<Transport> {
    this.#transport ??= import('../hosts/direct/transport.ts').then(
      ({ Transport }) => new Transport(this.#options, this.#limits),
    );
    return this.#transport;
  }

  /** Unless the session was given a size, the first to ask decides it. */
  pool(threads: number, lanes: number): Pool {
    const size = this.#poolSize ?? { threads, lanes };
    this.#pool ??= new Pool(size.threads, size.lanes, this.#options, this.#limits);
    return this.#pool;
  }

  /** Ends everything at once. Requests that were under way get no answer. */
  async close(): Promise<void> {
    this.#end.abort();
    await Promise.all([this.#pool?.close(), this.#transport?.then((transport) => transport.close()).catch(() => {})]);
  }
}
