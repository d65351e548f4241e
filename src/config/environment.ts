import { readDotenv, verifyDotenv } from './dotenv.ts';
import { type EnvironmentFile, readEnvironment } from './environment-file.ts';
import type { Config } from './schema.ts';

export { environmentFile, environmentNames, environmentStem } from './environment-file.ts';

const PREFIX = 'GATEFIVE_';

export interface Environment extends EnvironmentFile {
  /** In an estate: the variables that are not this API's, which are only masked. */
  foreign?: Map<string, string>;
  /** In an estate: the names among `variables` that have a slug in front. */
  prefixed?: Set<string>;
}

/**
 * Lays `.env`, the process's variables and the overrides over an environment file, in that order.
 * `known` gives the spelling of variables that only a process variable sets; the rest are lower case.
 * `prefixes` are those of an estate's APIs.
 */
export function loadEnvironment(
  given: string | { name: string; values: Record<string, string> } | undefined,
  overrides: Record<string, string>,
  config: Config,
  known: string[],
  prefixes: string[] = [],
): Environment {
  const made = (name: string, values: Record<string, string>): Environment => ({
    name,
    aliases: [name],
    variables: new Map(Object.entries(values)),
    secret: new Set(),
  });
  if (typeof given === 'object') return made(given.name, { ...given.values, ...overrides });
  const file = given === undefined ? made('default', {}) : readEnvironment(given, config);
  const names = [...file.variables.keys(), ...known];
  const above = [...variablesIn(process.env, names), ...Object.entries(overrides)];
  const variables = new Map([...file.variables, ...variablesIn(readDotenv(), names), ...above]);
  if (given !== undefined) verifyDotenv(file, new Map([...file.variables, ...above]), variables, prefixes);
  return { ...file, variables };
}

/** The process variable that sets a variable. */
export function processName(variable: string): string {
  return PREFIX + variable.toUpperCase().replace(/[^A-Z0-9]/g, '_');
}

function variablesIn(source: NodeJS.ProcessEnv, names: string[]): [string, string][] {
  return Object.entries(source).flatMap(([key, value]): [string, string][] => {
    if (!key.startsWith(PREFIX) || value === undefined) return [];
    const name = spelt(key, names);
    // CI systems hand over a secret that is not defined as "" or as "$(NAME)". Only base_path means something empty.
    return (value !== '' || name === 'base_path') && !/^\$\([\w.]+\)$/.test(value) ? [[name, value]] : [];
  });
}

/** A known name keeps its spelling behind an identity's too: GATEFIVE_OUTSIDER_TENANTID is `outsider_tenantId`. */
function spelt(key: string, names: string[]): string {
  const exact = names.find((name) => processName(name) === key);
  const lower = key.slice(PREFIX.length).toLowerCase();
  const [ending = ''] = names
    .filter((name) => key.endsWith(processName(name).slice(PREFIX.length - 1)))
    .sort((a, b) => b.length - a.length);
  return exact ?? lower.slice(0, lower.length - ending.length) + ending;
}
