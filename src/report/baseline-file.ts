import { existsSync } from 'node:fs';
import * as z from 'zod';
import { GatefiveError } from '../errors.ts';
import { readText } from '../files/read.ts';
import { writeWhole } from '../files/write.ts';
import { asObject, tryJson } from '../text/json.ts';
import { groupBy } from '../text/lists.ts';
import type { BaselineEntry } from './baseline.ts';

const text = z.string();
const entry = z.object({ operation: text, scenario: text, verdict: z.enum(['fail', 'inconclusive']), cause: text });
/** The entries are kept by the API's slug and then by environment, so that one file can serve many of each. */
const baselineSchema = z.object({ formatVersion: z.literal(1), known: z.record(text, z.record(text, z.array(entry))) });

export function readBaseline(file: string): BaselineEntry[] {
  const refusal = (problem: string, remedy: string, place?: string): GatefiveError =>
    new GatefiveError('file', problem, { file, place, remedy });
  if (!existsSync(file)) {
    throw refusal('no such baseline', 'Check its path, or write it with "gatefive run --update-baseline".');
  }
  const content = asObject(tryJson(readText(file, 'file')));
  if (content.accepted)
    throw refusal("this is lint's baseline", 'Give the known failures of runs a file of their own.');
  const { data, error } = baselineSchema.safeParse(content);
  if (!data) {
    throw refusal(
      'not a baseline of known failures',
      'Check its path. If the file is damaged, repair it, or delete it and run "gatefive run --update-baseline".',
      content.known === undefined ? undefined : error.issues[0]?.path.join('.'),
    );
  }
  return Object.entries(data.known).flatMap(([api, environments]) =>
    Object.entries(environments).flatMap(([environment, list]) =>
      list.map((known) => ({ api, environment, ...known })),
    ),
  );
}

/** Sorted, with one entry a line, so that a diff shows just what changed. */
export function writeBaseline(file: string, entries: BaselineEntry[]): void {
  const line = ({ operation, scenario, verdict, cause }: BaselineEntry): string =>
    `        ${JSON.stringify({ operation, scenario, verdict, cause })}`;
  const members = (
    list: BaselineEntry[],
    key: 'api' | 'environment',
    write: (name: string, own: BaselineEntry[]) => string,
  ) =>
    [...groupBy(list, (known) => known[key])]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, own]) => write(JSON.stringify(name), own))
      .join(',\n');
  const environment = (name: string, own: BaselineEntry[]): string =>
    `      ${name}: [\n${own.map(line).sort().join(',\n')}\n      ]`;
  const apis = members(
    entries,
    'api',
    (name, own) => `    ${name}: {\n${members(own, 'environment', environment)}\n    }`,
  );
  writeWhole(file, `{\n  "formatVersion": 1,\n  "known": {${apis && `\n${apis}\n  `}}\n}\n`);
}
