import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { generate, lint, run } from '../../src/index.ts';
import { layers } from '../sites/layered.ts';
import { startSite } from '../sites/on-sockets.ts';
import { command } from '../support/command.ts';
import { environmentOf, folderWith, readData } from '../support/files.ts';
import { startGatefive } from '../support/processes.ts';
import { recordingServer } from '../support/servers.ts';

const RUN = ['run', '--env', 'test', '--report-dir', 'reports', '--runner', 'direct'];
const KNOWN = { operation: 'GET /a', scenario: 'no-role', verdict: 'fail', cause: 'let-through' };
const served = { status: 200, body: {} };

/** APIs with one operation each, whose slugs come from their titles. */
function estateOf(slugs, { root = {}, values = {}, files = {} } = {}) {
  const apis = slugs.flatMap((slug) => [
    [`apis/${slug}/gatefive.config.yaml`, { description: 'api.json' }],
    [
      `apis/${slug}/api.json`,
      { openapi: '3.0.3', info: { title: slug, version: '1' }, paths: { [`/${slug}`]: { get: { tags: [slug] } } } },
    ],
  ]);
  const cwd = folderWith({
    'gatefive.config.yaml': { apis: ['apis/*/gatefive.config.yaml'], ...root },
    'environments/test.postman_environment.json': environmentOf(values),
    ...Object.fromEntries(apis),
    ...files,
  });
  return {
    cwd,
    gatefive: (args, env) => command(args, { cwd, env }),
    has: (file) => existsSync(join(cwd, file)),
    text: (file) => readFileSync(join(cwd, file), 'utf8'),
    report: (slug) => readData(join(cwd, 'reports', slug, 'report.json')),
  };
}

