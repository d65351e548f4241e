import { expect, test } from 'vitest';
import { answers, inPath, objectOf, TEXT, takes } from '../sites/descriptions.ts';
import { runSite, silence } from '../sites/in-memory.ts';
import { layers } from '../sites/layered.ts';
import { BAD_KEY, checkCredential, checkKey, NOT_FOUND, reply } from '../sites/stack.ts';
import { signed } from '../sites/tokens.ts';
import { outcomeOf, resultOf } from '../sites/verdicts.ts';

// One operation of a sound API, in which a row replaces the answers to some callers.

const GATEWAYS = reply(401, { statusCode: 401, message: 'The token is missing or invalid.' });
const BACKENDS = reply(401, { title: 'This token is not allowed' });
const FORBIDDEN = reply(403, { title: 'The caller lacks the role for this' });
const APIM_500 = reply(500, { statusCode: 500, message: 'Internal server error', activityId: 'a' });
const page = (status) => reply(status, '<!doctype html><title>Blocked</title>');

const NO_BACKEND_KEY = { variables: { backend_key: undefined } };
const PRIVATE = { variables: { backend_unreachable: 'true' } };
const CERTIFICATE = { variables: { backend_credential: 'certificate' }, hasCertificate: true };
const ENVOY = { config: { gateway: { vendor: 'envoy' } } };
const withMessage = (message) => ({ config: { gateway: { message } } });
const CREATE = { paths: { '/things': { post: { ...takes(objectOf({ name: TEXT })), ...answers(201) } } }, serve: 400 };
const REDIRECTS = { paths: { '/things': { get: answers(302) } } };
const byId = (methods, example) => ({
  paths: { '/things/{id}': { parameters: [inPath('id', undefined, { example })], ...methods } },
});
const DELETE = { ...byId({ delete: {} }), serve: 404 };
const READ = { ...byId({ get: {} }), config: { parameters: { id: 7 } } };
const parsing = ({ json }) => (json ? undefined : 422);
const byRecord = (existing, absent) => (request) => (request.segments[1] === '7' ? existing : absent);

/** Who a row's key means: by what is wrong with the target's own credential, or else by the token. */
function callerOf(request) {
  const { target, headers, user, stated, certificate } = request;
  const name = target === 'gateway' ? 'apim-subscription-key' : 'functions-key';
  const isWrong = certificate ? certificate !== 'right' : (target === 'gateway' ? checkKey : checkCredential)(request);
  if (isWrong) return headers[name] || certificate === 'wrong' ? 'wrong key' : 'anyone';
  return { owner: 'valid', stranger: 'no role', pentester: 'pentest' }[user] ?? (stated ? 'forged' : 'no token');
}

/** An answer is a reply, a status or a function of the request. `*` stands for every other caller. */
function answering({ gateway = {}, backend = {}, paths, serve = 200 }) {
  const replyTo = (request, given) => {
    if (typeof given === 'function') return replyTo(request, given(request));
    return typeof given === 'number' ? reply(given) : given;
  };
  const from = (target, table) => (request) =>
    request.target === target && replyTo(request, table[callerOf(request)] ?? table['*']);
  return layers({
    paths,
    serve: (request) => replyTo(request, serve),
    wrongKey: BAD_KEY,
    forbidden: FORBIDDEN,
    gatewayFirst: from('gateway', gateway),
    backendFirst: from('backend', backend),
  });
}

