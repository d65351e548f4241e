import type { Variable } from '../postman/variables.ts';
import { groupBy } from '../text/lists.ts';
import type { ApiSetup } from './api-setup.ts';
import { type Deployment, type Entry, entriesOf } from './environments.ts';

interface SharedEnvironments {
  environments: { deployment: Deployment; entries: Entry[] }[];
  secrets: Variable[];
}

/** A shared value of these would send one API's calls, or its backend's secret, to another's backend. */
const ALWAYS_OWN = /^(base_path|backend_(url|credential|key|certificate))$/;

/** One environment for each server name that the APIs have, with what differs between them as `<slug>_<name>`. */
export function sharedEnvironments(apis: ApiSetup[]): SharedEnvironments {
  const served = apis.filter(({ plan }) => plan.api.servers.length > 0);
  const all = (served.length > 0 ? served : apis).flatMap(({ deployments }) => deployments);
  const deployments = [...groupBy(all, ({ name }) => name).values()].map(commonest);
  const everyVariable = apis.flatMap(({ variables }) => variables);
  const shared = [...groupBy(everyVariable, ({ name }) => name).values()]
    .map(([variable]) => variable)
    .filter(({ name }) => !ALWAYS_OWN.test(name));
  const ownSecrets = apis.flatMap((api) => backendSecretsOf(api).map((variable) => prefixed(api, variable)));
  const hasOneGateway = new Set(all.map(({ url }) => url?.hostname)).size === 1;
  return {
    environments: deployments.map((deployment) => ({
      deployment,
      entries: [
        ...entriesOf(deployment, '', shared, {}),
        ...apis.flatMap((api) => ownEntries(api, deployment, hasOneGateway)),
      ],
    })),
    secrets: [...shared.filter(({ secret }) => secret), ...ownSecrets],
  };
}

function ownEntries(api: ApiSetup, shared: Deployment, hasOneGateway: boolean): Entry[] {
  const own = api.plan.api.servers.length > 0 ? api.deployments.find(({ name }) => name === shared.name) : undefined;
  // The policies' backend belongs to the API's own gateway, and not to one that only other APIs name.
  const known = { ...api.known, backend_url: own || hasOneGateway ? api.known.backend_url : undefined };
  const described = api.deployments[0]?.basePath ?? '';
  const wanted = new Set([
    own?.url && own.url.origin !== shared.url?.origin && 'base_url',
    own && own.basePath !== described && 'base_path',
    'backend_url',
    known.backend_credential && 'backend_credential',
  ]);
  const variables = [...api.variables.filter(({ name }) => wanted.has(name)), ...backendSecretsOf(api)];
  return entriesOf(own ?? shared, described, variables, known).map((entry) => ({
    ...entry,
    key: prefixOf(api.plan.slug) + entry.key,
  }));
}

function backendSecretsOf({ variables, known }: ApiSetup): Variable[] {
  const name = known.backend_credential === 'certificate' ? 'backend_certificate' : 'backend_key';
  return variables.filter((variable) => variable.name === name);
}

function prefixed(api: ApiSetup, variable: Variable): Variable {
  return { ...variable, name: prefixOf(api.plan.slug) + variable.name };
}

export function prefixOf(slug: string): string {
  return `${slug.replaceAll('-', '_')}_`;
}

/** The deployment whose gateway most APIs name. */
function commonest(deployments: [Deployment, ...Deployment[]]): Deployment {
  const addressed = deployments.filter(({ url }) => url);
  const groups = [...groupBy(addressed, ({ url }) => url?.origin ?? '').values()];
  return groups.sort((a, b) => b.length - a.length)[0]?.[0] ?? deployments[0];
}
