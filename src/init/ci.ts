import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { processName } from '../config/environment.ts';
import { besideConfig } from '../config/load.ts';
import { GatefiveError } from '../errors.ts';
import { holds } from '../files/compare.ts';
import { readText } from '../files/read.ts';
import { baselineText } from '../lint/baseline.ts';
import { review } from '../lint/review.ts';
import { collectionText } from '../postman/collection.ts';
import { identitiesOf, type Variable } from '../postman/variables.ts';
import type { Plan } from '../scenarios/plan.ts';
import { listed } from '../text/counting.ts';
import { asObject, tryJson } from '../text/json.ts';
import { distinct } from '../text/lists.ts';
import { slugOf } from '../text/slug.ts';
import type { Files } from './draft.ts';
import type { Deployment } from './environments.ts';
import { type Ci, folderOfPipeline, PIPELINES, pipelineText } from './pipelines.ts';
import { packageFolder, pathFrom, repositoryRoot } from './repository.ts';
import { isIgnored } from './save.ts';

export const BASELINE = 'gatefive.lint-baseline.json';

/** A folder also starts values in YAML, where @ and - mean something. */
const PLAIN_FOLDER = /^[\w.][\w./@-]*$/;
const PLAIN_ARGUMENT = /^[\w./:@-]+(?<!:)$/;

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
  // A pipeline cannot reach a developer's machine, and must not send its secrets in the clear.
  const reachable = deployments.filter(({ url, name }) => url?.protocol !== 'http:' && !/^local(-\d+)?$/.test(name));
  const environments = (reachable.length > 0 ? reachable : deployments).map(({ name }) => name);
  const root = repositoryRoot();
  const folder = shellWord(pathFrom(root, '.'), PLAIN_FOLDER);
  const name = folder === '.' ? 'gatefive' : `gatefive-${slugOf(folder, 'api')}`;
  const identities = distinct(apis.flatMap(({ plan }) => identitiesOf(plan)));
  const text = pipelineText(ci, {
    name,
    isEstate,
    folder,
    packageFolder: pathFrom('.', packageFolder()),
    environments,
    secrets: withCertificates(secrets, identities, isEstate).map(processName),
    identities: identities.map(processName),
    flags: flags.map((flag) => shellWord(flag, PLAIN_ARGUMENT)),
    lintFlags: !isEstate && apis[0]?.plan.config.lint?.baseline === undefined ? ['--baseline', BASELINE] : [],
  });
  const usual = posix.join(pathFrom('.', root), PIPELINES[ci].file);
  const isTaken = existsSync(usual) && folderOfPipeline(readText(usual, 'file')) !== folder;
  const file = isTaken ? usual.replace(/\.yml$/, `.${name}.yml`) : usual;

  const files: Files = [[file, text]];
  for (const { plan, description } of apis) {
    files.push([collectionFile(plan), collectionText(plan)]);
    const baseline = besideConfig(plan.config, plan.config.lint?.baseline ?? BASELINE);
    files.push([baseline, baselineText((await review({ description, allowRefs }, plan.config)).findings)]);
  }
  const outside = apis.map(({ description }) => description).filter((path) => pathFrom(root, path).startsWith('../'));
  const plans = apis.map(({ plan }) => plan);
  const stale = plans.filter(
    (plan) => existsSync(collectionFile(plan)) && !holds(collectionFile(plan), collectionText(plan)),
  );
  const steps = [
    !dependsOnGatefive() &&
      'Pin gatefive for the pipeline: npm install --save-dev <the tarball or git URL that you installed it from>',
    outside.length > 0 && `Move ${listed(outside, 3)} into the repository, where the pipeline can read it.`,
    isTaken && `${usual} has other work, so the jobs are in ${file}. Include it, or make it a pipeline of its own.`,
    `Put the secrets of ${environments.join(', ')} in ${PIPELINES[ci].store}, under their names in .env.example.\nFor clients with a certificate or a federated credential, see the top of ${file}.`,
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

/** A CI system hands over only the secrets that a step names, so it names those of a certificate too. */
function withCertificates(secrets: Variable[], identities: string[], isEstate: boolean): string[] {
  const names = [
    ...secrets.map(({ name }) => name),
    ...(isEstate ? [] : ['backend_certificate']),
    ...identities.map((identity) => `${identity}_client_certificate`),
  ];
  return distinct(names).flatMap((name) =>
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
