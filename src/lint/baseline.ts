import { existsSync } from 'node:fs';
import { GatefiveError } from '../errors.ts';
import { parseData } from '../files/parse.ts';
import { readText } from '../files/read.ts';
import { asObject, isObject } from '../text/json.ts';
import type { LintFinding } from './finding.ts';

const FORMAT_VERSION = 1;

/** The fingerprints of accepted findings, by rule. */
export type Baseline = Record<string, string[]>;

/** The text of a baseline that accepts these findings: sorted, one a line, so that its diffs can be read. */
export function baselineText(findings: Pick<LintFinding, 'rule' | 'fingerprint'>[]): string {
  const accepted: Baseline = {};
  for (const rule of new Set(findings.map(({ rule }) => rule).sort())) {
    accepted[rule] = findings.flatMap((finding) => (finding.rule === rule ? [finding.fingerprint] : [])).sort();
  }
  return `${JSON.stringify({ formatVersion: FORMAT_VERSION, accepted }, null, 2)}\n`;
}

export function readBaseline(file: string): Baseline {
  if (!existsSync(file)) {
    throw new GatefiveError('file', 'no such baseline', {
      file,
      remedy: 'Check its path, or write it with "gatefive lint --update-baseline".',
    });
  }
  const { formatVersion, accepted } = asObject(parseData(readText(file, 'file'), file, 'file'));
  const isList = (list: unknown): boolean => Array.isArray(list) && list.every((entry) => typeof entry === 'string');
  if (formatVersion === FORMAT_VERSION && isObject(accepted) && Object.values(accepted).every(isList)) {
    return accepted as Baseline;
  }
  throw new GatefiveError('file', 'not a lint baseline', {
    file,
    remedy:
      'Check its path. A lint baseline has "formatVersion": 1, and under "accepted" a list of texts for each rule.',
  });
}

/** The findings that a baseline does not accept, and how many of its entries match nothing. An entry serves once. */
export function beyondBaseline(
  findings: LintFinding[],
  baseline: Baseline,
): { findings: LintFinding[]; stale: number } {
  const unused = new Map<string, number>();
  const entries = Object.entries(baseline).flatMap(([rule, list]) => list.map((entry) => `${rule} ${entry}`));
  for (const entry of entries) unused.set(entry, (unused.get(entry) ?? 0) + 1);
  const fresh = findings.filter(({ rule, fingerprint }) => {
    const left = unused.get(`${rule} ${fingerprint}`) ?? 0;
    unused.set(`${rule} ${fingerprint}`, left - 1);
    return left <= 0;
  });
  return { findings: fresh, stale: entries.length - (findings.length - fresh.length) };
}
