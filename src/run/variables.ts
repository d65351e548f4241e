// The names of the variables that mean something to a run.
import { IDENTITY_VARIABLES } from '../engine/prepare/grants.ts';
import { configVariables, identitiesOf, variablesOf } from '../postman/variables.ts';
import { catalogue } from '../scenarios/catalogue.ts';
import type { Plan } from '../scenarios/plan.ts';
import { distinct } from '../text/lists.ts';

/** The variables that a blank environment does not list. */
const OPTIONAL = [
  'allow_http',
  'backend_unreachable',
  'backend_certificate',
  'backend_certificate_key',
  'backend_certificate_passphrase',
  'token_auth',
  'assertion_audience',
  'service_connection',
  'rate_limit',
  'extra_headers',
];

export interface KnownVariables {
  /** All but those of a role's identity, since an environment may serve APIs with other roles. */
  names: string[];
  identities: string[];
  has(name: string): boolean;
}

export function knownVariables(plan: Plan): KnownVariables {
  const usual = identitiesOf({ scenarios: catalogue([]) });
  const identities = distinct([...identitiesOf(plan), ...usual, 'outsider', 'wrong_issuer']);
  // An identity may have its own value of any variable that the config names.
  const endings = [...IDENTITY_VARIABLES, ...configVariables(plan.config)].map((name) => `_${name}`);
  const names = [
    ...variablesOf(plan).map(({ name }) => name),
    ...OPTIONAL,
    ...identities.flatMap((identity) => endings.map((ending) => identity + ending)),
  ];
  const isOfRole = (name: string): boolean =>
    name.startsWith('role_') && endings.some((ending) => name.endsWith(ending));
  return { names, identities, has: (name) => names.includes(name) || isOfRole(name) };
}
