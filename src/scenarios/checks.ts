import type { Config } from '../config/schema.ts';
import type { CheckMetadata, Expectation } from '../engine/metadata.ts';
import { VENDORS } from '../engine/vendors/vendors.ts';
import { GatefiveError } from '../errors.ts';
import type { Callable } from '../requests/callable.ts';
import type { OperationResources } from '../requests/resources.ts';
import { didYouMean } from '../text/nearest.ts';
import { isMandated } from './catalogue.ts';
import type { Scenario } from './scenario.ts';
import type { FindWaivers } from './waivers.ts';

/** One scenario of one operation. */
export interface Check {
  scenario: Scenario;
  metadata: CheckMetadata;
}

/** What is the same for all operations. */
export interface CheckRules {
  config: Config;
  /** Every scenario, and those that were selected. */
  known: Scenario[];
  selected: Scenario[];
  /** The ids that the user gave in full. */
  named: string[];
  waiversOf: FindWaivers;
}

export function checksOf(callable: Callable, resources: OperationResources, rules: CheckRules): Check[] {
  const { config, known, selected, named, waiversOf } = rules;
  // An operation that asks for no role must not be left without a token check.
  const replaced =
    callable.permissions.access === 'signed-in'
      ? selected.filter((one) => one.tests === 'role' && isMandated(one))
      : [];
  return known.flatMap((scenario): Check | [] => {
    const replaces = scenario.replacesRoleChecks && replaced.length > 0 ? replaced.map(({ id }) => id) : undefined;
    if (!(replaces || selected.includes(scenario)) || scenario.appliesTo?.(callable, resources) === false) return [];
    const usual = scenario.expectOf?.(callable) ?? vendorsStatuses(scenario, config) ?? scenario.expect;
    const configured = configuredStatuses(scenario, usual, callable, config);
    const expect = configured ?? usual;
    const allowed =
      usual === 'success' || scenario.allowed || (Array.isArray(expect) && expect.every((status) => status < 300));
    const waivers = waiversOf(callable.operation, scenario);
    const metadata: CheckMetadata = {
      scenario: scenario.id,
      expect,
      configured: configured && true,
      allowed: allowed || undefined,
      named: named.includes(scenario.id) || undefined,
      replaces,
      excused: excuseOf(scenario, callable, config, allowed || expect === 'unknown'),
      waivers: waivers.length > 0 ? waivers : undefined,
    };
    return { scenario, metadata };
  });
}

function vendorsStatuses({ id }: Scenario, { gateway }: Config): number[] | undefined {
  return gateway?.vendor && VENDORS[gateway.vendor].statuses[id];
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

/** Only the user's config excuses a check, and never the description. */
function excuseOf(scenario: Scenario, callable: Callable, { gateway }: Config, mayGetIn: boolean): string | undefined {
  const { access } = callable.permissions;
  const { tests } = scenario;
  if (tests === 'key' && gateway?.key === 'none')
    return 'The config says that this API has no subscription key (gateway.key: none).';
  const needless = { public: ['key', 'token', 'role'], 'key-only': ['token', 'role'], 'signed-in': ['role'] };
  if (access && tests && needless[access].includes(tests))
    return `The config says that this operation needs no ${tests} (access: ${access}).`;
  if (callable.config.send === 'refusals' && mayGetIn)
    return 'The config lets only the refusals of this operation be sent (send: refusals).';
  return scenario.excuseOf?.(callable);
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
      remedy: `${didYouMean(unknown, ids)}docs/scenarios.md lists the ids.`,
    });
  }
}
