import { expect, test } from 'vitest';
import { INTEGER, inPath, TEXT } from '../sites/descriptions.ts';
import { runSite } from '../sites/in-memory.ts';
import { accounts, orders, unguarded } from '../sites/owned.ts';
import { isWrite, reply } from '../sites/stack.ts';
import { ROLE, tokenFor } from '../sites/tokens.ts';
import { resultOf, verdictsOf } from '../sites/verdicts.ts';

// What the run cannot see, or was told not to call, is no evidence and no licence.

const OWN = { writes: 'own', peer_token: tokenFor('peer', ROLE) };

/** Its list shows only its first page, which new records never reach. */
function paged(site) {
  const serve = (request) => {
    const answer = site.serve(request);
    if (Array.isArray(answer.body)) return reply(200, answer.body.slice(0, 1));
    return request.method === 'PUT' && answer.status === 200 ? reply(204) : answer;
  };
  return { ...site, serve };
}

test("a peer's accepted write does not pass where the record cannot be read back", async () => {
  const site = paged(orders({ guard: unguarded, without: ['read'] }));
  const verdicts = verdictsOf(await runSite(site, OWN, { scenarios: ['other-owner'] }), 'other-owner');
  // A delete of an id that names nothing gets another answer. A PUT to one might create it, so it is not sent.
  expect([verdicts['PUT /orders/{id}'], verdicts['DELETE /orders/{id}']]).toEqual(['inconclusive', 'fail']);
});

test('a stored field does not pass where the record cannot be read back', async () => {
  const site = paged(accounts({ POST: ['price'], PUT: ['price'] }));
  delete site.paths['/accounts/{id}'].get;
  const { results } = await runSite(site, OWN, { scenarios: ['read-only-field'] });
  expect(new Set(results.map(({ verdict }) => verdict))).toEqual(new Set(['skipped']));
});

test('a record that gets the id of a deleted one survives the clean-up', async () => {
  const site = orders({ guard: unguarded });
  const reused = [];
  const serve = (request) => {
    const answer = site.serve(request);
    const id = request.segments[1];
    if (request.method === 'DELETE' && request.user === 'peer' && answer.status === 204) {
      site.data.set(id, { id: Number(id), user: 'owner', title: 'A real order' });
      reused.push(id);
    }
    return answer;
  };
  await runSite({ ...site, serve }, OWN, { scenarios: ['other-owner'], operations: ['DELETE **'] });
  expect(reused).not.toEqual([]);
  expect(reused.filter((id) => !site.data.has(id))).toEqual([]);
});

test('a read whose success is waived is not called to find an id', async () => {
  const site = orders({ without: ['read'] });
  site.paths['/orders/{id}/export'] = {
    get: { parameters: [inPath('id', INTEGER)], responses: { 200: { description: 'The export' } } },
  };
  const operations = ['GET /orders/*/export'];
  const waivers = [{ operations, scenarios: ['success'], reason: 'It is costly.' }];
  const { served } = await runSite(site, {}, { operations, scenarios: ['no-role'], config: { waivers } });
  expect(served.map(({ segments }) => segments.join('/'))).toEqual(['orders']);
});

test.each([
  { waivers: [{ operations: ['POST /orders'], reason: 'It bills a card.' }] },
  { operations: { 'POST /orders': { send: 'refusals' } } },
])('a create that is held back makes no test data: %j', async (config) => {
  const { served } = await runSite(orders(), OWN, { config, operations: ['* /orders/*'] });
  expect(served.filter(isWrite).filter(({ method }) => method === 'POST')).toEqual([]);
  expect(served).not.toEqual([]);
});

test('an id is found although a made-up filter empties the list', async () => {
  const site = orders();
  site.paths['/orders'].get.parameters = [{ name: 'colour', in: 'query', required: true, schema: TEXT }];
  site.paths['/orders/{id}'].get.parameters = [inPath('id', { ...INTEGER, example: 404404 })];
  const serve = (request) =>
    request.segments.length === 1 && request.url.includes('colour') ? reply(200, []) : site.serve(request);
  const report = await runSite({ ...site, serve }, {}, { operations: ['GET /orders/*'] });
  expect(resultOf(report, 'success')).toMatchObject({ verdict: 'pass', status: 200 });
});
