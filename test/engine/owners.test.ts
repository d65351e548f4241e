import { describe, expect, test } from 'vitest';
import { runSite } from '../sites/in-memory.ts';
import { accounts, folders, NOT_YOURS, orders, refusing, unguarded } from '../sites/owned.ts';
import { isWrite, LACKS_ROLE, NOT_FOUND, noRoleCheck, reply, soundBackend } from '../sites/stack.ts';
import { ROLE, signed, tokenFor } from '../sites/tokens.ts';
import { having, problems, resultOf, verdictsOf } from '../sites/verdicts.ts';

const PEER = { peer_token: tokenFor('peer', ROLE) };

/** Whatever the verdicts, the data must be as it was. */
async function runKeepingData(site, variables, options) {
  const before = structuredClone(site.data);
  const report = await runSite(site, variables, options);
  expect(site.data).toEqual(before);
  return report;
}

const runPeer = (site, writes, more) =>
  runKeepingData(site, { ...PEER, writes, ...more }, { scenarios: ['other-owner'] });

/** The verdicts of the read, the update and the delete of one record. */
function onRecord(report, path = '/orders/{id}') {
  const verdicts = verdictsOf(report, 'other-owner');
  return ['GET', 'PUT', 'DELETE'].map((method) => verdicts[`${method} ${path}`]).join(' ');
}

const refusingAfter = (act) => act() && NOT_YOURS;
const blog = (guards) => orders({ listsAll: true, guard: refusing(NOT_YOURS), guards: { GET: unguarded, ...guards } });
const catalogue = (operations) => orders({ listsAll: true, guard: unguarded, operations });
const EMPTY = reply(200, {});

function countingReads() {
  const site = orders();
  let views = 0;
  const serve = (request) => {
    const answer = site.serve(request);
    return answer.body?.id ? reply(answer.status, { ...answer.body, views: ++views }) : answer;
  };
  return { ...site, serve };
}

const everywhere = (ownership) => ({ '* /orders/*': { ownership } });

