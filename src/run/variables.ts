// The names of the variables that mean something to a run.
import { IDENTITY_VARIABLES } from '../engine/identity/grants.ts';
import { catalogue } from '../plan/catalogue.ts';
import type { Plan } from '../plan/plan.ts';
import { configVariables, identitiesOf, OPTIONAL_VARIABLES, variablesOf } from '../postman/variables.ts';
import { distinct } from '../text/lists.ts';

/** The variables that only `gatefive run` takes. */
const RUN_ONLY = [
  'backend_certificate',
  'backend_certificate_key',
  'backend_certificate_passphrase',
  'assertion_audience',
  'service_connection',
];

export interface KnownVariables {
  /** All but those of a role's identity, since an environment may serve APIs with other roles. */
  names: string[];
  identities: string[];
  has(name: string): boolean;
}

export function knownVariables(plan: Plan): KnownVariables {
  const usual = identitiesOf({ scenarios: catalogue() });
  const identities = distinct([...identitiesOf(plan), ...usual]);
  // An identity may have its own value of any variable that the config names.
  const endings = [...IDENTITY_VARIABLES, ...configVariables(plan.config)].map((name) => `_${name}`);
  const names = [
    ...[...variablesOf(plan), ...OPTIONAL_VARIABLES].map(({ name }) => name),
    ...RUN_ONLY,
    ...identities.flatMap((identity) => endings.map((ending) => identity + ending)),
  ];
  const isOfRole = (name: string): boolean =>
    name.startsWith('role_') && endings.some((ending) => name.endsWith(ending));
  return { names, identities, has: (name) => names.includes(name) || isOfRole(name) };
}
