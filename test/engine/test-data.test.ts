import { expect, test } from 'vitest';
import { withBody, withIds } from '../sites/descriptions.ts';
import { runSite } from '../sites/in-memory.ts';
import { outcomeOf, problems, verdictsOf } from '../sites/verdicts.ts';
import { matrix } from '../support/runs.ts';

const OWN = { writes: 'own' };

/** The body's fields, unless it is a harmless form. */
function validFields({ json }) {
  const values = Object.values(json ?? {});
  return values.length > 0 && values.every((value) => typeof value !== 'object') ? json : undefined;
}

/** A REST store on any path, with record 1 in /things and below it. `quirks` replace its habits. */
function store(quirks = {}) {
  const seed = { id: 1, name: 'first', size: 3 };
  const records = new Map(['/things/1', '/things/1/parts/1'].map((path) => [path, { ...seed }]));
  const before = structuredClone(records);
  let last = 1;
  const {
    created = (record) => ({ status: 201, body: record }),
    list = (items) => items,
    first = () => undefined,
  } = quirks;
  const serve = (request) => {
    const { method, url } = request;
    const fields = validFields(request);
    const special = first(request, records, fields);
    if (special) return special;
    if (/^P/.test(method) && request.body && !fields) return { status: 400 };
    const [, item, action] = /^(.*\/\d+)(\/archive|\/merge)?$/.exec(url) ?? [];
    if (!item && method === 'GET') {
      return {
        status: 200,
        body: list([...records].flatMap(([path, record]) => (path === `${url}/${record.id}` ? record : []))),
      };
    }
    if (!item) {
      const record = { id: ++last, ...fields };
      records.set(`${url}/${record.id}`, record);
      return created(record, url);
    }
    if (!records.has(item) && method !== 'PUT') return { status: 404 };
    if (method === 'DELETE') records.delete(item);
    else if (method !== 'GET') {
      // It goes by the body's id, as some backends do.
      const target = fields?.id ? item.replace(/\d+$/, fields.id) : item;
      records.set(target, { ...records.get(target), ...fields, action });
    }
    return { status: 200, body: records.get(item) ?? {} };
  };
  return { records, before, serve };
}

function crud(example, { list = true, read = true, remove = true, post = {} } = {}) {
  return {
    '/things': { post: withBody(example, post), ...(list && { get: {} }) },
    '/things/{id}': {
      ...withIds('id'),
      patch: withBody({ id: 1, size: 9 }),
      ...(read && { get: {} }),
      ...(remove && { delete: {} }),
    },
  };
}

const NAMED = { name: 'a thing' };
const PLAIN = { size: 3 };
const BARE = { list: false, read: false };
const existing =
  (status) =>
  ({ method, url }, records, fields) =>
    method === 'POST' && url === '/things' && fields ? { status, body: records.get('/things/1') } : undefined;

async function runOn({ paths, quirks, config, variables = OWN, operations, scenarios }) {
  const { records, before, serve } = store(quirks);
  const report = await runSite({ paths, serve }, variables, { config, operations, scenarios });
  return { records, before, report, rows: Object.values(matrix(report)) };
}

const WRITES = ['POST **', 'PATCH **'];
/** The scenarios in which a write takes effect: the second, through its control. */
const SERVED = ['success', 'invalid-backend-credential'];

test.each([
  ['integer ids', crud(NAMED), {}],
  [
    'an id only in Location',
    crud(NAMED),
    { created: ({ id }) => ({ status: 201, headers: { location: `https://internal.example/v9/things/${id}` } }) },
  ],
  [
    'an id only in Location, and nothing to mark, list or read',
    crud(PLAIN, BARE),
    { created: ({ id }) => ({ status: 201, headers: { location: `${id}` } }) },
  ],
  [
    'a Location that names the collection',
    crud(PLAIN, BARE),
    { created: (body) => ({ status: 201, body, headers: { location: '/things' } }) },
  ],
  ['200 for a create, wrapped', crud(PLAIN, BARE), { created: (data) => ({ status: 200, body: { data } }) }],
  [
    'no id in the answer, and a wrapped list',
    crud(NAMED),
    { created: () => ({ status: 204 }), list: (things) => ({ _embedded: { things } }) },
  ],
  ["a job's id in the answer", crud(NAMED), { created: ({ name }) => ({ status: 202, body: { id: 1, name } }) }],
  ['a list of one page', crud(PLAIN), { list: () => [] }],
  ["an example's id in the create's body", crud({ id: 1, size: 9 }), {}],
])('%s: writes are real, and leave no trace', async (_, paths, quirks) => {
  const { records, before, report } = await runOn({ paths, quirks, operations: WRITES, scenarios: SERVED });
  expect(Object.values(verdictsOf(report, 'success'))).toEqual(['pass', 'pass']);
  expect([problems(report), records, report.leftovers]).toEqual([[], before, []]);
  expect(report.results.filter(({ mayHaveChanged }) => mayHaveChanged)).toEqual([]);
});

