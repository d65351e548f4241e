import { availableParallelism } from 'node:os';
import pMap from 'p-map';
import type { CheckResult } from '../engine/judgement.ts';
import type { Grant } from '../engine/state.ts';
import type { Pool } from '../hosts/newman/pool.ts';
import { RUNNER_VARIABLE, type RunnerMetadata } from '../hosts/postman/protocol.ts';
import type { PlannedOperation } from '../plan/plan.ts';
import { collectionHead } from '../postman/collection.ts';
import { folderMaker } from '../postman/folder.ts';
import type { Runner, Work } from './runner.ts';

/** Newman keeps every request of a run in memory, so no run has more operations than this. */
const LARGEST_BATCH = 50;
/** Loading Newman in another thread pays only for this many checks or more. */
const CHECKS_A_THREAD = 100;

/** Runs the collection in Newman, in batches of operations, in worker threads. */
export const newmanRunner: Runner = {
  warmUp: (work) => void poolFor(work),

  async run(work) {
    const { plan, grants, signal, lanes, certificates } = work;
    const pool = poolFor(work);
    const head = collectionHead(plan, 'packed');
    const folderOf = folderMaker(plan);
    const stop = (): void => pool.broadcast({ kind: 'stop' });
    signal.addEventListener('abort', stop);

    /** Each operation is finished as soon as its results are in. */
    const runBatch = async (batch: PlannedOperation[], lane: number): Promise<void> => {
      const waiting = new Map(
        batch.map((planned) => [planned.operation.name, { planned, results: [] as CheckResult[] }]),
      );
      if (!signal.aborted) {
        const job = {
          collection: { ...head, item: batch.map(folderOf) },
          variables: variablesFor(work, lane),
          certificates,
        };
        await pool.run(lane, job, (event, reply) => {
          if (event.kind === 'grant') {
            const failed = (error: Error): Grant => ({
              problem: error.message,
              remedy: `Check the variables of ${event.identity}.`,
            });
            return void grants
              .grantOf(event.identity, event.spent)
              .catch(failed)
              .then((grant) => reply({ number: event.number, grant }));
          }
          if (event.kind !== 'result') return work.host.emit(event);
          const entry = waiting.get(event.result.operation);
          if (!entry || entry.results.push(event.result) < entry.planned.checks.length) return;
          waiting.delete(event.result.operation);
          work.onOperation(entry.planned, entry.results);
        });
      }
      for (const { planned, results } of waiting.values()) work.onOperation(planned, results);
    };
    // A lane has its own turn under the rate limit, so no two batches have the same at once.
    const free = [...Array(lanes).keys()];
    const inFreeLane = async (batch: PlannedOperation[]): Promise<void> => {
      const lane = free.shift() as number;
      await runBatch(batch, lane);
      free.push(lane);
    };
    try {
      await pMap(inBatches(plan.operations, lanes), inFreeLane, { concurrency: lanes });
    } finally {
      signal.removeEventListener('abort', stop);
    }
  },
};

function poolFor({ session, plan, lanes }: Work): Pool {
  const checks = plan.operations.reduce((sum, planned) => sum + planned.checks.length, 0);
  return session.pool(
    Math.max(1, Math.min(lanes, availableParallelism(), Math.floor(checks / CHECKS_A_THREAD))),
    lanes,
  );
}

/** Every script is handed every variable, so those that only `run` needs are left out. So is the selection, which the plan has made. */
function variablesFor({ environment, grants, certificates, lanes }: Work, lane: number): Record<string, string> {
  const isNeeded = ([name, value]: [string, string]): boolean =>
    (value !== '' || name === 'base_path') &&
    !/^scenarios$|_client_(secret|assertion)$|_certificate(_key|_passphrase)?$/.test(name);
  const runner: RunnerMetadata = {
    environments: environment.aliases,
    grants: grants.held,
    hasCertificate: certificates?.right !== undefined,
    lanes,
    lane,
  };
  return {
    ...Object.fromEntries([...environment.variables].filter(isNeeded)),
    [RUNNER_VARIABLE]: JSON.stringify(runner),
  };
}

/** Batches of even size, as many for each lane. */
function inBatches<Item>(items: Item[], lanes: number): Item[][] {
  const count = lanes * Math.ceil(items.length / lanes / LARGEST_BATCH);
  const start = (index: number): number => Math.ceil((index * items.length) / count);
  return Array.from({ length: count }, (_, index) => items.slice(start(index), start(index + 1)));
}
