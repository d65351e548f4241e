import { ACCESS_FAULTS } from './access.ts';
import { DETOUR_FAULTS } from './detours.ts';
import { ISOLATION_FAULTS } from './isolation.ts';
import { firstReason, whyNoRealCall } from './limits.ts';

/**
 * By kind. A fault has:
 * - `scenario`, which claims to find it on the operation where it is planted
 * - `breaks`, the name of the check that the world's layers then leave out
 * - `needs`, the values that traits must have, and `on`, which operations can have it. These keep it out of worlds in
 *   which nobody could tell it from outside.
 * - `exempt`, the reason why it can be doubted there but not shown.
 */
export const FAULTS = { ...ACCESS_FAULTS, ...ISOLATION_FAULTS, ...DETOUR_FAULTS };

export const fits = (fault, operation, world) =>
  operation.access === 'roles' &&
  Object.entries(fault.needs ?? {}).every(([name, allowed]) => allowed.includes(world.traits[name])) &&
  Boolean(fault.on?.(operation, world) ?? !fault.on);

/** The fault of the trait `fault: "<kind> on <operation>"`, if it fits. */
export function plantedFault(world) {
  const [kind, id] = world.traits.fault?.split(' on ') ?? [];
  const operation = world.operations.find((one) => one.id === id);
  return operation && fits(FAULTS[kind], operation, world) ? { ...FAULTS[kind], kind, operation } : undefined;
}

/** Why the fault's check need not fail in this world. It must still be no confirmed pass. */
export function whyExempt(world) {
  const { traits, fault } = world;
  return firstReason(
    traits.writes !== 'own' && 'the run makes no real writes',
    traits.outage && 'an outage may hit the call that would show it',
    traits.envelope === 'always200' && 'where every status is 200, the promise is only that the run is not green',
    traits.unsaid === 'vendor' && 'the config does not say what the gateway should answer',
    whyNoRealCall(world, fault.operation),
    fault.exempt?.(fault.operation, world),
  );
}
