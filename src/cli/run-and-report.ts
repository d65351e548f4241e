import { join } from 'node:path';
import { loadConfig } from '../config/load.ts';
import type { RunOptions } from '../run/options.ts';
import { run } from '../run/run.ts';
import { EXIT } from './exit.ts';
import { interruptionSignal } from './interruption.ts';
import { type BaselineFlags, KnownFailures } from './known-failures.ts';
import { showProgress } from './progress.ts';
import { publish } from './publish.ts';
import { reportFolder, shardFolder } from './report-folders.ts';

export interface ReportFlags extends BaselineFlags {
  reportDir?: string;
  strict?: boolean;
}

export async function runAndReport(options: RunOptions, flags: ReportFlags): Promise<void> {
  const { reportDir, strict, updateBaseline } = flags;
  const known = new KnownFailures(flags);
  const file = known.open(await loadConfig(options.config));
  const report = await run({ ...options, signal: interruptionSignal(), onEvent: showProgress() });
  const folder = reportDir ?? join(reportFolder(report), shardFolder(options.shard));
  known.apply(report, file, (shown) => {
    known.announce();
    publish(shown, folder, { strict });
  });
  if (updateBaseline && !report.interrupted) process.exitCode = EXIT.held;
}
