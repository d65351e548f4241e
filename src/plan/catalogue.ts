import type { ApiMetadata } from '../engine/metadata.ts';
import { SCENARIO_FILES } from '../engine/scenarios/list.ts';
import { type Scenario, scenariosIn } from '../engine/scenarios/scenario.ts';

/** Every scenario, in the order of the collection and the reports. The roles and the user's checks add theirs. */
export function catalogue(api: Pick<ApiMetadata, 'roles' | 'checks'> = { roles: {} }): Scenario[] {
  return scenariosIn(Object.values(SCENARIO_FILES), api);
}

/** The scenario that shows that an operation works, on which the worth of its refusals rests. */
export function isValidCall({ mandated, expect }: Scenario): boolean {
  return mandated === true && expect === 'success';
}

/** Whether it comes from the config's `checks`. */
export function isOwnCheck({ id }: Pick<Scenario, 'id'>): boolean {
  return id.startsWith('check:');
}
