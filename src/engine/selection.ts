import type { Host } from './host.ts';
import { type Judgement, skipped } from './judgement.ts';
import type { CheckMetadata, CheckWaiver, OperationMetadata } from './metadata.ts';

// Which checks are sent: the `scenarios` variable, the config's excuses, and waivers.

/** An entry of the `scenarios` variable that is no scenario. It would otherwise select nothing, and look green. */
export function unknownScenario(listed: string[] | undefined, known: string[]): string | undefined {
  return listed?.length === 0 ? '' : listed?.find((id) => !known.includes(id));
}

export function isSelected({ scenario, replaces = [] }: CheckMetadata, listed: string[] | undefined): boolean {
  return !listed || [scenario, ...replaces].some((id) => listed.includes(id));
}

/** A waiver holds to the end of its last day, in UTC. */
export function hasExpired({ until }: Pick<CheckWaiver, 'until'>, now: number): boolean {
  return until !== undefined && new Date(now).toISOString().slice(0, 10) > until;
}

export function appliesIn({ environments }: CheckWaiver, names: string[]): boolean {
  return environments?.some((source) => names.some((name) => new RegExp(source).test(name))) ?? true;
}

export function waiverAmong(waivers: CheckWaiver[] | undefined, host: Host): CheckWaiver | undefined {
  return waivers?.find((one) => appliesIn(one, host.environments) && !hasExpired(one, host.now()));
}

/** The judgement of a check that the config keeps from being sent, if it does. */
export function excuseOf({ excused, waivers }: CheckMetadata, host: Host): Judgement | undefined {
  const waiver = waiverAmong(waivers, host);
  if (waiver) return skipped('waived', `Waived: ${waiver.reason}`);
  return excused === undefined ? undefined : skipped('excused', excused);
}

/** Whether the config lets the operation's valid call be made, for a scenario that cannot do without it. */
export function allowsValidCall({ success }: OperationMetadata, host: Host): boolean {
  return success === undefined || !excuseOf(success, host);
}

/** Whether it is selected too. If it is not, no control makes it merely to confirm a pass. */
export function runsSuccess(operation: OperationMetadata, host: Host): boolean {
  const { success } = operation;
  return success !== undefined && isSelected(success, host.settings.scenarios) && allowsValidCall(operation, host);
}
