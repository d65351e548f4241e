import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { environmentFile, processName } from '../config/environment.ts';
import type { Config } from '../config/schema.ts';
import { listed } from '../text/counting.ts';
import type { ApiSetup } from './api-setup.ts';
import { yamlOf } from './commented-yaml.ts';
import { type Deployment, isForTesting } from './environments.ts';
import { isKeyAssumed, keyPlaceOf } from './key-place.ts';

const IDENTITIES = ['valid', 'no_role', 'pentest'];
const MOST_LISTED = 5;

/** What is left to do in the configs. A step stands once, for all the APIs that it is about. */
export function configSteps(apis: ApiSetup[]): string[] {
  const filesOf = (some: ApiSetup[]): string =>
    listed(
      some.map(({ configFile }) => configFile),
      MOST_LISTED,
    );
  const bare = apis.filter(({ kept, learnt }) => !kept && !learnt);
  const keyless = apis.filter(({ plan }) => isKeyAssumed(plan.api, plan.config));
  const [firstKeyless] = keyless;
  const publicNames = unsettledNames(apis, 'publicOperations', 'access');
  const reads = unsettledNames(apis, 'effectfulReads', 'changesNothing');
  return [
    bare.length > 0 && `In ${filesOf(bare)}, set the roles, and any backend path that differs.`,
    ...apis.flatMap(comparisonSteps),
    firstKeyless !== undefined &&
      `${keyPlaceOf(firstKeyless.plan.api, firstKeyless.plan.config)}\nIf that is wrong, set gateway.keyHeader in ${filesOf(keyless)}, or gateway.key: none if there is no key.`,
    ...signInSteps(apis, filesOf),
    publicNames !== '' &&
      `The description asks for no credentials here, but a gateway may, so these are tested like the rest:\n${publicNames}\nWhere a run shows that anyone gets in, it offers "access: public".`,
    reads !== '' &&
      `These reads appear to have an effect, so they are held back. If one has none, give it "changesNothing: true":\n${reads}`,
  ].filter((step) => step !== false);
}

/** The suggested operations for which the config does not have that key. */
function unsettledNames(
  apis: ApiSetup[],
  list: 'publicOperations' | 'effectfulReads',
  key: 'access' | 'changesNothing',
): string {
  const open = apis.flatMap(({ plan, suggestions }) =>
    plan.operations.filter(
      ({ operation, config }) => config[key] === undefined && suggestions[list].includes(operation),
    ),
  );
  return listed(
    open.map(({ operation }) => operation.name),
    MOST_LISTED,
  );
}

function comparisonSteps({ configFile, kept, learnt = {} }: ApiSetup): string[] {
  if (!kept) return [];
  const news = Object.entries(learnt).filter(([key, value]) => !isDeepStrictEqual(kept[key as keyof Config], value));
  if (news.length === 0) return [];
  return [`Compare ${configFile} with what the policies say:\n${yamlOf(Object.fromEntries(news)).trimEnd()}`];
}

function signInSteps(apis: ApiSetup[], filesOf: (some: ApiSetup[]) => string): string[] {
  const leads = {
    token: 'The description has the token in another place than "Authorization: Bearer". If callers send it there,',
    login: 'The API has a sign-in of its own. To use that in place of an issuer, with a username and a password,',
  };
  return (['token', 'login'] as const).flatMap((key) => {
    const open = apis.filter(({ plan, suggestions }) => suggestions[key] && !plan.config[key]);
    const fresh = open.filter(({ kept }) => !kept);
    return [
      ...(fresh.length > 0 ? [`${leads[key]}\nswitch on "${key}" in ${filesOf(fresh)}.`] : []),
      ...open
        .filter(({ kept }) => kept)
        .map(
          ({ configFile, suggestions }) =>
            `${leads[key]}\nadd this to ${configFile}:\n${yamlOf({ [key]: suggestions[key] }).trimEnd()}`,
        ),
    ];
  });
}

interface FirstRun {
  apis: ApiSetup[];
  deployments: Deployment[];
  /** What stands before the name of an API's own variable. */
  prefix: '' | '<slug>_';
  flags: string[];
}

/** What to fill in, and what to run then. */
export function firstRunSteps({ apis, deployments, prefix, flags }: FirstRun): string[] {
  const usable = deployments.filter(({ name }) => !name.endsWith('-http'));
  const { name, url } =
    usable.find(isForTesting) ?? usable.find((one) => !/^production/.test(one.name)) ?? (deployments[0] as Deployment);
  const backends = apis.map(({ known }) => known.backend_url);
  const backend = backends.length === 1 ? backends[0] : 'of each API';
  const addresses = Object.entries({
    base_url: url?.origin,
    [`${prefix}backend_url`]: backends.includes(undefined) ? undefined : backend,
  });
  const blank = addresses.flatMap(([key, value]) => (value ? [] : key));
  const filled = addresses.flatMap(([key, value]) => (value ? `${key} (${value})` : []));
  const ofEach = (ending: string): string[] => IDENTITIES.map((identity) => `${identity}_${ending}`);
  const signsIn = apis.every(({ plan }) => plan.config.login);
  const issuer = signsIn ? ofEach('username') : ['token_url', 'token_scope', ...ofEach('client_id')];
  const secrets = [
    ...(apis.some(({ plan }) => plan.config.gateway?.key !== 'none') ? ['subscription_key'] : []),
    ...ofEach(signsIn ? 'password' : 'client_secret'),
  ];
  const mayUseLogin = !signsIn && apis.some(({ plan, suggestions }) => plan.config.login ?? suggestions.login);
  const toFill = [...blank, ...issuer].join(', ');
  const command = ['npx gatefive run --env', name, ...flags].join(' ');
  return [
    existsSync(environmentFile(name))
      ? [`Check that ${environmentFile(name)} has:`, [...addresses.map(([key]) => key), ...issuer].join(', ')]
      : [
          `In ${environmentFile(name)}:`,
          toFill && `fill in ${toFill}`,
          filled.length > 0 && `check ${filled.join(' and ')}`,
        ],
    [
      existsSync('.env') ? 'Check that .env has:' : 'Copy .env.example to .env, and fill in:',
      secrets.map(processName).join(', '),
      mayUseLogin &&
        'With "login", GATEFIVE_VALID_USERNAME, GATEFIVE_VALID_PASSWORD and the like replace the issuer and its clients.',
      'Ready tokens work too: GATEFIVE_VALID_TOKEN and the like.',
      `To have refusals confirmed, set GATEFIVE_${prefix.toUpperCase()}BACKEND_KEY, and backend.keyHeader in the config.`,
    ],
    [`List the requests: ${command} --dry-run`, `Then send them: ${command}`],
  ].map((lines) => lines.filter(Boolean).join('\n'));
}
