import { join } from 'node:path';
import { writeWhole } from '../files/write.ts';
import type { Report } from '../result/result.ts';
import type { Closing } from './closing.ts';
import { markFinished } from './discard.ts';
import { htmlReport } from './html.ts';
import { jsonReport } from './json.ts';
import { junitReport } from './junit.ts';
import { markdownReport } from './markdown.ts';
import { inChunks } from './pieces.ts';
import { sarifReport } from './sarif.ts';

/** By file name. Each comes in pieces, so that a large one is never in memory at once. */
const FORMATS: Record<string, (report: Report, closing: Closing) => Iterable<string>> = {
  'report.json': jsonReport,
  'junit.xml': junitReport,
  'report.sarif': sarifReport,
  'report.html': htmlReport,
  'summary.md': markdownReport,
};

export function writeReports(report: Report, closing: Closing, folder: string): void {
  for (const [name, render] of Object.entries(FORMATS))
    writeWhole(join(folder, name), inChunks(render(report, closing)));
  markFinished(folder);
}
