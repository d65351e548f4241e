import { existsSync } from 'node:fs';
import { GatefiveError } from '../errors.ts';
import { updateFile } from '../files/replace.ts';
import { type Baseline, baselineText, beyondBaseline, readBaseline } from '../lint/baseline.ts';
import type { LintFinding } from '../lint/finding.ts';
import { counted } from '../text/counting.ts';
import { complain, warn } from './output.ts';

/** The baselines of one `lint`, which may be of many APIs. */
export class LintBaselines {
  readonly #update: boolean;
  readonly #tallies = new Map<string, { accepted: number; stale: number }>();

  constructor(update: boolean) {
    this.#update = update;
  }

  /** The findings that the file does not accept. In a file that APIs share, each entry starts with its API's `slug`. */
  beyond(all: LintFinding[], file: string | undefined, slug?: string): LintFinding[] {
    const prefix = slug === undefined ? '' : `${slug} `;
    if (this.#update) update(file, all, prefix);
    if (file === undefined) return all;
    const { findings, stale } = beyondBaseline(all, entriesOf(readBaseline(file), prefix));
    const tally = this.#tallies.get(file) ?? { accepted: 0, stale: 0 };
    this.#tallies.set(file, { accepted: tally.accepted + all.length - findings.length, stale: tally.stale + stale });
    return findings;
  }

  announce(): void {
    for (const [file, { accepted, stale }] of this.#tallies) {
      const fixed = stale > 0 ? ` ${stale} more no longer occur${stale === 1 ? 's' : ''}: run --update-baseline.` : '';
      complain(`${file} accepts ${counted(accepted, 'finding')}.${fixed}`);
    }
  }
}

function entriesOf(baseline: Baseline, prefix: string): Baseline {
  const own = (list: string[]): string[] =>
    list.filter((entry) => entry.startsWith(prefix)).map((entry) => entry.slice(prefix.length));
  return Object.fromEntries(Object.entries(baseline).map(([rule, list]) => [rule, own(list)]));
}

function update(file: string | undefined, findings: LintFinding[], prefix: string): void {
  if (file === undefined) {
    throw new GatefiveError('usage', 'no baseline to update', {
      remedy: 'Name its file with --baseline, or as lint.baseline in the config.',
    });
  }
  // This throws for a file that is no baseline, so that a slip of the hand overwrites nothing.
  const before = Object.entries(existsSync(file) ? readBaseline(file) : {}).flatMap(([rule, list]) =>
    list.map((fingerprint) => ({ rule, fingerprint })),
  );
  const others = before.filter(({ fingerprint }) => !fingerprint.startsWith(prefix));
  const own = findings.map(({ rule, fingerprint }) => ({ rule, fingerprint: prefix + fingerprint }));
  const [old, text] = [baselineText(before), baselineText([...others, ...own])];
  // A file that needs no change keeps its comments.
  if (existsSync(file) && text === old) return;
  // Findings that have nothing in common with the file's may be those of another API.
  const isOurs = own.length === 0 || own.some(({ fingerprint }) => old.includes(JSON.stringify(fingerprint)));
  updateFile(file, text, isOurs ? old : '', warn);
}
