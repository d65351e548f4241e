import { join } from 'node:path';
import { generate } from '../../src/index.ts';
import { loadPlan } from '../../src/plan/load.ts';
import { folderWith } from '../support/files.ts';
import { runCollection } from '../support/newman.ts';
import { recordingServer } from '../support/servers.ts';

const part = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
export const TOKEN = `${part({ alg: 'RS256' })}.${part({ roles: ['Users.Read.All'], exp: 4_000_000_000 })}.c2lnbmF0dXJl`;

export const VARIABLES = {
  base_path: '',
  subscription_key: 'the-subscription-key',
  valid_token: TOKEN,
  scenarios: 'success',
  writes: 'any',
};

/** The options for a description with these paths, and a config with these operations. */
export function described(paths, { operations, ...rest } = {}) {
  const description = {
    openapi: rest.swagger ? undefined : '3.1.0',
    info: { title: 'Test', version: '1' },
    paths,
    ...rest,
  };
  const folder = folderWith({
    'openapi.json': description,
    'config.yaml': { description: 'openapi.json', operations },
  });
  return { config: join(folder, 'config.yaml') };
}

/** What is built for one operation, such as "POST /users". */
export async function requestsOf(name, operation, { config, extended, ...rest } = {}) {
  const [method, path] = name.split(' ');
  const paths = { [path]: { [method.toLowerCase()]: operation } };
  const plan = await loadPlan({ ...described(paths, { ...rest, operations: config && { [name]: config } }), extended });
  return plan.operations[0].requests;
}

export function bodyOf(schema, media = {}, type = 'application/json') {
  return { requestBody: { required: true, content: { [type]: { schema, ...media } } } };
}

/** The success requests of a description, as stock Newman puts them on the wire. */
export async function arrivals(options, variables = {}) {
  const { collection, warnings } = await generate(options);
  const server = await recordingServer();
  const { tests } = await runCollection(collection, { ...VARIABLES, base_url: server.url, ...variables });
  return { collection, warnings, tests, requests: server.requests };
}
