import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { withIds } from '../sites/descriptions.ts';
import { runSite, silence } from '../sites/in-memory.ts';
import { layers } from '../sites/layered.ts';
import { hasBadNote, notes } from '../sites/notes.ts';
import { joined } from '../sites/stack.ts';
import { matrix } from '../support/runs.ts';

const always = (status, body, rest) => () => ({ status, body, ...rest });
const nest = (status, message) => always(status, { statusCode: status, message });
const toPentest = (answer) => (request) => (request.user === 'pentester' ? answer() : undefined);
const letters = () => randomUUID().replace(/[\d-]/g, (character) => 'ghijklmnop'[character] ?? '');
const wrapErrors = (wrap) => ({
  wrongKey: () => ({ status: 401, body: wrap({ message: 'Bad key' }) }),
  wrongToken: () => ({ status: 401, body: wrap({ message: 'Bad token' }) }),
  relay: (reply) => (reply.status < 400 ? reply : { ...reply, body: wrap(reply.body) }),
});

// A name, the verdicts with backend_key and without it, and how the stack differs from a plain healthy one.
const SHAPES = [
  [
    'NestJS bodies at both layers',
    'PPPPP',
    'UUUPU',
    {
      wrongKey: nest(401, 'Unauthorized'),
      wrongToken: nest(401, 'Unauthorized'),
      wrongCredential: nest(401, 'Unauthorized'),
      forbidden: nest(403, 'Forbidden'),
    },
  ],
  ['empty bodies', 'PPPPP', 'UUUPU', { wrongKey: always(401), wrongToken: always(401), forbidden: always(403) }],
  ['403 for a wrong backend key', 'PPPPP', 'UUUPU', { wrongCredential: always(403) }],
  [
    'trace ids',
    'PPPPP',
    'UUUPU',
    { forbidden: () => ({ status: 403, body: { title: 'Forbidden', traceId: randomUUID(), at: new Date() } }) },
  ],
  [
    'trace ids of letters',
    'PPPPP',
    'UUUPU',
    { forbidden: () => ({ status: 403, body: { title: 'Forbidden', trace: letters() } }) },
  ],
  [
    'a gateway that adds to errors',
    'PPPPP',
    'UUUPU',
    wrapErrors((body) => ({ ...body, help: 'Ask the platform team for access.' })),
  ],
  [
    'a gateway that nests errors',
    'PPPPP',
    'UUUPU',
    {
      ...wrapErrors((body) => ({ message: 'The request could not be completed.', cause: body })),
      forbidden: always(403, { error: 'Forbidden' }),
    },
  ],
  ['a gateway that quotes errors', 'PPPPP', 'UUUPU', wrapErrors((body) => ({ upstream: JSON.stringify(body) }))],
  [
    'a gateway that rewords errors',
    'PPPPP',
    'UUUPU',
    wrapErrors((body) => ({ detail: `Upstream said: ${body.error ?? body.message}` })),
  ],
  ["the gateway's own 403", 'PPIPP', 'UUUPU', { gatewayLast: toPentest(nest(403, 'Blocked by policy.')) }],
  [
    "the gateway's own 403, in its usual words",
    'PPFPP',
    'UUFPU',
    { gatewayLast: toPentest(nest(403, 'The token is missing or invalid.')) },
  ],
  ["the gateway's own empty 403", 'PPIPP', 'UUUPU', { gatewayLast: toPentest(always(403)) }],
  [
    "the gateway's own 403, before a backend that says {}",
    'PPIPP',
    'UUUPU',
    { gatewayLast: toPentest(nest(403, 'Blocked')), forbidden: always(403, {}) },
  ],
  [
    "an IP filter's 403, before a backend that says the same word",
    'PPIPP',
    'UUUPU',
    { gatewayLast: toPentest(nest(403, 'Forbidden')), forbidden: always(403, { message: 'Forbidden' }) },
  ],
  [
    "the gateway's own 403, before a backend that answers 401",
    'PUIPP',
    'UUUPU',
    { gatewayLast: toPentest(always(403)), forbidden: always(401) },
  ],
  [
    "the gateway's own 403, before a backend that checks no role",
    'PPFPP',
    'UUUPU',
    { gatewayLast: toPentest(always(403)), forbidden: always(200) },
  ],
  [
    'an IP rule in place of the key check',
    'UUUPI',
    'UUUPI',
    { backendFirst: ({ headers }) => headers['functions-key'] && always(403, 'No.', { statusText: 'Ip Forbidden' })() },
  ],
  ['a gateway that checks credentials, then does not know the route', 'IIIFI', 'IIIFI', { gatewayLast: always(404) }],
  [
    'a backend that checks the token, then does not know the route',
    'UUUPI',
    'UUUPI',
    { backendFirst: ({ headers, claims }) => headers['functions-key'] && always(claims ? 404 : 401)() },
  ],
  // The backend's own check rests on a direct call, which is served.
  ['a gateway that answers 400 to everything', 'IIIIP', 'IIIIU', { gatewayFirst: always(400) }],
  ['a gateway that answers 500 to everything', 'IIIII', 'IIIII', { gatewayFirst: always(500) }],
  ['a backend that crashes on a valid call', 'IIIFI', 'IIIFI', { serve: always(500) }],
  ['a gateway that answers 503', 'IIIII', 'IIIII', { gatewayFirst: always(503) }],
  [
    'a rate limit that does not lift',
    'IIIII',
    'IIIII',
    { gatewayFirst: always(429, '', { headers: { 'retry-after': '600' } }) },
  ],
];

