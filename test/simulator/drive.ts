import { validateConfig } from '../../src/config/validate.ts';
import { loadDescription } from '../../src/description/load.ts';
import { runCheck } from '../../src/engine/check.ts';
import { downgradeOperation } from '../../src/engine/judge/downgrade.ts';
import { readSettings } from '../../src/engine/settings.ts';
import { newOperationState, newRunState } from '../../src/engine/state.ts';
import { base64 } from '../../src/hosts/direct/host.ts';
import { configBlock } from '../../src/report/advice.ts';
import { apiMetadata, operationMetadata } from '../../src/scenarios/metadata.ts';
import { makePlan } from '../../src/scenarios/plan.ts';

// The only file of the simulator that knows the product. It runs the real planner and engine against a world in memory.

/** The names of the safety gate's rules. */
export const GATE_RULES = [];

/**
 * `world.answer({ method, url, headers, body })` gives `{ status, headers, body }`, with headers as pairs and the body as
 * text. Status 0 is no answer. `world.now()` is its clock, `world.wait(milliseconds)` advances it, and `world.random()`
 * is seeded. `without` names a rule of the gate to switch off.
 */
export async function drive(world, { description, config = {}, variables, extended, scenarios }) {
  const plan = makePlan(await loadDescription(description), validateConfig(config, 'config'), { extended, scenarios });
  const leftovers = new Map();
  const variable = (name) => variables[name];
  const host = {
    send: async (request) => ({ statusText: '', ...world.answer(request) }),
    variable,
    defines: (name) => name in variables,
    dynamicVariable: String,
    settings: readSettings(variable),
    environments: ['simulated'],
    now: world.now,
    sleep: async (milliseconds) => world.wait(milliseconds),
    random: world.random,
    base64,
    state: newRunState(),
    emit: (event) =>
      event.kind === 'left' ? leftovers.set(event.leftover.resource, event.leftover) : leftovers.delete(event.resource),
  };
  const api = apiMetadata(plan);
  const results = [];
  for (const planned of plan.operations) {
    const operation = operationMetadata(plan, planned);
    const checks = planned.checks.map(({ metadata }) => metadata);
    const judged = [];
    let known = newOperationState();
    for (const check of checks) {
      const finished = await runCheck(host, { api, operation, check, known });
      judged.push(finished.result);
      known = finished.known;
    }
    results.push(...downgradeOperation(judged, checks, operation.success));
  }
  const operations = plan.operations.map(({ operation, index }) => ({ name: operation.name, index, tags: [] }));
  const selection = { operations: [], tags: [], scenarios: [], extended };
  const report = { results, operations, selection, allOperations: { count: operations.length } };
  return { results, leftovers: [...leftovers.values()], advice: () => configBlock(report) };
}
