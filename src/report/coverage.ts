// How much of the API a report covers.
import type { Report, Result } from '../result/result.ts';

/** What narrowed the run, as the user gave it. Empty for a run of everything. */
export function filtersOf({ selection }: Report): string[] {
  const { operations = [], tags = [], scenarios = [], scenariosVariable } = selection ?? {};
  return [
    ...operations.map((glob) => `--operation ${glob}`),
    ...tags.map((glob) => `--tag ${glob}`),
    ...scenarios.map((glob) => `--scenario ${glob}`),
    ...(scenariosVariable === undefined ? [] : [`scenarios=${scenariosVariable}`]),
  ];
}

export function missingShards({ shards }: Report): number[] {
  const covered = new Set(shards?.covered);
  return Array.from({ length: shards?.total ?? 0 }, (_, index) => index + 1).filter((shard) => !covered.has(shard));
}

type Covered = Pick<Report, 'operations' | 'allOperations'>;

/** The description's operations that the report lacks. A report of an earlier release has at most their number. */
export function absentOperations({ operations, allOperations }: Covered): { count: number; names: string[] } {
  const present = new Set(operations.map(({ name }) => name));
  const names = allOperations?.names?.filter((name) => !present.has(name));
  return { count: names?.length ?? Math.max(0, (allOperations?.count ?? 0) - operations.length), names: names ?? [] };
}

/** Whether the description is known to have no operation that the report lacks. */
export function hasAllOperations(report: Covered): boolean {
  return report.allOperations !== undefined && absentOperations(report).count === 0;
}

export function isJudged({ verdict }: Result): boolean {
  return verdict === 'pass' || verdict === 'fail';
}

/** The ids of the scenarios of which no check passed or failed, selected or not. */
export function unjudgedScenarios({ scenarios, unselectedScenarios = [], results }: Report): string[] {
  const judged = new Set(results.filter(isJudged).map(({ scenario }) => scenario));
  return [...scenarios, ...unselectedScenarios].map(({ id }) => id).filter((id) => !judged.has(id));
}

export interface Coverage {
  /** The operations of which at least one check passed or failed. */
  judged: number;
  /** Those of the description, whatever was selected, and those that the config's own checks add. */
  all: number;
}

export function coverageOf(report: Report): Coverage {
  return {
    judged: new Set(report.results.filter(isJudged).map(({ operation }) => operation)).size,
    all: report.operations.length + absentOperations(report).count,
  };
}

/** Such as "43 of 140 operations judged". It is plural even for one, so that one pattern finds it in any log. */
export function coverageText({ judged, all }: Coverage): string {
  return `${judged} of ${all} operations judged`;
}