const rowsOf = (run) => Object.values(matrix(run));

test.each(SHAPES)('%s gives %s, and %s without backend_key', async (_, withKey, withoutKey, changes) => {
  const runs = [await runSite(layers(changes)), await runSite(layers(changes), { backend_key: undefined })];
  expect(runs.flatMap(rowsOf)).toEqual([withKey, withoutKey]);
});

test('a healthy operation costs its five requests and four controls, once its tokens are known to be good', async () => {
  const { calls } = await runSite(joined({ first: layers(), second: layers() }));
  const targets = calls.filter(({ segments }) => segments[0] === 'second').map(({ target }) => target);
  expect(targets.sort()).toEqual([...Array(4).fill('backend'), ...Array(5).fill('gateway')]);
});

test("a 404 from behind the gateway's checks is not blamed on the backend, unless it is the backend's", async () => {
  const notFound = always(404, { error: 'There is no such thing.' });
  const site = layers({
    paths: Object.fromEntries(
      ['unrouted', 'own-identity'].map((name) => [`/${name}/{id}`, { ...withIds('id'), delete: {} }]),
    ),
    serve: notFound,
    gatewayLast: ({ url }) => (url.startsWith('/unrouted') ? always(404, 'No route')() : notFound()),
  });
  expect(rowsOf(await runSite(site))).toEqual(['PPIUP', 'PPFUP']);
});

test('a backend that validates before it authorises is no pass under none, and passes under own', async () => {
  const { paths, serve } = notes();
  const site = layers({ paths, serve, backendFirst: (request) => hasBadNote(request) && { status: 400 } });
  const only = { operations: ['POST **'] };
  const run = await runSite(site, {}, only);
  expect(rowsOf(run)).toEqual(['PPIUF']);
  expect(run.results[2].finding.cause).toBe('checks-late');
  expect(rowsOf(await runSite(site, { writes: 'own' }, only))).toEqual(['PPPPP']);
});

test('a 429 is retried five times, on controls too', async () => {
  const throttle = (times) => {
    let calls = 0;
    return () => (++calls % (times + 1) === 0 ? undefined : always(429, '', { headers: { 'retry-after': '1' } })());
  };
  expect(rowsOf(await runSite(layers({ backendFirst: throttle(5) })))).toEqual(['PPPPP']);
  const endless = await runSite(layers({ gatewayFirst: throttle(6) }), {}, { scenarios: ['success'] });
  expect([rowsOf(endless), endless.calls.length]).toEqual([['I'], 6]);
});

test.each(['none', 'own'])(
  'a backend that hangs is inconclusive, and data may have changed (writes=%s)',
  async (writes) => {
    const site = layers({ paths: notes().paths, backendFirst: silence('ETIMEDOUT') });
    const run = await runSite(site, { writes }, { operations: ['POST **'] });
    expect([rowsOf(run), run.results.filter(({ mayHaveChanged }) => mayHaveChanged).length]).toEqual([['IIIII'], 1]);
  },
);
