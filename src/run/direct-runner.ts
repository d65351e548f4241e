import { runCheck } from '../engine/check.ts';
import type { Host } from '../engine/host.ts';
import type { CheckResult } from '../engine/judgement.ts';
import { newOperationState, newRunState } from '../engine/state.ts';
import { directHost } from '../hosts/direct/host.ts';
import { apiMetadata, operationMetadata } from '../scenarios/metadata.ts';
import type { Runner, Work } from './runner.ts';

/** Runs the engine in this process. All lanes share one host, and so one rate limit and all that is learnt of the data. */
export const directRunner: Runner = {
  warmUp({ session }) {
    session.transport().catch(() => {});
  },

  async run(work) {
    const { plan, session, signal, lanes } = work;
    const host = await hostFor(work);
    const api = apiMetadata(plan);
    const waiting = plan.operations.values();
    const runLane = async (): Promise<void> => {
      for (const planned of waiting) {
        const operation = operationMetadata(plan, planned);
        const results: CheckResult[] = [];
        let known = newOperationState();
        for (const { metadata: check } of planned.checks) {
          if (signal.aborted) break;
          const finished = await runCheck(host, { api, operation, check, known });
          // A check whose connections were cut has seen nothing of the API.
          if (!session.signal.aborted) results.push(finished.result);
          known = finished.known;
        }
        work.onOperation(planned, results);
      }
    };
    await Promise.all(Array.from({ length: lanes }, runLane));
    session.paced = host.state.paced;
  },
};

async function hostFor({ session, environment, tokens, certificates, onRecord }: Work): Promise<Host> {
  const transport = await session.transport();
  return directHost(
    {
      send: (request) => transport.send(request, certificates),
      variable: (name) => tokens.variables[name] ?? environment.get(name),
      // The plan has been narrowed already.
      settings: { ...environment.settings, scenarios: undefined },
      defines: (name) => environment.variables.has(name),
      environments: environment.aliases,
      state: { ...newRunState(), paced: session.paced },
      emit: onRecord,
      runner: { tokenProblems: tokens.problems, hasCertificate: certificates?.right !== undefined, lanes: 1, lane: 0 },
    },
    session.signal,
  );
}
