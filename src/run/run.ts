import { availableParallelism } from 'node:os';
import { collectionHead } from '../postman/collection.ts';
import type { Leftover, Report, Result } from '../result/result.ts';
import type { PlannedOperation } from '../scenarios/plan.ts';
import { assembleReport } from './assemble.ts';
import { type Running, runBatch } from './batch.ts';
import { prepareCertificates } from './certificates.ts';
import type { RunOptions } from './options.ts';
import { Pool } from './pool.ts';
import { redact } from './redact.ts';
import { loadScope } from './scope.ts';
import { Secrets } from './secrets.ts';
import { Tokens } from './tokens.ts';
import { runWarnings } from './warnings.ts';

/** Newman keeps every request of a run in memory, so no run has more operations than this. */
const LARGEST_BATCH = 50;
/** Loading Newman in another thread pays only for this many checks or more. */
const CHECKS_A_THREAD = 100;

/** Runs a description's scenarios with Newman. It writes no file, and a failed check is a result, not an error. */
export async function run(options: RunOptions = {}): Promise<Report> {
  const startedAt = new Date();
  const { onEvent, workers = 4, signal = new AbortController().signal } = options;
  const { plan, settings } = await loadScope(options);
  const { operations } = plan;
  const secrets = new Secrets(settings, options.proxy);
  const warnings = runWarnings(plan, settings, options);
  const checks = operations.reduce((sum, planned) => sum + planned.checks.length, 0);
  const [gateway = null, backend = null] = ['base_url', 'backend_url'].map(
    (name) => secrets.mask(settings.get(name) ?? '') || null,
  );
  const certificates = await prepareCertificates(settings);

  const results = new Map<PlannedOperation, Result[]>();
  const leftovers = new Map<string, Leftover>();
  const lanes = Math.max(1, Math.min(workers, operations.length));
  const renewals = new AbortController();
  let pool: Pool | undefined;
  let started = false;
  const interrupt = (): void => {
    // Where there can be test data, the current checks end first, since they remove it.
    if (started && settings.writes !== 'none') pool?.broadcast({ kind: 'stop' });
    else {
      renewals.abort();
      void pool?.close();
    }
  };
  try {
    pool = new Pool(
      Math.max(1, Math.min(lanes, availableParallelism(), Math.floor(checks / CHECKS_A_THREAD))),
      lanes,
      options,
    );
    signal.addEventListener('abort', interrupt);
    for (const message of warnings) onEvent?.({ type: 'warning', message });
    onEvent?.({
      type: 'start',
      environment: settings.name,
      gateway,
      writes: settings.writes,
      operations: operations.length,
      checks,
    });
    const tokens = new Tokens(pool, settings.get, secrets, renewals.signal);
    if (checks > 0 && !signal.aborted) await tokens.fetchFor(plan);
    started = true;

    const finish: Running['finish'] = (planned, judged) => {
      const shown = redact(judged, secrets);
      results.set(planned, shown);
      onEvent?.({ type: 'operation', operation: planned.operation.name, results: shown });
    };
    const running = {
      plan,
      head: collectionHead(plan),
      settings,
      pool,
      tokens,
      certificates,
      lanes,
      signal,
      leftovers,
      finish,
    };
    const batches = inBatches(operations, lanes);
    await Promise.all(
      Array.from({ length: lanes }, async (_, lane) => {
        for (let batch = batches.shift(); batch; batch = batches.shift()) await runBatch(running, batch, lane);
      }),
    );
  } finally {
    signal.removeEventListener('abort', interrupt);
    renewals.abort();
    await pool?.close();
    certificates?.remove();
  }
  return assembleReport(plan, settings, options, {
    startedAt: startedAt.toISOString(),
    target: { gateway, backend },
    results: operations.flatMap((planned) => results.get(planned) ?? []),
    leftovers: [...leftovers.values()].map((leftover) => ({ ...leftover, resource: secrets.mask(leftover.resource) })),
    warnings,
    secrets,
  });
}

/** Batches of even size, as many for each lane. */
function inBatches<Item>(items: Item[], lanes: number): Item[][] {
  const count = lanes * Math.ceil(items.length / lanes / LARGEST_BATCH);
  const start = (index: number): number => Math.ceil((index * items.length) / count);
  return Array.from({ length: count }, (_, index) => items.slice(start(index), start(index + 1)));
}
