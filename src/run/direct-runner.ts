import pMap from 'p-map';
import type { CheckResult } from '../engine/judgement.ts';
import { runCheck } from '../engine/run-check.ts';
import { newOperationState } from '../engine/state.ts';
import type { PlannedOperation } from '../plan/plan.ts';
import type { Runner } from './runner.ts';

/** Runs the engine in this process. All lanes share one host, and so one rate limit and all that is learnt of the data. */
export const directRunner: Runner = {
  warmUp({ session }) {
    session.transport().catch(() => {});
  },

  async run(work) {
    const { plan, session, signal, lanes, host } = work;
    const runOperation = async (planned: PlannedOperation): Promise<void> => {
      const results: CheckResult[] = [];
      const known = newOperationState();
      for (const { scenario, metadata: check } of planned.checks) {
        if (signal.aborted) break;
        const result = await runCheck(
          host,
          { api: plan.metadata, operation: planned.metadata, scenario, check },
          known,
        );
        // A check whose connections were cut has seen nothing of the API.
        if (!session.signal.aborted) results.push(result);
      }
      work.onOperation(planned, results);
    };
    await pMap(plan.operations, runOperation, { concurrency: lanes });
    session.paced = host.state.paced;
  },
};
