import type { Expectation, ScenarioSpec } from '../engine/metadata.ts';
import type { Callable } from '../requests/callable.ts';
import type { OperationResources } from '../requests/resources.ts';

/** All that there is to know of a scenario. No other code compares a scenario's id. */
export interface Scenario {
  id: string;
  /** The request's name in the collection. */
  title: string;
  proves: string;
  expect: Expectation;
  consequence: string;
  owasp: string;
  cwe: string;
  /** The demand that it tests. The config's `access` and `gateway.key` can say that an operation makes no such demand. */
  tests?: 'key' | 'token' | 'role';
  /** It is sent in place of the role checks where any valid token is enough. */
  replacesRoleChecks?: true;
  /** Its caller must pass authorisation, although it expects no success. */
  allowed?: true;
  /** The identities that its controls use, besides its own and the valid one. */
  identities?: string[];
  /** Default: to every operation. */
  appliesTo?(callable: Callable, resources: OperationResources): boolean;
  /** What it expects, where that varies by operation. */
  expectOf?(callable: Callable): Expectation;
  /** Why an operation's config skips it. */
  excuseOf?(callable: Callable): string | undefined;
  /** What the engine needs. */
  spec: ScenarioSpec;
}

export const AT_GATEWAY = {
  target: 'gateway',
  credential: 'right',
  layer: 'gateway',
  confirm: 'gateway-refused',
} as const;
export const AT_BACKEND = { target: 'backend', layer: 'backend', confirm: 'backend-refused-call' } as const;

export const OWASP = {
  objectLevel: 'API1:2023 Broken Object Level Authorization',
  authentication: 'API2:2023 Broken Authentication',
  propertyLevel: 'API3:2023 Broken Object Property Level Authorization',
  functionLevel: 'API5:2023 Broken Function Level Authorization',
  misconfiguration: 'API8:2023 Security Misconfiguration',
} as const;
