import type { Config } from '../config/schema.ts';
import type { Operation } from '../description/api.ts';
import type { CheckWaiver } from '../engine/metadata.ts';
import type { Scenario } from '../engine/scenarios/scenario.ts';
import { appliesIn, hasExpired } from '../engine/selection.ts';
import type { Waiver } from '../result/result.ts';
import { globSource } from '../text/glob.ts';
import { matching, operationNames } from './selection.ts';

export type FindWaivers = (operation: Operation, scenario: Scenario) => CheckWaiver[];

/** Which waivers cover a check. Their environments and dates are looked at later, since one collection serves them all. */
export function waiverFinder(
  { waivers = [], file }: Config,
  operations: Operation[],
  scenarios: Scenario[],
): FindWaivers {
  const covered = waivers.flatMap((waiver, index) => {
    const where = (key: string) => ({ code: 'config', file, place: `waivers.${index}.${key}` }) as const;
    if (isEmpty(waiver)) return [];
    return {
      waiver: forEngine(waiver),
      operations: matching(operations, operationNames, waiver.operations, 'operation', where('operations')),
      scenarios: matching(scenarios, ({ id }) => [id], waiver.scenarios, 'scenario', where('scenarios')),
    };
  });
  return (operation, scenario) =>
    covered
      .filter((entry) => entry.operations.has(operation) && entry.scenarios.has(scenario))
      .map(({ waiver }) => waiver);
}

/** The waivers that hold today, in the environment that has these names. */
export function waiversInForce({ waivers = [] }: Config, names: string[], now: number): Waiver[] {
  return waivers.filter(
    (waiver) => !isEmpty(waiver) && appliesIn(forEngine(waiver), names) && !hasExpired(waiver, now),
  );
}

export function emptyWaivers({ waivers = [] }: Config): string[] {
  return waivers.flatMap((waiver, index) =>
    isEmpty(waiver) ? `waivers.${index} has an empty list, so it waives nothing. Leave the key out to mean all.` : [],
  );
}

export function expiredWaivers({ waivers = [] }: Config, names: string[], now: number): string[] {
  return waivers.flatMap((waiver, index) =>
    appliesIn(forEngine(waiver), names) && hasExpired(waiver, now)
      ? `waivers.${index} expired on ${waiver.until}, so it waives nothing. Its reason was: ${waiver.reason}`
      : [],
  );
}

/** An empty list names nothing. It is not the same as no list, which means all. */
function isEmpty({ operations, scenarios, environments }: Waiver): boolean {
  return [operations, scenarios, environments].some((list) => list?.length === 0);
}

function forEngine({ reason, environments, until }: Waiver): CheckWaiver {
  return { reason, environments: environments?.map(globSource), until };
}
