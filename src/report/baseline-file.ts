import { existsSync } from 'node:fs';
import * as z from 'zod';
import { GatefiveError } from '../errors.ts';
import { lineOf } from '../files/locate.ts';
import { parseData } from '../files/parse.ts';
import { readText } from '../files/read.ts';
import { asObject, digitsAsText, type Json } from '../text/json.ts';
import { groupBy } from '../text/lists.ts';
import type { BaselineEntry } from './baseline.ts';

const text = z.string();
const entry = z.looseObject({
  operation: text,
  scenario: text,
  verdict: z.enum(['fail', 'inconclusive']),
  cause: text,
  refusedWith: z.int().optional(),
});
/** The entries are kept by the API's slug and then by environment, so that one file can serve many of each. */
const baselineSchema = z.object({ formatVersion: z.literal(1), known: z.record(text, z.record(text, z.array(entry))) });

/** People edit a baseline by hand, so it may have comments and trailing commas, as a config may. */
export function readBaseline(file: string): BaselineEntry[] {
  if (!existsSync(file)) {
    const remedy = 'Check its path, or write it with "gatefive run --update-baseline".';
    throw new GatefiveError('file', 'no such baseline', { file, remedy });
  }
  const written = readText(file, 'file');
  const content = asObject(parseData(written, file, 'file'));
  if (content.known === undefined) {
    throw new GatefiveError('file', content.accepted ? "this is lint's baseline" : 'not a baseline of known failures', {
      file,
      remedy: 'Check its path. The known failures of runs need a file of their own.',
    });
  }
  const { data, error } = baselineSchema.safeParse(content, { jitless: true });
  if (!data) {
    const { path = [], message = '' } = error.issues[0] ?? {};
    throw new GatefiveError('file', message.replace(/^Invalid input: /, ''), {
      file,
      line: lineOf(written, path.map(String)),
      place: path.join('.'),
      remedy: 'Correct it. Each entry has an operation, a scenario, a verdict and a cause.',
    });
  }
  return Object.entries(data.known).flatMap(([api, environments]) =>
    Object.entries(environments).flatMap(([environment, list]) =>
      list.map(({ operation, scenario, verdict, cause, refusedWith, ...notes }) => {
        return {
          api,
          environment,
          operation,
          scenario,
          verdict,
          cause,
          refusedWith,
          notes: notes as Record<string, Json>,
        };
      }),
    ),
  );
}

/** Sorted, with one entry a line, so that a diff shows just what changed. */
export function baselineText(entries: BaselineEntry[]): string {
  const line = ({ operation, scenario, verdict, cause, refusedWith, notes }: BaselineEntry): string =>
    `        ${JSON.stringify({ operation, scenario, verdict, cause, refusedWith, ...notes }, digitsAsText)}`;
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
  return `{\n  "formatVersion": 1,\n  "known": {${apis && `\n${apis}\n  `}}\n}\n`;
}
