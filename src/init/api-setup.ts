import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { DEFAULT_CONFIG, descriptionSource, loadConfig } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import { validateConfig } from '../config/validate.ts';
import type { Api } from '../description/api.ts';
import { GatefiveError } from '../errors.ts';
import { parseData } from '../files/parse.ts';
import { makePlan, type Plan } from '../plan/plan.ts';
import { identitiesOf, type Variable, variablesOf } from '../postman/variables.ts';
import { isWebAddress } from '../text/http.ts';
import { groupBy } from '../text/lists.ts';
import type { Notice } from './apim/notes.ts';
import type { Policies } from './apim/policies.ts';
import { BASELINE } from './ci.ts';
import { configText, pruned, schemaAddress } from './config-text.ts';
import { type Deployment, deploymentsOf } from './environments.ts';
import { withPrefix } from './notice-text.ts';
import { pathFrom } from './repository.ts';
import { type Suggestions, suggestionsFor } from './suggestions.ts';

export interface ApiSource {
  api: Api;
  /** A URL, or a path from the working directory. */
  description: string;
  policies?: Policies;
  /** Where the config goes. */
  folder: string;
  name: string;
  hasPipeline: boolean;
  /** In an estate, what stands before the names of this API's own variables. */
  prefix?: string;
}

/** One API's config, and what the files that it shares with others need to know. */
export interface ApiSetup {
  description: string;
  configFile: string;
  configText: string;
  plan: Plan;
  deployments: Deployment[];
  variables: Variable[];
  /** The values of variables that the policies give. */
  known: { backend_url?: string; backend_credential?: string };
  /** The config that was there before. */
  kept?: Config;
  /** What the policies say, if there are any. */
  learnt?: Config;
  notices: Notice[];
  suggestions: Suggestions;
}

const CERTIFICATE: Variable = {
  name: 'backend_certificate',
  meaning: "Optional. The gateway's client certificate with its key, as PEM text or a file, to confirm a refusal.",
  secret: true,
};

export async function setUpApi(source: ApiSource): Promise<ApiSetup> {
  const { api, description, policies, folder, name, hasPipeline, prefix = '' } = source;
  const configFile = posix.join(folder, DEFAULT_CONFIG);
  const deployments = deploymentsOf(api);
  const { known, notices } = backendOf(policies, deployments);
  const suggestions = suggestionsFor(api, policies?.guarded);

  const learnt = policies && ((pruned(policies.config) ?? {}) as Config);
  const fresh: Config = {
    description: isWebAddress(description) ? description : pathFrom(folder, description),
    name,
    ...learnt,
    ...(hasPipeline && { lint: { baseline: BASELINE } }),
  };
  const text = configText(fresh, {
    schema: schemaAddress(folder, hasPipeline),
    api,
    notices: withPrefix(notices, prefix),
    hasPolicies: policies !== undefined,
    suggestions,
  });
  const kept = existsSync(configFile) ? await keptConfig(configFile, description) : undefined;
  const config = kept ?? { ...validateConfig(parseData(text, configFile, 'config'), configFile), file: configFile };
  const plan = makePlan(api, config, {});

  const variables = [
    ...variablesOf(plan),
    ...(config.login || suggestions.login ? identitiesOf(plan).flatMap(signInVariables) : []),
    ...(known.backend_credential === 'certificate' ? [CERTIFICATE] : []),
  ];
  return {
    description,
    configFile,
    configText: text,
    plan,
    deployments,
    variables: [...groupBy(variables, (variable) => variable.name).values()].map(([first]) => first),
    known,
    kept,
    learnt,
    notices,
    suggestions,
  };
}

function signInVariables(identity: string): Variable[] {
  return [
    { name: `${identity}_username`, meaning: 'Or a user, who signs in as "login" in the config says.' },
    { name: `${identity}_password`, meaning: "That user's password.", secret: true },
  ];
}

/** The project's own config, which the other files must agree with. */
async function keptConfig(file: string, description: string): Promise<Config> {
  const config = await loadConfig(file);
  const own = config.description === undefined ? description : descriptionSource(undefined, config);
  if ((isWebAddress(own) ? own : pathFrom('.', own)) === description) return config;
  throw new GatefiveError('config', `it is for another description than ${description}`, {
    file,
    place: 'description',
    remedy: 'Run init in a folder of its own for each API.',
  });
}

/** Policies describe one deployment, and another environment's tokens must not go to its backend. */
function backendOf(policies: Policies | undefined, deployments: Deployment[]) {
  const { path = '', backendUrl, backendCredential, notices = [] } = policies ?? {};
  const oneGateway = new Set(deployments.map(({ url }) => url?.hostname)).size === 1;
  const known = { backend_url: oneGateway ? backendUrl : undefined, backend_credential: backendCredential };
  if (!backendUrl || oneGateway) return { known, notices };
  const text = `The backend is at ${backendUrl}. Set it as backend_url in the environment that these policies are for.`;
  const notice = { kind: 'backend-of-one-environment', isWarning: false, place: path, text, operations: [] };
  return { known, notices: [...notices, notice] };
}
