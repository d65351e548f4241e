import type { Config } from '../config/schema.ts';
import type { Operation } from '../description/api.ts';
import { VENDORS } from '../engine/answers/vendors/vendors.ts';
import { VALID } from '../engine/draft.ts';
import type { ApiMetadata, CheckMetadata, Expectation, OperationMetadata } from '../engine/metadata.ts';
import { type Scenario, usualExpectation } from '../engine/scenarios/scenario.ts';
import { GatefiveError } from '../errors.ts';
import type { Callable } from '../requests/callable.ts';
import { some } from '../text/lists.ts';
import { didYouMean } from '../text/nearest.ts';
import { isOwnCheck } from './catalogue.ts';
import type { FindWaivers } from './waivers.ts';

/** One scenario of one operation. */
export interface Check {
  scenario: Scenario;
  metadata: CheckMetadata;
}

/** What is the same for all operations. */
export interface CheckRules {
  config: Config;
  api: ApiMetadata;
  /** Every scenario, those that were selected, and those that the config requires. */
  known: Scenario[];
  selected: Scenario[];
  required: Set<Scenario>;
  /** The ids that the user gave in full. */
  named: string[];
  /** By the id of each of the user's own checks: the operations that it is sent to. */
  checked: Map<string, Set<Operation>>;
  waiversOf: FindWaivers;
}

export function checksOf(callable: Callable, operation: OperationMetadata, rules: CheckRules): Check[] {
  const { config, api, known, selected, required, named, checked, waiversOf } = rules;
  const isDescribed = callable.operation.pointer !== '';
  // An operation that asks for no role must not be left without a token check.
  const replaced =
    operation.access === 'signed-in' ? selected.filter((one) => one.tests === 'role' && one.mandated) : [];
  return known.flatMap((scenario): Check | [] => {
    const replaces = scenario.replacesRoleChecks ? some(replaced.map(({ id }) => id)) : undefined;
    const applies =
      checked.get(scenario.id)?.has(callable.operation) ??
      (isDescribed && scenario.appliesTo?.(operation, api) !== false);
    if (!(replaces || selected.includes(scenario)) || !applies) return [];
    const usual = usualExpectation(scenario, operation);
    const configured = configuredStatuses(scenario, usual, callable, config);
    const expect = configured ?? (api.vendor && VENDORS[api.vendor].statuses[scenario.id]);
    const metadata: CheckMetadata = {
      scenario: scenario.id,
      expect,
      configured: configured && true,
      named: named.includes(scenario.id) || isOwnCheck(scenario) || undefined,
      required: required.has(scenario) || undefined,
      replaces,
      excused: excuseOf(scenario, callable, config, mayBeLetIn(scenario, usual, expect ?? usual)),
      waivers: some(waiversOf(callable.operation, scenario)),
    };
    return { scenario, metadata };
  });
}

/** At the top level, an entry for a scenario that varies by operation applies only where the caller must be refused. */
function configuredStatuses(
  { id, tests }: Scenario,
  usual: Expectation,
  callable: Callable,
  config: Config,
): number[] | undefined {
  const forAll = tests === 'role' && !Array.isArray(usual) ? undefined : config.expect?.[id];
  const statuses = callable.config.expect?.[id] ?? forAll;
  return statuses === undefined ? undefined : [statuses].flat();
}

/** Whether a sound API may let the scenario's own request in. */
function mayBeLetIn({ caller, tests }: Scenario, usual: Expectation, expect: Expectation): boolean {
  if (usual === 'success' || (Array.isArray(expect) && expect.every((status) => status < 300))) return true;
  if (usual === 'unknown') return tests === 'role';
  return !tests && caller.identity === VALID && caller.target === 'gateway';
}

/** Only the user's config excuses a check, and never the description. */
function excuseOf({ tests }: Scenario, callable: Callable, { gateway }: Config, isLetIn: boolean): string | undefined {
  const { access } = callable.permissions;
  if (tests === 'key' && gateway?.key === 'none')
    return 'The config says that this API has no subscription key (gateway.key: none).';
  const needless = { public: ['key', 'token', 'role'], 'key-only': ['token', 'role'], 'signed-in': ['role'] };
  if (access && tests && needless[access].includes(tests))
    return `The config says that this operation needs no ${tests} (access: ${access}).`;
  return callable.config.send === 'refusals' && isLetIn
    ? 'The config lets only the refusals of this operation be sent (send: refusals).'
    : undefined;
}

export function verifyExpectations(config: Config, scenarios: Scenario[]): void {
  const ids = scenarios.map(({ id }) => id);
  const places = [
    { place: 'expect', expect: config.expect },
    ...Object.entries(config.operations ?? {}).map(([name, { expect }]) => ({
      place: `operations.${name}.expect`,
      expect,
    })),
  ];
  for (const { place, expect } of places) {
    const unknown = Object.keys(expect ?? {}).find((id) => !ids.includes(id));
    if (unknown === undefined) continue;
    throw new GatefiveError('config', `unknown scenario "${unknown}"`, {
      file: config.file,
      place,
      remedy: `${didYouMean(unknown, ids)}docs/reference/scenarios.md lists the ids.`,
    });
  }
}
