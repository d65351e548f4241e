import { expect, test } from 'vitest';
import { answers, collectionPaths, INTEGER, inPath, listOf, objectOf, TEXT, takes } from '../sites/descriptions.ts';
import { runSite } from '../sites/in-memory.ts';
import { notes } from '../sites/notes.ts';
import { BAD_BODY, checkKey, isWrite, NOT_FOUND, reply, soundGateway } from '../sites/stack.ts';
import { having, outcomeOf, problems, resultOf, verdictsOf } from '../sites/verdicts.ts';

// The ways of particular frameworks, each laid over one plain store.

const OWN = { writes: 'own' };
const TITLED = objectOf({ title: TEXT });

async function runKeepingData(site, variables, options) {
  const before = structuredClone(site.data);
  const report = await runSite(site, variables, options);
  expect([site.data, report.leftovers]).toEqual([before, []]);
  return report;
}

/** The store, with other paths, and its requests and answers changed on the way. */
function dressed({ paths, inward = (request) => request, outward = (body) => body }) {
  const site = notes(paths && { paths });
  const serve = (request) => {
    const answer = site.serve(inward(request));
    return answer.status < 300 && answer.body ? { ...answer, body: outward(answer.body) } : answer;
  };
  return { ...site, serve };
}

const atItem = (path) => {
  const { '/notes': list, '/notes/{id}': item } = notes().paths;
  return { '/notes': list, [path]: item };
};
const eachRecord = (change) => (body) => (Array.isArray(body) ? body.map(change) : change(body));

const STYLES = {
  'Swashbuckle, which marks nothing as required': () => {
    const paths = collectionPaths('/notes', { body: objectOf({ title: TEXT }, []), type: 'application/*+json' });
    for (const operation of [paths['/notes'].post, paths['/notes/{id}'].put]) operation.requestBody.required = false;
    return dressed({ paths });
  },
  'OData, with the id in brackets': () =>
    dressed({
      paths: atItem('/notes({id})'),
      inward: (request) => ({ ...request, segments: request.segments[0].split(/[()]/) }),
    }),
  'Rails, with .json after the id': () =>
    dressed({
      paths: atItem('/notes/{id}.json'),
      inward: (request) => ({ ...request, segments: request.segments.map((one) => one.replace('.json', '')) }),
    }),
  "HAL, with the id only in a record's address": () =>
    dressed({ outward: eachRecord(({ id, title }) => ({ title, _links: { self: { href: `/notes/${id}` } } })) }),
  'an envelope in PascalCase': () => dressed({ outward: (Data) => ({ IsSuccess: true, Data }) }),
};

test.each(Object.keys(STYLES))('a sound API in the style of %s gets real writes, and holds', async (style) => {
  const report = await runKeepingData(STYLES[style](), OWN);
  expect(problems(report)).toEqual([]);
  expect(new Set(Object.values(verdictsOf(report, 'success')))).toEqual(new Set(['pass']));
});

test('a parser that crashes on a body which it cannot read fails no check', async () => {
  const site = notes();
  const serve = (request) => (request.body && !request.json ? reply(500, { error: 'Oops' }) : site.serve(request));
  const report = await runKeepingData({ ...site, serve }, {}, { scenarios: ['success', 'invalid-request'] });
  expect(having(report, 'fail')).toEqual([]);
});

test.each([
  ['refuses a change of the id', ({ id }) => id !== undefined && reply(403, { error: 'You may not set id' })],
  ['wants the id again', ({ id }, inPath) => String(id) !== inPath && BAD_BODY],
])('a PATCH is served where the backend %s', async (_, objection) => {
  const site = notes();
  site.paths['/notes/{id}'].patch = { ...takes(objectOf({ id: INTEGER, title: TEXT }, [])), ...answers(200) };
  const serve = (request) =>
    request.method === 'PATCH'
      ? objection(request.json ?? {}, request.segments[1]) || site.serve({ ...request, method: 'PUT' })
      : site.serve(request);
  const report = await runKeepingData({ ...site, serve }, OWN, { scenarios: ['success'], operations: ['PATCH **'] });
  expect(report.results.map(outcomeOf)).toEqual(['pass']);
});

function patched(isStrict) {
  const site = notes();
  const step = objectOf({ op: { ...TEXT, enum: ['replace'] }, path: { ...TEXT, example: '/title' }, value: TEXT });
  site.paths['/notes/{id}'].patch = {
    ...takes(listOf(step), { type: 'application/json-patch+json' }),
    ...answers(200),
  };
  const serve = (request) => {
    if (request.method !== 'PATCH') return site.serve(request);
    const { op, path, value } = request.json?.[0] ?? {};
    if (isStrict && (op !== 'replace' || path !== '/title' || typeof value !== 'string')) return BAD_BODY;
    return site.serve({ ...request, method: 'PUT', json: { title: JSON.stringify(value) } });
  };
  return { ...site, serve };
}

test.each([
  [true, 'pass'],
  [false, 'fail accepted'],
])('a JSON Patch is whole but for one field, where the backend validates: %s', async (isStrict, outcome) => {
  const options = { scenarios: ['success', 'invalid-request'], operations: ['PATCH **'] };
  const { results } = await runKeepingData(patched(isStrict), OWN, options);
  expect(results.map(outcomeOf)).toEqual(['pass', outcome]);
});

test("an action that only names the run's record, and changes another, gets no valid caller", async () => {
  const site = notes();
  site.paths['/board/pin'] = { post: { ...takes(objectOf({ noteId: INTEGER })), ...answers(200) } };
  const report = await runKeepingData(site, OWN, { operations: ['POST /board/pin'] });
  expect(report.served.filter(({ path }) => path === '/board/pin')).toEqual([]);
  expect(outcomeOf(resultOf(report, 'success'))).toBe('skipped unsafe');
});

test("an open older version with a store of its own, and no read, is not sent the id of the run's record", async () => {
  const site = notes({ paths: collectionPaths('/v2/notes', { id: inPath('id'), body: TITLED }) });
  const older = new Set(Array.from({ length: 200 }, (_, id) => String(id)));
  const onOlder = (request) => (isWrite(request) && older.delete(request.segments[2]) ? reply(204) : NOT_FOUND);
  const gateway = (request, forward) =>
    request.segments[0] === 'v1' ? (checkKey(request) ?? onOlder(request)) : soundGateway(request, forward);
  const serve = (request) => site.serve({ ...request, segments: request.segments.slice(1) });
  const options = { scenarios: ['older-version'], operations: ['DELETE **'] };
  const { calls } = await runKeepingData({ ...site, gateway, serve }, OWN, options);
  expect(calls.filter(({ method, segments }) => method === 'DELETE' && segments[0] === 'v1')).not.toEqual([]);
  expect(older.size).toBe(200);
});
