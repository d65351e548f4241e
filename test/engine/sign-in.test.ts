import { describe, expect, test } from 'vitest';
import { runSite } from '../sites/in-memory.ts';
import { report } from '../sites/layered.ts';
import { cookieOf, LOGINS, PASSWORDS, signingIn, tokenIn } from '../sites/sessions.ts';
import { CREDENTIALS, checkSignature, LACKS_ROLE, noRoleCheck, reply } from '../sites/stack.ts';
import { tokenFor } from '../sites/tokens.ts';
import { byScenario, doubts, having, outcomeOf, problems, resultOf } from '../sites/verdicts.ts';

const EXTENDED = { extended: true };

describe('token', () => {
  const PLACES = [
    [{ cookie: 'session' }, (headers) => cookieOf(headers, 'session'), false],
    [{ header: 'X-Auth-Token' }, (headers) => headers['x-auth-token'], false],
    [{ prefix: 'Token' }, (headers) => /^Token (.*)/.exec(headers.authorization)?.[1], true],
  ];

  test.each(PLACES)('as %j holds in every token scenario', async (token, read, hasScheme) => {
    const run = await runSite(tokenIn(read, report()), {}, { ...EXTENDED, config: { token } });
    expect(doubts(run)).toEqual([]);
    expect(byScenario(run)).toMatchObject({
      'missing-token': 'pass',
      'unsigned-token': 'pass',
      'forged-token': 'pass',
    });
    expect('wrong-scheme' in byScenario(run)).toBe(hasScheme);
    expect(run.calls.filter(({ headers }) => headers.authorization?.startsWith('Bearer'))).toEqual([]);
  });

  test.each(PLACES)('as %j shows a missing role check', async (token, read) => {
    const run = await runSite(tokenIn(read, report({ backend: noRoleCheck })), {}, { config: { token } });
    expect(outcomeOf(resultOf(run, 'pentest-only'))).toBe('fail let-through');
  });

  test('is offered by a first run, where the description has a cookie scheme', async () => {
    const securitySchemes = { session: { type: 'apiKey', in: 'cookie', name: 'session' } };
    const document = { security: [{ session: [] }], components: { securitySchemes } };
    const run = await runSite(tokenIn(PLACES[0][1], report()), {}, { document });
    expect(resultOf(run, 'success').fix).toEqual({ kind: 'setting', path: ['token'], value: { cookie: 'session' } });
  });

  test('cannot have two places', async () => {
    const config = { token: { cookie: 'a', header: 'b' } };
    await expect(runSite(report(), {}, { config })).rejects.toMatchObject({ code: 'config', place: 'token' });
  });
});

describe('an opaque token', () => {
  const variables = Object.fromEntries(
    ['valid', 'no_role', 'pentest'].map((name) => [`${name}_token`, `opaque-${name}`]),
  );
  const site = () =>
    tokenIn(({ authorization }) => CREDENTIALS[`${/^Bearer opaque-(.*)/.exec(authorization)?.[1]}_token`], report());

  test('skips the scenarios that need a JWT', async () => {
    const run = await runSite(site(), variables, EXTENDED);
    expect(problems(run)).toEqual([]);
    expect(byScenario(run, outcomeOf)).toMatchObject({
      'no-role': 'unconfirmed',
      'missing-token': 'pass',
      'unsigned-token': 'skipped lacking',
      'forged-token': 'skipped lacking',
      'backend-invalid-token': 'skipped lacking',
    });
  });

  test('makes one that was asked for by name inconclusive', async () => {
    const { results } = await runSite(site(), variables, { scenarios: ['forged-token'] });
    expect(results.map(outcomeOf)).toEqual(['inconclusive opaque-token']);
  });
});

