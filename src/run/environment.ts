import { type Environment, loadEnvironment } from '../config/environment.ts';
import { expandedIn } from '../config/expand.ts';
import type { Config } from '../config/schema.ts';
import {
  type Lookup,
  meaningful,
  type Refuse,
  readSettings,
  requireEncryption,
  type Settings,
} from '../engine/settings.ts';
import { GatefiveError } from '../errors.ts';
import { configVariables } from '../postman/variables.ts';
import { didYouMean } from '../text/nearest.ts';
import type { RunOptions } from './options.ts';

/** An environment whose variables are expanded as Postman would, and whose settings have been checked. */
export interface RunEnvironment extends Environment {
  get: Lookup;
  settings: Settings;
}

export function loadRunEnvironment(config: Config, { env, variables = {} }: RunOptions): RunEnvironment {
  const environment = expanded(loadEnvironment(env, variables, config, configVariables(config)));
  return { ...environment, secret: new Set([...environment.secret, ...sentAsSecrets(config)]) };
}

/** The variables that the config puts in a parameter, a header or a field whose name tells of a secret. */
function sentAsSecrets({ parameters, operations, checks }: Config): string[] {
  const text = JSON.stringify([parameters, operations, checks]);
  const uses = text.matchAll(/"[^"]*(?:secret|passw|api.?key|token|credential)[^"]*":"[^"{]*\{\{([^{}\s$]+)\}\}/gi);
  return Array.from(uses, ([, name = '']) => name);
}

export function expanded(environment: Environment): RunEnvironment {
  const { variables } = environment;
  const values = new Map([...variables.keys()].map((name) => [name, meaningful(expandedIn(variables, name))]));
  const get: Lookup = (name) => values.get(name);
  const refuse: Refuse = (name, problem, remedy, choices = []) => {
    throw new GatefiveError('environment', `${name} ${problem}, in the environment "${environment.name}"`, {
      remedy: didYouMean(get(name) ?? '', choices) + remedy,
    });
  };
  const settings = readSettings(get, refuse);
  for (const [name, url = ''] of values)
    if (/^(base|backend)_url$|(^|_)token_url$/.test(name)) requireEncryption(name, url, settings, refuse);
  return { ...environment, get, settings };
}
