import { GatefiveError } from '../errors.ts';
import { MARK_FIELD } from '../files/mark.ts';
import { readText } from '../files/read.ts';
import type { Report } from '../result/result.ts';
import { summarise } from '../result/summary.ts';
import { asObject, tryJson } from '../text/json.ts';
import { reportSchema } from './schema.ts';

export function readReport(file: string): Report {
  const refusal = (problem: string, place?: string, remedy = 'Give a report.json just as "gatefive run" wrote it.') =>
    new GatefiveError('report', problem, { file, place, remedy });
  const data = tryJson(readText(file, 'report'));
  if (data === undefined) throw refusal('not valid JSON');
  const { formatVersion } = asObject(data);
  if (typeof formatVersion !== 'number') throw refusal('not a gatefive report');
  if (formatVersion > 1)
    throw refusal(`its format, version ${formatVersion}, is too new`, undefined, 'Upgrade gatefive.');
  const issue = reportSchema.safeParse(data).error?.issues[0];
  if (issue) throw refusal(issue.message, issue.path.join('.'));
  // Not zod's copy, so that the keys keep their order.
  const { [MARK_FIELD]: _, ...fields } = asObject(data);
  const report = fields as unknown as Report;
  const [problem, place] = contradictionIn(report) ?? [];
  if (problem) throw refusal(problem, place);
  return report;
}

/** Undefined if the file is missing, or is no report. */
export function tryReport(file: string): Report | undefined {
  try {
    return readReport(file);
  } catch (error) {
    if (error instanceof GatefiveError) return undefined;
    throw error;
  }
}

function contradictionIn({ operations, scenarios, results, summary, shards }: Report): [string, string] | undefined {
  if (shards?.covered.some((shard) => shard > shards.total)) return ['a shard is beyond the total', 'shards'];
  const names = new Set(operations.map(({ name }) => name));
  const ids = new Set(scenarios.map(({ id }) => id));
  const seen = new Set<string>();
  for (const [index, { operation, scenario }] of results.entries()) {
    const place = `results.${index}`;
    if (!names.has(operation) || !ids.has(scenario)) return ['its operation or scenario is not listed', place];
    if (seen.size === seen.add(`${operation}\n${scenario}`).size) return ['this check stands twice', place];
  }
  const agrees = Object.entries(summarise(results)).every(([key, count]) => asObject(summary)[key] === count);
  return agrees ? undefined : ['the counts are not those of the results', 'summary'];
}
