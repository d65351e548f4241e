import type { Report, ReportedOperation, ReportedScenario, Result } from '../result/result.ts';
import { distinct, groupBy } from '../text/lists.ts';
import { type Mark, markOf } from './mark.ts';

export interface Row {
  operation: ReportedOperation;
  /** One for each scenario. Empty where it does not apply or was not run. */
  cells: (Result | undefined)[];
}

export function* rowsOf({ operations, results }: Report, scenarios: ReportedScenario[]): Iterable<Row> {
  const byOperation = groupBy(results, ({ operation }) => operation);
  for (const operation of operations) {
    const own = new Map(byOperation.get(operation.name)?.map((result) => [result.scenario, result]));
    yield { operation, cells: scenarios.map(({ id }) => own.get(id)) };
  }
}

/** With more scenarios than this, a table in text has no room for a column each, and counts its verdicts instead. */
export const MOST_TEXT_COLUMNS = 6;

export interface Pattern {
  /** One for each of the report's scenarios. */
  marks: (Mark | undefined)[];
  operations: [string, ...string[]];
}

const SEVERITY: Mark[] = ['pass', 'skipped', 'unconfirmed', 'inconclusive', 'fail'];

/** A row for each operation; where those are too many, for each set of operations with the same verdicts, the worst first. */
export function patternsOf(report: Report, mostRows: number): { patterns: Pattern[]; omitted: number } {
  const rows = Array.from(rowsOf(report, report.scenarios), ({ operation, cells }) => ({
    marks: cells.map((cell) => cell && markOf(cell)),
    operations: [operation.name] as Pattern['operations'],
  }));
  if (rows.length <= mostRows) return { patterns: rows, omitted: 0 };
  const severity = ({ marks }: Pattern): number => SEVERITY.findLastIndex((mark) => marks.includes(mark));
  const patterns = [...groupBy(rows, ({ marks }) => marks.join()).values()]
    .map(
      ([{ marks, operations }, ...rest]): Pattern => ({
        marks,
        operations: [...operations, ...rest.flatMap((row) => row.operations)],
      }),
    )
    .sort((a, b) => severity(b) - severity(a) || b.operations.length - a.operations.length);
  const omitted = patterns.slice(mostRows).reduce((sum, { operations }) => sum + operations.length, 0);
  return { patterns: patterns.slice(0, mostRows), omitted };
}

/** The ids of the scenarios that have a mark in a row. */
export function scenariosWith(mark: Mark, { marks }: Pattern, { scenarios }: Report): string[] {
  return scenarios.filter((_, index) => marks[index] === mark).map(({ id }) => id);
}

export function tagsIn(operations: ReportedOperation[]): string[] {
  return distinct(operations.flatMap(({ tags }) => tags)).sort();
}

/** Whether a scenario is a column of the role matrix. */
export function isRole({ id }: ReportedScenario): boolean {
  return id.startsWith('role:');
}
