import { closeSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { besideConfig, loadConfig } from '../config/load.ts';
import { GatefiveError } from '../errors.ts';
import { type BaselineEntry, markKnown, updatedBaseline } from '../report/baseline.ts';
import { readBaseline, writeBaseline } from '../report/baseline-file.ts';
import type { Report } from '../result/result.ts';
import type { RunOptions } from '../run/options.ts';
import { run } from '../run/run.ts';
import { counted } from '../text/counting.ts';
import { EXIT } from './exit.ts';
import { complain } from './output.ts';
import { showProgress } from './progress.ts';
import { publish, reportFolder, shardFolder } from './publish.ts';

interface ReportFlags {
  reportDir?: string;
  strict?: boolean;
  baseline?: string;
  updateBaseline?: boolean;
}

export async function runAndReport(options: RunOptions, flags: ReportFlags): Promise<void> {
  const { reportDir, strict, updateBaseline } = flags;
  const file = await baselineFile(options, flags);
  const read = (path: string): BaselineEntry[] => (updateBaseline && !existsSync(path) ? [] : readBaseline(path));
  // A file that is no baseline is refused before anything is sent.
  const baseline = file === undefined ? [] : read(file);

  const report = await run({ ...options, signal: interruptionSignal(), onEvent: showProgress() });
  const folder = reportDir ?? join(reportFolder(report), shardFolder(options.shard));
  let shown: Report = file === undefined ? report : markKnown(report, file, baseline);
  try {
    if (file === undefined || !updateBaseline) return;
    // It is read again, since another shard may have updated it meanwhile.
    const entries = updatedBaseline(report, read(file));
    writeBaseline(file, entries);
    shown = markKnown(report, file, [...baseline, ...entries]);
    complain(`${file} now lists ${counted(entries.length, 'known result')}.`);
  } finally {
    // A baseline that cannot be written must not cost the user the result of a long run.
    publish(shown, folder, { strict });
  }
  if (!report.interrupted) process.exitCode = EXIT.held;
}

async function baselineFile(
  options: RunOptions,
  { baseline, updateBaseline }: ReportFlags,
): Promise<string | undefined> {
  if (baseline !== undefined) return baseline;
  const config = await loadConfig(options.config);
  if (config.baseline !== undefined) return besideConfig(config, config.baseline);
  if (!updateBaseline) return undefined;
  throw new GatefiveError('usage', 'no baseline to update', {
    remedy: 'Name its file with --baseline, or as baseline in the config.',
  });
}

/** Aborts on Ctrl-C, on a request to end, and when the terminal is closed. */
function interruptionSignal(): AbortSignal {
  const interruption = new AbortController();
  let interruptedAt = 0;
  const stop = (): void => {
    if (interruption.signal.aborted) return;
    interruptedAt = Date.now();
    complain('\nStopping, and removing test data. Press Ctrl-C again to leave at once.');
    interruption.abort();
  };
  const stopOrLeave = (): void => {
    // npm passes on a Ctrl-C that its child has already had, so one press can arrive twice.
    if (interruption.signal.aborted && Date.now() - interruptedAt > 1000) process.exit(EXIT.interrupted);
    stop();
  };
  // A closed terminal may send its signal more than once, and every write to it fails.
  process.on('SIGINT', stopOrLeave).on('SIGTERM', stopOrLeave).on('SIGHUP', stop);
  process.stderr.on('error', () => {});
  // As it exits, Node restores the settings of each terminal that it still has open, and aborts if one is gone.
  process.once('SIGHUP', () =>
    process.once('exit', () => {
      for (const descriptor of [0, 1, 2]) closeSync(descriptor);
    }),
  );
  return interruption.signal;
}