describe('login', () => {
  test.each(Object.keys(LOGINS))('that gives %s holds, and signs each identity in once', async (kind) => {
    const site = signingIn(kind);
    const run = await runSite(site, PASSWORDS, { ...EXTENDED, config: site.config });
    expect(doubts(run)).toEqual([]);
    expect(site.signIns.toSorted()).toEqual(['owner', 'pentester', 'stranger']);
  });

  test('passes no cookie from one identity to another', async () => {
    const site = signingIn('a cookie and a CSRF value');
    const { calls } = await runSite(site, PASSWORDS, { ...EXTENDED, config: site.config });
    const pairs = calls.map(({ headers }) => `${site.userOf(headers)} ${cookieOf(headers, 'visitor')}`);
    expect(new Set(pairs.filter((pair) => !pair.startsWith('undefined')))).toEqual(
      new Set(['owner owner', 'stranger stranger', 'pentester pentester']),
    );
    expect(calls.filter(({ path, headers }) => path === '/auth/login' && headers.cookie)).toEqual([]);
  });

  test('tries a wrong password once, and says whose it was', async () => {
    const site = signingIn('a field');
    const run = await runSite(site, { ...PASSWORDS, pentest_password: 'wrong' }, { ...EXTENDED, config: site.config });
    expect(site.signIns.filter((user) => user === 'pentester')).toHaveLength(1);
    expect(outcomeOf(resultOf(run, 'pentest-only'))).toBe('inconclusive token:pentest');
    expect(having(run, 'fail')).toEqual([]);
  });

  test.each(['a field', 'a cookie'])('that gives %s is repeated when the session ends', async (kind) => {
    const site = signingIn(kind, { endsAt: '/second' });
    expect(
      doubts(await runSite(site, PASSWORDS, { config: site.config, scenarios: ['pentest-only', 'success'] })),
    ).toEqual([]);
    expect(site.signIns.filter((user) => user === 'owner')).toHaveLength(2);
  });

  test('is offered by a first run, where an operation plainly signs in', async () => {
    const site = signingIn('a field');
    const credentials = { type: 'object', properties: { email: { type: 'string' }, password: { type: 'string' } } };
    const post = { requestBody: { content: { 'application/json': { schema: credentials } } } };
    const run = await runSite({ ...site, paths: { ...site.paths, '/auth/login': { post } } }, PASSWORDS);
    expect(resultOf(run, 'success')).toMatchObject({
      finding: { cause: 'missing:login' },
      fix: { kind: 'setting', value: { login: { request: 'POST /auth/login' } } },
    });
    expect(site.signIns).toEqual([]);
  });

  test('must say where its token is', async () => {
    const config = { login: { request: 'POST /auth/login' } };
    await expect(runSite(report(), {}, { config })).rejects.toMatchObject({ code: 'config', place: 'login' });
  });
});

test.each([
  ['holds', ['0001'], 'pass'],
  ['lets a reader in', ['0001', '0002'], 'fail'],
])(
  'roles.names names the roles in the config, the variables and the results of an API that %s',
  async (_, allowed, verdict) => {
    const idOf = (number) => `e0000000-0000-4000-8000-00000000${number}`;
    const backend = (request, serve) =>
      checkSignature(request) ?? (allowed.map(idOf).includes(request.roles[0]) ? serve(request) : LACKS_ROLE);
    const names = { editor: idOf('0001'), reader: idOf('0002') };
    const config = { roles: { names, accepted: ['editor', idOf('0002')], byMethod: { GET: ['editor'] } } };
    const tokens = {
      valid_token: undefined,
      role_editor_token: tokenFor('ann', names.editor),
      role_reader_token: tokenFor('bob', names.reader),
    };
    const run = await runSite(report({ backend }), tokens, { config, scenarios: ['success', 'role:*'] });
    expect(byScenario(run)).toEqual({ success: 'pass', 'role:editor': 'pass', 'role:reader': verdict });
  },
);

describe("an issuer's token", () => {
  const CLIENT = { valid_token: undefined, valid_client_id: 'app', valid_client_secret: 'the-secret' };
  const granted = reply(200, { access_token: CREDENTIALS.valid_token, expires_in: 600 });

  test.each([
    [1, false],
    [120, true],
  ])('is renewed on demand: where a call takes %i seconds, it is asked for again: %s', async (seconds, isRenewed) => {
    const clock = { now: Date.now() };
    const serve = () => {
      clock.now += seconds * 1000;
      return reply(200, { total: 3 });
    };
    const run = await runSite(report({ serve, issuer: () => granted }), CLIENT, { clock });
    expect([doubts(run), run.callsTo('issuer').length > 1]).toEqual([[], isRenewed]);
  });

  test.each([
    ['an outage of a moment', [reply(503), granted], 'pass'],
    ['a rate limit', [reply(429, '', { 'retry-after': '1' }), granted], 'pass'],
    ['a refusal', [reply(401, { error: 'invalid_client' })], 'inconclusive token:valid'],
    ['a redirect', [reply(307, '', { location: '/elsewhere' })], 'inconclusive token:valid'],
  ])('is asked for again only where that can help: %s', async (_, replies, outcome) => {
    const queue = [...replies];
    const run = await runSite(report({ issuer: () => queue.shift() }), CLIENT);
    expect([outcomeOf(resultOf(run, 'success')), run.callsTo('issuer').length]).toEqual([outcome, replies.length]);
  });

  test("comes from the identity's own token_url, where it has one", async () => {
    const variables = { ...CLIENT, valid_token_url: 'https://issuer.test/own' };
    const run = await runSite(report({ issuer: () => granted }), variables);
    expect(run.callsTo('issuer').map(({ url }) => url)).toEqual(['/own']);
  });
});
