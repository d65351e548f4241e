import { createHash } from 'node:crypto';
import { isSelected, unknownScenario } from '../engine/selection.ts';
import { GatefiveError } from '../errors.ts';
import type { Check } from '../plan/checks.ts';
import { loadPlan } from '../plan/load.ts';
import { type Plan, withChecks } from '../plan/plan.ts';
import { didYouMean } from '../text/nearest.ts';
import { loadRunEnvironment, type RunEnvironment } from './environment.ts';
import { type RunOptions, verifyOptions } from './options.ts';

/** What a run covers. */
export interface Scope {
  /** Narrowed to the environment's `scenarios` and to the shard. */
  plan: Plan;
  environment: RunEnvironment;
}

export async function loadScope(options: RunOptions): Promise<Scope> {
  verifyOptions(options);
  const whole = await loadPlan(options);
  return scopeOf(whole, loadRunEnvironment(whole.config, options), options);
}

export function scopeOf(whole: Plan, environment: RunEnvironment, options: RunOptions): Scope {
  const listed = options.scenarios?.length ? undefined : environment.settings.scenarios;
  verifyListed(listed, whole);
  const { index = 1, total = 1 } = options.shard ?? {};
  // By the name's hash, so that adding an operation moves no other.
  const isInShard = (name: string): boolean =>
    total === 1 || createHash('sha256').update(name).digest().readUInt32BE() % total === index - 1;
  const named = (check: Check): Check =>
    listed?.includes(check.scenario.id) ? { ...check, metadata: { ...check.metadata, named: true } } : check;
  const selected = whole.operations.map((planned) =>
    listed
      ? withChecks(planned, planned.checks.filter(({ metadata }) => isSelected(metadata, listed)).map(named))
      : planned,
  );
  const used = new Set(selected.flatMap(({ checks }) => checks.map(({ scenario }) => scenario)));
  const scenarios = whole.scenarios.filter((scenario) => !listed || listed.includes(scenario.id) || used.has(scenario));
  const unselected = [...whole.scenarios.filter((scenario) => !scenarios.includes(scenario)), ...whole.unselected];
  const operations = selected.filter(({ operation, checks }) => checks.length > 0 && isInShard(operation.name));
  return { plan: { ...whole, scenarios, unselected, operations }, environment };
}

/** As in stock Newman, the variable takes ids of the collection's scenarios, and no globs. */
function verifyListed(listed: string[] | undefined, { scenarios }: Plan): void {
  const known = scenarios.map(({ id }) => id);
  const unknown = unknownScenario(listed, known);
  if (unknown === undefined) return;
  throw new GatefiveError('environment', `the variable scenarios names "${unknown}", which is not in this run`, {
    remedy: `${didYouMean(unknown, known)}An extended scenario needs --extended.`,
  });
}
