import { GatefiveError } from '../errors.ts';
import type { Report, RunSelection } from '../result/result.ts';
import { summarise } from '../result/summary.ts';
import { distinct, groupBy } from '../text/lists.ts';
import { filtersOf, hasAllOperations } from './coverage.ts';

export interface ReportFile {
  file: string;
  report: Report;
}

/** What the parts of one run have in common. Undefined where a report does not say. */
const SHARED: Record<string, (report: Report) => string | undefined> = {
  API: ({ api }) => api.slug,
  description: ({ api }) => `SHA-256 ${api.sha256}`,
  environment: ({ environment }) => environment,
  'number of shards': ({ shards }) => String(shards?.total ?? 'none'),
  'write level': ({ writes }) => writes,
  'list of scenarios': ({ scenarios }) => scenarios.map(({ id }) => id).join(', '),
  // Parts that are not shards can differ only by their selections, and their merge still shows as narrowed.
  selection: (report) => report.shards && inAnyOrder(filtersOf(report)),
  'list of waivers': ({ waivers }) =>
    inAnyOrder(
      waivers.map(
        ({ operations, scenarios }) => `${scenarios ?? 'all scenarios'} on ${operations ?? 'all operations'}`,
      ),
    ),
  'list of operations, with what the config excuses': ({ allOperations }) =>
    allOperations && `SHA-256 ${allOperations.sha256}`,
  'list of expectations that accept a 2xx': ({ weakExpectations }) =>
    weakExpectations &&
    inAnyOrder(weakExpectations.map(({ operations, scenario }) => `${scenario} on ${operations ?? 'all operations'}`)),
};

function inAnyOrder(items: string[]): string {
  return distinct(items).sort().join('; ') || 'none';
}

/** The report that one run of all the parts would have given. */
export function mergeReports(parts: [ReportFile, ...ReportFile[]]): Report {
  verifyOneRun(parts);
  const reports = parts
    .map(({ report }) => report)
    .sort((a, b) => (a.shards?.covered[0] ?? 0) - (b.shards?.covered[0] ?? 0));
  const [first = parts[0].report] = reports;
  const operations = reports.flatMap((report) => report.operations).sort((a, b) => a.index - b.index);
  const byOperation = groupBy(
    reports.flatMap((report) => report.results),
    ({ operation }) => operation,
  );
  const results = operations.flatMap(({ name }) => byOperation.get(name) ?? []);
  const times = reports
    .flatMap(({ startedAt, finishedAt }) => [startedAt, finishedAt])
    .sort((a, b) => Date.parse(a) - Date.parse(b));
  const covered = reports.flatMap(({ shards }) => shards?.covered ?? []).sort((a, b) => a - b);
  const targets = distinct(reports.map(({ target }) => `${target.gateway} with ${target.backend}`));
  const waivers = groupBy(
    reports.flatMap((report) => report.waivers),
    (waiver) => JSON.stringify(waiver),
  );
  const baseline = reports.find((report) => report.baseline)?.baseline;
  return {
    ...first,
    startedAt: times[0] ?? first.startedAt,
    finishedAt: times.at(-1) ?? first.finishedAt,
    shards: first.shards && { covered, total: first.shards.total },
    interrupted: reports.some(({ interrupted }) => interrupted),
    summary: summarise(results),
    selection: mergedSelection(reports, operations),
    operations,
    results,
    waivers: [...waivers.values()].map(([waiver]) => waiver),
    weakExpectations: reports.find(({ weakExpectations }) => weakExpectations)?.weakExpectations,
    baseline: baseline && { ...baseline, fixed: reports.flatMap((report) => report.baseline?.fixed ?? []) },
    leftovers: reports.flatMap(({ leftovers }) => leftovers),
    warnings: distinct([
      ...reports.flatMap(({ warnings }) => warnings),
      ...(targets.length > 1 ? [`The merged reports have different targets: ${targets.join('; ')}.`] : []),
    ]),
  };
}

function mergedSelection(reports: Report[], operations: Report['operations']): RunSelection | undefined {
  const selection = reports.find((report) => report.selection)?.selection;
  if (!selection || distinct(reports.map((report) => inAnyOrder(filtersOf(report)))).length === 1) return selection;
  const whole = reports.some(({ allOperations }) => hasAllOperations({ operations, allOperations }));
  return { ...selection, tags: [], operations: whole ? [] : operations.map(({ name }) => name) };
}

function verifyOneRun(parts: ReportFile[]): void {
  for (const [what, read] of Object.entries(SHARED)) {
    const [first, ...others] = parts.filter(({ report }) => read(report) !== undefined);
    const other = first && others.find(({ report }) => read(report) !== read(first.report));
    if (!other) continue;
    const problem = `its ${what} (${read(other.report)}) is not that of ${first.file} (${read(first.report)})`;
    throw new GatefiveError('report', problem, {
      file: other.file,
      remedy:
        what === 'API'
          ? "Merge one API at a time. For an estate's shards, give that API's folder in each: shard-*/<slug>."
          : 'Merge only the reports of one run, made with one config and the same flags. Remove those of earlier runs.',
    });
  }
  const holders = new Map<string, string>();
  for (const { file, report } of parts) {
    const shards = report.shards?.covered.map((shard) => `shard ${shard}`) ?? [];
    for (const held of [...shards, ...report.operations.map(({ name }) => name)]) {
      const holder = holders.get(held);
      if (holder !== undefined) {
        throw new GatefiveError('report', `a duplicate: ${held} is also in ${holder}`, {
          file,
          remedy: 'Give each shard once.',
        });
      }
      holders.set(held, file);
    }
  }
}

/** Refuses parts that are older than another report of the same operations, which they would replace or hide. */
export function verifyNotOutdated(parts: ReportFile[], { file, report: other }: ReportFile): void {
  const covered = new Set(other.operations.map(({ name }) => name));
  const inCommon = ({ report }: ReportFile): number => report.operations.filter(({ name }) => covered.has(name)).length;
  const rivals = parts.filter(
    (part) =>
      part.report.api.slug === other.api.slug && part.report.environment === other.environment && inCommon(part) > 0,
  );
  const endedBefore = (time: string): ReportFile[] =>
    rivals.filter(({ report }) => Date.parse(report.finishedAt) < Date.parse(time));
  // Parts that together stand for the whole of a merge must include its latest shard, or a later one.
  const older = endedBefore(other.finishedAt);
  const isAllOlder = older.reduce((sum, part) => sum + inCommon(part), 0) >= covered.size;
  const [outdated] = isAllOlder ? older : endedBefore(other.startedAt);
  if (!outdated) return;
  throw new GatefiveError('report', `it is outdated: ${file} is from a later run (${other.finishedAt})`, {
    file: outdated.file,
    remedy: `Read that report, or run the shards again. To merge these anyway, name their files and another --report-dir.`,
  });
}
