import type { InferredOptionTypes } from 'yargs';
import type { ReportFile } from '../report/merge.ts';
import type { Command } from './command.ts';
import { REPORT_FLAGS } from './flags.ts';
import { warnAll } from './output.ts';

export const reportCommand: Command<typeof REPORT_FLAGS> = {
  name: 'report',
  summary: 'merge the reports of shards into one set',
  operands: {
    usage: '<report.json...>',
    meaning: 'the files, or folders to search for them',
    least: 1,
    most: Infinity,
  },
  flags: REPORT_FLAGS,
  epilogue: `Examples:
  gatefive report out/reports/users/test
  gatefive report a/report.json b/report.json --report-dir merged`,
  run: merge,
};

async function merge(flags: InferredOptionTypes<typeof REPORT_FLAGS>, paths: string[]): Promise<void> {
  const { 'report-dir': reportDir, strict } = flags;
  const [{ findReports, readReport }, { mergeReports }, { discardMerge }, { publish, reportFolder }] =
    await Promise.all([
      import('../report/read.ts'),
      import('../report/merge.ts'),
      import('../report/discard.ts'),
      import('./publish.ts'),
    ]);
  let [files, folder] = [paths, reportDir];
  try {
    files = findReports(paths, reportDir);
    // There is at least one path, and each path gives a file or an error.
    const parts = files.map((file) => ({ file, report: readReport(file) })) as [ReportFile, ...ReportFile[]];
    folder ??= reportFolder(parts[0].report);
    const report = mergeReports(parts);
    warnAll(report.warnings);
    publish(report, folder, { strict, merged: true });
  } catch (error) {
    if (folder !== undefined) discardMerge(folder, files);
    throw error;
  }
}
