import { readdirSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { GatefiveError } from '../errors.ts';
import { readText } from '../files/read.ts';
import type { Report } from '../result/result.ts';
import { summarise } from '../result/summary.ts';
import { asObject, tryJson } from '../text/json.ts';
import { UNFINISHED } from './discard.ts';
import { reportSchema } from './schema.ts';

const NAME = 'report.json';

/** The files that the paths stand for. A search of a folder leaves out what an earlier merge wrote. */
export function findReports(paths: string[], output: string | undefined): string[] {
  return paths.flatMap((path) => {
    const all = search(path);
    if (!all) return [path];
    const unfinished = all.find((file) => basename(file) === UNFINISHED);
    if (unfinished) {
      throw new GatefiveError('report', 'the last run for this folder wrote no report', {
        file: unfinished,
        remedy: 'Run it again. If that run is no longer wanted, delete this file.',
      });
    }
    const others = all.filter((file) => output === undefined || resolve(file) !== resolve(output, NAME));
    if (all.length > 0) return others.length > 0 ? others : all;
    throw new GatefiveError('report', `no ${NAME} in this folder or below it`, {
      file: path,
      remedy: "Give the folder that holds the shards' reports.",
    });
  });
}

/** The innermost reports of a folder: one above others is their merge. Undefined if this is no folder to list. */
function search(folder: string): string[] | undefined {
  try {
    if (!statSync(folder).isDirectory()) return undefined;
    const entries = readdirSync(folder, { withFileTypes: true });
    if (entries.some(({ name }) => name === UNFINISHED)) return [join(folder, UNFINISHED)];
    const below = entries.flatMap((entry) => (entry.isDirectory() && search(join(folder, entry.name))) || []);
    return below.length === 0 && entries.some(({ name }) => name === NAME) ? [join(folder, NAME)] : below.sort();
  } catch {
    // Reading it as a file says what is wrong.
    return undefined;
  }
}

export function readReport(file: string): Report {
  const refusal = (problem: string, place?: string, remedy = `Give a ${NAME} just as "gatefive run" wrote it.`) =>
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
  const report = data as unknown as Report;
  const [problem, place] = contradictionIn(report) ?? [];
  if (problem) throw refusal(problem, place);
  return report;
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
