// Finding and reading a Postman environment file.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join, resolve } from 'node:path';
import { GatefiveError } from '../errors.ts';
import { parseData } from '../files/parse.ts';
import { readText } from '../files/read.ts';
import { asObject, asText, digitsAsText, type Json, type JsonObject } from '../text/json.ts';
import { didYouMean } from '../text/nearest.ts';
import { wordsOf } from '../text/words.ts';
import { besideConfig } from './load.ts';
import type { Config } from './schema.ts';

const SUFFIX = '.postman_environment.json';
const DATA_FILE = /\.(json|ya?ml)$/i;
/** A larger file beside an environment is something else, such as a description. */
const LARGEST_NEIGHBOUR = 500_000;

export interface EnvironmentFile {
  name: string;
  /** The names that a waiver may use for it: the file's and the one inside the file. */
  aliases: string[];
  variables: Map<string, string>;
  /** The variables that the file types as secret. */
  secret: Set<string>;
}

/** The file that `--env <name>` stands for. */
export function environmentFile(name: string): string {
  return `environments/${name}${SUFFIX}`;
}

/** An environment's name, as far as its path tells it. */
export function environmentStem(file: string): string {
  return basename(file).replace(/(\.postman_environment)?\.(json|ya?ml)$/i, '');
}

export function readEnvironment(given: string, config: Config): EnvironmentFile {
  const isFile = /[\\/]/.test(given) || DATA_FILE.test(given);
  const file = isFile ? given : findEnvironment(given, config);
  const content = parseData(readText(file, 'environment'), file, 'environment');
  const data = unwrapped(content);
  if (!Array.isArray(data.values)) {
    const problem = content === null ? 'the file is empty' : 'not a Postman environment: it has no "values" list';
    throw new GatefiveError('environment', problem, {
      file,
      remedy: 'Export the environment from Postman, or start from the one that "gatefive generate" writes.',
    });
  }
  const stem = environmentStem(file);
  const inside = asText(data.name) || stem;
  const own = isAnothersName(inside, file, config) ? stem : inside;
  const entries = data.values.flatMap((entry, index) => entryOf(entry, file, index) ?? []);
  return {
    name: isFile ? own : given,
    aliases: [stem, own],
    variables: asPostmanReads(entries),
    secret: new Set(entries.filter(({ secret, disabled }) => secret && !disabled).map(({ key }) => key)),
  };
}

/** Postman's API wraps an environment in a key of that name. */
function unwrapped(content: Json): JsonObject {
  return asObject(asObject(content).environment ?? content);
}

/**
 * A file that was copied from another still has that one's name inside, and must not get its waivers and baseline.
 * Of two files with one name inside, the one keeps it whose own name says so: `test.json` keeps "Shop Test".
 */
function isAnothersName(name: string, file: string, config: Config): boolean {
  const [words, own] = [wordsOf(name), wordsOf(environmentStem(file))];
  const isName = (other: string[]): boolean => String(other) === String(words);
  // An environment that comes through a pipe has no other name than the one inside.
  if (isName(own) || !statSync(file).isFile()) return false;
  const isPartOfName = own.every((word) => words.includes(word));
  return [dirname(file), ...environmentFolders(config)]
    .flatMap(dataFilesIn)
    .filter((other) => resolve(other) !== resolve(file))
    .some((other) => {
      const inside = nameInside(other);
      if (inside === undefined) return false;
      const stem = wordsOf(environmentStem(other));
      const saysMore = stem.length > own.length && stem.every((word) => words.includes(word));
      return isName(stem) || (inside === name && String(stem) !== String(own) && (!isPartOfName || saysMore));
    });
}

function dataFilesIn(folder: string): string[] {
  try {
    return readdirSync(folder).flatMap((name) => (DATA_FILE.test(name) ? join(folder, name) : []));
  } catch {
    // A folder may let its files be read, and not be listed.
    return [];
  }
}

/** Undefined for a file that is no environment. */
function nameInside(file: string): string | undefined {
  try {
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > LARGEST_NEIGHBOUR) return undefined;
    const { name, values } = unwrapped(parseData(readText(file, 'environment'), file, 'environment'));
    return Array.isArray(values) ? (asText(name) ?? '') : undefined;
  } catch {
    return undefined;
  }
}

interface Entry {
  key: string;
  value: string;
  disabled: boolean;
  secret: boolean;
}

/** Postman's own scope says which entry of a name counts, so that a run and Postman see the same variables. */
function asPostmanReads(entries: Entry[]): Map<string, string> {
  // It takes a fifth of a second to load, whichever part is asked for, so only a run with an environment file pays.
  const { VariableScope }: typeof import('postman-collection') = createRequire(import.meta.url)('postman-collection');
  const scope = new VariableScope({ values: entries });
  return new Map(entries.filter(({ key }) => scope.has(key)).map(({ key }) => [key, scope.get(key)]));
}

/** Every value becomes text here, and its type is not passed on: Postman would make 7 of the number "007". */
function entryOf(written: Json, file: string, index: number): Entry | undefined {
  const entry = asObject(written);
  const key = asText(entry.key)?.trim();
  const disabled = String(entry.enabled) === 'false' || String(entry.disabled) === 'true';
  if (key !== undefined) return { key, value: textOf(entry.value), disabled, secret: entry.type === 'secret' };
  if (disabled) return undefined;
  throw new GatefiveError('environment', 'the variable has no "key"', {
    file,
    place: `/values/${index}`,
    remedy: 'Write each variable as { "key": "base_url", "value": "https://..." }.',
  });
}

/** Postman's scripts can leave lists and objects in an exported environment. */
function textOf(value: Json | undefined): string {
  return typeof value === 'object' && value !== null ? JSON.stringify(value, digitsAsText) : String(value ?? '');
}

function environmentFolders(config: Config): string[] {
  return ['environments', besideConfig(config.defaults ?? config, 'environments')].filter(
    (folder) => existsSync(folder) && statSync(folder).isDirectory(),
  );
}

/** The names that `--env` takes. */
export function environmentNames(config: Config): string[] {
  const files = environmentFolders(config).flatMap((folder) => readdirSync(folder));
  return [...new Set(files)].filter((file) => file.endsWith(SUFFIX)).map((file) => file.slice(0, -SUFFIX.length));
}

function findEnvironment(name: string, config: Config): string {
  const file = environmentFolders(config)
    .map((folder) => join(folder, name + SUFFIX))
    .find((path) => existsSync(path));
  if (file) return file;
  throw new GatefiveError('environment', 'no such file', {
    file: environmentFile(name),
    remedy: `${didYouMean(name, environmentNames(config))}Give --env the name of a file in environments/, or a path.`,
  });
}