describe('other-owner', () => {
  test.each([
    ['hides an order with 404', () => orders(), 'pass', 'pass pass pass'],
    ['refuses it with 403', () => orders({ guard: refusing(NOT_YOURS) }), 'pass', 'pass pass pass'],
    ['guards nothing', () => orders({ guard: unguarded }), 'fail', 'fail fail fail'],
    ['guards all but the read', () => orders({ guards: { GET: unguarded } }), 'fail', 'fail pass pass'],
    ['guards all but the update', () => orders({ guards: { PUT: unguarded } }), 'pass', 'pass fail pass'],
    ['guards all but the delete', () => orders({ guards: { DELETE: unguarded } }), 'pass', 'pass pass fail'],
    ['refuses a write after making it', () => orders({ guard: refusingAfter }), 'pass', 'pass fail fail'],
    [
      'shows the order in its refusal',
      () => orders({ guards: { GET: (act) => reply(403, { error: 'Not yours.', order: act().body }) } }),
      'fail',
      'fail pass pass',
    ],
    [
      'answers 200 and does nothing, as for an absent order',
      () => orders({ guard: refusing(EMPTY), absent: EMPTY }),
      'pass',
      'pass pass pass',
    ],
    // A PUT to an absent id might create it, so only the read-back judges that one.
    [
      'answers 200 and does nothing, but 404 for an absent order',
      () => orders({ guard: refusing(EMPTY) }),
      'fail',
      'fail pass fail',
    ],
    // To the peer, the id may then name another record, so no write is sent to it.
    [
      'shows another user a part of the order',
      () => orders({ guards: { GET: (act) => reply(200, { id: act().body.id, user: 'owner', canEdit: false }) } }),
      'fail',
      'fail inconclusive inconclusive',
    ],
    ['counts every read', countingReads, 'pass', 'pass pass pass'],
    ['is a catalogue', catalogue, 'inconclusive', 'inconclusive inconclusive inconclusive'],
    ['is a blog', blog, 'inconclusive', 'inconclusive pass pass'],
    ['is a blog where anyone may delete', () => blog({ DELETE: unguarded }), 'inconclusive', 'inconclusive pass fail'],
    ['looks shared, and is owned by the config', () => catalogue(everywhere('owned')), 'fail', 'fail fail fail'],
    [
      'looks owned, and is shared by the config',
      () => orders({ guard: unguarded, operations: everywhere('shared') }),
      'skipped',
      'skipped skipped skipped',
    ],
  ])('on a backend that %s', async (_, site, withoutWrites, withOwn) => {
    const reading = await runPeer(site(), 'none');
    expect.soft(onRecord(reading)).toBe(`${withoutWrites} skipped skipped`);
    expect(reading.calls.filter(isWrite)).toEqual([]);
    expect(onRecord(await runPeer(site(), 'own'))).toBe(withOwn);
  });

  test.each([
    ['is guarded', ['user', 'folder'], 'pass', 'pass pass pass'],
    ["is open below its owner's folder", ['folder'], 'fail', 'fail fail fail'],
    ["is open below the peer's own folder", ['user'], 'fail', 'fail fail fail'],
  ])('on a file that %s', async (_, checks, withoutWrites, withOwn) => {
    const FILE = '/folders/{folder_id}/files/{file_id}';
    expect.soft(onRecord(await runPeer(folders(checks), 'none'), FILE)).toBe(`${withoutWrites} skipped skipped`);
    const report = await runPeer(folders(checks), 'own');
    expect(onRecord(report, FILE)).toBe(withOwn);
    expect(having(report, 'fail', 'inconclusive').filter((line) => !line.includes('{file_id}'))).toEqual([]);
  });

  test('offers the ownership line where nothing can tell', async () => {
    const report = await runPeer(orders({ guard: unguarded, without: ['list'] }), 'own');
    expect(onRecord(report)).toBe('inconclusive inconclusive inconclusive');
    expect(resultOf(report, 'other-owner', 'GET')).toMatchObject({
      finding: { cause: 'ownership-unknown' },
      fix: { kind: 'ownership' },
    });
  });

  test('never lets the peer write to an older record, even with writes=any', async () => {
    const report = await runPeer(orders({ guard: unguarded, without: ['create'] }), 'any');
    expect(onRecord(report)).toBe('fail skipped skipped');
  });

  test.each([
    ['the same token', tokenFor('owner', ROLE)],
    ['another token of the same user', signed({ sub: 'owner', roles: [ROLE], jti: 'second' })],
  ])('is inconclusive when the peer has %s', async (_, token) => {
    const report = await runPeer(orders(), 'own', { peer_token: token });
    expect(onRecord(report)).toBe('inconclusive inconclusive inconclusive');
  });

  test('uses the owner identity where there is one', async () => {
    const identities = { valid_token: tokenFor('clerk', ROLE), owner_token: tokenFor('owner', ROLE) };
    expect(onRecord(await runPeer(orders({ guard: unguarded }), 'none', identities))).toBe('fail skipped skipped');
  });

  test.each(['none', 'own'])('is no confirmed pass when the peer is refused everything (writes=%s)', async (writes) => {
    const backend = (request, serve) => (request.user === 'peer' ? LACKS_ROLE : soundBackend(request, serve));
    const report = await runPeer({ ...orders({ guard: unguarded }), backend }, writes);
    expect(having(report, 'pass', 'fail')).toEqual([]);
    expect(having(report, 'inconclusive', 'unconfirmed')).not.toEqual([]);
  });

  test('is no pass when the owner cannot read the record either', async () => {
    const site = orders();
    const serve = (request) => (request.segments[1] ? NOT_FOUND : site.serve(request));
    expect(onRecord(await runPeer({ ...site, serve }, 'none'))).toBe('inconclusive skipped skipped');
  });

  test.each(['none', 'own'])('is skipped without a peer, and the extended run holds (writes=%s)', async (writes) => {
    const report = await runKeepingData(orders({ guard: unguarded }), { writes }, { extended: true });
    expect(onRecord(report)).toBe('skipped skipped skipped');
    expect(problems(report)).toEqual([]);
  });
});

