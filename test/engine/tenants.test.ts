import { expect, test } from 'vitest';
import { answers, collectionPaths, inPath, objectOf, TEXT } from '../sites/descriptions.ts';
import { runSite } from '../sites/in-memory.ts';
import { notes } from '../sites/notes.ts';
import { NOT_FOUND, reply } from '../sites/stack.ts';
import { ROLE, tokenFor } from '../sites/tokens.ts';
import { having, verdictsOf } from '../sites/verdicts.ts';

// A tenant that stands in the path under a name of the API's own, which only the variables show to be one.

const TENANTS = { owner: 'acme', outsider: 'globex' };
const VARIABLES = { tenant: 'acme', outsider_tenant: 'globex', outsider_token: tokenFor('outsider', ROLE) };
const config = { parameters: { org: '{{tenant}}' }, operations: { '* /orgs/**': { ownership: 'tenant' } } };

function organisations(isGuarded) {
  const stores = { acme: notes(), globex: notes() };
  stores.globex.data.clear();
  stores.globex.data.set('8', { id: 8, title: 'A note of the other tenant' });
  const org = inPath('org', TEXT);
  return {
    data: Object.values(stores).map(({ data }) => data),
    paths: {
      '/orgs/{org}': { parameters: [org], get: answers(200, objectOf({ name: TEXT })) },
      ...collectionPaths('/orgs/{org}/notes', { parents: [org], body: objectOf({ title: TEXT }) }),
    },
    serve(request) {
      const [, name, ...segments] = request.segments;
      if (!stores[name] || (isGuarded && name !== TENANTS[request.user])) return NOT_FOUND;
      return segments.length > 0 ? stores[name].serve({ ...request, segments }) : reply(200, { name: `${name} Ltd` });
    },
  };
}

async function run(site, writes) {
  const before = structuredClone(site.data);
  const report = await runSite(site, { ...VARIABLES, writes }, { scenarios: ['other-tenant'], config });
  expect(site.data).toEqual(before);
  return report;
}

test.each(['none', 'own'])("the outsider's calls in its own tenant fail nothing, with writes=%s", async (writes) => {
  const report = await run(organisations(true), writes);
  expect(having(report, 'fail', 'inconclusive')).toEqual([]);
  expect(verdictsOf(report, 'other-tenant')['GET /orgs/{org}']).toBe('pass');
});

test.each(['none', 'own'])(
  "its calls in the owner's tenant fail where they are served, with writes=%s",
  async (writes) => {
    expect(verdictsOf(await run(organisations(false), writes), 'other-tenant')).toMatchObject({
      'GET /orgs/{org}': 'fail',
      'GET /orgs/{org}/notes': 'fail',
      'GET /orgs/{org}/notes/{id}': 'fail',
    });
  },
);
