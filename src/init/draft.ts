import type { Ci } from './pipelines.ts';

export interface InitOptions {
  apim?: string;
  ci?: Ci;
  allowRefs?: string[];
}

/** Large files come in pieces. */
export type Files = [file: string, content: string | Iterable<string>][];

/** All that init will write and say, before anything is written. */
export interface Draft {
  files: Files;
  warnings: string[];
  /** What the policies leave to the user. */
  unsettled: string[];
  steps: string[];
}