test.each([
  ['a list that shows its tag', crud(NAMED), ['PPPPP', 'PPPPP']],
  ['no tag to look for in the list', crud({ size: 4 }), ['UUUPU', 'PPPPP']],
  ['neither a list nor a read', crud(NAMED, BARE), ['UUUPU', 'UUUPU']],
])('a refused write is confirmed only by a read-back: with %s', async (_, paths, verdicts) => {
  expect((await runOn({ paths, operations: WRITES })).rows).toEqual(verdicts);
});

test.each([
  [200, 'marked and listed', crud(NAMED), {}],
  [201, 'marked', crud(NAMED, BARE), {}],
  [201, 'listed', crud(PLAIN), {}],
  [201, 'missing from the list', crud(PLAIN), { list: () => [] }],
  [200, 'with nothing to tell by', crud(PLAIN, BARE), {}],
  [201, 'with nothing to tell by', crud(PLAIN, BARE), {}],
])('a record that a create returns with %i, %s, is not touched', async (status, _, paths, quirks) => {
  const operations = [...WRITES, 'DELETE **'];
  const { report, records, before } = await runOn({
    paths,
    quirks: { ...quirks, first: existing(status) },
    operations,
    scenarios: SERVED,
  });
  expect(records).toEqual(before);
  // The update and the delete fall back to their harmless forms.
  expect([Object.values(verdictsOf(report, 'success')).slice(1), problems(report)]).toEqual([
    ['unconfirmed', 'unconfirmed'],
    [],
  ]);
});

test('nested resources get parents of their own, and a read takes its ids from the lists', async () => {
  const paths = {
    '/things': { get: {}, post: withBody(NAMED) },
    '/things/{thingId}': { ...withIds('thingId'), delete: {} },
    '/things/{thingId}/parts': { ...withIds('thingId'), get: {}, post: withBody({ thingId: 1, size: 2 }) },
    '/things/{thingId}/parts/{partId}': { ...withIds('thingId', 'partId'), get: {}, put: withBody(PLAIN), delete: {} },
  };
  for (const parameter of paths['/things/{thingId}/parts/{partId}'].parameters) parameter.example = 77;
  const { rows, records, before, report } = await runOn({
    paths,
    operations: ['P* /things/*/parts**', 'DELETE /things/*/parts/*'],
  });
  expect([rows, records]).toEqual([['UUUPU', 'PPPPP', 'PPPPP'], before]);
  const parts = report.calls.filter((request) => request.url.endsWith('parts') && validFields(request));
  expect(parts.map(({ url }) => url)).toEqual(parts.map(({ body }) => `/things/${JSON.parse(body).thingId}/parts`));

  const { results } = await runSite(
    { paths, ...store() },
    {},
    { operations: ['GET /things/*/parts/*'], scenarios: ['success'] },
  );
  expect(results[0]).toMatchObject({
    verdict: 'pass',
    exchange: { request: { url: 'https://gateway.test/things/1/parts/1' } },
  });
});

test('a 404 on a guessed id is inconclusive, and says how to supply one', async () => {
  const item = { parameters: [{ ...withIds('id').parameters[0], example: 77 }], get: {} };
  const config = { operations: { 'GET /things/{id}': { parameters: { id: 1 } } } };
  const { rows, report } = await runOn({ paths: { '/things/{id}': item, '/others/{id}': item }, config });
  expect(rows).toEqual(['PPPPP', 'PPPIP']);
  expect(report.results[8]).toMatchObject({
    finding: { cause: 'guessed-id' },
    fix: { kind: 'parameter', names: ['id'] },
  });
});

test.each([
  [
    'a link',
    {
      responses: {
        201: { links: { remove: { operationId: 'remove', parameters: { id: '$response.body#/made/number' } } } },
      },
    },
    {},
  ],
  ['the config', {}, { operations: { remove: { resources: { id: { create: 'make', idField: 'made.number' } } } } }],
])('%s can name the create and its id', async (_, post, config) => {
  const paths = {
    '/make': { post: withBody(NAMED, { operationId: 'make', ...post }) },
    '/things/{id}': { ...withIds('id'), delete: { operationId: 'remove' } },
  };
  const { records, before, serve } = store({
    created: ({ id }) => ({ status: 201, body: { id: 1, made: { number: id } } }),
  });
  const site = { paths, serve: (request) => serve({ ...request, url: request.url.replace('/make', '/things') }) };
  expect([Object.values(matrix(await runSite(site, OWN, { config }))), records]).toEqual([['UUUPU', 'UUUPU'], before]);
});

test('without a delete, nothing is created', async () => {
  const { rows, records, before } = await runOn({ paths: crud(NAMED, { remove: false }), operations: WRITES });
  expect([rows, records]).toEqual([['PPPUP', 'PPUUP'], before]);
});

