// An API whose config the globs miss is tested by no run. Its entries in shared files show that it exists.
import type { Environment } from '../config/environment.ts';
import { VARIABLE } from '../requests/variables.ts';
import type { Estate } from './estate.ts';
import { prefixOf } from './variables.ts';

/** `<slug>_<name>`, for the variables that an API usually has a value of its own for. */
const OWN_VARIABLE =
  /^(.+?)_(base_url|base_path|backend_(url|key|credential|certificate|unreachable)|subscription_key|token_(url|scope)|writes|rate_limit)$/;

/** Those of the slugs that no API has, each with its warning. `source` is the file or variable that names it. */
export function missingApis({ members }: Estate, slugs: [slug: string, source: string][]): Map<string, string> {
  const missing = slugs.filter(([slug]) => !members.some((member) => member.slug === slug));
  return new Map(
    missing.map(([slug, source]) => [
      slug,
      `The API ${slug} was not found, though ${source} names it. Check "apis" in the config.`,
    ]),
  );
}

/** The slugs in an environment's variables. One that the config or another variable uses is just a variable. */
export function slugsIn({ variables }: Environment, { members }: Estate, named: string[]): [string, string][] {
  const used = [...variables.values()].flatMap((value) => Array.from(value.matchAll(VARIABLE), ([, name]) => name));
  const hasOwner = (name: string, start: string): boolean =>
    members.some(({ slug }) => name.startsWith(prefixOf(slug)) && prefixOf(slug).length > start.length);
  return [...variables.keys()].flatMap((name): [string, string][] => {
    const start = OWN_VARIABLE.exec(name)?.[1];
    if (!start || named.includes(name) || used.includes(name) || hasOwner(name, start)) return [];
    return [[start.replaceAll('_', '-'), `the variable ${name}`]];
  });
}
