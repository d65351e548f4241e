import { GatefiveError } from '../errors.ts';
import type { GenerateOptions, NetworkOptions } from '../options.ts';
import type { Result, Writes } from '../result/result.ts';
import { isWebAddress } from '../text/http.ts';

export interface RunOptions extends GenerateOptions, NetworkOptions {
  /** `direct` sends the same requests and gives the same verdicts without Newman, and is faster. Default: `newman`. */
  runner?: 'newman' | 'direct';
  /** The name of a file in `environments/`, or a path. Or a whole environment, which `.env` and the process do not add to. */
  env?: string | { name: string; values: Record<string, string> };
  /** They beat the process's `GATEFIVE_*` variables, `.env` and the environment. */
  variables?: Record<string, string>;
  /** How many operations run side by side. Default: 4. */
  workers?: number;
  /** One part of the operations, counted from 1. */
  shard?: { index: number; total: number };
  /** The seconds that a request may take, to the end of its response. Default: 20. */
  timeout?: number;
  /** The megabytes of a response that are read. Default: 10. */
  maxResponse?: number;
  /** A file of known failures. The results that it lists get `known: true`. The config's `baseline` is not read. */
  baseline?: string;
  /** Ends the run early. It still removes its test data and gives a report. */
  signal?: AbortSignal;
  onEvent?: (event: RunEvent) => void;
}

export type RunEvent =
  | { type: 'warning'; message: string }
  | {
      type: 'start';
      environment: string;
      gateway: string | null;
      backend: string | null;
      writes: Writes;
      operations: number;
      checks: number;
    }
  /** One operation's results, final and masked. */
  | { type: 'operation'; operation: string; results: Result[] };

export function verifyOptions({
  runner = 'newman',
  workers = 1,
  shard,
  timeout = 1,
  maxResponse = 1,
  proxy,
}: RunOptions): void {
  const refuse = (problem: string, remedy: string): never => {
    throw new GatefiveError('usage', problem, { remedy });
  };
  const within = (value: number, most: number): boolean => Number.isInteger(value) && value >= 1 && value <= most;
  if (runner !== 'newman' && runner !== 'direct') refuse('the runner is unknown', 'Give newman or direct.');
  if (!within(workers, 256)) refuse('the number of workers is out of range', 'Give a whole number from 1 to 256.');
  if (shard && !(within(shard.total, 10_000) && within(shard.index, shard.total))) {
    refuse('the shard is not one of its total', 'Write it as I/N, with I from 1 to N: for example 2/4.');
  }
  if (!(timeout > 0 && timeout <= 86_400))
    refuse('the time-out is out of range', 'Give seconds, above 0 and up to 86400.');
  if (!(maxResponse > 0 && maxResponse <= 256))
    refuse('the response cap is out of range', 'Give megabytes, above 0 and up to 256.');
  if (proxy !== undefined && !(isWebAddress(proxy) && URL.canParse(proxy))) {
    refuse('the proxy is not an HTTP address', 'Write it as http://127.0.0.1:8080.');
  }
}
