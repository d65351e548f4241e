import { basename, dirname, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { besideConfig, descriptionSource, loadConfig } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import { loadDescription } from '../description/load.ts';
import { GatefiveError } from '../errors.ts';
import type { SourceOptions } from '../options.ts';
import { matching } from '../plan/selection.ts';
import { listed } from '../text/counting.ts';
import { groupBy } from '../text/lists.ts';
import { slugOf } from '../text/slug.ts';
import { withDefaults } from './merge.ts';

/** One API of an estate. */
export interface Member {
  /** Where neither the config nor the description can say it, it comes from the config's path. */
  slug: string;
  file: string;
  /** Its own config, without the defaults, or else what keeps it from being used. */
  own: Config | Error;
  /** The file of its defaults, if it got as far as having any. */
  estateFile?: string;
}

export interface Estate {
  config: Config;
  members: Member[];
  /** Those that `--api` asks for. */
  selected: Member[];
}

/** Finds the APIs and their slugs. A fault of one API is kept with it, and is not thrown. */
export async function loadEstate(config: Config, globs: string[] | undefined, options: SourceOptions): Promise<Estate> {
  const { files, idle } = configFiles(config);
  const found: Member[] = [];
  for (const file of files) found.push(await memberOf(file, config, options));
  const members = [...groupBy(found, ({ slug }) => slug).values()].flatMap(refuseDuplicates).concat(idle);
  const selected = matching(members, ({ slug }) => [slug], globs, 'API', { code: 'usage' });
  if (selected.size === 0) throw new GatefiveError('usage', '--api leaves no API', { remedy: 'Remove or widen it.' });
  return { config, members, selected: members.filter((member) => selected.has(member)) };
}

/** Throws what keeps the API from being used. */
export function ownConfig({ own }: Member): Config {
  if (own instanceof Error) throw own;
  return own;
}

/** The lint baselines that serve the estate and not one API, as absolute paths. */
export function sharedLintBaselines({ config, members }: Estate): Set<string> {
  const pathIn = (one: Config | Error): string[] =>
    one instanceof Error || !one.lint?.baseline ? [] : [resolve(besideConfig(one, one.lint.baseline))];
  const own = members.flatMap((member) => pathIn(member.own));
  return new Set([...pathIn(config), ...own.filter((path, index) => own.indexOf(path) < index)]);
}

/** A glob that matches nothing stands for an API that is missing, so it is reported as one. */
function configFiles(config: Config): { files: string[]; idle: Member[] } {
  const { file = '' } = config;
  const globs = config.apis?.map((glob) => glob.replaceAll('\\', '/')) ?? [];
  const find = (patterns: string[]): string[] =>
    globSync(patterns, { cwd: resolve(dirname(file)), expandDirectories: false, ignore: ['**/node_modules/**'] })
      .map((path) => besideConfig(config, path))
      .filter((path) => resolve(path) !== resolve(file));
  const unmatched = (glob: string): GatefiveError =>
    new GatefiveError('config', `"${glob}" matches no file`, {
      file,
      place: 'apis',
      remedy: 'Give globs of config files, relative to this file, such as "apis/*/gatefive.config.yaml".',
    });
  const files = find(globs).sort();
  if (files.length === 0) throw unmatched(globs.join('", "'));
  const idle = globs
    .filter((glob) => !glob.startsWith('!') && find([glob]).length === 0)
    .map((glob) => ({ slug: slugOf(glob, 'api'), file, own: unmatched(glob) }));
  return { files, idle };
}

async function memberOf(file: string, defaults: Config, options: SourceOptions): Promise<Member> {
  try {
    const own = await loadConfig(file);
    if (own.description === undefined && defaults.description === undefined) {
      const remedy = "Set description to the API's OpenAPI file or URL.";
      const error = new GatefiveError('config', 'it names no description', { file, remedy });
      return { slug: slugOf(own.name ?? nameFromPath(file), 'api'), file, own: error };
    }
    // The description is not kept, so that a large estate is never in memory at once.
    const source = descriptionSource(undefined, withDefaults(own, defaults));
    return {
      slug: slugOf(own.name ?? (await loadDescription(source, options)).title, 'api'),
      file,
      own,
      estateFile: defaults.file,
    };
  } catch (error) {
    return { slug: slugOf(nameFromPath(file), 'api'), file, own: error as Error };
  }
}

/** `orders` for both `orders/gatefive.config.yaml` and `orders.gatefive.yaml`. */
function nameFromPath(file: string): string {
  const stem = basename(file).replace(/(^|\.)(gatefive|config|ya?ml|json)(?=\.|$)/g, '');
  return stem || basename(resolve(dirname(file)));
}

/** They would overwrite each other's files, and be sent each other's secrets. A broken one has no claim to its slug. */
function refuseDuplicates(members: Member[]): Member[] {
  const usable = members.filter(({ own }) => !(own instanceof Error));
  if (usable.length < 2) return members;
  return members.map((member) => {
    if (!usable.includes(member)) return member;
    const others = usable.filter((other) => other !== member).map(({ file }) => file);
    const own = new GatefiveError('config', `its slug "${member.slug}" is also that of ${listed(others, 3)}`, {
      file: member.file,
      remedy: 'Give each of these configs a name of its own.',
    });
    return { slug: member.slug, file: member.file, own };
  });
}
