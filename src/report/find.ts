import { readdirSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { GatefiveError } from '../errors.ts';
import { UNFINISHED } from './discard.ts';

const NAME = 'report.json';

export interface Found {
  /** The reports to merge. */
  parts: string[];
  /** Those that a search took for the results of earlier merges. */
  passedOver: string[];
}

/** The files that the paths stand for. `output` is the folder that the merge goes to, if it is known. */
export function findReports(paths: string[], output: string | undefined): Found {
  const found = paths.map((path): Found => {
    const inFolder = search(path);
    if (!inFolder) return { parts: [path], passedOver: [] };
    const { parts, passedOver } = inFolder;
    const unfinished = parts.find((file) => basename(file) === UNFINISHED);
    if (unfinished) {
      throw new GatefiveError('report', 'the last run for this folder wrote no report', {
        file: unfinished,
        remedy: 'Run it again. If that run is no longer wanted, delete this file.',
      });
    }
    const others = parts.filter((file) => output === undefined || resolve(file) !== resolve(output, NAME));
    if (parts.length > 0) return { parts: others.length > 0 ? others : parts, passedOver };
    throw new GatefiveError('report', `no ${NAME} in this folder or below it`, {
      file: path,
      remedy: "Give the folder that holds the shards' reports.",
    });
  });
  return joined(found);
}

/** The innermost reports of a folder are its parts. Undefined if this is no folder to list. */
function search(folder: string): Found | undefined {
  try {
    if (!statSync(folder).isDirectory()) return undefined;
    const entries = readdirSync(folder, { withFileTypes: true });
    if (entries.some(({ name }) => name === UNFINISHED)) return { parts: [join(folder, UNFINISHED)], passedOver: [] };
    const own = entries.some(({ name }) => name === NAME) ? [join(folder, NAME)] : [];
    const below = joined(entries.flatMap((entry) => (entry.isDirectory() && search(join(folder, entry.name))) || []));
    if (below.parts.length === 0) return { parts: own, passedOver: [] };
    return { parts: below.parts.sort(), passedOver: [...own, ...below.passedOver] };
  } catch {
    // Reading it as a file says what is wrong.
    return undefined;
  }
}

function joined(all: Found[]): Found {
  return { parts: all.flatMap(({ parts }) => parts), passedOver: all.flatMap(({ passedOver }) => passedOver) };
}
