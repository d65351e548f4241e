// Removing the reports of an earlier run, so that they cannot pass for those of a run that wrote none.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chunksOf } from '../files/chunks.ts';
import { hasMark } from '../files/mark.ts';
import { type Claim, discardFile, removeFile } from '../files/replace.ts';
import { writeIfAbsent } from '../files/write.ts';
import type { Report } from '../result/result.ts';
import { tryJson } from '../text/json.ts';
import { reportSchema } from './schema.ts';

/** Stands in a folder from the removal of its reports until new ones are written. */
export const UNFINISHED = 'report.unfinished';

/** What a run writes beside its report.json. */
const OTHER_FORMATS = ['junit.xml', 'report.sarif', 'report.html', 'summary.md'];

export const INDEX_SIGNATURE = '<!-- gatefive: the index of an estate -->';

const headSchema = reportSchema.pick({ formatVersion: true, api: true, environment: true, inputs: true, shards: true });
export type ReportHead = Pick<Report, 'api' | 'environment' | 'inputs' | 'shards'>;

/** What the report in a folder is about. Undefined if there is none, or if the file is not one of ours. */
export function headOf(folder: string): ReportHead | undefined {
  const file = join(folder, 'report.json');
  return unlessUnreadable(() => {
    // The results are most of the file, and come after the summary.
    const [start] = chunksOf(file);
    const end = start?.indexOf(',\n  "summary": ') ?? -1;
    const text = end < 0 ? readFileSync(file, 'utf8') : `${start?.toString('utf8', 0, end)}}`;
    return headSchema.safeParse(tryJson(text.replace(/^\ufeff/, ''))).data;
  });
}

/** Clears a folder that has a head of its reports. */
export function discardReports(folder: string, claim: Claim): void {
  const main = join(folder, 'report.json');
  const others = OTHER_FORMATS.map((name) => join(folder, name));
  // Beside a marked report, a file with no mark is the user's, and can stay until its name is needed.
  for (const file of [
    ...(hasMark(main) ? others.filter((file) => unlessUnreadable(() => hasMark(file))) : others),
    main,
  ])
    discardFile(file, claim);
}

/** Clears a folder of the index of an estate's run. Returns whether there was one. */
export function discardIndex(folder: string, claim: Claim): boolean {
  const files = ['index.html', 'summary.md']
    .map((name) => join(folder, name))
    .filter((file) => unlessUnreadable(() => readFileSync(file).includes(INDEX_SIGNATURE)));
  for (const file of files) discardFile(file, claim);
  return files.length > 0;
}

export function isMerge({ shards }: ReportHead): boolean {
  return (shards?.covered.length ?? 0) > 1;
}

/** Without this note, a search for reports would take an older one from the folder above or from one below. */
export function markUnfinished(folder: string): void {
  writeIfAbsent(join(folder, UNFINISHED), 'A run of gatefive started, and has not written its reports here.\n');
}

export function markFinished(folder: string): void {
  removeFile(join(folder, UNFINISHED));
}

/** A file that is missing or cannot be read is no report of ours, and is left alone. */
function unlessUnreadable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
