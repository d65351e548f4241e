import type { InferredOptionTypes, Options } from 'yargs';

export type FlagTable = Record<string, Options>;

export interface Command<Table extends FlagTable = FlagTable> {
  name: string;
  summary: string;
  /** What follows the name, other than flags. `usage` is how the help writes it. */
  operands?: { usage: string; meaning: string; least: number; most: number };
  flags: Table;
  /** The end of its help: examples, mostly. */
  epilogue: string;
  /** Called before the command line is checked, so its flags may be wrong. */
  before?(flags: InferredOptionTypes<Table>, operands: string[]): Promise<void>;
  /** It imports what it needs when it runs, so that no command pays for another's packages. */
  run(flags: InferredOptionTypes<Table>, operands: string[]): Promise<void>;
}

// The kinds of flag. `nargs` makes yargs take exactly that many words, whatever they look like.

/** A flag with no value. */
export function toggle(describe: string) {
  return { describe, type: 'boolean', nargs: 0 } as const;
}

/** A flag with a value. If it is given twice, the last wins. */
export function text(describe: string) {
  return { describe, type: 'string', nargs: 1, coerce: last } as const;
}

export function number(describe: string) {
  return { ...text(describe), coerce: (given: string | string[]) => Number(last(given)) };
}

export function oneOf<Choice extends string>(choices: readonly Choice[], describe: string) {
  // yargs checks the value against the choices after this has picked it.
  return { ...text(describe), choices, coerce: (given: Choice | Choice[]) => last(given) as Choice };
}

/** A flag with a value that may be given many times. */
export function repeatable(describe: string) {
  return { ...text(`${describe} (repeatable)`), coerce: (given: string | string[]) => [given].flat() };
}

function last(given: string | string[]): string {
  return [given].flat().at(-1) ?? '';
}
