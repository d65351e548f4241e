import type { Config } from '../config/schema.ts';
import { configWarnings } from '../config/warnings.ts';
import type { Api } from '../description/api.ts';
import { declaredPublic } from '../description/public-operations.ts';
import type { Selection } from '../options.ts';
import { buildRequests } from '../requests/build.ts';
import type { Callable } from '../requests/callable.ts';
import { findResources, type OperationResources } from '../requests/resources.ts';
import { slugOf } from '../text/slug.ts';
import { backendPathOf, idleRewrites } from './backend-path.ts';
import { catalogue, isValidCall } from './catalogue.ts';
import { type Check, checksOf, verifyExpectations } from './checks.ts';
import { keyPlacesOf, keyWarnings } from './keys.ts';
import { idleParameters, operationConfigs, operationFinder } from './operation-config.ts';
import { acceptedRoles, permissionsOf } from './roles.ts';
import type { Scenario } from './scenario.ts';
import { selectOperations, selectScenarios } from './selection.ts';
import { emptyWaivers, waiverFinder } from './waivers.ts';

export interface PlannedOperation extends Callable {
  /** Its place in the description. */
  index: number;
  backendPath: string;
  declaredPublic: boolean;
  resources: OperationResources;
  checks: Check[];
}

/** Operations × scenarios. */
export interface Plan {
  api: Api;
  config: Config;
  slug: string;
  scenarios: Scenario[];
  operations: PlannedOperation[];
  warnings: string[];
}

export function makePlan(api: Api, config: Config, selection: Selection): Plan {
  const find = operationFinder(api, config);
  const configOf = operationConfigs(api, config, find);
  const credentials = credentialNames(api, config);
  const callables = api.operations.map((operation): Callable => {
    const own = configOf(operation);
    return {
      operation,
      config: own,
      requests: buildRequests(api, operation, own, credentials),
      permissions: permissionsOf(operation, own, config),
    };
  });
  const known = catalogue(
    acceptedRoles(
      callables.map(({ permissions }) => permissions),
      config,
    ),
  );
  verifyExpectations(config, known);
  const selected = selectScenarios(known, selection, selection.extended ?? config.extended ?? false);
  const wanted = selectOperations(api.operations, selection);
  const waiversOf = waiverFinder(config, api.operations, known);
  for (const callable of callables) {
    const waivers = known.filter(isValidCall).flatMap((scenario) => waiversOf(callable.operation, scenario));
    if (waivers.length > 0) callable.waivers = waivers;
  }
  const resourcesOf = findResources(api, callables, find, {
    owners: selected.some(({ spec }) => spec.confirm === 'record-withheld'),
    serverFields: selected.some(({ spec }) => spec.confirm === 'field-ignored'),
  });
  const rules = {
    config,
    known,
    selected,
    named: selection.scenarios ?? [],
    waiversOf,
  };
  const open = new Set(declaredPublic(api));

  const operations = callables.flatMap((callable, index): PlannedOperation | [] => {
    if (!wanted.has(callable.operation)) return [];
    const resources = resourcesOf(callable);
    const checks = checksOf(callable, resources, rules);
    if (checks.length === 0) return [];
    return {
      ...callable,
      index,
      checks,
      resources,
      backendPath: backendPathOf(callable, config),
      declaredPublic: open.has(callable.operation),
    };
  });
  const isUsed = (scenario: Scenario): boolean =>
    operations.some(({ checks }) => checks.some((check) => check.scenario === scenario));
  return {
    api,
    config,
    slug: slugOf(config.name ?? api.title, 'api'),
    scenarios: known.filter(
      (scenario) => selected.includes(scenario) || (scenario.replacesRoleChecks && isUsed(scenario)),
    ),
    operations,
    warnings: [
      ...api.warnings,
      ...configWarnings(config),
      ...keyWarnings(api, config),
      ...idleRewrites(api, config),
      ...idleParameters(api, config),
      ...emptyWaivers(config),
      ...operations.flatMap(({ requests }) => requests.warnings),
    ],
  };
}

/** The lower-case names of the headers and query parameters that the scenarios set themselves. */
function credentialNames(api: Api, config: Config): Set<string> {
  const { gateway, backend } = keyPlacesOf(api, config);
  const names = ['authorization', api.keys.header, api.keys.query, ...[...gateway, ...backend].map(({ name }) => name)];
  return new Set(names.flatMap((name) => name?.toLowerCase() ?? []));
}
