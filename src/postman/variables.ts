import type { Config } from '../config/schema.ts';
import { NOBODY, VALID } from '../engine/draft.ts';
import type { Plan } from '../plan/plan.ts';
import { VARIABLE } from '../requests/variables.ts';
import type { PostmanEnvironment } from './format.ts';

export interface Variable {
  name: string;
  meaning: string;
  secret?: true;
  /** Listed switched off, because an empty value means something. */
  off?: true;
}

export const COMMON_VARIABLES: Variable[] = [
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

/** A collection takes these too, but a blank environment does not list them. */
export const OPTIONAL_VARIABLES: Variable[] = [
  { name: 'rate_limit', meaning: 'Optional. The most requests a second.' },
  { name: 'extra_headers', meaning: 'Optional. Headers for every request to the API, one "Name: value" a line.' },
  { name: 'allow_http', meaning: 'Optional. true lets credentials go over plain HTTP to a public host.' },
  { name: 'backend_unreachable', meaning: 'Optional. true where no connection to the backend may be possible.' },
  { name: 'token_auth', meaning: "Optional. basic sends the client's secret as HTTP Basic." },
];

/** The identities whose tokens the plan's scenarios carry. */
export function identitiesOf({ scenarios }: Pick<Plan, 'scenarios'>): string[] {
  const all = scenarios.flatMap(({ caller, identities = [] }) => [...identities, caller.identity]);
  return [...new Set([VALID, ...all])].filter((identity) => identity !== NOBODY);
}

/** The variables that the config's parameters and bodies name. */
export function configVariables({ operations = {}, checks = {}, parameters: shared, login }: Config): string[] {
  const text = JSON.stringify(
    [shared, login?.body, checks, ...Object.values(operations).map(({ parameters, body }) => [parameters, body])],
    (_, value: unknown) => (typeof value === 'bigint' ? 0 : value),
  );
  const names = [...text.matchAll(VARIABLE)].map(([, name = '']) => name);
  return [...new Set(names)].filter((name) => !name.startsWith('$') && !(login && /^(username|password)$/.test(name)));
}

/** What a user of the collection has to fill in. */
export function variablesOf(plan: Plan): Variable[] {
  const signIn = (identity: string): Variable[] =>
    plan.config.login
      ? [
          { name: `${identity}_username`, meaning: `The user of the ${identity} identity.` },
          { name: `${identity}_password`, meaning: "That user's password.", secret: true },
        ]
      : [
          { name: `${identity}_client_id`, meaning: `The client of the ${identity} identity.` },
          { name: `${identity}_client_secret`, meaning: "That client's secret.", secret: true },
        ];
  const identities = identitiesOf(plan).flatMap((identity): Variable[] => [
    ...signIn(identity),
    { name: `${identity}_token`, meaning: 'Or a ready token in their place.', secret: true },
  ]);
  const listed = [...COMMON_VARIABLES, ...identities];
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
