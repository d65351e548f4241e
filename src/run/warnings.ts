import { distance } from 'fastest-levenshtein';
import { environmentNames } from '../config/environment.ts';
import type { OperationMetadata } from '../engine/metadata.ts';
import type { Plan } from '../plan/plan.ts';
import { expiredWaivers } from '../plan/waivers.ts';
import { VARIABLE } from '../requests/variables.ts';
import { listed } from '../text/counting.ts';
import { didYouMean } from '../text/nearest.ts';
import type { RunEnvironment } from './environment.ts';
import type { RunOptions } from './options.ts';
import { knownVariables } from './variables.ts';

/** What the user should know before anything is sent. */
export function runWarnings(plan: Plan, environment: RunEnvironment, { env, insecure, shard }: RunOptions): string[] {
  const others = env === undefined && !environment.get('base_url') ? environmentNames(plan.config) : [];
  const refreshes = [...environment.variables.keys()].some(
    (name) => name.endsWith('_refresh_token') && environment.get(name),
  );
  return [
    ...plan.warnings,
    ...expiredWaivers(plan.config, environment.aliases, Date.now()),
    ...(others.length > 0 ? [`No --env was given. The environments are: ${others.join(', ')}.`] : []),
    ...misspelt(plan, environment),
    ...heldBack(plan, environment),
    ...(shard && shard.total > 1 && refreshes
      ? ['Each shard redeems the refresh token by itself. If the issuer rotates it, use one shard.']
      : []),
    ...(insecure ? ['Server certificates are not verified, so credentials may reach an impostor.'] : []),
  ];
}

/** `send: refusals` keeps a write from the run's own records too, where a broken check would show best. */
function heldBack({ operations }: Plan, { settings }: RunEnvironment): string[] {
  const isOwnable = ({ write, creates, parameters = [] }: OperationMetadata): boolean =>
    (write?.effect === 'create' ? creates : parameters.at(-1)?.resource)?.remove !== undefined;
  const held = operations.filter(
    ({ metadata }) => settings.writes !== 'none' && metadata.write?.refusalsOnly && isOwnable(metadata),
  );
  const names = listed(
    held.map(({ operation }) => operation.name),
    3,
  );
  return held.length > 0
    ? [`"send: refusals" holds back real writes that the run could make on its own records: ${names}. Remove it there.`]
    : [];
}

/** An unknown name is no error, since variables may use one another. One that looks like ours and is not used is suspect. */
function misspelt(plan: Plan, { variables, prefixed }: RunEnvironment): string[] {
  const { names, identities, has } = knownVariables(plan);
  const used = [...variables.values()].flatMap((value) => Array.from(value.matchAll(VARIABLE), ([, name]) => name));
  const unknown = [...variables.keys()].filter((name) => !has(name) && !used.includes(name) && !prefixed?.has(name));
  return unknown.flatMap((name) => {
    const near = names.find((other) => distance(name.toLowerCase(), other.toLowerCase()) <= 2);
    if (near) return `The variable ${name} is unknown. Did you mean ${near}?`;
    const startsAsOurs = [...identities, 'role', 'token'].some((start) => name.startsWith(`${start}_`));
    return startsAsOurs ? `The variable ${name} is unknown. ${didYouMean(name, names)}`.trim() : [];
  });
}
