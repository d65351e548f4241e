import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { environmentFile, processName } from '../config/environment.ts';
import type { Config } from '../config/schema.ts';
import type { Api, Operation } from '../description/api.ts';
import { keyPlacesOf } from '../scenarios/keys.ts';
import type { Plan } from '../scenarios/plan.ts';
import { listed } from '../text/counting.ts';
import { yamlOf } from './commented-yaml.ts';
import type { Deployment } from './environments.ts';
import type { Suggestions } from './suggestions.ts';

const IDENTITIES = ['valid', 'no_role', 'pentest'];
const MOST_LISTED = 10;

/** `kept` is the config that was there before, and `learnt` is what the policies say. */
export function configSteps(file: string, kept: Config | undefined, learnt: Config | undefined): string[] {
  if (!kept) return learnt ? [] : [`In ${file}, set the roles, and any backend path that differs.`];
  const news = Object.entries(learnt ?? {}).filter(
    ([key, value]) => !isDeepStrictEqual(kept[key as keyof Config], value),
  );
  if (news.length === 0) return [];
  return [`Compare ${file} with what the policies say:\n${yamlOf(Object.fromEntries(news)).trimEnd()}`];
}

/** A sentence on where the subscription key is sent, and on whose word. */
export function keyPlaceOf(api: Api, config: Config): string {
  if (config.gateway?.key === 'none') return 'This API has no subscription key.';
  const places = keyPlacesOf(api, config).gateway.map(
    ({ in: at, name }) => `the ${at === 'query' ? 'query parameter' : at} ${name}`,
  );
  const where = places.join(' and ');
  if (!isKeyAssumed(api, config)) return `The subscription key is sent in ${where}.`;
  return `The description does not say where the subscription key goes, so ${where} ${places.length > 1 ? 'are' : 'is'} assumed.`;
}

function isKeyAssumed({ keys }: Api, { gateway }: Config): boolean {
  return !(gateway?.key ?? gateway?.keyHeader ?? gateway?.keyQuery ?? keys.header ?? keys.query);
}

/** One step for all the APIs whose key's place had to be assumed. */
export function keySteps(apis: { plan: Plan; configFile: string }[]): string[] {
  const assumed = apis.filter(({ plan }) => isKeyAssumed(plan.api, plan.config));
  const files = assumed.map(({ configFile }) => configFile);
  const remedy = `If that is wrong, set gateway.keyHeader or gateway.key: none in ${listed(files, MOST_LISTED)}.`;
  return assumed.slice(0, 1).map(({ plan }) => `${keyPlaceOf(plan.api, plan.config)}\n${remedy}`);
}

/** What the description only suggests, as far as the config does not settle it. */
export function suggestionSteps(file: string, { operations }: Plan, suggestions: Suggestions): string[] {
  const configs = new Map(operations.map((planned) => [planned.operation, planned.config]));
  const open = (all: Operation[], key: 'access' | 'changesNothing'): string[] =>
    all.filter((operation) => configs.get(operation)?.[key] === undefined).map(({ name }) => name);
  const publicNames = open(suggestions.publicOperations, 'access');
  const reads = open(suggestions.effectfulReads, 'changesNothing');
  return [
    publicNames.length > 0 &&
      `The description declares these public. Where that is meant, give them "access: public" in ${file}:\n${listed(publicNames, MOST_LISTED)}`,
    reads.length > 0 &&
      `These reads may have effects. To hold one back, give it "changesNothing: false" in ${file}:\n${listed(reads, MOST_LISTED)}`,
  ].filter((step) => step !== false);
}

/** `others` are the addresses beside `base_url` that an environment needs, with their values if they are known. */
export function firstRunSteps(
  deployments: Deployment[],
  others: Record<string, string | undefined>,
  needsKey: boolean,
  flags: string[],
): string[] {
  const { name, url } =
    deployments.find((one) => !/^production|-http$/.test(one.name)) ?? (deployments[0] as Deployment);
  const addresses = Object.entries({ base_url: url?.origin, ...others });
  const blank = addresses.flatMap(([key, value]) => (value ? [] : key));
  const filled = addresses.flatMap(([key, value]) => (value ? `${key} (${value})` : []));
  const issuer = ['token_url', 'token_scope', ...IDENTITIES.map((identity) => `${identity}_client_id`)];
  const secrets = [
    ...(needsKey ? ['subscription_key'] : []),
    ...IDENTITIES.map((identity) => `${identity}_client_secret`),
  ];
  const check = filled.length > 0 ? `\nand check ${filled.join(' and ')}.` : '';
  const command = ['npx gatefive run --env', name, ...flags].join(' ');
  return [
    existsSync(environmentFile(name))
      ? `Check that ${environmentFile(name)} has:\n${[...addresses.map(([key]) => key), ...issuer].join(', ')}`
      : `In ${environmentFile(name)}, fill in:\n${[...blank, ...issuer].join(', ')}${check}`,
    `${existsSync('.env') ? 'Check that .env has' : 'Copy .env.example to .env, and fill in'}:\n${secrets.map(processName).join(', ')}`,
    'Ready tokens can stand in for the three clients: GATEFIVE_VALID_TOKEN and the like.\nTo have refusals confirmed, set GATEFIVE_BACKEND_KEY, and backend.keyHeader in the config.',
    `List the requests: ${command} --dry-run\nThen send them: ${command}`,
  ];
}
