import { EXTENDED, roleScenario } from './extended.ts';
import { MANDATED } from './mandated.ts';
import type { Scenario } from './scenario.ts';

/** Every scenario, in the order of the collection and the reports. */
export function catalogue(roles: string[]): Scenario[] {
  return [...MANDATED, ...EXTENDED, ...roles.map(roleScenario)];
}

export function isMandated(scenario: Scenario): boolean {
  return MANDATED.includes(scenario);
}

/** The scenario that shows that an operation works, on which the worth of its refusals rests. */
export function isValidCall(scenario: Scenario): boolean {
  return isMandated(scenario) && scenario.expect === 'success';
}
