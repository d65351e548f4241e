// What generate, run and lint do alike for an estate.
import { withLine } from '../config/lines.ts';
import { DEFAULT_CONFIG, readConfig } from '../config/load.ts';
import { GatefiveError } from '../errors.ts';
import type { Estate, Member } from '../estate/estate.ts';
import type { SourceOptions } from '../options.ts';
import { counted, listed } from '../text/counting.ts';
import { EXIT, worstExit } from './exit.ts';
import { complain, warnAll } from './output.ts';

/** A warning about what the APIs share would otherwise be repeated for each of them. */
const MOST_REPEATS = 3;

/** The estate that the command is about, or undefined if it is about one API. */
export async function estateFor(options: SourceOptions, globs: string[] | undefined): Promise<Estate | undefined> {
  const config = options.description === undefined ? await readConfig(options.config) : {};
  if (config.apis) return (await import('../estate/estate.ts')).loadEstate(config, globs, options);
  if (globs === undefined) return undefined;
  throw new GatefiveError('usage', '--api selects APIs of an estate, and this is not one', {
    remedy: `Name no description, and give a config that has "apis" (--config; default ${DEFAULT_CONFIG}).`,
  });
}

/** Does the work for each API, whatever becomes of the others, and sets the worst exit code. Gives the errors. */
export async function forEachApi(
  members: Member[],
  work: (member: Member, warn: (warning: string) => void) => Promise<number>,
): Promise<string[]> {
  const warn = apiWarnings();
  const codes: number[] = [];
  const errors: { slug: string; problem: string }[] = [];
  for (const member of members) {
    try {
      codes.push(await work(member, (warning) => warn(member, warning)));
    } catch (error) {
      const { code, problem } = reportError(member, error);
      codes.push(code);
      errors.push({ slug: member.slug, problem });
    }
  }
  const slugs = errors.map(({ slug }) => slug);
  if (slugs.length > 0)
    complain(`Left out ${slugs.length} of ${counted(members.length, 'API')}: ${listed(slugs, 20)}.`);
  process.exitCode = worstExit(codes);
  return errors.map(({ slug, problem }) => `${slug}: ${problem}`);
}

/** Prints what kept one API from being dealt with. */
export function reportError(
  { slug, estateFile }: Member,
  error: unknown,
): { code: number; problem: string; remedy: string } {
  if (error instanceof GatefiveError) {
    const { message, remedy } = withLine(error, estateFile);
    complain(`error: ${slug}: ${message}\n${remedy}`);
    return { code: EXIT.input, problem: message, remedy };
  }
  complain(`${slug}: This is a bug in gatefive. Please report it.\n${(error as Error).stack ?? error}`);
  return { code: EXIT.bug, problem: 'This is a bug in gatefive.', remedy: 'Please report it, with the log.' };
}

export function apiWarnings(): (member: Member, warning: string) => void {
  const counts = new Map<string, number>();
  return ({ slug }, warning) => {
    const count = (counts.get(warning) ?? 0) + 1;
    counts.set(warning, count);
    if (count <= MOST_REPEATS) warnAll([`${slug}: ${warning}`]);
    else if (count === MOST_REPEATS + 1) warnAll([`${slug}, and maybe later APIs: ${warning}`]);
  };
}
