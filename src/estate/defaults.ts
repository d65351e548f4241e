// An API's own config must match its description. A default need not, so what does not apply is taken out first.
import type { Config, OperationConfig } from '../config/schema.ts';
import type { Api, Operation } from '../description/api.ts';
import { GatefiveError } from '../errors.ts';
import { idleRewrites } from '../plan/backend-path.ts';
import { catalogue } from '../plan/catalogue.ts';
import { isGlobKey, operationConfigs, operationFinder, withUpperMethod } from '../plan/operation-config.ts';
import { acceptedRoles, permissionsOf } from '../plan/roles.ts';
import { operationNames } from '../plan/selection.ts';
import { globMatcher } from '../text/glob.ts';
import { merged, withDefaults } from './merge.ts';

/** Is told whether the thing at a place applies to this API, and gives that answer back. */
export type Note = (place: string, applies: boolean) => boolean;

/** The API's config with the defaults that apply to it, and the ids of the scenarios that it can have. */
export function fittedConfig(api: Api, own: Config, defaults: Config, note: Note): { config: Config; ids: string[] } {
  const names = api.operations.flatMap(operationNames);
  const parameters = new Set(api.operations.flatMap((operation) => operation.parameters.map(({ name }) => name)));
  const operations = fittedOperations(api, own, defaults, note);
  const checks = fittedChecks(names, own, defaults, note);
  const ids = scenarioIds(api, withDefaults(own, { ...defaults, operations, checks }));
  const expectAt = (place: string, expect: Config['expect']): Config['expect'] =>
    only(expect, (id) => note(`${place}.${id}`, ids.includes(id)));
  const isRewritten = (prefix: string): boolean =>
    idleRewrites(api, { backend: { rewrite: { [prefix]: '' } } }).length === 0;
  const config = withDefaults(own, {
    ...defaults,
    operations: Object.fromEntries(
      Object.entries(operations).map(([key, entry]) => [key, { ...entry, expect: expectAt('expect', entry.expect) }]),
    ),
    checks,
    require: fittedGlobs(defaults.require, ids, 'require', note) ?? undefined,
    expect: expectAt('expect', defaults.expect),
    parameters: only(defaults.parameters, (name) => note(`parameters.${name}`, parameters.has(name))),
    backend: defaults.backend && {
      ...defaults.backend,
      rewrite: only(defaults.backend.rewrite, (prefix) => note(`backend.rewrite.${prefix}`, isRewritten(prefix))),
    },
    waivers: defaults.waivers?.flatMap((waiver, index) => {
      const ofOperations = fittedGlobs(waiver.operations, names, `waivers.${index}.operations`, note);
      const ofScenarios = fittedGlobs(waiver.scenarios, ids, `waivers.${index}.scenarios`, note);
      return ofOperations === null || ofScenarios === null
        ? []
        : { ...waiver, operations: ofOperations, scenarios: ofScenarios };
    }),
  });
  return { config, ids };
}

/** The globs that match one of the names. Undefined, as ever, means all. Null means that they take in nothing. */
export function fittedGlobs(
  globs: string[] | undefined,
  names: string[],
  place: string,
  note: Note,
): string[] | undefined | null {
  if (!globs?.length) return globs;
  const includes = (glob: string): boolean => !glob.startsWith('!');
  const kept = globs.filter((glob) => note(`${place} "${glob}"`, names.some(globMatcher(glob.replace(/^!/, '')))));
  if (globs.some(includes) && !kept.some(includes)) return null;
  return kept.length > 0 ? kept : undefined;
}

/** A check that names none of this API's operations is left out, unless the API gives it some of its own. */
function fittedChecks(names: string[], own: Config, { checks }: Config, note: Note): Config['checks'] {
  const fitted = Object.entries(checks ?? {}).flatMap(([name, check]) => {
    const operations = fittedGlobs(check.operations, names, `checks.${name}.operations`, note);
    if (operations === null) return own.checks?.[name]?.operations ? [[name, check] as const] : [];
    // Where only globs that exclude were given, and none of them matches, every operation is meant.
    return [[name, check.operations ? { ...check, operations: operations ?? ['*'] } : check] as const];
  });
  return checks && Object.fromEntries(fitted);
}

function fittedOperations(api: Api, own: Config, defaults: Config, note: Note): Record<string, OperationConfig> {
  const ownEntries = Object.entries(defaults.operations ? (own.operations ?? {}) : {}).map(([key, entry]) => ({
    key,
    entry,
    isGlob: isGlobKey(key, api.operations),
    matched: operationsAt(api, key),
  }));
  const fitted = new Map<string, OperationConfig>();
  const keys = new Map<Operation, string>();
  for (const [key, entry] of Object.entries(defaults.operations ?? {})) {
    const matched = operationsAt(api, key);
    const [operation] = matched;
    if (!note(`operations "${key}"`, matched.length > 0) || !operation) continue;
    if (isGlobKey(key, api.operations)) {
      fitted.set(key, fittedEntry(api, entry, matched));
      continue;
    }
    // An exact name beats a glob, but a default must not beat the API's own glob, nor clash with its own name.
    const overlapping = ownEntries.filter((one) => one.matched.includes(operation));
    const name = keys.get(operation) ?? overlapping.find(({ isGlob }) => !isGlob)?.key ?? key;
    const layers = [entry, ...overlapping.filter(({ isGlob }) => isGlob).map((one) => one.entry)];
    keys.set(operation, name);
    fitted.set(
      name,
      fittedEntry(
        api,
        layers.reduce((under, over) => merged(under, over), fitted.get(name) ?? {}),
        matched,
      ),
    );
  }
  return Object.fromEntries(fitted);
}

function fittedEntry(api: Api, entry: OperationConfig, matched: Operation[]): OperationConfig {
  const parameters = matched.flatMap((operation) => operation.parameters);
  const hasOperations = (name: string): boolean => {
    const { create, list, delete: remove } = entry.resources?.[name] ?? {};
    return [create, list, remove].every((key) => key === undefined || operationsAt(api, key).length > 0);
  };
  return {
    ...entry,
    parameters: only(entry.parameters, (name) => parameters.some((one) => one.name === name)),
    resources: only(
      entry.resources,
      (name) => parameters.some((one) => one.name === name && one.in === 'path') && hasOperations(name),
    ),
  };
}

function operationsAt(api: Api, key: string): Operation[] {
  if (isGlobKey(key, api.operations)) {
    const matches = globMatcher(withUpperMethod(key));
    return api.operations.filter((operation) => operationNames(operation).some(matches));
  }
  try {
    return [operationFinder(api, {})(key, 'operations')];
  } catch (error) {
    if (error instanceof GatefiveError) return [];
    throw error;
  }
}

/** Each role and each check adds a scenario, so the ids differ between APIs. */
function scenarioIds(api: Api, config: Config): string[] {
  const configOf = operationConfigs(api, config, operationFinder(api, config));
  const permissions = api.operations.map((operation) => permissionsOf(operation, configOf(operation), config));
  const checks = Object.keys(config.checks ?? {}).map((name) => `check:${name}`);
  return [...catalogue({ roles: { matrix: acceptedRoles(permissions, config) } }).map(({ id }) => id), ...checks];
}

function only<Value>(
  section: Record<string, Value> | undefined,
  keeps: (key: string) => boolean,
): Record<string, Value> | undefined {
  return section && Object.fromEntries(Object.entries(section).filter(([key]) => keeps(key)));
}
