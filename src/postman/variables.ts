import type { Config } from '../config/schema.ts';
import { VALID } from '../engine/prepare/tokens.ts';
import { VARIABLE } from '../requests/variables.ts';
import type { Plan } from '../scenarios/plan.ts';
import type { PostmanEnvironment } from './format.ts';

export interface Variable {
  name: string;
  meaning: string;
  secret?: true;
  /** Listed switched off, because an empty value means something. */
  off?: true;
}

const COMMON: Variable[] = [
  { name: 'base_url', meaning: "The gateway's address." },
  { name: 'base_path', meaning: "Optional. Replaces the path of the description's server; may be empty.", off: true },
  { name: 'backend_url', meaning: "The backend's own address." },
  { name: 'subscription_key', meaning: 'A valid subscription key.', secret: true },
  { name: 'backend_credential', meaning: 'Optional. key (the default), certificate or ip.' },
  {
    name: 'backend_key',
    meaning: "Optional. The backend's valid key, for the calls that confirm a refusal.",
    secret: true,
  },
  { name: 'writes', meaning: 'Optional. none (the default: a write goes out only in a harmless form), own or any.' },
  { name: 'scenarios', meaning: 'Optional. The ids of the scenarios to run, with commas between them.' },
  { name: 'token_url', meaning: "The issuer's token endpoint. Not needed with ready tokens." },
  { name: 'token_scope', meaning: 'The scope to ask for.' },
  { name: 'token_parameters', meaning: 'Optional. More fields for the token request, such as audience=...' },
];

/** The identities whose tokens the plan's scenarios carry. */
export function identitiesOf({ scenarios }: Pick<Plan, 'scenarios'>): string[] {
  return [
    ...new Set([
      VALID,
      ...scenarios.flatMap(({ spec, identities = [] }) => [...identities, spec.token?.identity ?? []].flat()),
    ]),
  ];
}

/** The variables that the config's parameters and bodies name. */
export function configVariables({ operations = {}, parameters: shared }: Config): string[] {
  const text = JSON.stringify(
    [shared, ...Object.values(operations).map(({ parameters, body }) => [parameters, body])],
    (_, value: unknown) => (typeof value === 'bigint' ? 0 : value),
  );
  const names = [...text.matchAll(VARIABLE)].map(([, name = '']) => name);
  return [...new Set(names)].filter((name) => !name.startsWith('$'));
}

/** What a user of the collection has to fill in. */
export function variablesOf(plan: Plan): Variable[] {
  const identities = identitiesOf(plan).flatMap((identity): Variable[] => [
    { name: `${identity}_client_id`, meaning: `The client of the ${identity} identity.` },
    { name: `${identity}_client_secret`, meaning: "That client's secret.", secret: true },
    { name: `${identity}_token`, meaning: 'Or a ready token, in place of the client.', secret: true },
  ]);
  const listed = [...COMMON, ...identities];
  const own = configVariables(plan.config).filter((name) => !listed.some((variable) => variable.name === name));
  return [...listed, ...own.map((name) => ({ name, meaning: 'Used by the config.' }))];
}

export function blankEnvironment(plan: Plan): PostmanEnvironment {
  return {
    name: plan.slug,
    values: variablesOf(plan).map(({ name, secret, off }) => ({
      key: name,
      value: '',
      type: secret ? 'secret' : 'default',
      enabled: !off,
    })),
    _postman_variable_scope: 'environment',
  };
}
