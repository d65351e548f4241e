import { describe, expect, test } from 'vitest';
import { answers, collectionPaths, INTEGER, objectOf, TEXT, takes } from '../sites/descriptions.ts';
import { runSite } from '../sites/in-memory.ts';
import { castIds, dropsFilter, ignoresBody, namedLikeIds, takesAnything, upserts } from '../sites/lenient.ts';
import { notes } from '../sites/notes.ts';
import { isWrite, NOT_FOUND, noRoleCheck, reply, soundBackend } from '../sites/stack.ts';
import { ROLE, tokenFor } from '../sites/tokens.ts';
import { byScenario, doubts, having, outcomeOf, problems, resultOf, verdictsOf } from '../sites/verdicts.ts';

/** The operations whose results say that data may have changed. */
const warned = ({ results }) => results.flatMap(({ operation, mayHaveChanged }) => (mayHaveChanged ? operation : []));

const LENIENT = {
  'casts its ids': castIds,
  'takes any JSON': takesAnything,
  'upserts by phone': upserts,
  'upserts by a number': () => upserts('badge', { ...INTEGER, example: 12 }),
  'upserts by a code with a pattern': () =>
    upserts('sku', { ...TEXT, pattern: '^[A-Z]{3}-\\d{4}$', example: 'ABC-1234' }),
  'upserts by a field whose name is not English': () => upserts('kennzeichen', { ...TEXT, example: 'B-XY 12' }),
  'upserts by a date': () => upserts('day', { ...TEXT, format: 'date', example: '2024-05-01' }),
  'drops an unknown filter': dropsFilter,
  'drops an unknown filter that is named as an id': () => dropsFilter('job_id'),
  'takes a name in its path': namedLikeIds,
  'takes a name, and has no read': () => namedLikeIds({ without: ['read'] }),
  'takes a name, and has neither read nor list': () => namedLikeIds({ without: ['read', 'list'] }),
  'takes a name that it calls id': () => namedLikeIds({ parameter: 'id' }),
  'takes a name that it calls id, and has no read': () => namedLikeIds({ parameter: 'id', without: ['read'] }),
};

describe.each(['none', 'own'])('with writes=%s', (writes) => {
  test.each(Object.keys(LENIENT))('a backend that %s keeps its data, and the five do not fail', async (name) => {
    const site = LENIENT[name]();
    const before = structuredClone(site.data);
    const report = await runSite(site, { writes });
    // What cannot be shown to be the run's own is left, and listed.
    const kept = (data) => (report.leftovers.length > 0 ? new Map([...data].filter(([id]) => before.has(id))) : data);
    expect(kept(site.data)).toEqual(before);
    expect(having(report, 'fail')).toEqual([]);
  });
});

test('a record that a create overwrote is not deleted, and the run says that data may have changed', async () => {
  const site = upserts('kind', { ...TEXT, enum: ['home'], example: 'home' });
  const report = await runSite(site, { writes: 'own' });
  expect([...site.data.keys()]).toEqual(['1', '2']);
  expect(warned(report)).not.toEqual([]);
});

test('a record whose removal is answered 404, and which was never seen to go, is listed as left over', async () => {
  const site = notes({
    paths: collectionPaths('/notes', { body: objectOf({ title: TEXT }), without: ['read', 'list'] }),
  });
  const serve = (request) => (request.method === 'DELETE' ? NOT_FOUND : site.serve(request));
  const { leftovers } = await runSite({ ...site, serve }, { writes: 'own' }, { operations: ['POST **'] });
  expect(site.data.size).toBeGreaterThan(1);
  expect(leftovers).toHaveLength(site.data.size - 1);
});

test('a write with no harmless form is not sent, and its result offers the way out', async () => {
  const report = await runSite(dropsFilter());
  expect(report.calls.filter(isWrite)).toEqual([]);
  expect(resultOf(report, 'success', 'DELETE')).toMatchObject({
    verdict: 'inconclusive',
    finding: { cause: 'no-harmless-form' },
    fix: { kind: 'send-refusals' },
  });
});

describe.each(['none', 'own'])('a write with no id to make up, with writes=%s', (writes) => {
  const settings = (changes) => ({
    paths: { '/settings': { put: { ...takes(objectOf({ theme: TEXT })), ...answers(200) } } },
    serve: () => reply(200, {}),
    ...changes,
  });

  test('gets its refusals, with a body that cannot be parsed, and no valid caller', async () => {
    const report = await runSite(settings(), { writes });
    expect(report.results.map(outcomeOf)).toEqual([
      'unconfirmed',
      'unconfirmed',
      'unconfirmed',
      'skipped unsafe',
      'unconfirmed',
    ]);
    expect([report.served, report.calls.filter(({ json }) => json)]).toEqual([[], []]);
  });

  test('still shows a broken check', async () => {
    const report = await runSite(settings({ backend: noRoleCheck }), { writes });
    expect([byScenario(report)['pentest-only'], warned(report)]).toEqual(['fail', ['PUT /settings']]);
  });
});

describe('a read with an effect', () => {
  const site = (operations) => ({
    paths: {
      '/api-key/rotate': { get: answers(200) },
      '/inbox': {
        get: {
          parameters: [{ name: 'delete', in: 'query', schema: { type: 'boolean' }, example: true }],
          ...answers(200),
        },
      },
    },
    operations,
    serve: () => reply(200, { total: 3 }),
  });

  test('is not sent, and neither is the switch of a plain read', async () => {
    const report = await runSite(site(), { writes: 'own' }, { extended: true });
    expect(report.calls.filter(({ method, url }) => method !== 'OPTIONS' && /rotate|delete/i.test(url))).toEqual([]);
    expect(verdictsOf(report, 'success', outcomeOf)).toEqual({
      'GET /api-key/rotate': 'inconclusive no-harmless-form',
      'GET /inbox': 'pass',
    });
  });

  test('is released by changesNothing', async () => {
    expect(doubts(await runSite(site({ 'GET /api-key/rotate': { changesNothing: true } })))).toEqual([]);
  });
});

