import { join } from 'node:path';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { loadDescription } from '../../src/description/load.ts';
import { suggestionsFor } from '../../src/init/suggestions.ts';
import { folderWith } from '../support/files.ts';
import { initIn } from './project.ts';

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

test('suggestions are comments, which fit in beside what the policies say', async () => {
  const paths = {
    '/health': get({ security: [], operationId: 'health' }),
    '/logout': get(),
    '/a: #b': get({ security: [] }),
  };
  const files = {
    'api/policy.xml': '<policies><inbound /></policies>',
    'api/operations/health/policy.xml': '<policies><inbound><rewrite-uri template="/up" /></inbound></policies>',
  };
  const { stdout, after, read } = await initIn(['--apim', 'api'], files, { paths, security: TOKEN, components: {} });
  const config = read('gatefive.config.yaml');
  expect([config.gateway, config.operations]).toEqual([undefined, { 'GET /health': { backendPath: '/up' } }]);
  expect(load(after['gatefive.config.yaml'].replace(/^# (?= |[a-z]+:$)/gm, '')).operations).toEqual({
    'GET /health': { backendPath: '/up', access: 'public' },
    'GET /a: #b': { access: 'public' },
    'GET /logout': { changesNothing: false },
  });
  expect(stdout).toMatch(/declares these public.*\n *GET \/health, GET \/a/);
  expect(stdout).toMatch(/may have effects.*changesNothing: false.*\n *GET \/logout\n/);
  expect(stdout).toMatch(/does not say where the subscription key goes.*Apim-Subscription-Key.*assumed/);
});
