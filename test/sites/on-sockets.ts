import { join } from 'node:path';
import { generate } from '../../src/index.ts';
import { folderWith } from '../support/files.ts';
import { runWith } from '../support/runs.ts';
import { recordingServer } from '../support/servers.ts';
import { CREDENTIALS, filesOf, stackOf } from './stack.ts';

/** Serves a site on loopback until the test ends, for what only a real runner can show. */
export async function startSite(site, options) {
  const stack = stackOf(site);
  const addressOf = async (target) => (await recordingServer((request) => stack.answer(target, request))).url;
  const variables = {
    base_url: await addressOf('gateway'),
    backend_url: await addressOf('backend'),
    ...(site.issuer && { token_url: await addressOf('issuer') }),
    ...CREDENTIALS,
  };
  const { description, config } = filesOf(site, options);
  const folder = folderWith({ 'api.json': description, 'config.yaml': { description: 'api.json', ...config } });
  const configFile = join(folder, 'config.yaml');
  return {
    ...stack,
    variables,
    configFile,
    run: (more, selection) => runWith({ ...variables, ...more }, { config: configFile, ...selection }),
    collection: async (selection) => (await generate({ config: configFile, ...selection })).collection,
  };
}
