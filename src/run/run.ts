import { type CheckResult, inconclusive } from '../engine/judgement.ts';
import { resultOf } from '../engine/run-check.ts';
import { newRunState } from '../engine/state.ts';
import { directHost } from '../hosts/direct/host.ts';
import type { Plan, PlannedOperation } from '../plan/plan.ts';
import type { Leftover, Report, Result } from '../result/result.ts';
import { assembleReport } from './assemble.ts';
import { prepareCertificates } from './certificates.ts';
import { type Grants, grantsFor } from './grants.ts';
import type { RunOptions } from './options.ts';
import { redact } from './redact.ts';
import type { Runner, Work } from './runner.ts';
import { loadScope, type Scope } from './scope.ts';
import { Secrets } from './secrets.ts';
import { Session } from './session.ts';
import { unremoved } from './unremoved.ts';
import { runWarnings } from './warnings.ts';

/** Each is loaded only when it is asked for. */
const RUNNERS = {
  newman: async (): Promise<Runner> => (await import('./newman-runner.ts')).newmanRunner,
  direct: async (): Promise<Runner> => (await import('./direct-runner.ts')).directRunner,
};

/** Runs a description's scenarios. It writes no file, and a failed check is a result, not an error. */
export async function run(options: RunOptions = {}): Promise<Report> {
  const scope = await loadScope(options);
  const session = new Session(options);
  try {
    return await runScope(scope, options, session);
  } finally {
    await session.close();
  }
}

/** Runs one API in a session that others may share. */
export async function runScope(scope: Scope, options: RunOptions, session: Session): Promise<Report> {
  const startedAt = new Date().toISOString();
  const { plan, environment } = scope;
  const { operations } = plan;
  const { onEvent, workers = 4, signal = new AbortController().signal } = options;
  const { writes } = environment.settings;
  const secrets = new Secrets(environment, options.proxy);
  const warnings = runWarnings(plan, environment, options);
  const [gateway = null, backend = null] = ['base_url', 'backend_url'].map(
    (name) => secrets.mask(environment.get(name) ?? '') || null,
  );
  const results = new Map<PlannedOperation, Result[]>();
  const leftovers = new Map<string, Leftover>();
  const runner = await RUNNERS[options.runner ?? 'newman']();
  const shownLeftovers = (): Leftover[] =>
    Array.from(leftovers.values(), (leftover) => ({ ...leftover, resource: secrets.mask(leftover.resource) }));
  const certificates = await prepareCertificates(environment);
  const host = directHost(
    {
      send: (request) => session.send(request, certificates),
      variable: environment.get,
      // The plan has been narrowed already.
      settings: { ...environment.settings, scenarios: undefined },
      defines: (name) => environment.variables.has(name),
      environments: environment.aliases,
      state: { ...newRunState(), paced: session.paced },
      emit(event) {
        if (event.kind === 'left') leftovers.set(event.leftover.resource, event.leftover);
        else if (event.kind === 'removed') leftovers.delete(event.resource);
        else secrets.add(event.name, event.value);
      },
      runner: {
        grantOf: (...asked) => grants.grantOf(...asked),
        hasCertificate: certificates?.right !== undefined,
        lanes: 1,
        lane: 0,
      },
    },
    session.signal,
  );
  const grants: Grants = grantsFor(plan, host, session.issuer, secrets);
  const work: Work = {
    ...scope,
    session,
    signal,
    host,
    grants,
    certificates,
    lanes: Math.max(1, Math.min(workers, operations.length)),
    onOperation(planned, judged) {
      const shown = redact(completed(plan, planned, judged, signal.aborted), secrets, plan.api.fieldNames());
      results.set(planned, shown);
      onEvent?.({ type: 'operation', operation: planned.operation.name, results: shown });
    },
  };

  let started = false;
  // Where there can be test data, the current checks end first, since they remove it.
  const interrupt = (): void => void (started && writes !== 'none' ? undefined : session.close());
  signal.addEventListener('abort', interrupt);
  unremoved.add(shownLeftovers);
  try {
    const checks = operations.reduce((sum, planned) => sum + planned.checks.length, 0);
    if (checks > 0) runner.warmUp(work);
    onEvent?.({
      type: 'start',
      environment: environment.name,
      gateway,
      backend,
      writes,
      operations: operations.length,
      checks,
    });
    for (const message of warnings) onEvent?.({ type: 'warning', message });
    if (checks > 0 && !signal.aborted) await grants.fetch();
    started = true;
    if (checks > 0) await runner.run(work);
  } finally {
    signal.removeEventListener('abort', interrupt);
    unremoved.delete(shownLeftovers);
  }
  return assembleReport(plan, environment, options, {
    startedAt,
    target: { gateway, backend },
    results: operations.flatMap((planned) => results.get(planned) ?? []),
    leftovers: shownLeftovers(),
    warnings,
    secrets,
  });
}

/** A result for every check of an operation, in the plan's order. */
function completed(plan: Plan, planned: PlannedOperation, judged: CheckResult[], interrupted: boolean): CheckResult[] {
  const unjudged = interrupted
    ? inconclusive('interrupted', 'The run was interrupted before this check.', 'setup', 'Run it again.')
    : inconclusive('no-verdict', "The collection's scripts gave no verdict.", 'setup', 'Report a bug.');
  return planned.checks.map(
    ({ scenario, metadata: check }) =>
      judged.find((result) => result.scenario === scenario.id) ??
      resultOf({ api: plan.metadata, operation: planned.metadata, scenario, check }, unjudged),
  );
}
