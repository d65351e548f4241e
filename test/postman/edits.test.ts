import { expect, test } from 'vitest';
import { startStack, withBody, withIds } from '../checks/stack.ts';
import { currentCollection } from '../checks/users.ts';
import { stockVerdicts } from '../support/processes.ts';

const paths = {
  '/things': { get: {}, post: withBody({ name: 'a' }) },
  '/things/{id}': { ...withIds('id'), get: {}, delete: {} },
};

/** Runs one request of the collection in stock Newman, after `edit` has changed it as a user of Postman would. */
async function runEdited(operation, scenario, edit, { variables, config } = {}) {
  const stack = await startStack({
    paths,
    config,
    serve: ({ method }) => ({ status: method === 'GET' ? 200 : 400, body: {} }),
  });
  const collection = JSON.parse(
    JSON.stringify(
      await currentCollection({ ...stack.options, operations: [operation], scenarios: [scenario, 'success'] }),
    ),
  );
  const [folder] = collection.item;
  folder.item = folder.item.filter(({ request }) => request.description.includes(`\`${scenario}\``));
  edit(folder.item[0].request, collection);
  const verdicts = await stockVerdicts(collection, { ...stack.values, ...variables });
  return { verdicts, sent: [...stack.gateway.requests, ...stack.backend.requests] };
}

test.each(['pentest-only', 'invalid-backend-credential'])(
  'an edit of a read holds for %s and its controls alike',
  async (scenario) => {
    const { verdicts, sent } = await runEdited('GET /things/{id}', scenario, (request) => {
      request.url.path = ['things', '77'];
      request.url.query = [{ key: 'view', value: 'full' }];
      request.header.push({ key: 'X-Note', value: 'mine' });
    });
    expect(verdicts).toMatchObject([{ verdict: 'pass' }]);
    const ours = sent.filter(({ url }) => !url.includes('2147483629'));
    expect(ours.length).toBeGreaterThan(1);
    expect(new Set(ours.map(({ url, headers }) => `${url} ${headers['x-note']}`))).toEqual(
      new Set(['/things/77?view=full mine']),
    );
  },
);

const setHeader = (key, value) => (request) => {
  request.header = [...request.header.filter((header) => header.key !== key), { key, value }];
};

test.each([
  [
    'a DELETE to a real id',
    'DELETE /things/{id}',
    (request) => Object.assign(request.url, { path: ['things', '1'] }),
    /no longer be harmless/,
  ],
  [
    'a body',
    'POST /things',
    (request) => Object.assign(request.body, { raw: '{"name":"b"}' }),
    /no longer be harmless/,
  ],
  [
    'a method',
    'GET /things/{id}',
    (request) => Object.assign(request, { method: 'DELETE' }),
    /method cannot be edited/,
  ],
  ['a method, by a header', 'GET /things/{id}', setHeader('X-HTTP-Method-Override', 'DELETE'), /method/],
  [
    'another route',
    'GET /things/{id}',
    (request) => Object.assign(request.url, { path: ['others', '1'] }),
    /path cannot be edited/,
  ],
  ['a token', 'GET /things', setHeader('Authorization', 'Bearer mine'), /credentials cannot be edited/],
  [
    'a kind of body',
    'POST /things',
    (request) => Object.assign(request, { body: { mode: 'urlencoded', urlencoded: [] } }),
    /kind of body/,
  ],
])('an edit of %s is refused aloud, and nothing is sent', async (_, operation, edit, message) => {
  const { verdicts, sent } = await runEdited(operation, 'success', edit);
  expect([verdicts, sent]).toEqual([
    [{ scenario: 'success', verdict: 'inconclusive', text: expect.stringMatching(message) }],
    [],
  ]);
});

test('with writes=any an edited write goes out as it stands', async () => {
  const edit = (request) => Object.assign(request.body, { raw: '{"name":"b"}' });
  const { sent } = await runEdited('POST /things', 'success', edit, { variables: { writes: 'any' } });
  expect(sent.map(({ body }) => body)).toEqual(['{"name":"b"}']);
});

test.each([
  [
    'the switched-off header',
    (request) => Object.assign(request, { header: request.header.filter(({ disabled }) => !disabled) }),
    /X-Gatefive/,
  ],
  ['the variables', (_, collection) => Object.assign(collection, { variable: [] }), /gatefive_collection/],
  ['the shared script', (_, collection) => Object.assign(collection, { event: [] }), /pre-request script did not run/],
])('a collection that has lost %s fails, with a message', async (_, edit, message) => {
  const { verdicts } = await runEdited('GET /things', 'no-role', edit);
  expect(verdicts).toHaveLength(1);
  expect(verdicts[0].verdict).not.toBe('pass');
  expect(verdicts[0].text).toMatch(message);
});

test('with success waived a refusal is unconfirmed, and with everything waived the run is not green', async () => {
  const waived = (scenarios) => ({ config: { waivers: [{ scenarios, reason: 'A test.' }] } });
  const refusal = await runEdited('GET /things', 'no-role', () => {}, waived(['success']));
  expect(refusal.verdicts).toMatchObject([
    { verdict: 'pass', text: expect.stringContaining('Unconfirmed: The operation was not shown to serve') },
  ]);
  const nothing = await runEdited('GET /things', 'success', () => {}, waived(['*']));
  expect(nothing.verdicts).toMatchObject([
    { verdict: 'skipped' },
    { verdict: 'inconclusive', text: expect.stringContaining('Nothing was judged') },
  ]);
});
