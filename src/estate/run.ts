import { setMaxListeners } from 'node:events';
import { availableParallelism } from 'node:os';
import type { Report } from '../result/result.ts';
import type { RunOptions } from '../run/options.ts';
import { runScope } from '../run/run.ts';
import type { Scope } from '../run/scope.ts';
import { Session } from '../run/session.ts';
import type { Member } from './estate.ts';
import type { ApiRun } from './scopes.ts';

/** Each lane of Newman has a start-up cost, so a small API takes one lane while others can fill the rest. */
const OPERATIONS_A_LANE = 10;

/** Runs the APIs in one session, side by side while workers are free. An API is loaded only when its turn is next. */
export async function runEstate(
  members: Member[],
  options: RunOptions & { signal: AbortSignal },
  onError: (member: Member, error: unknown) => void,
  prepare: (member: Member) => Promise<ApiRun & { onReport(report: Report): void }>,
): Promise<void> {
  const { workers = 4, signal } = options;
  const session = new Session(options, { threads: Math.min(workers, availableParallelism()), lanes: workers });
  // Every API that is running listens to it.
  setMaxListeners(0, signal);
  const running = new Set<Promise<void>>();
  let free = workers;
  try {
    for (const [index, member] of members.entries()) {
      if (signal.aborted) break;
      const api = await prepare(member).catch((error: unknown) => onError(member, error));
      if (!api) continue;
      const lanes = lanesFor(api.scope, workers, members.length - index);
      while (free < lanes) await Promise.race(running);
      if (signal.aborted) break;
      free -= lanes;
      const run: Promise<void> = runScope(api.scope, { ...api.options, workers: lanes, signal }, session)
        .then(api.onReport)
        .catch((error: unknown) => onError(member, error))
        .finally(() => {
          free += lanes;
          running.delete(run);
        });
      running.add(run);
    }
    await Promise.all(running);
  } finally {
    await session.close();
  }
}

/**
 * An API with a rate limit takes every worker, so that nothing else is sent meanwhile. So does one that writes:
 * APIs may share their data, and an interrupted API that only reads cuts the connections at once.
 */
function lanesFor(
  { plan: { operations }, environment: { settings } }: Scope,
  workers: number,
  waiting: number,
): number {
  if (settings.rateLimit !== undefined || settings.writes !== 'none') return workers;
  const wanted = Math.max(Math.ceil(workers / waiting), Math.ceil(operations.length / OPERATIONS_A_LANE));
  return Math.max(1, Math.min(wanted, workers, operations.length));
}
