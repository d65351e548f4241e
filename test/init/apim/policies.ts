import { join, relative, sep } from 'node:path';
import { expect } from 'vitest';
import { loadDescription } from '../../../src/description/load.ts';
import { readPolicies } from '../../../src/init/apim/policies.ts';
import { pruned } from '../../../src/init/config-text.ts';
import { folderWith, USERS_DESCRIPTION } from '../../support/files.ts';

// Writes policies for the users API, and reads them as `init` does.

const api = await loadDescription(USERS_DESCRIPTION);
export const SECRET = 'c2VjcmV0LXZhbHVlLW9mLWEta2V5LTAxMjM0NQ==';
export const GET = 'GET /users/v2/{id}';
export const API = 'apis/users/policy.xml';
export const GET_POLICY = 'apis/users/operations/getuser/policy.xml';

export const inbound = (...statements) => `<policies>\n<inbound>\n${statements.join('\n')}\n</inbound>\n</policies>`;
export const BASE = '<base />';
export const header = (name, value = SECRET) => `<set-header name="${name}"><value>${value}</value></set-header>`;
export const KEY = header('x-functions-key');
export const when = (statement) => `<choose><when condition="@(a < b && c == "d")">${statement}</when></choose>`;

export function jwt({
  roles = ['Read', 'Write', 'App.Pentest'],
  match = 'match="any"',
  more = '',
  scheme = 'Bearer',
} = {}) {
  return `<validate-jwt header-name="Authorization" require-scheme="${scheme}" ${more}>
    <openid-config url="https://issuer.example/" /><audiences><audience>{{audience}}</audience></audiences>
    <required-claims><claim name="roles" ${match}>${roles.map((role) => `<value>${role}</value>`).join('')}</claim></required-claims>
  </validate-jwt>`;
}

/** The config, with the kinds of the warnings and of what is unsettled. `about` gives the first notice of a kind. */
export function read(files, path = 'apis/users') {
  const root = folderWith(files);
  const { config, notices, backendUrl, backendCredential } = readPolicies(join(root, path), api);
  // The secret is looked for as it is, and as the hex in which an expression is kept.
  const leaks = [SECRET.slice(0, 8), Buffer.from(SECRET.slice(0, 8)).toString('hex'), '{{'];
  expect(leaks.filter((leak) => JSON.stringify([config, notices, backendUrl]).includes(leak))).toEqual([]);
  const kinds = (isWarning) => notices.filter((notice) => notice.isWarning === isWarning).map(({ kind }) => kind);
  const about = (kind) => {
    const notice = notices.find((one) => one.kind === kind);
    return { ...notice, place: relative(root, notice.place).replaceAll(sep, '/') };
  };
  const policies = { ...pruned(config), backendUrl, backendCredential, warnings: kinds(true), unsettled: kinds(false) };
  return Object.defineProperty(policies, 'about', { value: about });
}

export const readLone = (policy) => read({ 'lone.xml': policy }, 'lone.xml');

export const answer = (code) => `<return-response><set-status code="${code}" /></return-response>`;
export const choose = (condition, then, otherwise) =>
  `<choose><when condition="${condition}">${then}</when><otherwise>${otherwise}</otherwise></choose>`;
