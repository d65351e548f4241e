import { join } from 'node:path';
import { environmentStem } from '../config/environment.ts';
import type { Config } from '../config/schema.ts';
import { closingOf, type Demands } from '../report/closing.ts';
import { writeReports } from '../report/formats.ts';
import { terminalReport } from '../report/terminal.ts';
import type { Report } from '../result/result.ts';
import type { RunOptions } from '../run/options.ts';
import { slugOf } from '../text/slug.ts';
import { EXIT } from './exit.ts';

/** Writes a report's files, prints it and sets the exit code. */
export function publish(report: Report, folder: string, demands: Demands): void {
  const closing = closingOf(report, demands);
  let written: string | undefined;
  try {
    writeReports(report, closing, folder);
    written = folder;
  } finally {
    // A full disk must not cost the user the result of a long run.
    process.stdout.write(terminalReport(report, closing, { colour: hasColour(), folder: written }));
  }
  process.exitCode = EXIT[closing.conclusion];
}

export function hasColour(): boolean {
  return process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}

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
