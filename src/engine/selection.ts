import type { Context } from './context.ts';
import type { CheckMetadata, CheckWaiver } from './metadata.ts';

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

/** Why a check is skipped without being sent, if it is. */
export function excuseOf(
  { excused, waivers }: Pick<CheckMetadata, 'excused' | 'waivers'>,
  environments: string[],
  now: number,
): string | undefined {
  const waiver = waivers?.find((one) => appliesIn(one, environments) && !hasExpired(one, now));
  return waiver ? `Waived: ${waiver.reason}` : excused;
}

/** Whether the operation's valid call is selected and not excused. If it is not, no control makes it either. */
export function runsSuccess({ operation: { success }, settings, host }: Context): boolean {
  return (
    success !== undefined &&
    isSelected(success, settings.scenarios) &&
    !excuseOf(success, host.environments, host.now())
  );
}
