import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { stockNewman } from '../support/processes.ts';
import { matrix } from '../support/runs.ts';
import { recordingServer } from '../support/servers.ts';
import { startStack, validFields, withBody, withIds } from './stack.ts';
import { currentCollection } from './users.ts';

const always = (status, body, rest) => () => ({ status, body, ...rest });
const nest = (status, message) => always(status, { statusCode: status, message });
const toPentest = (answer) => (request) => (request.identity === 'pentest' ? answer() : undefined);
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
    'PPIPP',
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
    { backendFirst: ({ headers, identity }) => headers['functions-key'] && always(identity ? 404 : 401)() },
  ],
  ['a gateway that answers 400 to everything', 'IIIII', 'IIIII', { gatewayFirst: always(400) }],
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

// One run covers them all, since each shape has a path of its own.
test.each([
  ['with', 1, {}],
  ['without', 2, { backend_key: undefined }],
])('other gateways and backends, %s backend_key', async (_, column, variables) => {
  const stack = await startStack({
    paths: Object.fromEntries(SHAPES.map((_, index) => [`/${index}`, { get: {} }])),
    answersFor: ({ url }) => SHAPES[url.slice(1)][3],
  });
  const rows = Object.values(matrix(await stack.run(variables)));
  expect(SHAPES.map(([name], index) => `${rows[index]} ${name}`)).toEqual(
    SHAPES.map((shape) => `${shape[column]} ${shape[0]}`),
  );
});

test('a healthy operation costs its five requests and four controls', async () => {
  const { run, gateway, backend } = await startStack({});
  await run();
  expect([gateway.requests.length, backend.requests.length]).toEqual([5, 4]);
});

test("a 404 from behind the gateway's checks is not blamed on the backend, unless it is the backend's", async () => {
  const notFound = always(404, { error: 'There is no such thing.' });
  const stack = await startStack({
    paths: Object.fromEntries(
      ['unrouted', 'own-identity'].map((name) => [`/${name}/{id}`, { ...withIds('id'), delete: {} }]),
    ),
    serve: notFound,
    gatewayLast: ({ url }) => (url.startsWith('/unrouted') ? always(404, 'No route')() : notFound()),
  });
  expect(Object.values(matrix(await stack.run()))).toEqual(['PPIUP', 'PPFUP']);
});

test('a backend that validates before it authorises fails under none, with the doubt, and passes under own', async () => {
  let id = 1;
  const stack = await startStack({
    paths: { '/things': { post: withBody({ name: 'a' }) }, '/things/{id}': { ...withIds('id'), delete: {} } },
    backendFirst: (request) => (request.method === 'POST' && !validFields(request) ? { status: 400 } : undefined),
    serve: (request) =>
      request.method === 'POST' ? { status: 201, body: { ...validFields(request), id: ++id } } : { status: 204 },
  });
  const only = { operations: ['POST **'] };
  const report = await stack.run({}, only);
  expect(matrix(report)).toEqual({ 'POST /things': 'PPFUF' });
  expect(report.results[2].reason).toContain('or it validates the request first');
  expect(matrix(await stack.run({ writes: 'own' }, only))).toEqual({ 'POST /things': 'PPPPP' });
});

test('a 429 is retried five times, on controls too', async () => {
  const throttle = (times) => {
    let calls = 0;
    return () => (++calls % (times + 1) === 0 ? undefined : always(429, '', { headers: { 'retry-after': '0' } })());
  };
  const patient = await startStack({ backendFirst: throttle(5) });
  expect(Object.values(matrix(await patient.run()))).toEqual(['PPPPP']);
  const endless = await startStack({ gatewayFirst: throttle(6) });
  expect(Object.values(matrix(await endless.run({}, { scenarios: ['success'] })))).toEqual(['I']);
  expect(endless.gateway.requests).toHaveLength(6);
});

test('no cookie is sent back, in run or in stock Newman', async () => {
  const setCookie = (status) => always(status, '', { headers: { 'set-cookie': ['session=1; Path=/', 'other=2'] } });
  const stack = await startStack({
    paths: { '/a/things': { get: {} }, '/b/things': { get: {} } },
    serve: setCookie(200),
    forbidden: setCookie(403),
    wrongCredential: setCookie(401),
  });
  expect(Object.values(matrix(await stack.run({}, { workers: 1 })))).toEqual(['PPPPP', 'PPPPP']);
  expect((await stockNewman(await currentCollection(stack.options), stack.values)).code).toBe(0);
  expect([...stack.gateway.requests, ...stack.backend.requests].filter(({ headers }) => headers.cookie)).toEqual([]);
});

test('no redirect is followed: not by a check, a control or a call for test data', async () => {
  const elsewhere = await recordingServer();
  const redirect = always(307, '', { headers: { location: elsewhere.url } });
  const stack = await startStack({
    paths: { '/things': { get: {} }, '/things/{id}': { ...withIds('id'), get: {} } },
    serve: redirect,
  });
  expect(Object.values(matrix(await stack.run()))).toEqual(['IIIFI', 'IIIFI']);
  expect((await stockNewman(await currentCollection(stack.options), stack.values)).code).toBe(1);
  expect(elsewhere.requests).toEqual([]);
});
