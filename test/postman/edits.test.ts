import { describe, expect, test } from 'vitest';
import { notes } from '../sites/notes.ts';
import { startSite } from '../sites/on-sockets.ts';
import { isWrite, reply } from '../sites/stack.ts';
import { runCollection } from '../support/newman.ts';
import { stockNewman } from '../support/processes.ts';

const copyOf = (collection) => JSON.parse(JSON.stringify(collection));

/** Runs one request of the collection in stock Newman, after `edit` has changed it as a user of Postman would. */
async function runEdited(operation, scenario, edit, { variables, config } = {}) {
  const site = await startSite(notes(), { config });
  const collection = copyOf(await site.collection({ operations: [operation], scenarios: [scenario, 'success'] }));
  const [folder] = collection.item;
  folder.item = folder.item.filter(({ request }) => request.description.includes(`\`${scenario}\``));
  edit(folder.item[0].request);
  const { tests } = await runCollection(collection, { ...site.variables, ...variables });
  return { tests, sent: site.calls };
}

const setPath = (path) => (request) => Object.assign(request, { url: request.url.replace(/\/.*/, path) });
const setBody = (request) => Object.assign(request.body, { raw: '{"title":"b"}' });
const setHeader = (key, value) => (request) => {
  request.header = [...request.header.filter((header) => header.key !== key), { key, value }];
};

test.each(['pentest-only', 'invalid-backend-credential'])(
  'an edit of a read holds for %s and its controls alike',
  async (scenario) => {
    const { tests, sent } = await runEdited('GET /notes/{id}', scenario, (request) => {
      setPath('/notes/7?view=full')(request);
      setHeader('X-Note', 'mine')(request);
    });
    expect(tests).toMatchObject([{ verdict: 'pass' }]);
    const ours = sent.filter(({ url }) => !url.includes('2147483629'));
    expect(ours.length).toBeGreaterThan(1);
    expect(new Set(ours.map(({ url, headers }) => `${url} ${headers['x-note']}`))).toEqual(
      new Set(['/notes/7?view=full mine']),
    );
  },
);

test.each([
  ['a DELETE to a real id', 'DELETE /notes/{id}', setPath('/notes/7'), /harmless/],
  ['a body', 'POST /notes', setBody, /harmless/],
  ['a method', 'GET /notes/{id}', (request) => Object.assign(request, { method: 'DELETE' }), /method/],
  ['a method, by a header', 'GET /notes/{id}', setHeader('X-HTTP-Method-Override', 'DELETE'), /method/],
  ['a method, by the query', 'GET /notes/{id}', setPath('/notes/7?_method=DELETE'), /Not sent/],
  ['another route', 'GET /notes/{id}', setPath('/others/7'), /path/],
  ['a token', 'GET /notes', setHeader('Authorization', 'Bearer mine'), /credentials/],
  [
    'a kind of body',
    'POST /notes',
    (request) => Object.assign(request, { body: { mode: 'urlencoded', urlencoded: [] } }),
    /kind of body/,
  ],
])('an edit of %s is refused aloud, and nothing is sent', async (_, operation, edit, message) => {
  const { tests, sent } = await runEdited(operation, 'success', edit);
  expect([tests, sent]).toMatchObject([
    [{ scenario: 'success', verdict: 'inconclusive', text: expect.stringMatching(message) }],
    [],
  ]);
});

test('with writes=any an edited write goes out as it stands', async () => {
  const { sent } = await runEdited('POST /notes', 'success', setBody, { variables: { writes: 'any' } });
  expect(sent.filter(isWrite).map(({ body }) => body)).toEqual(['{"title":"b"}']);
});

test('with success waived a refusal is unconfirmed, and with everything waived the run is not green', async () => {
  const waived = (scenarios) => ({ config: { waivers: [{ scenarios, reason: 'A test.' }] } });
  const refusal = await runEdited('GET /notes', 'no-role', () => {}, waived(['success']));
  expect(refusal.tests).toMatchObject([{ verdict: 'unconfirmed' }]);
  const nothing = await runEdited('GET /notes', 'success', () => {}, waived(['*']));
  expect(nothing.tests).toMatchObject([{ verdict: 'skipped' }, { scenario: 'the whole run', verdict: 'inconclusive' }]);
});

describe('a damaged collection', () => {
  const failsHere = async (...run) => (await runCollection(...run)).failed;
  // A rejection in a script may end the process that runs it.
  const failsAsProcess = async (...run) => (await stockNewman(...run)).code === 1;
  const eachFolder = (change) => (collection) => collection.item.forEach(change);
  const eachRequest = (change) => eachFolder(({ item }) => item.forEach(change));
  const inScript = (change) => (collection) => {
    const { script } = collection.event[0];
    script.exec = [change(script.exec.join('\n'))];
  };

  test.each([
    ['has lost its shared script', (collection) => Object.assign(collection, { event: [] })],
    ['has lost its variable', (collection) => Object.assign(collection, { variable: [] })],
    ["has lost its folders' scripts", eachFolder((folder) => Object.assign(folder, { event: [] }))],
    [
      'has lost its switched-off headers',
      eachRequest(({ request }) =>
        Object.assign(request, { header: request.header.filter(({ disabled }) => !disabled) }),
      ),
    ],
    ["has lost its requests' tests", eachRequest((item) => Object.assign(item, { event: [] }))],
    ["has lost its last request's test", ({ item }) => Object.assign(item.at(-1).item.at(-1), { event: [] })],
    ['throws at the start of its script', inScript((source) => `throw new Error('broken');${source}`)],
    [
      'throws as it puts a request together',
      inScript((source) => source.replace('request.update(', 'request.broken(')),
      failsAsProcess,
    ],
  ])('that %s fails, and changes nothing', async (_, damage, fails = failsHere) => {
    const { paths, serve, data } = notes();
    const purge = () => data.clear() ?? reply(204);
    // No layer checks anything, so whatever is sent takes effect.
    const site = await startSite(
      {
        paths: { '/purge': { post: {} }, ...paths },
        serve: (request) => (request.path === '/purge' ? purge() : serve(request)),
        ...Object.fromEntries(['gateway', 'backend'].map((layer) => [layer, (request, next) => next(request)])),
      },
      { config: { waivers: [{ operations: ['POST /purge'], reason: 'It empties the store.' }] } },
    );
    const collection = copyOf(await site.collection({ operations: ['POST **', 'DELETE **'], scenarios: ['success'] }));
    damage(collection);
    expect([await fails(collection, { ...site.variables, writes: 'own' }), data]).toEqual([true, notes().data]);
  });
});
