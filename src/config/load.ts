import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { GatefiveError } from '../errors.ts';
import { parseData } from '../files/parse.ts';
import { readText } from '../files/read.ts';
import { isWebAddress } from '../text/http.ts';
import { isObject, type Json, type JsonObject } from '../text/json.ts';
import type { Config } from './schema.ts';

export const DEFAULT_CONFIG = 'gatefive.config.yaml';

/** The config of one API. */
export async function loadConfig(given?: string): Promise<Config> {
  const config = await readConfig(given);
  if (config.apis === undefined) return config;
  throw new GatefiveError('config', "it is an estate's config, where one API's is needed", {
    file: config.file,
    place: 'apis',
    remedy: "Give one API's config. Only the commands generate, run and lint take an estate, and then no description.",
  });
}

/** The given config, else the default file if it exists, else an empty config. It may be an estate's. */
export async function readConfig(given?: string): Promise<Config> {
  const file = given ?? (existsSync(DEFAULT_CONFIG) ? DEFAULT_CONFIG : undefined);
  if (file === undefined) return {};
  const data = parseData(readText(file, 'config'), file, 'config');
  const { validateConfig } = await import('./validate.ts');
  return { ...validateConfig(withoutBlanks(data ?? {}), file), file };
}

/** A key whose entries are all commented out is null. Within a waiver it stays a fault: no list there means all. */
function withoutBlanks(data: Json): unknown {
  if (!isObject(data)) return data;
  const blank = (section: JsonObject, filler: (value: Json | undefined) => unknown): object =>
    Object.fromEntries(Object.entries(section).map(([key, value]) => [key, filler(value)]));
  const section = (value: Json | undefined): unknown =>
    isObject(value) ? blank(value, (entry) => entry ?? undefined) : (value ?? undefined);
  const { operations, parameters } = data;
  return {
    ...blank(data, section),
    // A parameter that is null is not sent.
    ...(isObject(parameters) && { parameters }),
    ...(isObject(operations) && { operations: blank(operations, (entry) => section(entry ?? {})) }),
  };
}

/** The description to load: the one given, else the config's. */
export function descriptionSource(given: string | undefined, config: Config): string {
  if (given !== undefined) return given;
  if (config.description !== undefined) return besideConfig(config, config.description);
  throw new GatefiveError('usage', 'no description given', {
    remedy: `Name an OpenAPI file or URL, or a config that has a "description" (--config; default ${DEFAULT_CONFIG}).`,
  });
}

/** A path as the config means it: relative to the config's own file, with either kind of slash. */
export function besideConfig(config: Config, path: string): string {
  if (isWebAddress(path) || isAbsolute(path)) return path;
  return join(dirname(config.file ?? '.'), path.replaceAll('\\', '/'));
}
