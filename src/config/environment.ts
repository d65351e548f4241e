import { existsSync, readdirSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { parse as parseDotenv } from 'dotenv';
import { GatefiveError } from '../errors.ts';
import { parseData } from '../files/parse.ts';
import { readText } from '../files/read.ts';
import { asObject, asText, type Json } from '../text/json.ts';
import { didYouMean } from '../text/nearest.ts';
import { besideConfig } from './load.ts';
import type { Config } from './schema.ts';

const SUFFIX = '.postman_environment.json';
const PREFIX = 'GATEFIVE_';

export interface Environment {
  name: string;
  /** The names that a waiver may use for it: the file's and the one inside the file. */
  aliases: string[];
  variables: Map<string, string>;
  /** The variables that the file types as secret. */
  secret: Set<string>;
  /** In an estate: the variables that are not this API's, which are only masked. */
  foreign?: Map<string, string>;
  /** In an estate: the names among `variables` that have a slug in front. */
  prefixed?: Set<string>;
}

/**
 * Lays `.env`, the process's variables and the overrides over an environment file, in that order.
 * `known` gives the spelling of variables that only a process variable sets; the rest are lower case.
 */
export function loadEnvironment(
  given: string | { name: string; values: Record<string, string> } | undefined,
  overrides: Record<string, string>,
  config: Config,
  known: string[],
): Environment {
  const made = (name: string, values: Record<string, string>): Environment => ({
    name,
    aliases: [name],
    variables: new Map(Object.entries(values)),
    secret: new Set(),
  });
  if (typeof given === 'object') return made(given.name, { ...given.values, ...overrides });
  const environment = given === undefined ? made('default', {}) : readEnvironment(given, config);
  const spelling = new Map([...known, ...environment.variables.keys()].map((name) => [processName(name), name]));
  for (const [key, value] of [...Object.entries(readDotenv()), ...Object.entries(process.env)]) {
    if (!key.startsWith(PREFIX) || value === undefined) continue;
    const name = spelling.get(key) ?? key.slice(PREFIX.length).toLowerCase();
    // CI systems hand over a secret that is not defined as "" or as "$(NAME)". Only base_path means something empty.
    if ((value !== '' || name === 'base_path') && !/^\$\([\w.]+\)$/.test(value)) environment.variables.set(name, value);
  }
  for (const [name, value] of Object.entries(overrides)) environment.variables.set(name, value);
  return environment;
}

/** The file that `--env <name>` stands for. */
export function environmentFile(name: string): string {
  return `environments/${name}${SUFFIX}`;
}

/** An environment's name, as far as its path tells it. */
export function environmentStem(file: string): string {
  return basename(file).replace(/(\.postman_environment)?\.(json|ya?ml)$/i, '');
}

/** The process variable that sets a variable. */
export function processName(variable: string): string {
  return PREFIX + variable.toUpperCase().replace(/[^A-Z0-9]/g, '_');
}

function readDotenv(): Record<string, string> {
  // Python's virtual environments are often folders of this name.
  if (!existsSync('.env') || statSync('.env').isDirectory()) return {};
  // dotenv cuts an unquoted secret at any #. To a shell, only a # after a space starts a comment.
  const hashed = /^([^=#\n]+=[ \t]*)([^\s"'`]+#[^\s']*)(?=[ \t]*$|[ \t]+#)/gm;
  return parseDotenv(readText('.env', 'environment').replace(hashed, "$1'$2'"));
}

function readEnvironment(given: string, config: Config): Environment {
  const isFile = /[\\/]|\.(json|ya?ml)$/i.test(given);
  const file = isFile ? given : findEnvironment(given, config);
  const content = parseData(readText(file, 'environment'), file, 'environment');
  // Postman's API wraps an environment in a key of that name.
  const data = asObject(asObject(content).environment ?? content);
  if (!Array.isArray(data.values)) {
    const problem = content === null ? 'the file is empty' : 'not a Postman environment: it has no "values" list';
    throw new GatefiveError('environment', problem, {
      file,
      remedy: 'Export the environment from Postman, or start from the one that "gatefive generate" writes.',
    });
  }
  const stem = environmentStem(file);
  const own = asText(data.name) || stem;
  const entries = data.values.flatMap((entry, index) => entryOf(entry, file, index) ?? []);
  return {
    name: isFile ? own : given,
    aliases: [stem, own],
    variables: asPostmanReads(entries),
    secret: new Set(entries.filter(({ secret, disabled }) => secret && !disabled).map(({ key }) => key)),
  };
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

function digitsAsText(_key: string, value: unknown): unknown {
  return typeof value === 'bigint' ? String(value) : value;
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
