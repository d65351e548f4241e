import { Worker, type WorkerOptions } from 'node:worker_threads';
import { noProxyList } from '../../network/no-proxy.ts';
import type { NetworkOptions } from '../../options.ts';
import { packageFile } from '../../package.ts';
import type { Limits } from '../connection.ts';
import type { GrantAnswer } from '../postman/protocol.ts';
import type { FromThread, Job, JobEvent, ThreadSettings, ToThread } from './protocol.ts';

/** A finished run's sandbox often stays in memory, so a thread is replaced after about this many. */
const JOBS_A_THREAD = 4;

interface Thread {
  worker: Worker;
  started: number;
  running: number;
}

interface Pending {
  /** `reply` answers a question for a token. */
  onEvent(event: JobEvent, reply: (answer: GrantAnswer) => void): void;
  end(error?: Error): void;
}

/** The threads in which Newman runs. They keep its proxy settings, warnings and memory away from the caller. */
export class Pool {
  readonly #settings: WorkerOptions;
  /** The threads that take new jobs. Those that they replaced may still be at work. */
  readonly #current: Thread[];
  readonly #alive = new Set<Worker>();
  readonly #pending = new Map<number, Pending>();
  readonly #lifetime: number;
  #jobs = 0;
  #failure?: Error;
  #closed = false;

  constructor(threads: number, lanes: number, network: NetworkOptions, limits: Limits) {
    // Whole rounds of its lanes, so that a thread and its replacement are not long alive together.
    const round = Math.ceil(lanes / threads);
    this.#lifetime = round * Math.ceil(JOBS_A_THREAD / round);
    this.#settings = {
      workerData: { ...limits, caFile: network.caFile, insecure: network.insecure ?? false } satisfies ThreadSettings,
      env: processVariables(network),
      execArgv: ['--no-deprecation'],
      // With a limit under 2 GB, V8 lets far less garbage build up.
      resourceLimits: { maxOldGenerationSizeMb: 1024 + 32 * round },
      stdout: true,
      stderr: true,
    };
    this.#current = Array.from({ length: threads }, () => this.#start());
  }

  async run(lane: number, job: Job, onEvent: Pending['onEvent']): Promise<void> {
    if (this.#failure) throw this.#failure;
    if (this.#closed) return;
    const thread = this.#threadOf(lane);
    const id = this.#jobs++;
    thread.started += 1;
    thread.running += 1;
    try {
      await new Promise<void>((resolve, reject) => {
        this.#pending.set(id, { onEvent, end: (error) => (error ? reject(error) : resolve()) });
        thread.worker.postMessage({ kind: 'job', id, job } satisfies ToThread);
      });
    } finally {
      this.#pending.delete(id);
      thread.running -= 1;
      this.#endIfIdle(thread);
    }
  }

  broadcast(message: ToThread): void {
    for (const worker of this.#alive) worker.postMessage(message);
  }

  /** Ends the threads at once. Jobs that were running count as done. */
  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#alive].map((worker) => worker.terminate()));
    for (const { end } of this.#pending.values()) end();
  }

  #threadOf(lane: number): Thread {
    // Every API counts its lanes from 0, so a lane gives way to a thread with less to do.
    const loads = this.#current.map(({ running }) => running);
    const own = lane % loads.length;
    const place = loads[own] === Math.min(...loads) ? own : loads.indexOf(Math.min(...loads));
    const thread = this.#current[place] as Thread;
    if (thread.started < this.#lifetime) return thread;
    const fresh = this.#start();
    this.#current[place] = fresh;
    this.#endIfIdle(thread);
    return fresh;
  }

  #endIfIdle(thread: Thread): void {
    if (thread.running === 0 && !this.#current.includes(thread)) void thread.worker.terminate();
  }

  #start(): Thread {
    const worker: Worker = new Worker(packageFile('dist/worker.js'), this.#settings)
      .on('message', ({ id, ...message }: FromThread) => {
        const pending = this.#pending.get(id);
        if (message.kind !== 'done')
          pending?.onEvent(message, (answer) => worker.postMessage({ kind: 'grant', id, answer } satisfies ToThread));
        else pending?.end(message.error === undefined ? undefined : new Error(`Newman failed: ${message.error}`));
      })
      .on('error', (error: Error) => {
        this.#failure = error;
        for (const { end } of this.#pending.values()) end(error);
      })
      .on('exit', () => this.#alive.delete(worker));
    this.#alive.add(worker);
    return { worker, started: 0, running: 0 };
  }
}

/** A proxy that is given takes every request, whatever NO_PROXY says. */
function processVariables({ proxy }: NetworkOptions): NodeJS.ProcessEnv {
  if (proxy === undefined) return { ...process.env, NO_PROXY: noProxyList() };
  const others = Object.entries(process.env).filter(([name]) => !/^(https?|no)_proxy$/i.test(name));
  return { ...Object.fromEntries(others), HTTP_PROXY: proxy, HTTPS_PROXY: proxy };
}
