import type { Notice } from './apim/notes.ts';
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
  /** About descriptions, and APIs that cannot be tested. */
  warnings: string[];
  /** About policies. */
  notices: Notice[];
  /** Whether the configs that are written list every notice, so that the terminal need not. */
  areNoticesSaved: boolean;
  steps: string[];
}
