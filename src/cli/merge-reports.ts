import { join } from 'node:path';
import { discardReports, headOf, isMerge } from '../report/discard.ts';
import { findReports } from '../report/find.ts';
import { mergeReports, type ReportFile, verifyNotOutdated } from '../report/merge.ts';
import { claimOf, isSameSource, ownerOf } from '../report/owner.ts';
import { readReport, tryReport } from '../report/read.ts';
import { warn, warnAll } from './output.ts';
import { publish } from './publish.ts';
import { reportFolder } from './report-folders.ts';

export function mergeAndPublish(paths: string[], reportDir: string | undefined, strict: boolean | undefined): void {
  const read: ReportFile[] = [];
  let inputs = paths;
  const orDiscard = <Value>(folder: string | undefined, work: () => Value): Value => {
    try {
      return work();
    } catch (error) {
      if (folder !== undefined) discardEarlierMerge(folder, inputs, read[0]);
      throw error;
    }
  };
  const { passedOver } = orDiscard(reportDir, () => {
    const found = findReports(paths, reportDir);
    inputs = found.parts;
    for (const file of inputs) read.push({ file, report: readReport(file) });
    return found;
  });
  // There is at least one path, and each path gives a file or an error.
  const parts = read as [ReportFile, ...ReportFile[]];
  const folder = reportDir ?? reportFolder(parts[0].report);
  // This refusal discards nothing, since the report that stands is the newer one.
  for (const file of new Set([...passedOver, join(folder, 'report.json')])) {
    const report = tryReport(file);
    if (report) verifyNotOutdated(parts, { file, report });
  }
  const merged = orDiscard(folder, () => mergeReports(parts));
  warnAll(merged.warnings);
  publish(merged, folder, { strict, merged: true });
}

/** An earlier merge must not pass for the result of one that was refused. It stays if it is one of the inputs. */
function discardEarlierMerge(folder: string, inputs: string[], part: ReportFile | undefined): void {
  const isInput = inputs.some((path) => isSameSource(path, folder) || isSameSource(path, join(folder, 'report.json')));
  const head = isInput ? undefined : headOf(folder);
  if (head && isMerge(head)) discardReports(folder, claimOf(part && ownerOf(part.report.api), warn));
}
