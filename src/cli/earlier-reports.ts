import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { besideConfig, DEFAULT_CONFIG, readConfig } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import { discardIndex, discardReports, headOf, isMerge, markUnfinished, type ReportHead } from '../report/discard.ts';
import { claimOf, estateOwner, isSameSource, ownerOf } from '../report/owner.ts';
import type { RunOptions } from '../run/options.ts';
import { selects } from '../text/glob.ts';
import { slugOf } from '../text/slug.ts';
import { warn } from './output.ts';
import { estateFolder, REPORTS, shardFolder } from './report-folders.ts';

type Inputs = Pick<RunOptions, 'config' | 'shard'> & { description?: string; env?: string; api?: string[] };

/** Removes the reports that a run is about to replace. It comes first, so that no way of failing leaves them. */
export async function discardEarlierReports(inputs: Inputs, reportDir: string | undefined): Promise<void> {
  // The run itself reports a config that cannot be read.
  const read = await readConfig(inputs.config).catch(() => undefined);
  const config = read ?? {};
  if (!read || read.apis) {
    const folder = reportDir ?? estateFolder(config, inputs);
    const hadIndex = discardIndex(folder, claimOf(estateOwner(inputs.config ?? DEFAULT_CONFIG), warn));
    if (hadIndex || read) discardApis(folder, ({ api }) => selects(inputs.api ?? [], api.slug));
  }
  const discard = (folder: string, head: ReportHead): void => {
    const isOurs = isSameRun(head, inputs, config) || hasSameDescription(head, inputs, config);
    discardReports(folder, claimOf(isOurs ? ownerOf(head.api) : undefined, warn));
  };
  if (reportDir !== undefined) {
    const head = headOf(reportDir);
    if (!head) return;
    discard(reportDir, head);
    return markUnfinished(reportDir);
  }
  const { index = 1, total = 1 } = inputs.shard ?? {};
  // A shard that cannot exist gets no folder, since no later run would fill it.
  if (config.apis || !(index >= 1 && index <= total)) return;
  // The default folder is named after the API and the environment, whose files may be the very ones at fault.
  // So it is found by what its reports say of themselves.
  for (const folder of foldersIn(REPORTS).flatMap(foldersIn)) {
    const heads = [folder, ...foldersIn(folder)].map((place) => ({ place, head: headOf(place) }));
    if (!heads.some(({ head }) => head && isSameRun(head, inputs, config) && isSameEnvironment(head, inputs))) continue;
    const own = join(folder, shardFolder(inputs.shard));
    for (const { place, head } of heads) {
      if (head && (place === own || (place === folder && isMerge(head)))) discard(place, head);
    }
    markUnfinished(own);
  }
}

/** Removes the reports of some APIs from an estate's folder. */
export function discardApis(folder: string, isReplaced: (head: ReportHead) => boolean): void {
  for (const own of foldersIn(folder)) {
    const head = headOf(own);
    if (head?.api.slug === basename(own) && isReplaced(head)) discardReports(own, claimOf(ownerOf(head.api), warn));
  }
}

/** Whether the report was made from the same config, or with no config from the same description. */
function isSameRun(head: ReportHead, given: Inputs, config: Config): boolean {
  if (head.inputs?.config) {
    if (!isSameSource(head.inputs.config, given.config ?? DEFAULT_CONFIG)) return false;
    if (given.description === undefined) return true;
  }
  return hasSameDescription(head, given, config);
}

function hasSameDescription({ api }: ReportHead, given: Inputs, config: Config): boolean {
  const description = given.description ?? (config.description && besideConfig(config, config.description));
  return isSameSource(api.file, description) && (config.name === undefined || slugOf(config.name, 'api') === api.slug);
}

function isSameEnvironment({ environment, inputs }: ReportHead, { env = 'default' }: Inputs): boolean {
  return environment === env || isSameSource(inputs?.env, env);
}

function foldersIn(folder: string): string[] {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? join(folder, entry.name) : [],
  );
}
