import type { Command } from './command.ts';
import { REPORT_FLAGS } from './flags.ts';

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
  async run({ 'report-dir': reportDir, strict }, paths) {
    (await import('./merge-reports.ts')).mergeAndPublish(paths, reportDir, strict);
  },
};