const CASES = {
  'no-role': [
    ['the backend answers otherwise', 'pass', {}],
    [
      "the refusal is the backend's",
      'fail let-through:backend-refused',
      { gateway: { 'no role': BACKENDS }, backend: { 'no role': BACKENDS } },
    ],
    ['both layers say nothing', 'unconfirmed', { gateway: { 'no role': 401 }, backend: { 'no role': 401 } }],
    ['the direct call fails with a valid token too', 'unconfirmed', { backend: { '*': 401 } }],
    ['there is no backend key', 'unconfirmed', NO_BACKEND_KEY],
    ["it has the config's sentence", 'pass', { ...NO_BACKEND_KEY, ...withMessage(GATEWAYS.body.message) }],
    [
      "it has the config's one word",
      'unconfirmed',
      { ...NO_BACKEND_KEY, ...withMessage('Unauthorized'), gateway: { 'no role': reply(401, 'Unauthorized') } },
    ],
    ["it lacks the config's message", 'fail let-through:message', withMessage('Go away')],
    [
      'the config expects the backend to refuse',
      'unconfirmed',
      { gateway: { 'no role': FORBIDDEN }, config: { expect: { 'no-role': 403 } } },
    ],
    [
      'the config expects it to be served',
      'unconfirmed',
      { gateway: { 'no role': 200 }, config: { expect: { 'no-role': 200 } } },
    ],
    [
      "a vendor's bare 403 may be either layer's",
      'unconfirmed',
      { ...ENVOY, gateway: { 'no role': 403 }, backend: { 'no role': 403 } },
    ],
    [
      "a vendor marks the 403 as the backend's",
      'fail let-through:backend-refused',
      {
        ...ENVOY,
        gateway: { 'no role': reply(403, '', { 'x-envoy-upstream-service-time': 2 }) },
        backend: { 'no role': 403 },
      },
    ],
    ['the key was refused first', 'inconclusive key-refused', { gateway: { 'no role': BAD_KEY } }],
    ['it is served', 'fail let-through', { gateway: { 'no role': 200 } }],
    ['it gets the documented redirect', 'fail redirect', { ...REDIRECTS, gateway: { 'no role': 302 } }],
    ['everyone gets a page', 'inconclusive firewall', { gateway: { '*': page(200) } }],
    ['a valid call is refused too', 'inconclusive no-success', { gateway: { valid: GATEWAYS } }],
    ['success is left out', 'unconfirmed', { scenarios: ['no-role'] }],
    ['there is no valid identity', 'unconfirmed', { variables: { valid_token: undefined } }],
    ['the route is unknown', 'inconclusive unknown-route:gateway', { gateway: { '*': 404 } }],
  ],
  'invalid-key': [
    ['the backend takes any key', 'pass', {}],
    [
      'only the backend checks the key',
      'fail let-through:backend-refused',
      {
        gateway: { 'wrong key': BACKENDS, anyone: GATEWAYS },
        backend: { valid: (request) => checkKey(request) && BACKENDS },
      },
    ],
    ["it is in API Management's words", 'pass', NO_BACKEND_KEY],
  ],
  'forged-token': [
    [
      "it is unlike the gateway's other refusals",
      'fail let-through:backend-refused',
      { gateway: { forged: BACKENDS }, backend: { forged: BACKENDS } },
    ],
    ['both layers use the same words', 'unconfirmed', { backend: { forged: GATEWAYS } }],
  ],
  'pentest-only': [
    ['the backend says the same', 'pass', {}],
    ['the backend serves it', 'fail let-through:direct', { backend: { pentest: 200 } }],
    [
      'the backend says something else',
      'inconclusive not-the-backends',
      { gateway: { pentest: reply(403, 'Blocked by policy') } },
    ],
    ["it is in the gateway's words", 'fail gateway-answered', { gateway: { pentest: reply(403, GATEWAYS.body) } }],
    ['the backend says the same to a forgery', 'unconfirmed', { backend: { forged: FORBIDDEN } }],
    [
      'the backend parses before it checks',
      'pass',
      { ...CREATE, gateway: { pentest: parsing }, backend: { '*': parsing }, serve: 422 },
    ],
    ['an absent id is refused too', 'pass', { ...READ, serve: byRecord(200, NOT_FOUND) }],
    ['an absent id is looked for', 'unconfirmed', { ...READ, gateway: { pentest: byRecord(FORBIDDEN, NOT_FOUND) } }],
    ['an absent id is refused to everyone', 'unconfirmed', { ...READ, serve: byRecord(200, FORBIDDEN) }],
    [
      'the body is rejected, and nothing shows the order of the checks',
      'inconclusive checks-late',
      { ...CREATE, gateway: { pentest: 400 }, backend: { pentest: 400 } },
    ],
    [
      'the body is rejected, and the backend refuses a direct call',
      'fail let-through:rejected',
      { ...CREATE, gateway: { pentest: 400 } },
    ],
    ['the gateway cannot reach the backend', 'inconclusive gateway-error', { gateway: { pentest: APIM_500 } }],
    ['an unknown gateway cannot reach it', 'inconclusive gateway-error', { gateway: { pentest: 500 } }],
  ],
  success: [
    ['it is served', 'pass', {}],
    ['it gets its documented redirect', 'pass', { ...REDIRECTS, serve: 302 }],
    ['it gets another redirect', 'fail redirect', { serve: 302 }],
    ['the backend crashes', 'fail unexpected:500', { serve: 500 }],
    [
      'the backend is down',
      'inconclusive gateway-error',
      { gateway: { valid: 500 }, backend: { '*': silence('ECONNREFUSED', false) } },
    ],
    ['Cloudflare cannot reach the origin', 'inconclusive unavailable', { gateway: { valid: 522 } }],
    ['everyone gets that 403', 'inconclusive firewall', { gateway: { '*': page(403) } }],
    ['the backend refuses it', 'fail refused:403', { serve: FORBIDDEN }],
    ['every credential gets that error', 'inconclusive uniform-error', { gateway: { '*': 500 }, serve: 500 }],
    ['the id was guessed', 'inconclusive guessed-id', { ...byId({ get: {} }, 7), serve: 404 }],
    ['the harmless body gets 422', 'unconfirmed', { ...CREATE, serve: 422 }],
    ['the harmless body crashes the backend', 'inconclusive crashed-on-harmless', { ...CREATE, serve: 500 }],
    ['the harmless body is accepted', 'inconclusive harmless-accepted', { ...CREATE, serve: 201 }],
    ['the made-up id is not found', 'unconfirmed', DELETE],
    [
      'the made-up id is forbidden, to a read too',
      'inconclusive absent-id-forbidden',
      { ...byId({ get: {}, delete: {} }), serve: FORBIDDEN },
    ],
    ['a quota answers', 'inconclusive quota', { gateway: { valid: reply(403, 'Out of call volume quota.') } }],
  ],
  'invalid-backend-credential': [
    ['the right credential is let in', 'pass', {}],
    ['the right one is refused too', 'inconclusive failed-control', { backend: { '*': 401 } }],
    [
      'backend_url is the gateway',
      'inconclusive backend-is-gateway',
      { variables: { backend_url: 'https://gateway.test/' } },
    ],
    ['the backend is private', 'unconfirmed', { ...PRIVATE, backend: { '*': silence('ENOTFOUND', false) } }],
    [
      'the proxy is down',
      'inconclusive no-answer:PROXY_FAILED',
      { ...PRIVATE, backend: { '*': silence('PROXY_FAILED') } },
    ],
    ['the handshake fails', 'pass', { ...CERTIFICATE, backend: { 'wrong key': silence('TLS alert: unknown ca') } }],
    [
      'it hangs up on everyone',
      'inconclusive no-answer:ECONNRESET',
      { ...CERTIFICATE, backend: { '*': silence('ECONNRESET') } },
    ],
  ],
};

const rows = Object.entries(CASES).flatMap(([scenario, cases]) => cases.map((row) => [scenario, ...row]));

test.each(rows)('%s: %s gives %s', async (scenario, _, outcome, row) => {
  const { variables, config, hasCertificate, scenarios = ['invalid-key', 'no-role', 'success', scenario] } = row;
  const run = await runSite(answering(row), variables, { config, scenarios, hasCertificate });
  expect(outcomeOf(run.results.findLast((result) => result.scenario === scenario))).toBe(outcome);
});

test('a token that expires during its call proves nothing', async () => {
  const clock = { now: 1e12 };
  const late = () => {
    clock.now += 120_000;
    return GATEWAYS;
  };
  const no_role_token = signed({ sub: 'stranger', exp: 1e9 + 60 });
  const run = await runSite(answering({ gateway: { 'no role': late } }), { no_role_token }, { clock });
  expect(outcomeOf(resultOf(run, 'no-role'))).toBe('inconclusive expired-in-flight');
});
