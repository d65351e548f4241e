import { describe, expect, test } from 'vitest';
import { bookings, idempotent, queued, readOnly, versioned } from '../sites/ids.ts';
import { runSite } from '../sites/in-memory.ts';
import { notes } from '../sites/notes.ts';
import { isWrite, reply } from '../sites/stack.ts';
import { doubts, having, resultOf } from '../sites/verdicts.ts';

const SUCCESS = { scenarios: ['success'] };
const TEAM = { id: 4, name: 'builders' };
const REPOSITORY = { id: 9, name: 'tools', full_name: 'builders/tools', owner: { id: 4, login: 'builders' } };
const listedAs = (list) => readOnly(['/teams', '/teams/{id}'], { '/teams': list, '/teams/4': TEAM });

const FINDABLE = {
  'a name, where the entries also have an id': () =>
    readOnly(['/orgs', '/orgs/{org}', '/orgs/{org}/members'], {
      '/orgs': [TEAM],
      '/orgs/builders': TEAM,
      '/orgs/builders/members': [],
    }),
  'a slug': () =>
    readOnly(['/posts', '/posts/{post}'], {
      '/posts': [{ id: 4, title: 'First post', slug: 'first-post' }],
      '/posts/first-post': { id: 4 },
    }),
  'a slug that the path calls id': () =>
    readOnly(['/posts', '/posts/{id}'], { '/posts': [{ id: 4, slug: 'first-post' }], '/posts/first-post': { id: 4 } }),
  'a number that is not the id': () =>
    readOnly(['/issues', '/issues/{index}'], { '/issues': [{ id: 804, number: 3 }], '/issues/3': { id: 804 } }),
  'a name that must be encoded': () =>
    readOnly(['/tags', '/tags/{name}'], { '/tags': [{ name: 'R&D #1 ü' }], '/tags/R&D #1 ü': { name: 'R&D #1 ü' } }),
  'a list of bare names': () => readOnly(['/tags', '/tags/{tag}'], { '/tags': ['red'], '/tags/red': { name: 'red' } }),
  'nested parents': () =>
    readOnly(
      ['/orgs', '/orgs/{org}/boards', '/orgs/{org}/boards/{board}/cards', '/orgs/{org}/boards/{board}/cards/{card}'],
      {
        '/orgs': [TEAM],
        '/orgs/builders/boards': [{ id: 15, name: 'Plans' }],
        '/orgs/builders/boards/15/cards': [{ id: 26 }],
        '/orgs/builders/boards/15/cards/26': { id: 26 },
      },
    ),
  'a child that only the second parent has': () =>
    readOnly(['/teams', '/teams/{team}/boards', '/teams/{team}/boards/{board}'], {
      '/teams': [{ id: 4 }, { id: 5 }],
      '/teams/4/boards': [],
      '/teams/5/boards': [{ id: 15 }],
      '/teams/5/boards/15': { id: 15 },
    }),
  'a key of two parts': () =>
    readOnly(['/repos', '/repos/{owner}/{repo}', '/repos/{owner}/{repo}/tags'], {
      '/repos': [REPOSITORY],
      '/repos/builders/tools': REPOSITORY,
      '/repos/builders/tools/tags': [],
    }),
  'a key of two parts, from a search': () =>
    readOnly(['/repos/search', '/repos/{owner}/{repo}'], {
      '/repos/search': { ok: true, data: [REPOSITORY] },
      '/repos/builders/tools': REPOSITORY,
    }),
  'a page with links': () => listedAs({ count: 80, next: '/teams?page=2', results: [TEAM] }),
  'a page inside an envelope': () => listedAs({ errors: [], data: { total: 1, rows: [TEAM] } }),
  'a HAL page': () => listedAs({ _links: { self: { href: '/teams' } }, _embedded: { teams: [TEAM] } }),
  'a page whose links come first': () => listedAs({ links: [{ rel: 'self', href: '/teams' }], content: [TEAM] }),
  'a page of edges': () => listedAs({ edges: [{ cursor: 'a', node: TEAM }] }),
};

test.each(Object.keys(FINDABLE))('every read is served a real record, given %s', async (name) => {
  const report = await runSite(FINDABLE[name](), {}, SUCCESS);
  expect(doubts(report)).toEqual([]);
  expect(new Set(report.results.map(({ status }) => status))).toEqual(new Set([200]));
});