describe.each(['none', 'own'])('the role checks on owned records, with writes=%s', (writes) => {
  test('"not your order" is no confirmed pass of pentest-only', async () => {
    const site = { ...orders({ guard: refusing(NOT_YOURS) }), backend: noRoleCheck };
    const report = await runSite(site, { writes }, { operations: ['* /orders/*'] });
    expect(Object.values(verdictsOf(report, 'pentest-only'))).toHaveLength(3);
    expect(having(report, 'pass').filter((line) => line.includes('pentest-only'))).toEqual([]);
  });

  test('a real role check is a confirmed pass, unless the id is made up', async () => {
    const report = await runKeepingData(orders({ guard: refusing(NOT_YOURS) }), { writes });
    expect(Object.values(verdictsOf(report, 'pentest-only'))).toEqual([
      'pass',
      'pass',
      'pass',
      ...Array(2).fill(writes === 'own' ? 'pass' : 'unconfirmed'),
    ]);
  });

  const MATRIX = { scenarios: ['success', 'role:*'], config: { roles: { accepted: [ROLE, 'customer'] } } };
  const CUSTOMER = { writes, role_customer_token: tokenFor('peer', 'customer') };
  const OPEN_TO_BOTH = { '* /**': { roles: [ROLE, 'customer'] } };
  const STAFF_DELETE = { ...OPEN_TO_BOTH, 'DELETE /orders/{id}': { roles: [ROLE] } };

  test.each([
    [403, NOT_YOURS],
    [404, NOT_FOUND],
  ])("a role is not blamed for the %s that another's order gets", async (_, refusal) => {
    const report = await runKeepingData(
      orders({ guard: refusing(refusal), operations: OPEN_TO_BOTH }),
      CUSTOMER,
      MATRIX,
    );
    expect(problems(report)).toEqual([]);
    expect(verdictsOf(report, 'role:customer')['GET /orders/{id}']).toBe('pass');
  });

  test("a customer's record is removed by staff, where only staff may remove one", async () => {
    const backend = (request, serve) =>
      request.method === 'DELETE' && request.claims && !request.roles.includes(ROLE)
        ? LACKS_ROLE
        : soundBackend(request, serve);
    const site = { ...orders({ guards: { DELETE: unguarded }, operations: STAFF_DELETE }), backend };
    const report = await runKeepingData(site, CUSTOMER, MATRIX);
    expect([problems(report), report.leftovers]).toEqual([[], []]);
    expect(resultOf(report, 'role:customer', 'DELETE')).toMatchObject({
      verdict: 'pass',
      status: 403,
      unconfirmed: [],
    });
  });

  test('"not your order" does not hide that a customer may delete', async () => {
    const report = await runSite(orders({ guard: refusing(NOT_YOURS), operations: STAFF_DELETE }), CUSTOMER, MATRIX);
    expect(['fail', 'unconfirmed']).toContain(verdictsOf(report, 'role:customer')['DELETE /orders/{id}']);
  });
});

describe('read-only-field', () => {
  const ONLY = { scenarios: ['read-only-field'] };

  test.each([
    ['only echoes them', {}, 'pass', 'pass'],
    ['takes a price on a create', { POST: ['price'] }, 'fail', 'pass'],
    ['takes a price on an update', { PUT: ['price'] }, 'pass', 'fail'],
    ['takes a role, which only its responses have', { POST: ['role'], PUT: ['role'] }, 'fail', 'fail'],
  ])('on a backend that %s', async (_, writable, create, update) => {
    const report = await runKeepingData(accounts(writable), { writes: 'own' }, ONLY);
    expect(verdictsOf(report, 'read-only-field')).toEqual({ 'POST /accounts': create, 'PUT /accounts/{id}': update });
    expect(report.served.filter(({ json }) => json?.id !== undefined)).toEqual([]);
  });

  test('tries a value that the server does not choose by itself', async () => {
    const report = await runKeepingData(accounts({}, 'admin'), { writes: 'own' }, ONLY);
    expect(Object.values(verdictsOf(report, 'read-only-field'))).toEqual(['pass', 'pass']);
    expect(new Set(report.served.flatMap(({ json }) => json?.role ?? []))).toEqual(new Set(['member']));
  });

  test('is skipped with writes=none, and writes nothing', async () => {
    const report = await runKeepingData(accounts({ POST: ['price'] }), {}, ONLY);
    expect(Object.values(verdictsOf(report, 'read-only-field'))).toEqual(['skipped', 'skipped']);
    expect(report.calls.filter(isWrite)).toEqual([]);
  });
});
