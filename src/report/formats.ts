import { join } from 'node:path';
import { marked } from '../files/mark.ts';
import { replaceFile } from '../files/replace.ts';
import type { Report } from '../result/result.ts';
import type { Closing } from './closing.ts';
import { markFinished } from './discard.ts';
import { htmlReport } from './html.ts';
import { jsonReport } from './json.ts';
import { junitReport } from './junit.ts';
import { markdownReport } from './markdown.ts';
import { claimOf, ownerOf } from './owner.ts';
import { inChunks } from './pieces.ts';
import { sarifReport } from './sarif.ts';

/** By file name. Each comes in pieces, so that a large one is never in memory at once. */
const FORMATS: Record<string, (report: Report, closing: Closing, inEstate?: boolean) => Iterable<string>> = {
  'report.json': jsonReport,
  'junit.xml': junitReport,
  'report.sarif': sarifReport,
  'report.html': htmlReport,
  'summary.md': markdownReport,
};

/** `warn` is told of each file that had to be set aside. In an estate, the folder lies beside its index. */
export function writeReports(
  report: Report,
  closing: Closing,
  folder: string,
  warn: (message: string) => void,
  inEstate = false,
): void {
  const owner = ownerOf(report.api);
  for (const [name, render] of Object.entries(FORMATS))
    replaceFile(
      join(folder, name),
      marked(name, inChunks(render(report, closing, inEstate)), owner),
      claimOf(owner, warn),
    );
  markFinished(folder);
}
