import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { init } from '../../src/init/init.ts';
import { folderWith, ROOT, readData, USERS_DESCRIPTION } from '../support/files.ts';

export const USERS_POLICIES = join(ROOT, 'examples/users/apim/apis/users');

/** Runs `init` in this process, as if it were started in that folder. Bad input gives `error`. */
export async function initAt(cwd, description, options = {}) {
  const home = process.cwd();
  process.chdir(cwd);
  try {
    return await init(description, options);
  } catch (error) {
    if (error.name !== 'GatefiveError') throw error;
    return { error };
  } finally {
    process.chdir(home);
  }
}

/** Runs `init` in a folder that has the users description, with some of its top-level keys replaced. */
export function initIn(options = {}, files = {}, changes = {}) {
  const all = { 'openapi.json': { ...readData(USERS_DESCRIPTION), ...changes }, ...files };
  return initInRepository({ description: 'openapi.json', ...options }, all);
}

/** The files of an API in an APIOps export, with one operation, a token check and a backend of its own. */
export function exportedApi(folder, server = 'https://gateway.test.example.com') {
  const name = folder.split('/').at(-1).toLowerCase();
  const roles = ['Read', 'Pentest'].map((role) => `<value>${name}.${role}</value>`).join('');
  return {
    [`${folder}/specification.json`]: {
      openapi: '3.0.1',
      info: { title: 'The same title', version: '1' },
      servers: [{ url: `${server}/${name}` }],
      paths: { '/items': { get: { responses: { 200: { description: 'ok' } } } } },
    },
    [`${folder}/apiInformation.json`]: { properties: { path: name, serviceUrl: `https://${name}.example.com` } },
    [`${folder}/policy.xml`]: `<policies><inbound><validate-jwt require-scheme="Bearer">
      <openid-config url="https://issuer.example" /><audiences><audience>a</audience></audiences>
      <required-claims><claim name="roles" match="any">${roles}</claim></required-claims>
    </validate-jwt></inbound></policies>`,
  };
}

/** Runs `init` in a folder of a new git repository. Paths in the result are from the repository's root. */
export async function initInRepository({ description, ...options }, files, folder = '.') {
  const root = folderWith({ '.git/HEAD': '', [`${folder}/README.md`]: '', ...files });
  const before = contentsOf(root);
  const outcome = await initAt(join(root, folder), description, options);
  return { ...outcome, root, before, after: contentsOf(root), read: (file) => readData(join(root, file)) };
}

/** A config with its proposals switched on. */
export function uncommented(config) {
  return load(config.replace(/^(?:# (?= |[a-z]+:( true)?$)|(?<indent> +)# )/gm, '$<indent>'));
}

/** By path: a file's text, or null for a folder. */
export function contentsOf(folder) {
  const textOf = (path) => (statSync(path).isDirectory() ? null : readFileSync(path, 'utf8'));
  return Object.fromEntries(readdirSync(folder, { recursive: true }).map((name) => [name, textOf(join(folder, name))]));
}