test('a read for which no record is found is no confirmed pass, and names its parameter', async () => {
  const report = await runSite(listedAs([]), {}, SUCCESS);
  expect(having(report, 'pass', 'fail')).toEqual([expect.stringContaining('GET /teams |')]);
  expect(resultOf(report, 'success', 'GET /teams/').fix).toEqual({ kind: 'parameter', names: ['id'] });
});

describe('top-level parameters', () => {
  const tenants = () =>
    readOnly(['/tenants/{tenant}', '/tenants/{tenant}/plan'], {
      '/tenants/a b': {},
      '/tenants/a b/plan': {},
      '/tenants/c/plan': {},
    });
  const options = { ...SUCCESS, config: { parameters: { tenant: '{{tenant_name}}' } } };
  const pathsOf = ({ results }) => results.map(({ exchange }) => new URL(exchange.request.url).pathname);

  test('reach every operation, with the value of a variable', async () => {
    const report = await runSite(tenants(), { tenant_name: 'a b' }, options);
    expect(doubts(report)).toEqual([]);
    expect(pathsOf(report)).toEqual(['/tenants/a%20b', '/tenants/a%20b/plan']);
  });

  test("give way to an operation's own", async () => {
    const site = { ...tenants(), operations: { 'GET /tenants/{tenant}/plan': { parameters: { tenant: 'c' } } } };
    const report = await runSite(site, { tenant_name: 'a b' }, options);
    expect(pathsOf(report)).toEqual(['/tenants/a%20b', '/tenants/c/plan']);
  });

  test('send nothing while their variable is missing, and name it', async () => {
    const report = await runSite(tenants(), {}, options);
    expect(having(report, 'inconclusive')).toEqual(Array(2).fill(expect.stringContaining('tenant_name')));
    expect(report.calls).toEqual([]);
  });

  test.each([
    ['none', []],
    ['own', []],
    ['own', ['create']],
  ])('do not turn a write on the record that they name (writes=%s, without %s)', async (writes, without) => {
    const site = notes();
    if (without.length > 0) site.paths['/notes'].post = undefined;
    await runSite(site, { writes }, { extended: true, config: { parameters: { id: 7 } } });
    expect(site.data).toEqual(notes().data);
  });
});

describe('with writes=own', () => {
  const OWN = { writes: 'own' };

  test.each([
    ['product_id', 'products', false],
    ['product_id', 'products', true],
    ['productId', 'products', false],
    ['doctor', 'doctors', false],
    ['category_id', 'categories', true],
  ])('%s names one of the %s, and an older one is left alone (creatable: %s)', async (field, list, creatable) => {
    const site = bookings(field, list, { creatable });
    const report = await runSite(site, OWN, { operations: ['* /bookings**'] });
    expect(doubts(report)).toEqual([]);
    expect(site.data).toEqual(bookings(field, list).data);
    expect(report.served.filter((request) => isWrite(request) && request.segments[1] === '31')).toEqual([]);
  });

  test.each([
    ['wants a fresh Idempotency-Key', idempotent],
    ['documents If-Match', () => versioned({ documented: true })],
    ['demands If-Match by 428 alone', () => versioned({ documented: false })],
  ])('a backend that %s holds, and keeps nothing', async (_, makeSite) => {
    const site = makeSite();
    const report = await runSite(site, OWN, { extended: true });
    expect([doubts(report), report.leftovers]).toEqual([[], []]);
    expect(site.data).toEqual(notes().data);
  });

  test.each([
    ['its record', undefined],
    ['nothing', () => reply(202)],
    ["a job, whose id is an older note's", () => reply(202, { id: 7, state: 'queued' })],
  ])('a create that answers 202 with %s is waited for, used and removed', async (_, answerFor) => {
    const site = queued(answerFor);
    const report = await runSite(site, OWN, { ...SUCCESS, operations: ['POST **', 'PUT **'], workers: 1 });
    expect([doubts(report), report.leftovers]).toEqual([[], []]);
    expect([site.data, site.waiting.size]).toEqual([notes().data, 0]);
  });
});

test.each([true, false])(
  'a backend that demands If-Match holds with writes=none (documented: %s)',
  async (documented) => {
    const report = await runSite(versioned({ documented }));
    expect(having(report, 'fail', 'inconclusive')).toEqual([]);
  },
);
