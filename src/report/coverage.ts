// How much of the API a report covers.
import type { Report } from '../result/result.ts';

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

/** Whether the description has no operation that the report lacks. */
export function hasAllOperations({ operations, allOperations }: Report): boolean {
  return operations.length === allOperations?.count;
}
