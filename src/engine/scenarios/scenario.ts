import type { Subject } from '../controls/controls.ts';
import type { Caller } from '../draft.ts';
import type { Judgement } from '../judgement.ts';
import type { ApiMetadata, Expectation, OperationMetadata } from '../metadata.ts';
import type { Probe } from '../probe.ts';

/** All that there is to know of a scenario. */
export interface Scenario extends Subject {
  id: string;
  /** The request's name in the collection. */
  title: string;
  proves: string;
  /** What a failure means. */
  consequence: string;
  owasp: string;
  cwe: string;
  /** One of the five that every operation must have. */
  mandated?: true;
  /** Who sends its request, and the identities that it uses besides that one and the valid one. */
  caller: Caller;
  identities?: string[];
  /** What it takes to run, beyond what the five take. */
  needs?: string;
  /** What confirms a pass, for the request's description. */
  control: string;
  expect: Expectation | ((operation: OperationMetadata) => Expectation);
  /** The answer that would pass, where that is more than a status. */
  expected?: string;
  /** The demand that it tests. The config's `access` and `gateway.key` can say that an operation makes no such demand. */
  tests?: 'key' | 'token' | 'role';
  /** It is sent in place of the role checks where any valid token is enough. */
  replacesRoleChecks?: true;
  /** It looks for one kind of breach. Where it cannot judge, it is skipped, unless the user has asked for it. */
  skipsWhenUnsure?: true;
  /** What the plan must work out for it, beyond the usual. */
  uses?: 'owners' | 'roles' | 'server-fields' | 'invalid-body' | 'siblings';
  /** Default: to every operation. */
  appliesTo?(operation: OperationMetadata, api: ApiMetadata): boolean;
  run(probe: Probe): Promise<Judgement>;
}

/** What a scenario's file exports: its scenarios, or a function of the config that gives them. */
export type ScenarioFile = Scenario[] | ((api: Pick<ApiMetadata, 'roles' | 'checks'>) => Scenario[]);

export function scenariosIn(files: ScenarioFile[], api: Pick<ApiMetadata, 'roles' | 'checks'>): Scenario[] {
  return files.flatMap((file) => (typeof file === 'function' ? file(api) : file));
}

export function usualExpectation({ expect }: Scenario, operation: OperationMetadata): Expectation {
  return typeof expect === 'function' ? expect(operation) : expect;
}

/** The answer that would pass, in words: for reports, and for the names of a collection's tests. */
export function expectedText(
  scenario: Scenario,
  expect: Expectation,
  operation: OperationMetadata,
  isHarmless: boolean,
): string {
  if (scenario.expected || expect === 'unknown') return scenario.expected ?? 'unknown';
  const { caller, layer, tests } = scenario;
  const { write, parameters = [], redirects = [] } = operation;
  const statuses = expect === 'success' ? ['2xx', ...redirects] : expect;
  const isAllowed = expect === 'success' || (!tests && caller.target === 'gateway' && caller.identity === 'valid');
  if (isAllowed && isHarmless && write) {
    const rejected = expect !== 'success' ? statuses : operation.body === undefined ? [] : [400, 422];
    const isMadeUp = parameters.some(({ absent, part }) => absent && !part);
    const served = expect === 'success' && isMadeUp && !write.createsAtId && write.effect !== 'create';
    return [...rejected, ...(isMadeUp ? [404] : []), ...(served ? ['2xx'] : [])].join(' or ') || '2xx';
  }
  // Either layer can refuse a token, so the right status can still fail.
  const isOneLayers = tests !== undefined && tests !== 'key' && caller.target === 'gateway' && expect !== 'success';
  const namesLayer = isOneLayers && (layer === 'gateway' || (scenario.mandated && !statuses.includes(401)));
  return statuses.join(' or ') + (namesLayer ? ` from the ${layer}` : '');
}

export const OWASP = {
  objectLevel: 'API1:2023 Broken Object Level Authorization',
  authentication: 'API2:2023 Broken Authentication',
  propertyLevel: 'API3:2023 Broken Object Property Level Authorization',
  functionLevel: 'API5:2023 Broken Function Level Authorization',
  misconfiguration: 'API8:2023 Security Misconfiguration',
  inventory: 'API9:2023 Improper Inventory Management',
} as const;
