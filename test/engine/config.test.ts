import { describe, expect, test } from 'vitest';
import { answers } from '../sites/descriptions.ts';
import { runSite } from '../sites/in-memory.ts';
import { openTo, report } from '../sites/layered.ts';
import { BAD_KEY, checkToken, KEY } from '../sites/stack.ts';
import { ROLE } from '../sites/tokens.ts';
import { byScenario, doubts, resultOf, verdictsOf } from '../sites/verdicts.ts';

const EXTENDED = { extended: true };
const ran = ({ results }) => results.filter(({ verdict }) => verdict !== 'skipped').map(({ scenario }) => scenario);
const open = () => report({ backend: (request, serve) => serve(request) });

describe('access', () => {
  const BACKEND = ['success', 'invalid-backend-credential'];

  test.each([
    ['public', BACKEND, ['backend-missing-credential', 'cors']],
    ['key-only', ['invalid-key', ...BACKEND], ['missing-key', 'backend-missing-credential', 'cors']],
    [
      'signed-in',
      ['invalid-key', ...BACKEND, 'missing-token'],
      [
        'missing-key',
        'wrong-scheme',
        'unsigned-token',
        'forged-token',
        'backend-missing-credential',
        'backend-invalid-token',
        'backend-missing-token',
        'path-spelling',
        'other-method',
        'cors',
      ],
    ],
  ])('%s excuses only what it must', async (access, usual, extended) => {
    const [plain, whole] = [await runSite(openTo(access)), await runSite(openTo(access), {}, EXTENDED)];
    expect([...doubts(plain), ...doubts(whole)]).toEqual([]);
    expect(ran(plain).sort()).toEqual([...usual].sort());
    expect(ran(whole).sort()).toEqual([...usual, ...extended].sort());
  });

  test.each([
    ['public', []],
    ['key-only', ['apim-subscription-key']],
  ])('%s sends success without the credentials that it does not need', async (access, names) => {
    const { calls } = await runSite(openTo(access), {}, { scenarios: ['success'] });
    const sent = ['apim-subscription-key', 'authorization'].filter((name) => name in calls[0].headers);
    expect(sent).toEqual(names);
  });

  test.each([
    ['key-only', 'public', 'invalid-key'],
    ['signed-in', 'key-only', 'missing-token'],
    ['public', 'key-only', 'success'],
  ])('%s on an operation that is %s fails %s', async (configured, actual, scenario) => {
    const run = await runSite({ ...openTo(actual), operations: openTo(configured).operations });
    expect(byScenario(run)[scenario]).toBe('fail');
  });

  test.each([[[]], [[{}, { bearer: [] }]]])('is offered, and not assumed, for security: %j', async (security) => {
    const document = { components: { securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } } } };
    const site = { ...openTo('public'), paths: report({}, { security }).paths, operations: {} };
    const result = resultOf(await runSite(site, {}, { document }), 'no-role');
    expect(result).toMatchObject({ verdict: 'fail', fix: { kind: 'access', access: 'public' } });
  });

  test('by an exact name beats a glob, and by a later glob an earlier one', async () => {
    const paths = Object.fromEntries(
      ['/open/a', '/open/b', '/open/staff/c', '/d'].map((path) => [path, { get: answers(200) }]),
    );
    const operations = {
      'GET /open/b': { access: 'roles' },
      '* /open/**': { access: 'key-only' },
      'GET /open/staff/*': { access: 'roles' },
    };
    expect(verdictsOf(await runSite(report({ paths, operations })), 'no-role')).toEqual({
      'GET /open/a': 'skipped',
      'GET /open/b': 'pass',
      'GET /open/staff/c': 'pass',
      'GET /d': 'pass',
    });
  });
});

describe("the subscription key's place", () => {
  test('gateway.key: none needs no key, and skips only the key scenarios', async () => {
    const site = report({ gateway: (request, forward) => checkToken(request) ?? forward(request) });
    const run = await runSite(
      site,
      { subscription_key: undefined },
      { ...EXTENDED, config: { gateway: { key: 'none' } } },
    );
    expect(doubts(run)).toEqual([]);
    expect(byScenario(run)).toMatchObject({ 'invalid-key': 'skipped', 'missing-key': 'skipped', 'no-role': 'pass' });
    expect(JSON.stringify(run.calls.map(({ headers }) => headers))).not.toContain('subscription-key');
  });

  test.each(['apim-subscription-key', 'ocp-apim-subscription-key'])('%s works with no config', async (name) => {
    const gateway = (request, forward) =>
      request.headers[name] === KEY ? (checkToken(request) ?? forward(request)) : BAD_KEY;
    expect(doubts(await runSite(report({ gateway }), {}, EXTENDED))).toEqual([]);
  });

  test.each([
    ['a header that impersonates a user', { in: 'header', name: 'Sudo' }],
    ["a function app's key", { in: 'query', name: 'code' }],
  ])('is not taken from %s', async (_, place) => {
    const document = { components: { securitySchemes: { other: { type: 'apiKey', ...place } } } };
    const run = await runSite(report({}, { security: [{ other: [] }] }), {}, { document });
    expect(doubts(run)).toEqual([]);
    expect(run.calls.filter(({ url, headers }) => url.includes(KEY) || 'sudo' in headers)).toEqual([]);
  });
});

describe('a narrowed run does not look whole', () => {
  const waiving = (waiver) =>
    runSite(open(), {}, { config: { waivers: [{ scenarios: ['pentest-only'], reason: 'Known.', ...waiver }] } });

  test('a waiver holds up to its last day', async () => {
    expect(byScenario(await waiving({ until: '2999-01-01' }))['pentest-only']).toBe('skipped');
  });

  test('an expired waiver waives nothing', async () => {
    expect(byScenario(await waiving({ until: '2020-01-01' }))['pentest-only']).toBe('fail');
  });

  test.each(['operations', 'scenarios', 'environments'])(
    'a waiver with an empty list of %s is no pardon',
    async (key) => {
      const outcome = await waiving({ [key]: [] }).then(
        (run) => byScenario(run)['pentest-only'],
        ({ code }) => code,
      );
      expect(['fail', 'config']).toContain(outcome);
    },
  );

  test('a scenario that is named, and lacks its identity, is inconclusive', async () => {
    const config = { roles: { accepted: [ROLE, 'Other'], byMethod: { GET: [ROLE] } } };
    const run = await runSite(report(), {}, { config, scenarios: ['success', 'role:Other', 'expired-token'] });
    expect(byScenario(run)).toEqual({ success: 'pass', 'expired-token': 'inconclusive', 'role:Other': 'inconclusive' });
  });
});
