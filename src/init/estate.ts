import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { environmentFile } from '../config/environment.ts';
import { DEFAULT_CONFIG } from '../config/load.ts';
import { loadDescription } from '../description/load.ts';
import { GatefiveError } from '../errors.ts';
import { parseData } from '../files/parse.ts';
import { readText } from '../files/read.ts';
import { asObject } from '../text/json.ts';
import { distinct } from '../text/lists.ts';
import { slugOf } from '../text/slug.ts';
import { type ApiSetup, setUpApi } from './api-setup.ts';
import { specificationIn } from './apim/folders.ts';
import { type Policies, readPolicies } from './apim/policies.ts';
import { prepareCi } from './ci.ts';
import { bareConfigText, estateConfigText, schemaAddress } from './config-text.ts';
import type { Draft, Files, InitOptions } from './draft.ts';
import { besideExisting, dotenvText, environmentText } from './environments.ts';
import { prefixOf, sharedEnvironments } from './estate-environments.ts';
import { configSteps, firstRunSteps } from './next-steps.ts';
import { withPrefix } from './notice-text.ts';
import { pathFrom } from './repository.ts';

const CONFIGS = `apis/*/${DEFAULT_CONFIG}`;

/** What became of one API of the export. It has no setup if its description could not be read. */
interface Member {
  setup?: ApiSetup;
  files: Files;
  warnings: string[];
}

/** A config for each API of an export, with shared environments and one pipeline. A broken API hides no other. */
export async function draftEstate(folders: string[], options: InitOptions): Promise<Draft> {
  const { apim, ci, allowRefs = [] } = options;
  refuseConfigOfOneApi();
  const members: Member[] = [];
  for (const [slug, folder] of bySlug(folders)) members.push(await memberOf(slug, folder, options));
  const apis = members.flatMap(({ setup }) => setup ?? []);
  const warnings = distinct(members.flatMap((member) => member.warnings));
  if (apis.length === 0) {
    throw new GatefiveError('file', 'none of its APIs has a description that can be read', {
      file: apim,
      remedy: `Export them with OpenAPI descriptions. ${warnings[0]}`,
    });
  }

  const { environments, secrets } = sharedEnvironments(apis);
  const { all: deployments, fresh } = besideExisting(environments.map(({ deployment }) => deployment));
  const flags = allowRefs.flatMap((allowed) => ['--allow-refs', allowed]);
  const pipeline = ci && (await prepareCi(ci, { apis, isEstate: true, allowRefs, flags, deployments, secrets }));
  return {
    files: [
      [DEFAULT_CONFIG, estateConfigText(CONFIGS, schemaAddress('.', ci !== undefined))],
      ...members.flatMap(({ files }) => files),
      ...environments
        .filter(({ deployment }) => fresh.includes(deployment))
        .map(({ deployment: { name }, entries }): Files[number] => [
          environmentFile(name),
          environmentText(name, entries),
        ]),
      ['.env.example', dotenvText(secrets)],
      ...(pipeline?.files ?? []),
    ],
    warnings,
    notices: withPrefix(
      apis.flatMap(({ notices }) => notices),
      '<slug>_',
    ),
    areNoticesSaved: !apis.some(({ kept }) => kept),
    steps: [
      ...configSteps(apis),
      `<slug>_ gives an API its own value of any variable, as in ${prefixOf(apis[0]?.plan.slug ?? '')}backend_url.`,
      ...firstRunSteps({ apis, deployments, prefix: '<slug>_', flags }),
      ...(pipeline?.steps ?? []),
    ],
  };
}

/** Titles repeat between the versions of an API, so its folder names it. */
function bySlug(folders: string[]): Map<string, string> {
  const slugs = new Map<string, string>();
  for (const folder of folders) {
    // A slug has at most 80 characters, with room left here for a number.
    const stem = slugOf(basename(folder).slice(0, 70), 'api');
    let slug = stem;
    for (let count = 2; slugs.has(slug); count += 1) slug = `${stem}-${count}`;
    slugs.set(slug, folder);
  }
  return slugs;
}

async function memberOf(name: string, exported: string, { ci, allowRefs }: InitOptions): Promise<Member> {
  const specification = specificationIn(exported);
  if (!specification)
    return { files: [], warnings: [`${exported}: It has no OpenAPI description, so it is not tested.`] };
  const description = pathFrom('.', specification);
  // At the export's own root, a config goes into the API's folder and not into a new one beside it.
  const folder = dirname(pathFrom('.', exported)) === 'apis' ? pathFrom('.', exported) : `apis/${name}`;
  const hasPipeline = ci !== undefined;
  try {
    const api = await loadDescription(description, { allowRefs });
    let policies: Policies;
    try {
      policies = readPolicies(exported, api);
    } catch (error) {
      const text = `${explained(error)} The config of ${name} has nothing from its policies.`;
      const notice = { kind: 'unread-policies', isWarning: true, place: exported, text, operations: [] };
      policies = { path: exported, config: {}, guarded: [], notices: [notice] };
    }
    const setup = await setUpApi({ api, description, policies, folder, name, hasPipeline, prefix: prefixOf(name) });
    return { setup, files: [[setup.configFile, setup.configText]], warnings: api.warnings };
  } catch (error) {
    // It keeps a config, so that every run names it until it is fixed.
    const text = bareConfigText(
      { description: pathFrom(folder, description), name },
      schemaAddress(folder, hasPipeline),
    );
    return {
      files: [[`${folder}/${DEFAULT_CONFIG}`, text]],
      warnings: [`${explained(error)} Until then ${name} cannot be tested.`],
    };
  }
}

/** Bad input as a sentence with its remedy. Anything else is a bug, and is thrown on. */
function explained(error: unknown): string {
  if (error instanceof GatefiveError) return `${error.message}. ${error.remedy}`;
  throw error;
}

function refuseConfigOfOneApi(): void {
  if (!existsSync(DEFAULT_CONFIG)) return;
  if ('apis' in asObject(parseData(readText(DEFAULT_CONFIG, 'config'), DEFAULT_CONFIG, 'config'))) return;
  throw new GatefiveError('config', "it is one API's config, not an estate's", {
    file: DEFAULT_CONFIG,
    remedy: `Move it to apis/<api>/${DEFAULT_CONFIG}, or run init in another folder.`,
  });
}
