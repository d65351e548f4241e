import { describe, expect, test } from 'vitest';
import { folderWith } from '../support/files.ts';
import { gatefive, varFlags } from '../support/processes.ts';
import { answers } from './descriptions.ts';
import { openTo, report } from './layered-sites.ts';
import { BAD_KEY, checkToken, KEY, runSite, startSites } from './stack.ts';
import { ROLE } from './tokens.ts';
import { byScenario, doubts, having, resultOf, verdictsOf } from './verdicts.ts';

const EXTENDED = { extended: true };
const ran = ({ results }) => results.filter(({ verdict }) => verdict !== 'skipped').map(({ scenario }) => scenario);
const noRoleCheck = () => report({ backend: (request, serve) => serve(request) });

describe('access', () => {
  const BACKEND = ['success', 'invalid-backend-credential'];

  test.each([
    ['public', BACKEND, ['backend-missing-credential']],
    ['key-only', ['invalid-key', ...BACKEND], ['missing-key', 'backend-missing-credential']],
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
    const { gateway } = await runSite(openTo(access), {}, { scenarios: ['success'] });
    const sent = ['apim-subscription-key', 'authorization'].filter((name) => name in gateway.requests[0].headers);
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
    expect(result.finding.remedy).toContain('access: public');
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
    expect(JSON.stringify(run.gateway.requests.map(({ headers }) => headers))).not.toContain('subscription-key');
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
    expect(run.gateway.requests.filter(({ url, headers }) => url.includes(KEY) || 'sudo' in headers)).toEqual([]);
  });
});

describe('a narrowed run does not look whole', () => {
  const waiving = (waiver) =>
    runSite(noRoleCheck(), {}, { config: { waivers: [{ scenarios: ['pentest-only'], reason: 'Known.', ...waiver }] } });

  test('a waiver holds up to its last day', async () => {
    expect(byScenario(await waiving({ until: '2999-01-01' }))['pentest-only']).toBe('skipped');
  });

  test('an expired waiver waives nothing, and the run says so', async () => {
    const run = await waiving({ until: '2020-01-01' });
    expect(byScenario(run)['pentest-only']).toBe('fail');
    expect(run.warnings.join()).toContain('2020-01-01');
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
    expect(having(run, 'inconclusive')).toEqual([
      expect.stringContaining('expired_token'),
      expect.stringContaining('role_other_token'),
    ]);
  });

  test('shards with different selections do not merge', async () => {
    const { configFile, variables } = await startSites({ a: report(), b: report(), c: report(), d: report() });
    const cwd = folderWith();
    const shard = (index, ...more) => {
      const flags = ['--shard', `${index}/2`, '--report-dir', `part${index}`, ...more, ...varFlags(variables)];
      return gatefive(['run', '--config', configFile, '--runner', 'direct', ...flags], { cwd });
    };
    const parts = await Promise.all([shard(1), shard(2, '--operation', '!GET /a/**')]);
    const merged = await gatefive(['report', 'part1', 'part2', '--report-dir', 'merged'], { cwd });
    expect([...parts, merged].map(({ code }) => code)).toEqual([0, 0, 2]);
  });
});

test('a misspelt variable is reported', async () => {
  const { warnings } = await runSite(report(), { valid_usernme: 'owner' });
  expect(warnings).toEqual([expect.stringMatching(/valid_usernme.*valid_username/)]);
});
