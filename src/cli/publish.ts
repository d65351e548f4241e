import { closingOf, type Demands } from '../report/closing.ts';
import { writeReports } from '../report/formats.ts';
import { terminalReport } from '../report/terminal.ts';
import type { Report } from '../result/result.ts';
import { EXIT } from './exit.ts';
import { hasColour, warn } from './output.ts';

/** Writes a report's files, prints it and sets the exit code. */
export function publish(report: Report, folder: string, demands: Demands): void {
  const closing = closingOf(report, demands);
  let written: string | undefined;
  try {
    writeReports(report, closing, folder, warn);
    written = folder;
  } finally {
    // A full disk must not cost the user the result of a long run.
    process.stdout.write(terminalReport(report, closing, { colour: hasColour(), folder: written }));
  }
  process.exitCode = EXIT[closing.conclusion];
}
