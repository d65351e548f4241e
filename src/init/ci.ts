import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { environmentFile, processName } from '../config/environment.ts';
import { besideConfig } from '../config/load.ts';
import { GatefiveError } from '../errors.ts';
import { holds } from '../files/compare.ts';
import { readText } from '../files/read.ts';
import { baselineText } from '../lint/baseline.ts';
import { review } from '../lint/review.ts';
import type { Plan } from '../plan/plan.ts';
import { markedCollection } from '../postman/marked-collection.ts';
import { identitiesOf, type Variable } from '../postman/variables.ts';
import { listed } from '../text/counting.ts';
import { asObject, tryJson } from '../text/json.ts';
import { distinct } from '../text/lists.ts';
import { slugOf } from '../text/slug.ts';
import type { Files } from './draft.ts';
import { type Deployment, isForTesting } from './environments.ts';
import { isIgnored } from './gitignore.ts';
import { type Ci, callableFile, folderOfPipeline, PIPELINES, type PipelineValues, pipelineText } from './pipelines.ts';
import { packageFolder, pathFrom, repositoryRoot } from './repository.ts';

export const BASELINE = 'gatefive.lint-baseline.json';

/** A folder also starts values in YAML, where @ and - mean something. */
const PLAIN_FOLDER = /^[\w.][\w./@-]*$/;
const PLAIN_ARGUMENT = /^[\w./:@-]+(?<!:)$/;
const PLAIN_NAME = /^[a-z0-9][\w.-]*$/i;

/** A pipeline passes on the secrets of these too, since the extended scenarios are often switched on later. */
const FURTHER_IDENTITIES = ['owner', 'peer', 'outsider', 'wrong_issuer'];
const CREDENTIALS = ['token', 'client_secret', 'username', 'password', 'refresh_token', 'client_certificate'];

interface Project {
  apis: { plan: Plan; description: string }[];
  isEstate: boolean;
  allowRefs: string[];
  /** What a command needs, beside the config, to read the description. */
  flags: string[];
  deployments: Deployment[];
  secrets: Variable[];
}

/** A pipeline at the repository's root, and the collections and baselines with which its first run passes. */
export async function prepareCi(ci: Ci, project: Project): Promise<{ files: Files; steps: string[] }> {
  const { apis, isEstate, allowRefs, flags, deployments, secrets } = project;
  const { onPush, onRequest, unusable } = environmentsFor(deployments);
  const root = repositoryRoot();
  const fromRoot = (path: string): string => posix.join(pathFrom('.', root), path);
  const folder = shellWord(pathFrom(root, '.'), PLAIN_FOLDER);
  const name = folder === '.' ? 'gatefive' : `gatefive-${slugOf(folder, 'api')}`;
  const usual = PIPELINES[ci].file;
  const isTaken = existsSync(fromRoot(usual)) && folderOfPipeline(readText(fromRoot(usual), 'file')) !== folder;
  const pipeline = isTaken ? usual.replace(/\.yml$/, `.${name}.yml`) : usual;
  const callable = callableFile(ci, name) ?? pipeline;
  const identities = distinct([...apis.flatMap(({ plan }) => identitiesOf(plan)), ...FURTHER_IDENTITIES]);
  const values: PipelineValues = {
    name,
    callable,
    isEstate,
    folder,
    packageFolder: pathFrom('.', packageFolder()),
    onPush,
    onRequest,
    secrets: secretNames(secrets, identities, isEstate).map(processName),
    identities: identities.map(processName),
    flags: flags.map((flag) => shellWord(flag, PLAIN_ARGUMENT)),
    lintFlags: !isEstate && apis[0]?.plan.config.lint?.baseline === undefined ? ['--baseline', BASELINE] : [],
  };

  const files: Files = [[fromRoot(pipeline), pipelineText(ci, values)]];
  if (callable !== pipeline) files.push([fromRoot(callable), pipelineText(`${ci}-environment`, values)]);
  for (const { plan, description } of apis) {
    files.push([collectionFile(plan), markedCollection(plan)]);
    const baseline = besideConfig(plan.config, plan.config.lint?.baseline ?? BASELINE);
    files.push([baseline, baselineText((await review({ description, allowRefs }, plan.config)).findings)]);
  }
  const outside = apis.map(({ description }) => description).filter((path) => pathFrom(root, path).startsWith('../'));
  const plans = apis.map(({ plan }) => plan);
  const stale = plans.filter(
    (plan) => existsSync(collectionFile(plan)) && !holds(collectionFile(plan), markedCollection(plan)),
  );
  const steps = [
    !dependsOnGatefive() &&
      'Pin gatefive for the pipeline: npm install --save-dev <the tarball or git URL that you installed it from>',
    outside.length > 0 && `Move ${listed(outside, 3)} into the repository, where the pipeline can read it.`,
    isTaken &&
      `${fromRoot(usual)} has other work, so the jobs are in ${fromRoot(pipeline)}. Include it, or make it a pipeline of its own.`,
    unusable.length > 0 &&
      `The pipeline leaves out ${listed(unusable, 5)}. Give an environment a name of letters, digits, dots and dashes.`,
    `Put the secrets of ${[...onPush, ...onRequest].join(', ')} in ${PIPELINES[ci].store}, under their names in .env.example.`,
    [
      `To test an environment after its deployment, see the top of ${fromRoot(callable)}.`,
      ...(onRequest.length > 0 ? [`A push does not test ${onRequest.join(', ')}, which may be production.`] : []),
    ].join('\n'),
    stale.length > 0
      ? `${listed(stale.map(collectionFile), 3)} ${stale.length > 1 ? 'are' : 'is'} stale. Run: gatefive generate`
      : 'After a change to the description or the config, renew the collection: gatefive generate',
    isIgnored('out') &&
      `.gitignore hides out/, and the pipeline needs the collection: git add -f ${isEstate ? 'out/*.postman_collection.json' : plans.map(collectionFile).join(' ')}`,
    'Commit these files, with package.json and package-lock.json.',
  ];
  return { files, steps: steps.filter((step) => step !== false) };
}

