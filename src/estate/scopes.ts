import { loadEnvironment } from '../config/environment.ts';
import { configVariables } from '../postman/variables.ts';
import { expanded } from '../run/environment.ts';
import { type RunOptions, verifyOptions } from '../run/options.ts';
import { type Scope, scopeOf } from '../run/scope.ts';
import { knownVariables } from '../run/variables.ts';
import type { Estate, Member } from './estate.ts';
import { slugsIn } from './missing.ts';
import type { EstatePlans } from './plans.ts';
import { environmentOfApi, prefixOf } from './variables.ts';

export interface ApiRun {
  scope: Scope;
  options: RunOptions;
}

interface ScopeLoader {
  (member: Member): Promise<ApiRun>;
  /** The environment's name. */
  environment: string;
  /** The slugs that its variables start with, each with one such variable. */
  slugs: [string, string][];
}

/** Checks the options and reads the environment once, so that a fault in either is one error for the whole estate. */
export function scopeLoader(estate: Estate, plans: EstatePlans, options: RunOptions): ScopeLoader {
  verifyOptions(options);
  const { config, members } = estate;
  const { env, variables: given = {} } = options;
  const configs = [config, ...members.flatMap(({ own }) => (own instanceof Error ? [] : own))];
  const prefixes = new Set(members.map(({ slug }) => prefixOf(slug)));
  const named = configs.flatMap(configVariables);
  const shared = loadEnvironment(env, given, config, named, [...prefixes]);
  const load = async (member: Member): Promise<ApiRun> => {
    const { plan, selection } = await plans.of(member);
    const own = { ...options, ...selection };
    const environment = environmentOfApi(shared, { slug: member.slug, prefixes, known: knownVariables(plan), given });
    return { scope: scopeOf(plan, expanded(environment), own), options: own };
  };
  return Object.assign(load, { environment: shared.name, slugs: slugsIn(shared, estate, named) });
}
