import { join } from 'node:path';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { loadDescription } from '../../src/description/load.ts';
import { suggestionsFor } from '../../src/init/suggestions.ts';
import { folderWith } from '../support/files.ts';
import { initIn, uncommented } from './project.ts';

const TOKEN = [{ oauth: [] }];
const get = (more) => ({ get: { responses: {}, ...more } });

async function suggested(paths, security) {
  const description = { openapi: '3.0.3', info: { title: 'a', version: '1' }, paths, security };
  return suggestionsFor(await loadDescription(join(folderWith({ 'a.json': description }), 'a.json')));
}

test.each([
  ['an empty list', [], undefined, TOKEN, true],
  ['an empty requirement', [{}, ...TOKEN], undefined, TOKEN, true],
  ['nothing, beside an operation with security', undefined, TOKEN, undefined, true],
  ["the API's security", undefined, undefined, TOKEN, false],
  ['nothing, like every other operation', undefined, undefined, undefined, false],
])('an operation with %s', async (_, own, other, top, isPublic) => {
  const { publicOperations } = await suggested({ '/a': get({ security: own }), '/b': get({ security: other }) }, top);
  expect(publicOperations.map(({ name }) => name)).toEqual(isPublic ? ['GET /a'] : []);
});

test('shared path parameters come commonest first, without an id that has two meanings', async () => {
  const paths = [
    '/repos/{owner}/{repo}',
    '/repos/{owner}/{repo}/tags/{tag}',
    '/keys/{id}',
    '/users/{owner}/hooks/{id}',
  ];
  const { sharedParameters } = await suggested(Object.fromEntries(paths.map((path) => [path, get()])));
  expect(sharedParameters).toEqual([
    { name: 'owner', count: 3 },
    { name: 'repo', count: 2 },
  ]);
});

test('a description that leaves security off most operations calls none of them public', async () => {
  expect((await suggested({ '/a': get(), '/b': get(), '/c': get({ security: TOKEN }) })).publicOperations).toEqual([]);
});

const PATHS = { '/health': get({ security: [] }), '/logout': get(), '/items': get() };
const stepWith = (steps, word) => steps.find((step) => step.includes(word));

test('no line of the config opens an operation or releases a read, even as a comment', async () => {
  const { steps, after } = await initIn({}, {}, { paths: PATHS, security: TOKEN });
  expect(after['gatefive.config.yaml']).not.toMatch(/access:|changesNothing|waivers|key: none/);
  expect(stepWith(steps, 'access: public')).toContain('\nGET /health\n');
  expect(stepWith(steps, 'changesNothing: true')).toMatch(/\nGET \/logout$/);
});

test('an operation that a policy guards is not called public', async () => {
  const files = { 'p.xml': '<policies><inbound><validate-jwt /></inbound></policies>' };
  const { steps } = await initIn({ apim: 'p.xml' }, files, { paths: PATHS, security: TOKEN });
  expect(stepWith(steps, 'GET /health')).toBeUndefined();
});

test('an assumed place of the key is said', async () => {
  const { steps } = await initIn({}, {}, { paths: PATHS, components: {} });
  expect(stepWith(steps, 'gateway.keyHeader')).toContain('Ocp-Apim-Subscription-Key');
});

const text = { type: 'string' };
const requestBody = { content: { 'application/json': { schema: { properties: { email: text, password: text } } } } };
const SESSIONS = {
  paths: { '/login': { post: { requestBody, responses: {} } } },
  components: { securitySchemes: { session: { type: 'apiKey', in: 'cookie', name: 'sid' } } },
};
const OFFER = {
  token: { cookie: 'sid' },
  login: { request: 'POST /login', body: { email: '{{username}}', password: '{{password}}' } },
};

test('a cookie and a sign-in are offered as comments, with their variables', async () => {
  const { after, read } = await initIn({}, {}, SESSIONS);
  expect(Object.keys(read('gatefive.config.yaml'))).toEqual(['description', 'name']);
  expect(uncommented(after['gatefive.config.yaml'])).toMatchObject(OFFER);
  expect(after['.env.example']).toContain('\nGATEFIVE_PENTEST_PASSWORD=\n');
});

test('beside a config that exists, the lines to add are printed', async () => {
  const { steps } = await initIn({}, { 'gatefive.config.yaml': { token: OFFER.token } }, SESSIONS);
  expect(load(/^login:.*/ms.exec(stepWith(steps, 'login:'))[0])).toEqual({ login: OFFER.login });
  expect(stepWith(steps, 'cookie: sid')).toBeUndefined();
});

test('with a sign-in in the config, the steps ask for users and for no issuer', async () => {
  const said = (await initIn({}, { 'gatefive.config.yaml': OFFER }, SESSIONS)).steps.join('\n');
  expect(said).toMatch(/valid_username.*GATEFIVE_VALID_PASSWORD/s);
  expect(said).not.toMatch(/token_url|CLIENT_SECRET/);
});
