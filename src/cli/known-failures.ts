import { existsSync } from 'node:fs';
import { besideConfig } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import { GatefiveError } from '../errors.ts';
import { updateFile } from '../files/replace.ts';
import { type BaselineEntry, isOrphan, markKnown, updatedBaseline } from '../report/baseline.ts';
import { baselineText, readBaseline } from '../report/baseline-file.ts';
import type { Report } from '../result/result.ts';
import { counted } from '../text/counting.ts';
import { complain, warn } from './output.ts';

export interface BaselineFlags {
  baseline?: string;
  updateBaseline?: boolean;
}

/** The baselines of one `run`, which may be of many APIs. */
export class KnownFailures {
  readonly #flags: BaselineFlags;
  readonly #atStart = new Map<string, BaselineEntry[]>();
  readonly #updated = new Map<string, number>();

  constructor(flags: BaselineFlags) {
    this.#flags = flags;
  }

  /** The baseline's path, if there is one. It is read now, so that a bad file is refused before anything is sent. */
  open(config: Config): string | undefined {
    const file = this.#flags.baseline ?? (config.baseline && besideConfig(config, config.baseline));
    if (file === undefined && this.#flags.updateBaseline) {
      throw new GatefiveError('usage', 'no baseline to update', {
        remedy: 'Name its file with --baseline, or as baseline in the config.',
      });
    }
    if (file !== undefined && !this.#atStart.has(file)) this.#atStart.set(file, this.#read(file));
    return file;
  }

  /** Updates the baseline if that was asked for, and hands `publish` the report with its known results marked. */
  apply(report: Report, file: string | undefined, publish: (report: Report) => void): void {
    let known = (file && this.#atStart.get(file)) || [];
    try {
      if (file === undefined || !this.#flags.updateBaseline) return;
      // It is read again, since another shard or API may have updated it meanwhile.
      const before = this.#read(file);
      const entries = updatedBaseline(report, before);
      const text = baselineText(entries);
      const ours = before.filter((entry) => !isOrphan(report, entry)).map(({ notes: _, ...entry }) => entry);
      // A file that needs no change keeps its comments.
      if (!existsSync(file) || text !== baselineText(before)) updateFile(file, text, baselineText(ours), warn);
      this.#updated.set(file, entries.length);
      known = [...known, ...entries];
    } finally {
      // A baseline that cannot be written must not cost the user the result of a long run.
      publish(file === undefined ? report : markKnown(report, file, known));
    }
  }

  /** The slugs that the baselines have entries for, each with its file. */
  apis(): Map<string, string> {
    return new Map([...this.#atStart].flatMap(([file, entries]) => entries.map(({ api }) => [api, file] as const)));
  }

  announce(): void {
    for (const [file, count] of this.#updated) complain(`${file} now lists ${counted(count, 'known result')}.`);
  }

  #read(file: string): BaselineEntry[] {
    return this.#flags.updateBaseline && !existsSync(file) ? [] : readBaseline(file);
  }
}
