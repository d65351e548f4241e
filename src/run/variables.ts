// The names of the variables that mean something to a run.
import { IDENTITY_VARIABLES } from '../engine/identity/grants.ts';
import { catalogue } from '../plan/catalogue.ts';
import type { Plan } from '../plan/plan.ts';
import { configVariables, identitiesOf, OPTIONAL_VARIABLES, type Variable, variablesOf } from '../postman/variables.ts';
import { distinct } from '../text/lists.ts';

/** The variables that only `gatefive run` takes. */
export const RUN_VARIABLES: Variable[] = [
  { name: 'backend_certificate', meaning: "The backend's valid client certificate, as PEM text or a PEM file's path." },
  { name: 'backend_certificate_key', meaning: 'Its private key, unless that stands in the same text.' },
  { name: 'backend_certificate_passphrase', meaning: 'The passphrase of an encrypted key.' },
  {
    name: 'assertion_audience',
    meaning:
      "The audience of a certificate's assertion (default: token_url) or of GitHub's (default: api://AzureADTokenExchange).",
  },
  { name: 'service_connection', meaning: 'The id of the Azure DevOps service connection that signs assertions.' },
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
    ...[...variablesOf(plan), ...OPTIONAL_VARIABLES, ...RUN_VARIABLES].map(({ name }) => name),
    ...identities.flatMap((identity) => endings.map((ending) => identity + ending)),
  ];
  const isOfRole = (name: string): boolean =>
    name.startsWith('role_') && endings.some((ending) => name.endsWith(ending));
  return { names, identities, has: (name) => names.includes(name) || isOfRole(name) };
}