test("an action is real on its own resource, and a record that its body names is the run's own too", async () => {
  const paths = {
    ...crud(NAMED),
    '/things/{id}/archive': { ...withIds('id'), post: {} },
    '/things/{id}/merge': { ...withIds('id'), post: withBody({ targetId: 1 }) },
  };
  const { rows, records, before, report } = await runOn({ paths, operations: ['POST /things/**'] });
  expect([rows.slice(-2), records]).toEqual([['PPPPP', 'PPPPP'], before]);
  expect(report.calls.filter(({ json }) => json?.targetId === 1)).toEqual([]);
});

test('a PUT that stores a body which cannot be parsed is sent once, and reported', async () => {
  const first = ({ method, url }, records) => method === 'PUT' && records.set(url, {}) && { status: 201 };
  const paths = { '/things/{id}': { ...withIds('id'), put: withBody(PLAIN), delete: {} } };
  const { rows, report, records, before } = await runOn({
    paths,
    quirks: { first },
    operations: ['PUT **'],
  });
  expect(rows).toEqual(['PUUIU']);
  expect(report.results.filter(({ mayHaveChanged }) => mayHaveChanged)).toHaveLength(1);
  expect(report.leftovers).toMatchObject([{ resource: '/things/2147483629' }]);
  expect(report.served.filter(({ method }) => method === 'PUT')).toHaveLength(1);
  expect(records.get('/things/1')).toEqual(before.get('/things/1'));
});

test('a create that overwrites a record is reported, and the record is not removed', async () => {
  const first = ({ method }, records, fields) =>
    method === 'POST' && fields && { status: 200, body: Object.assign(records.get('/things/1'), fields) };
  const { report, records } = await runOn({ paths: crud(NAMED, BARE), quirks: { first }, operations: ['POST **'] });
  expect(report.results[0].mayHaveChanged).toBeDefined();
  expect(records.has('/things/1')).toBe(true);
});

test('what cannot be removed is listed, and no more is created', async () => {
  const first = ({ method, url }, records) => method === 'DELETE' && records.has(url) && { status: 500 };
  const { report, records } = await runOn({ paths: crud(NAMED), quirks: { first }, operations: ['PATCH **'] });
  // The first check makes three: the valid call's, the twin that shows it to be new, and the refused call's.
  expect(report.leftovers.map(({ resource }) => resource).sort()).toEqual(['/things/2', '/things/3', '/things/4']);
  expect(report.leftovers[0].operation).toBe('PATCH /things/{id}');
  expect(records.size).toBe(5);
});

test('a resource that the check removed is not removed again, since its id may be reused', async () => {
  const { report } = await runOn({ paths: crud(NAMED), operations: ['DELETE **'], scenarios: ['success'] });
  expect(report.calls.filter(({ method, url }) => method === 'DELETE' && url === '/things/2')).toHaveLength(1);
});

test('calls for test data outlast a rate limit', async () => {
  let calls = 0;
  const first = () => ++calls % 2 === 1 && { status: 429, headers: { 'retry-after': '0' } };
  const { rows, records, before } = await runOn({ paths: crud(NAMED), quirks: { first }, operations: ['PATCH **'] });
  expect([rows, records]).toEqual([['PPPPP'], before]);
});

test('changesNothing sends the valid request, and a write with no harmless form is held back', async () => {
  const site = {
    paths: { '/search': { post: withBody(NAMED) }, '/purge': { post: {} } },
    operations: { 'POST /search': { changesNothing: true } },
    serve: () => ({ status: 200, body: {} }),
  };
  for (const writes of ['none', 'own']) {
    const run = await runSite(site, { writes });
    expect(run.results.map(outcomeOf)).toEqual([
      ...Array(5).fill('pass'),
      ...Array(5).fill('inconclusive no-harmless-form'),
    ]);
    expect(new Set(run.calls.map(({ url, json }) => `${url} ${json.name}`))).toEqual(new Set(['/search a thing']));
  }
});

test('with writes=any, a write with no body is a real one', async () => {
  const any = await runSite({ paths: { '/purge': { post: {} } }, serve: () => ({ status: 204 }) }, { writes: 'any' });
  expect(Object.values(matrix(any))).toEqual(['PPPPP']);
  expect(any.results.filter(({ mayHaveChanged }) => mayHaveChanged)).toHaveLength(1);
});

test.each(['none', 'own'])('a path that takes the end of a range is not sent with writes=%s', async (writes) => {
  const range = (name) => ({ ...withIds(name), delete: {} });
  const paths = {
    '/logs': { post: withBody(NAMED) },
    '/logs/{upToId}': range('upToId'),
    '/events/before/{id}': range('id'),
    '/events/older-than/{n}': range('n'),
    '/backups/{days}': range('days'),
    '/before-images/{limitId}': range('limitId'),
  };
  const site = { paths, serve: () => ({ status: 200, body: {} }) };
  const { calls } = await runSite(site, { writes }, { scenarios: ['success'] });
  const deleted = calls.filter(({ method }) => method === 'DELETE').map(({ url }) => url);
  expect(deleted).toEqual(['/before-images/2147483629']);
});