test.each([
  ['direct', 18],
  ['newman', 2],
])('%s: a broken API and an unreadable one hide none of the other %i', async (runner, count) => {
  const { variables: values } = await startSite(
    layers({ backendFirst: ({ url }) => (url === '/open' ? served : undefined) }),
  );
  const healthy = Array.from({ length: count }, (_, index) => `api-${index}`);
  const estate = estateOf([...healthy, 'open', 'garbled'], { values, files: { 'apis/garbled/api.json': '{ "op' } });
  const { code, stdout, stderr } = await estate.gatefive([...RUN, '--runner', runner]);
  expect(code).toBe(2);
  expect(stderr).toContain('error: garbled: apis/garbled/api.json');
  expect(stdout).toContain(`FAILED: ${count + 2} APIs: 1 failed, 1 not tested, ${count} held.`);
  for (const slug of healthy) expect(estate.report(slug).summary).toMatchObject({ pass: 5, fail: 0, inconclusive: 0 });
  for (const index of ['reports/index.html', 'reports/summary.md']) {
    expect(estate.text(index)).toMatch(/open\/report\.html#check=[\w-]+\+GET\+%2Fopen.*garbled.*api-0\/report/s);
  }
});

test("each API is sent its own variables, and another's are masked without a warning", async () => {
  const { variables: values, callsTo } = await startSite(
    layers({ wrongCredential: () => ({ status: 401, body: 'try b-secret-key' }) }),
  );
  const { backend_key, ...shared } = values;
  const estate = estateOf(['a', 'token'], { values: { ...shared, a_backend_key: '', a_writes: 'any' } });
  const { stderr } = await estate.gatefive(
    [...RUN, '--var', 'token_backend_key=b-secret-key', '--var', 'writes=none'],
    {
      GATEFIVE_A_BACKEND_KEY: backend_key,
    },
  );
  const pathsWith = (key) =>
    new Set(callsTo('backend').flatMap(({ url, headers }) => (headers['functions-key'] === key ? url : [])));
  expect([...pathsWith(backend_key), ...pathsWith('b-secret-key')]).toEqual(['/a', '/token']);
  expect(stderr).not.toContain('warning');
  expect(estate.report('a').writes).toBe('none');
  expect(estate.text('reports/a/report.json')).toContain('try [token_backend_key]');
});

test('a token is asked for once, unless an API has a scope of its own', async () => {
  const { valid_token, ...values } = (await startSite(layers())).variables;
  const issuer = await recordingServer(() => ({ status: 200, body: { access_token: valid_token, expires_in: 3600 } }));
  const client = { token_url: issuer.url, valid_client_id: 'valid', valid_client_secret: 'the-secret' };
  const estate = estateOf(['a', 'b', 'c'], {
    values: { ...values, ...client, token_scope: 'all', c_token_scope: 'own' },
  });
  expect((await estate.gatefive(RUN)).code).toBe(0);
  expect(issuer.requests.map(({ body }) => new URLSearchParams(body).get('scope')).sort()).toEqual(['all', 'own']);
});

test('one baseline serves all, and an API that no longer loads loses its reports but not its entries', async () => {
  const { variables: values } = await startSite(layers({ backendFirst: () => served }));
  const files = { 'apis/b/gatefive.config.yaml': { description: 'api.json', name: 'bee' } };
  const estate = estateOf(['a', 'b'], { values, files, root: { baseline: 'known.json' } });
  expect((await estate.gatefive([...RUN, '--update-baseline'])).code).toBe(0);
  expect((await estate.gatefive(RUN)).code).toBe(0);
  writeFileSync(join(estate.cwd, 'apis/b/gatefive.config.yaml'), 'nmae: bee');
  expect((await estate.gatefive([...RUN, '--update-baseline'])).code).toBe(2);
  expect(estate.has('reports/bee/report.json')).toBe(false);
  expect(Object.keys(JSON.parse(estate.text('known.json')).known)).toEqual(['a', 'bee']);
  writeFileSync(join(estate.cwd, 'gatefive.config.yaml'), 'apis: 1');
  expect((await estate.gatefive(RUN)).code).toBe(2);
  expect(['reports/index.html', 'reports/summary.md', 'reports/a/report.json'].filter(estate.has)).toEqual([]);
});

test.each([
  ['the baseline', { files: { 'known.json': { formatVersion: 1, known: { 'lost-one': { test: [KNOWN] } } } } }, true],
  ['a variable', { values: { lost_one_backend_url: 'http://127.0.0.1' } }, true],
  ['a variable that another uses', { values: { lost_one_base_url: 'a', a_base_url: '{{lost_one_base_url}}' } }, false],
])('an API that only %s names is reported: %s', async (_, { files, values }, isReported) => {
  const empty = { 'known.json': { formatVersion: 1, known: {} } };
  const estate = estateOf(['a'], { values, files: files ?? empty, root: { baseline: 'known.json' } });
  const { stdout, stderr } = await estate.gatefive(RUN);
  for (const text of [stdout, stderr, estate.text('reports/summary.md')])
    expect(text.includes('lost-one')).toBe(isReported);
});

test('the rate limit holds for the estate as a whole', async () => {
  const times = [];
  const { variables: values } = await startSite(layers({ gatewayFirst: () => void times.push(performance.now()) }));
  const estate = estateOf(['a', 'b', 'c', 'd'], { values });
  await estate.gatefive([...RUN, '--rate-limit', '20', '--scenario', 'success']);
  expect(times.length).toBeGreaterThanOrEqual(4);
  // The first request is the slowest to arrive, so it is not timed.
  expect(times.at(-1) - times[1]).toBeGreaterThan((times.length - 2) * 25);
});

test('Ctrl-C writes an index that names the APIs which were not reached', async () => {
  const estate = { child: undefined };
  const { variables: values } = await startSite(
    layers({
      gatewayFirst: () => void (estate.child.killed || estate.child.kill('SIGINT')),
    }),
  );
  const { cwd, text } = estateOf(['a', 'b', 'c'], { values });
  const { child, ended } = startGatefive([...RUN, '--workers', '1', '--rate-limit', '5'], { cwd });
  estate.child = child;
  expect((await ended).code).toBe(130);
  expect(text('reports/summary.md')).toMatch(/\| c \|.*Interrupted/);
});

test('selectors choose among the APIs, and one that matches nowhere is an error', async () => {
  const estate = estateOf(['a', 'b', 'c'], { values: { base_url: 'http://127.0.0.1' } });
  const listed = async (...args) => {
    const { code, stdout, stderr } = await estate.gatefive([...RUN, '--dry-run', ...args]);
    return code === 0 ? stdout.match(/^\w(?= \(apis)/gm).join('') : stderr;
  };
  const cases = [
    ['--api', '!b'],
    ['--tag', 'a', '--tag', 'b'],
    ['--api', 'z*'],
    ['--tag', 'z'],
    ['--api', 'a', 'x.json'],
  ];
  const outputs = [];
  for (const args of cases) outputs.push(await listed(...args));
  expect(outputs).toEqual([
    'ac',
    'ab',
    expect.stringContaining('"z*"'),
    expect.stringContaining('--tag "z"'),
    expect.stringContaining('--api'),
  ]);
});

test('generate writes what it can, and names two APIs with one slug and a default that matches nowhere', async () => {
  const root = { waivers: [{ operations: ['GET /a', 'GET /typo'], reason: 'Retired.' }] };
  const estate = estateOf(['a', 'b', 'c'], { root });
  const first = await estate.gatefive(['generate']);
  expect([first.code, first.stderr]).toEqual([
    0,
    expect.stringMatching(/^warning: gatefive.config.yaml: waivers.0.operations "GET \/typo".*\n$/),
  ]);
  writeFileSync(join(estate.cwd, 'apis/c/gatefive.config.yaml'), '{ description: api.json, name: b }');
  const { code, stdout, stderr } = await estate.gatefive(['generate', '--check']);
  expect([code, stdout]).toEqual([2, expect.stringMatching(/^out.a.postman_collection.json.*\n$/)]);
  expect(stderr).toMatch(/apis.b.gatefive.config.yaml.*apis.c.gatefive.config.yaml/);
});

test('lint gives one document, and a shared baseline accepts a finding for its own API alone', async () => {
  const estate = estateOf(['a', 'b', 'c'], {
    root: { lint: { baseline: 'lint.json' } },
    files: { 'apis/c/api.json': '' },
  });
  await estate.gatefive(['lint', '--api', 'a', '--update-baseline']);
  writeFileSync(
    join(estate.cwd, 'apis/b/api.json'),
    estate.text('apis/a/api.json').replace('"title": "a"', '"title": "b"'),
  );
  const { code, stdout } = await estate.gatefive(['lint', '--format', 'sarif']);
  const [{ results, invocations }] = JSON.parse(stdout).runs;
  const files = results.map(({ locations }) => locations[0].physicalLocation.artifactLocation.uri);
  expect([code, invocations[0].executionSuccessful, ...new Set(files)]).toEqual([2, false, 'apis/b/api.json']);
});

test("the library refuses an estate's config", async () => {
  const config = join(estateOf(['a']).cwd, 'gatefive.config.yaml');
  for (const call of [generate, lint, run])
    await expect(call({ config })).rejects.toMatchObject({ code: 'config', place: 'apis' });
});
