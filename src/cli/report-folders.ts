// Where reports go unless --report-dir says otherwise.
import { join } from 'node:path';
import { environmentStem } from '../config/environment.ts';
import type { Config } from '../config/schema.ts';
import type { Report } from '../result/result.ts';
import type { RunOptions } from '../run/options.ts';
import { slugOf } from '../text/slug.ts';

export const REPORTS = join('out', 'reports');

/** Where the reports of a whole run go by default. */
export function reportFolder({ api, environment }: Pick<Report, 'api' | 'environment'>): string {
  return join(REPORTS, slugOf(api.slug, 'api'), slugOf(environment, 'default'));
}

/** Where an estate's reports go by default. It is known even when the environment cannot be read. */
export function estateFolder({ name = '' }: Config, { env, shard }: Pick<RunOptions, 'env' | 'shard'>): string {
  const environment = typeof env === 'string' ? environmentStem(env) : '';
  return join(REPORTS, slugOf(name, 'estate'), slugOf(environment, 'default'), shardFolder(shard));
}

/** The folder of a shard's reports, within that of the whole run. */
export function shardFolder(shard: { index: number; total: number } | undefined): string {
  return shard ? `shard-${shard.index}-of-${shard.total}` : '';
}