test('a create whose body the gateway rewrites is not sent', async () => {
  const site = { ...notes(), operations: { 'POST /**': { bodyRewritten: true } } };
  const report = await runSite(site, {}, { operations: ['POST **'] });
  expect([report.calls.filter(isWrite), outcomeOf(resultOf(report, 'success'))]).toEqual([
    [],
    'inconclusive no-harmless-form',
  ]);
});

describe('a write that was meant to be harmless, and is accepted', () => {
  test.each([false, true])('is not sent again, and one result says so (extended: %s)', async (extended) => {
    const site = ignoresBody();
    const report = await runSite(site, {}, { extended });
    expect([site.data.sent, warned(report)]).toEqual([1, ['POST /mailings']]);
  });

  test('is not sent again once a broken check has let it in', async () => {
    const site = { ...ignoresBody(), backend: noRoleCheck };
    const report = await runSite(site, {}, { extended: true });
    // The refusals are still tried after an authorised call, or a broken check would go unseen.
    expect(report.served.map(({ user }) => user)).toEqual(['owner', 'pentester']);
    expect([byScenario(report)['pentest-only'], warned(report)]).toEqual(['fail', ['POST /mailings']]);
  });

  test('is reported for a DELETE whose target was not shown to be absent', async () => {
    const report = await runSite({ ...castIds(), serve: () => reply(204) });
    expect(report.served).toHaveLength(1);
    expect(warned(report)).toEqual(['DELETE /users/{id}']);
  });

  test('is no cause for alarm for a DELETE whose target a read did not find', async () => {
    const site = notes();
    const serve = (request) => (request.method === 'DELETE' ? reply(204) : site.serve(request));
    const report = await runSite({ ...site, serve });
    expect(problems(report)).toEqual([]);
    expect(warned(report)).toEqual([]);
  });
});

test('a made-up id under which a read finds a record is not written to', async () => {
  const site = notes();
  const serve = (request) =>
    site.serve({ ...request, segments: request.segments.map((part, at) => (at ? '7' : part)) });
  const report = await runSite({ ...site, serve });
  expect([...site.data.values()]).toEqual([{ id: 7, title: 'An older note' }]);
  expect(report.served.filter(({ method }) => method === 'DELETE')).toEqual([]);
});

describe('a backend that parses JSON before any check', () => {
  const UNPARSABLE = reply(422, { detail: [{ type: 'json_invalid', loc: ['body', 0], msg: 'JSON decode error' }] });
  const parsing = (backend) =>
    notes({ backend: (request, serve) => (request.body && !request.json ? UNPARSABLE : backend(request, serve)) });

  test.each([false, true])('holds when it is healthy (extended: %s)', async (extended) => {
    const site = parsing(soundBackend);
    const report = await runSite(site, {}, { extended });
    expect(problems(report)).toEqual([]);
    expect(site.data).toEqual(notes().data);
  });

  test('fails pentest-only on every operation when its role check is gone', async () => {
    const site = parsing(noRoleCheck);
    const report = await runSite(site);
    expect(Object.values(verdictsOf(report, 'pentest-only'))).toEqual(Array(5).fill('fail'));
    expect(site.data).toEqual(notes().data);
  });

  test('keeps its data when it is healthy and takes any JSON', async () => {
    const site = { ...takesAnything(), backend: parsing(soundBackend).backend };
    const report = await runSite(site, { peer_token: tokenFor('peer', ROLE) }, { extended: true });
    expect(site.data).toEqual(takesAnything().data);
    expect(having(report, 'fail')).toEqual([]);
  });
});

describe('send: refusals', () => {
  const refusalsOnly = () => ({ ...dropsFilter(), operations: { 'DELETE /jobs': { send: 'refusals' } } });
  const DELETES = { operations: ['DELETE **'] };

  test.each(['none', 'own'])('skips success, and passes the refusals as unconfirmed (writes=%s)', async (writes) => {
    const report = await runSite(refusalsOnly(), { writes }, DELETES);
    expect(byScenario(report)).toEqual({
      'invalid-key': 'unconfirmed',
      'no-role': 'unconfirmed',
      'pentest-only': 'unconfirmed',
      success: 'skipped',
      'invalid-backend-credential': 'unconfirmed',
    });
    expect(report.served.filter(isWrite)).toEqual([]);
  });

  test('lets no extended scenario through either', async () => {
    const variables = { role_field_all_token: tokenFor('member', ROLE), peer_token: tokenFor('peer', ROLE) };
    const config = { roles: { accepted: [ROLE] } };
    const report = await runSite(refusalsOnly(), variables, { ...DELETES, extended: true, config });
    expect(report.served.filter(isWrite)).toEqual([]);
    expect(having(report, 'fail')).toEqual([]);
  });

  test('finds a broken check, and says that data may have changed', async () => {
    const report = await runSite({ ...refusalsOnly(), backend: (request, serve) => serve(request) }, {}, DELETES);
    expect(resultOf(report, 'pentest-only')).toMatchObject({ verdict: 'fail', mayHaveChanged: expect.any(String) });
    expect(report.served.filter(isWrite)).toHaveLength(1);
  });
});
