// Removing the reports of an earlier run, so that they cannot pass for those of a run that wrote none.
import { readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { GatefiveError } from '../errors.ts';
import { writeIfAbsent } from '../files/write.ts';
import type { Report } from '../result/result.ts';
import { tryJson } from '../text/json.ts';
import { reportSchema } from './schema.ts';

/** Stands in a folder from the removal of its reports until new ones are written. */
export const UNFINISHED = 'report.unfinished';

/** A folder may hold a user's own file of one of these names. Only the one that a run wrote has this text. */
const SIGNATURES = {
  'report.json': '"toolVersion"',
  'junit.xml': '<property name="Tool" value="gatefive ',
  'report.sarif': '"id": "inconclusive"',
  'report.html': '· gatefive</title>',
  'summary.md': '<summary>About this run</summary>',
};

export const INDEX_SIGNATURE = '<!-- gatefive: the index of an estate -->';

const headSchema = reportSchema.pick({ formatVersion: true, api: true, environment: true, inputs: true, shards: true });
export type ReportHead = Pick<Report, 'api' | 'environment' | 'inputs' | 'shards'>;

/** What the report in a folder is about. Undefined if there is none, or if the file is not one of ours. */
export function headOf(folder: string): ReportHead | undefined {
  const bytes = contentOf(join(folder, 'report.json'));
  // The results are most of the file, and come after the summary.
  const end = bytes.indexOf(',\n  "summary": ');
  return headSchema.safeParse(tryJson(end < 0 ? bytes.toString() : `${bytes.toString('utf8', 0, end)}}`)).data;
}

/** Removes a folder's reports, and no other file. Returns whether it held any. */
export function discardReports(folder: string): boolean {
  if (!headOf(folder)) return false;
  for (const [name, signature] of Object.entries(SIGNATURES)) {
    if (contentOf(join(folder, name)).includes(signature)) remove(join(folder, name));
  }
  return true;
}

/** Removes the index of an estate's run, and no other file of those names. Returns whether there was one. */
export function discardIndex(folder: string): boolean {
  const files = ['index.html', 'summary.md']
    .map((name) => join(folder, name))
    .filter((file) => contentOf(file).includes(INDEX_SIGNATURE));
  for (const file of files) remove(file);
  return files.length > 0;
}

/** Removes an earlier merge of shards, unless it is one of the files that are to be merged now. */
export function discardMerge(folder: string, inputs: string[]): void {
  const isInput = inputs.some((path) => [resolve(folder), resolve(folder, 'report.json')].includes(resolve(path)));
  if (!isInput && (headOf(folder)?.shards?.covered.length ?? 0) > 1) discardReports(folder);
}

/** Without this mark, a search for reports would take an older one from the folder above or from one below. */
export function markUnfinished(folder: string): void {
  writeIfAbsent(join(folder, UNFINISHED), 'A run of gatefive started, and has not written its reports here.\n');
}

export function markFinished(folder: string): void {
  remove(join(folder, UNFINISHED));
}

function contentOf(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch {
    return Buffer.alloc(0);
  }
}

function remove(file: string): void {
  try {
    rmSync(file, { force: true });
  } catch (cause) {
    throw new GatefiveError('file', `cannot be removed (${(cause as NodeJS.ErrnoException).code})`, {
      file,
      remedy: 'It is from an earlier run. Remove it, or choose a folder that you may write to.',
      cause,
    });
  }
}
