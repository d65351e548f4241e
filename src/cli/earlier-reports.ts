import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { besideConfig, DEFAULT_CONFIG, readConfig } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import {
  discardIndex,
  discardMerge,
  discardReports,
  headOf,
  markUnfinished,
  type ReportHead,
} from '../report/discard.ts';
import type { RunOptions } from '../run/options.ts';
import { selects } from '../text/glob.ts';
import { slugOf } from '../text/slug.ts';
import { estateFolder, REPORTS, shardFolder } from './publish.ts';

type Inputs = Pick<RunOptions, 'config' | 'shard'> & { description?: string; env?: string; api?: string[] };

/** Removes the reports that a run is about to replace. It comes first, so that no way of failing leaves them. */
export async function discardEarlierReports(inputs: Inputs, reportDir: string | undefined): Promise<void> {
  // The run itself reports a config that cannot be read.
  const read = await readConfig(inputs.config).catch(() => undefined);
  const config = read ?? {};
  if (!read || read.apis) {
    const folder = reportDir ?? estateFolder(config, inputs);
    if (discardIndex(folder) || read) discardApis(folder, ({ api }) => selects(inputs.api ?? [], api.slug));
  }
  if (reportDir !== undefined) {
    if (discardReports(reportDir)) markUnfinished(reportDir);
    return;
  }
  if (config.apis) return;
  // The default folder is named after the API and the environment, whose files may be the very ones at fault.
  // So it is found by what its reports say of themselves.
  for (const folder of foldersIn(REPORTS).flatMap(foldersIn)) {
    const heads = [folder, ...foldersIn(folder)].map(headOf);
    if (!heads.some((head) => head && isSameApi(head, inputs, config) && isSameEnvironment(head, inputs))) continue;
    const { index = 1, total = 1 } = inputs.shard ?? {};
    // A shard that cannot exist gets no folder, since no later run would fill it.
    if (!(index >= 1 && index <= total)) continue;
    const own = join(folder, shardFolder(inputs.shard));
    discardMerge(folder, []);
    discardReports(own);
    markUnfinished(own);
  }
}

/** Removes the reports of some APIs from an estate's folder. */
export function discardApis(folder: string, isReplaced: (head: ReportHead) => boolean): void {
  for (const own of foldersIn(folder)) {
    const head = headOf(own);
    if (head?.api.slug === basename(own) && isReplaced(head)) discardReports(own);
  }
}

function isSameApi({ api, inputs }: ReportHead, given: Inputs, config: Config): boolean {
  if (inputs?.config) {
    if (!isSamePath(inputs.config, given.config ?? DEFAULT_CONFIG)) return false;
    if (given.description === undefined) return true;
  }
  const description = given.description ?? (config.description && besideConfig(config, config.description));
  return isSamePath(api.file, description) && (config.name === undefined || slugOf(config.name, 'api') === api.slug);
}

function isSameEnvironment({ environment, inputs }: ReportHead, { env = 'default' }: Inputs): boolean {
  return environment === env || isSamePath(inputs?.env, env);
}

export function isSamePath(one: string | undefined, other: string | undefined): boolean {
  return one !== undefined && other !== undefined && resolve(one) === resolve(other);
}

function foldersIn(folder: string): string[] {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? join(folder, entry.name) : [],
  );
}
