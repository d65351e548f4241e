import { distance } from 'fastest-levenshtein';
import { environmentNames } from '../config/environment.ts';
import { IDENTITY_VARIABLES, unknownIdentityVariables } from '../engine/prepare/grants.ts';
import { identitiesOf, variablesOf } from '../postman/variables.ts';
import { VARIABLE } from '../requests/variables.ts';
import { catalogue } from '../scenarios/catalogue.ts';
import type { Plan } from '../scenarios/plan.ts';
import { expiredWaivers } from '../scenarios/waivers.ts';
import { distinct } from '../text/lists.ts';
import { didYouMean } from '../text/nearest.ts';
import type { RunEnvironment } from './environment.ts';
import type { RunOptions } from './options.ts';

/** The variables that a blank environment does not list. */
const OPTIONAL = [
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

/** What the user should know before anything is sent. */
export function runWarnings(plan: Plan, environment: RunEnvironment, { env, insecure }: RunOptions): string[] {
  const others = env === undefined && !environment.get('base_url') ? environmentNames(plan.config) : [];
  return [
    ...plan.warnings,
    ...expiredWaivers(plan.config, environment.aliases, Date.now()),
    ...(others.length > 0 ? [`No --env was given. The environments are: ${others.join(', ')}.`] : []),
    ...misspelt(plan, environment),
    ...unencrypted(environment),
    ...(insecure ? ['Server certificates are not verified, so credentials may reach an impostor.'] : []),
  ];
}

/** The names that mean something to a run of this plan, other than those of a role's identity. */
export function knownVariables(plan: Plan): string[] {
  const ofIdentities = allIdentities(plan).flatMap((identity) =>
    IDENTITY_VARIABLES.map((name) => `${identity}_${name}`),
  );
  return [...variablesOf(plan).map(({ name }) => name), ...OPTIONAL, ...ofIdentities];
}

export function isRoleVariable(name: string): boolean {
  return name.startsWith('role_') && IDENTITY_VARIABLES.some((end) => name.endsWith(`_${end}`));
}

function allIdentities(plan: Plan): string[] {
  return distinct([...identitiesOf(plan), ...identitiesOf({ scenarios: catalogue([]) })]);
}

/** An unknown name is no error, since variables may use one another. One that looks like ours and is not used is suspect. */
function misspelt(plan: Plan, { variables, prefixed }: RunEnvironment): string[] {
  const known = knownVariables(plan);
  const used = [...variables.values()].flatMap((value) => Array.from(value.matchAll(VARIABLE), ([, name]) => name));
  const unknown = [...variables.keys()].filter(
    (name) => !known.includes(name) && !used.includes(name) && !isRoleVariable(name) && !prefixed?.has(name),
  );
  const ofIdentity = unknownIdentityVariables(unknown, [...allIdentities(plan), 'role']);
  return unknown.flatMap((name) => {
    const near = known.find((other) => distance(name.toLowerCase(), other.toLowerCase()) <= 2);
    if (near) return `The variable ${name} is unknown. Did you mean ${near}?`;
    return ofIdentity.includes(name) || name.startsWith('token_')
      ? `The variable ${name} is unknown. ${didYouMean(name, known)}`.trim()
      : [];
  });
}

function unencrypted({ get }: RunEnvironment): string[] {
  return ['base_url', 'backend_url', 'token_url']
    .filter((name) => {
      const url = URL.canParse(get(name) ?? '') ? new URL(get(name) ?? '') : undefined;
      return url?.protocol === 'http:' && !/^(localhost|.*\.localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
    })
    .map((name) => `${name} is plain HTTP, so credentials cross the network unencrypted. Use https.`);
}
