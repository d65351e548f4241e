import { environmentFile } from '../config/environment.ts';
import { loadDescription } from '../description/load.ts';
import { GatefiveError } from '../errors.ts';
import { isWebAddress } from '../text/http.ts';
import { slugOf } from '../text/slug.ts';
import { setUpApi } from './api-setup.ts';
import { readPolicies } from './apim/policies.ts';
import { prepareCi } from './ci.ts';
import type { Draft, Files, InitOptions } from './draft.ts';
import { besideExisting, dotenvText, entriesOf, environmentText } from './environments.ts';
import { namesKey } from './key-names.ts';
import { configSteps, firstRunSteps } from './next-steps.ts';
import { pathFrom } from './repository.ts';

export async function draftOneApi(given: string, { apim, ci, allowRefs = [] }: InitOptions): Promise<Draft> {
  const description = committable(given);
  const api = await loadDescription(description, { allowRefs });
  const policies = apim === undefined ? undefined : readPolicies(apim, api);
  const name = slugOf(api.title, 'api');
  const setup = await setUpApi({ api, description, policies, folder: '.', name, hasPipeline: ci !== undefined });
  const { plan, variables, known } = setup;
  const { all: deployments, fresh } = besideExisting(setup.deployments);

  const secrets = variables.filter(({ secret }) => secret);
  const flags = [
    ...(plan.config.description ? [] : [description]),
    ...allowRefs.flatMap((allowed) => ['--allow-refs', allowed]),
  ];
  const pipeline =
    ci && (await prepareCi(ci, { apis: [setup], isEstate: false, allowRefs, flags, deployments, secrets }));
  const environments: Files = fresh.map((deployment) => [
    environmentFile(deployment.name),
    environmentText(deployment.name, entriesOf(deployment, setup.deployments[0]?.basePath ?? '', variables, known)),
  ]);
  return {
    files: [
      [setup.configFile, setup.configText],
      ...environments,
      ['.env.example', dotenvText(secrets)],
      ...(pipeline?.files ?? []),
    ],
    warnings: api.warnings,
    notices: setup.notices,
    areNoticesSaved: !setup.kept,
    steps: [
      ...configSteps([setup]),
      ...firstRunSteps({ apis: [setup], deployments, prefix: '', flags }),
      ...(pipeline?.steps ?? []),
    ],
  };
}

/** The description as the config names it. */
function committable(given: string): string {
  if (!isWebAddress(given)) return pathFrom('.', given);
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !(url.username || url.password || [...url.searchParams.keys()].some(namesKey))) return given;
  throw new GatefiveError('usage', 'this URL holds a credential, which must not go into the config', {
    file: url.origin + url.pathname,
    remedy: 'Save the description to a file, and name that.',
  });
}
