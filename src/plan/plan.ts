import type { Config } from '../config/schema.ts';
import { configWarnings } from '../config/warnings.ts';
import type { Api, Operation } from '../description/api.ts';
import { declaredPublic } from '../description/public-operations.ts';
import type { ApiMetadata, OperationMetadata } from '../engine/metadata.ts';
import type { Scenario } from '../engine/scenarios/scenario.ts';
import type { Selection } from '../options.ts';
import { type Builder, buildRequests } from '../requests/build.ts';
import type { Callable } from '../requests/callable.ts';
import { findKinds } from '../requests/resource-kinds.ts';
import { Resources } from '../requests/resources.ts';
import { some } from '../text/lists.ts';
import { slugOf } from '../text/slug.ts';
import { apiMetadata, credentialNames } from './api-metadata.ts';
import { idleRewrites } from './backend-path.ts';
import { catalogue, isValidCall } from './catalogue.ts';
import { type Check, checksOf, verifyExpectations } from './checks.ts';
import { idleOwnership, idleSettings } from './idle-settings.ts';
import { keyWarnings } from './keys.ts';
import { operationConfigs, operationFinder } from './operation-config.ts';
import { operationMetadata, type Surroundings } from './operation-metadata.ts';
import {
  checkedOperations,
  undescribedOperations,
  verifyFields,
  verifyIdentities,
  withValuesOf,
} from './own-checks.ts';
import { acceptedRoles, permissionsOf } from './roles.ts';
import { requiredScenarios, selectOperations, selectScenarios } from './selection.ts';
import { isOutside } from './undescribed.ts';
import { emptyWaivers, waiverFinder } from './waivers.ts';
import { witnessesAmong } from './witnesses.ts';

export interface PlannedOperation extends Callable {
  /** Its place in the description. */
  index: number;
  metadata: OperationMetadata;
  checks: Check[];
}

/** Operations × scenarios. */
export interface Plan {
  api: Api;
  config: Config;
  slug: string;
  metadata: ApiMetadata;
  scenarios: Scenario[];
  unselected: Scenario[];
  operations: PlannedOperation[];
  warnings: string[];
}

export function makePlan(api: Api, config: Config, selection: Selection): Plan {
  const all = [...api.operations, ...undescribedOperations(api, config)];
  const find = operationFinder({ ...api, operations: all }, config);
  const configOf = operationConfigs({ ...api, operations: all }, config, find);
  const configured = all.map((operation) => {
    const own = configOf(operation);
    return { operation, config: own, permissions: permissionsOf(operation, own, config) };
  });
  const matrix = acceptedRoles(
    configured.map(({ permissions }) => permissions),
    config,
  );
  const metadata = apiMetadata(api, config, matrix);
  const known = catalogue(metadata);
  verifyExpectations(config, known);
  verifyIdentities(config, matrix);
  verifyFields(api, config);
  const selected = selectScenarios(known, selection, config);
  const waiversOf = waiverFinder(config, all, known);

  const needs = new Set(selected.map(({ uses }) => uses));
  const builder = { api, credentials: credentialNames(api, metadata, config), needs };
  const validCall = known.find(isValidCall) as Scenario;
  const callables = configured.map((one): Callable => {
    const requests = buildRequests(builder, one.operation, one.config);
    if (requests.write) requests.write.waivers = some(waiversOf(one.operation, validCall));
    return { ...one, requests };
  });
  const described = callables.slice(0, api.operations.length);
  const kinds = findKinds(api, described, find);
  metadata.witnesses = some(witnessesAmong(described, kinds));
  const resources = new Resources(api, kinds, needs);
  const around = { config, resources, needs, declaredPublic: new Set(declaredPublic(api)) };
  const rules = {
    config,
    api: metadata,
    known,
    selected,
    required: requiredScenarios(known, config),
    named: selection.scenarios ?? [],
    checked: checkedOperations(api, all, config),
    waiversOf,
  };

  const wanted = selectOperations(all, selection);
  const operations = callables.flatMap((callable, index): PlannedOperation | [] => {
    if (!wanted.has(callable.operation)) return [];
    const success = { scenario: validCall.id, waivers: some(waiversOf(callable.operation, validCall)) };
    const own = { ...metadataOf(callable, around), success };
    const checks = checksOf(callable, own, rules).map((check) => withOwnValues(check, callable, builder, around));
    return checks.length > 0 ? withChecks({ ...callable, index, metadata: own, checks }, checks) : [];
  });
  // An operation that was not selected may have such a check.
  const withOwners = new Set(
    operations.flatMap(({ operation, checks }) =>
      checks.some(({ scenario }) => scenario.uses === 'owners') ? operation : [],
    ),
  );
  const namesRecords = (operation: Operation): boolean =>
    withOwners.has(operation) || !wanted.has(operation) || !selected.some(({ id }) => id === 'other-owner');
  const isUsed = (scenario: Scenario): boolean =>
    operations.some(({ checks }) => checks.some((check) => check.scenario === scenario));
  const scenarios = known.filter((one) => selected.includes(one) || (one.replacesRoleChecks && isUsed(one)));
  return {
    api,
    config,
    slug: slugOf(config.name ?? api.title, 'api'),
    metadata,
    scenarios,
    unselected: known.filter((scenario) => !scenarios.includes(scenario)),
    operations,
    warnings: [
      ...api.warnings,
      ...configWarnings(config),
      ...keyWarnings(api, config),
      ...idleRewrites(api, config),
      ...idleSettings(config, callables),
      ...(needs.has('owners') ? idleOwnership(config, callables, namesRecords) : []),
      ...emptyWaivers(config),
      ...operations.flatMap(({ requests }) => requests.warnings),
    ],
  };
}

/** An operation with these checks. The others make a valid call as a control only if one of them does. */
export function withChecks(planned: PlannedOperation, checks: Check[]): PlannedOperation {
  const success = checks.find(({ scenario }) => isValidCall(scenario))?.metadata;
  // The waivers of a read's valid call hold where that is not selected, too. Those of a write are the gate's to know.
  const { success: waived, write } = planned.metadata;
  if (!success && waived?.waivers && !write) return { ...planned, checks };
  return { ...planned, checks, metadata: { ...planned.metadata, success } };
}

function metadataOf(callable: Callable, around: Surroundings): OperationMetadata {
  const metadata = operationMetadata(callable, around);
  return isOutside(around.resources.api, callable.operation) ? { ...metadata, basePath: undefined } : metadata;
}

/** A user's check with parameters, headers or a body of its own carries the operation with those. */
function withOwnValues(check: Check, callable: Callable, builder: Builder, around: Surroundings): Check {
  const own = around.config.checks?.[check.scenario.id.replace(/^check:/, '')];
  const changed =
    own && check.scenario.id.startsWith('check:') && withValuesOf(own, callable.operation, callable.config);
  if (!changed) return check;
  const [operation, config] = changed;
  const requests = buildRequests(builder, operation, config);
  if (requests.write) requests.write.waivers = callable.requests.write?.waivers;
  return {
    ...check,
    metadata: { ...check.metadata, operation: metadataOf({ ...callable, config, requests }, around) },
  };
}
