import { validateConfig } from '../../src/config/validate.ts';
import { loadDescription } from '../../src/description/load.ts';
import { runCheck } from '../../src/engine/run-check.ts';
import { RULES } from '../../src/engine/safety.ts';
import { readSettings } from '../../src/engine/settings.ts';
import { newOperationState, newRunState } from '../../src/engine/state.ts';
import { base64 } from '../../src/hosts/direct/host.ts';
import { makePlan } from '../../src/plan/plan.ts';
import { waiversInForce } from '../../src/plan/waivers.ts';
import { configBlock } from '../../src/report/advice.ts';

// The only file of the simulator that knows the product. It runs the real planner and engine against a world in memory.

const ALL_RULES = [...RULES];

/** The names of the safety gate's rules. */
export const GATE_RULES = ALL_RULES.map(({ name }) => name);

/**
 * `world.answer({ method, url, headers, body })` gives `{ status, headers, body }`, with headers as pairs and the body as
 * text. Status 0 is no answer. `world.now()` is its clock, `world.wait(milliseconds)` advances it, and `world.random()`
 * is seeded. `without` names a rule of the gate to switch off. `objected` has the names of the rules that held a
 * request back.
 */
export async function drive(world, { without, ...setup }) {
  const objected = new Set();
  const watched = (rule) => ({
    ...rule,
    objects(reading) {
      const objects = rule.objects(reading);
      if (objects) objected.add(rule.name);
      return objects;
    },
  });
  RULES.splice(0, RULES.length, ...ALL_RULES.filter(({ name }) => name !== without).map(watched));
  try {
    return { ...(await run(world, setup)), objected: [...objected] };
  } finally {
    RULES.splice(0, RULES.length, ...ALL_RULES);
  }
}

async function run(world, { description, config = {}, variables, extended, scenarios }) {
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
    emit(event) {
      if (event.kind === 'left') leftovers.set(event.leftover.resource, event.leftover);
      else if (event.kind === 'removed') leftovers.delete(event.resource);
    },
  };
  const results = [];
  for (const { metadata: operation, checks } of plan.operations) {
    const known = newOperationState();
    for (const { scenario, metadata: check } of checks)
      results.push(await runCheck(host, { api: plan.metadata, operation, scenario, check }, known));
  }
  // The engine turns an error of its own into a result, which no world should see.
  const crashed = results.find(({ finding }) => finding?.cause === 'script-error');
  if (crashed) throw new Error(`${crashed.scenario} crashed on ${crashed.operation}`);
  const operations = plan.operations.map(({ operation, index }) => ({ name: operation.name, index, tags: [] }));
  const selection = { operations: [], tags: [], scenarios: [], extended };
  const waivers = waiversInForce(plan.config, host.environments, world.now());
  const report = { results, operations, selection, waivers, allOperations: { count: operations.length } };
  return { results, leftovers: [...leftovers.values()], advice: () => configBlock(report) };
}