function collectionFile({ slug }: Plan): string {
  return `out/${slug}.postman_collection.json`;
}

/** Only an environment whose name says that it is not production is tested on every push. */
function environmentsFor(deployments: Deployment[]): Record<'onPush' | 'onRequest' | 'unusable', string[]> {
  const namesOf = (some: Deployment[]): string[] => some.map(({ name }) => name);
  const plain = deployments.filter(({ name }) => PLAIN_NAME.test(name));
  // A pipeline cannot reach a developer's machine, and must not send its secrets in the clear.
  const reachable = plain.filter(({ url, name }) => url?.protocol !== 'http:' && !/^local(-\d+)?$/i.test(name));
  const chosen = reachable.length > 0 ? reachable : plain;
  if (chosen.length === 0) {
    throw new GatefiveError('environment', "its name cannot stand in a pipeline's command", {
      file: environmentFile(deployments[0]?.name ?? ''),
      remedy: 'Give the file a name of letters, digits, dots and dashes.',
    });
  }
  return {
    onPush: namesOf(chosen.filter(isForTesting)),
    onRequest: namesOf(chosen.filter((one) => !isForTesting(one))),
    unusable: namesOf(deployments.filter((one) => !plain.includes(one))),
  };
}

/** A CI system hands over only the secrets that a step names, so the step names every kind for each identity. */
function secretNames(secrets: Variable[], identities: string[], isEstate: boolean): string[] {
  const ofIdentities = identities.flatMap((identity) => CREDENTIALS.map((credential) => `${identity}_${credential}`));
  const others = [...secrets.map(({ name }) => name), ...(isEstate ? [] : ['backend_certificate'])];
  return distinct([...others.filter((name) => !ofIdentities.includes(name)), ...ofIdentities]).flatMap((name) =>
    name.endsWith('_certificate') ? [name, `${name}_key`, `${name}_passphrase`] : name,
  );
}

function dependsOnGatefive(): boolean {
  return ['.', packageFolder()].some((folder) => {
    const file = join(folder, 'package.json');
    const manifest = asObject(existsSync(file) && tryJson(readText(file, 'file')));
    return 'gatefive' in { ...asObject(manifest.dependencies), ...asObject(manifest.devDependencies) };
  });
}

function shellWord(path: string, allowed: RegExp): string {
  if (allowed.test(path)) return path;
  throw new GatefiveError('usage', `"${path}" cannot stand in a pipeline's command`, {
    remedy: 'Use a path of letters, digits, dots, dashes and slashes.',
  });
}
