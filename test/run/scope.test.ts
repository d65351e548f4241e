import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { environmentOf, folderWith, readData, USERS_CONFIG, usersConfig } from '../support/files.ts';
import { gatefive, startGatefive, varFlags } from '../support/processes.ts';
import { matrix, runWith } from '../support/runs.ts';
import { mockStack, recordingServer } from '../support/servers.ts';

const RUN = ['run', '--config', USERS_CONFIG];
const verdicts = ({ results }) =>
  results.map(({ operation, scenario, verdict }) => `${operation} ${scenario} ${verdict}`);

test('neither workers nor shards change a verdict or the order', async () => {
  const variables = { ...(await mockStack({ faults: ['backend-no-role-check:getUser'] })).variables, writes: 'own' };
  const alone = verdicts(await runWith(variables, { workers: 1 }));
  expect(alone.filter((line) => line.endsWith('fail'))).toEqual(['GET /users/v2/{id} pentest-only fail']);
  expect(verdicts(await runWith(variables, { workers: 5 }))).toEqual(alone);

  const shards = [];
  for (const index of [1, 2]) shards.push(verdicts(await runWith(variables, { shard: { index, total: 2 } })));
  expect(shards.flat().sort()).toEqual(alone.toSorted());
  for (const shard of shards) expect(shard).toEqual(alone.filter((line) => shard.includes(line)));
});

test('an empty shard exits 0, and reports in a folder of its own', async () => {
  const { code, cwd } = await gatefive([...RUN, '--shard', '1/1000']);
  expect(readData(join(cwd, 'out/reports/users/default/shard-1-of-1000/report.json')).results).toEqual([]);
  expect(code).toBe(0);
});

test('--dry-run lists the selected requests, sends nothing and needs no secret', async () => {
  const api = await recordingServer();
  const selectors = [
    '--operation',
    '* /users/v2/*',
    '--operation',
    '!updateUser',
    '--tag',
    'users',
    '--scenario',
    'no-role,*-backend-*',
  ];
  const { code, stdout, cwd } = await gatefive([...RUN, '--dry-run', '--var', `base_url=${api.url}/`, ...selectors]);
  expect(
    stdout
      .split('\n')
      .slice(0, 4)
      .map((line) => line.replace(/[\da-f-]{36}/, 'ID').replace(/ +/g, ' ')),
  ).toEqual([
    `no-role no_role GET ${api.url}/users/v2/ID`,
    'invalid-backend-credential valid GET {{backend_url}}/v2/users/ID',
    `no-role no_role DELETE ${api.url}/users/v2/ID (harmless form)`,
    'invalid-backend-credential valid DELETE {{backend_url}}/v2/users/ID (harmless form)',
  ]);
  expect([code, api.requests, readdirSync(cwd)]).toEqual([0, [], []]);
});

test("the environment's scenarios variable selects in run too", async () => {
  const { variables } = await mockStack();
  const report = await runWith(
    { ...variables, scenarios: 'no-role, forged-token' },
    { operations: ['searchUsers'], extended: true },
  );
  expect(matrix(report)).toEqual({ 'GET /users/v2': 'UU' });
});

test('--var beats the process, which beats .env, which beats the file', async () => {
  const cwd = folderWith({
    'environments/test.postman_environment.json': environmentOf({
      base_url: 'http://file',
      backend_url: '',
      base_path: '/file',
      requester_id: 'file',
    }),
    '.env': 'GATEFIVE_BACKEND_URL=http://dotenv\nGATEFIVE_BASE_PATH=/dotenv\nGATEFIVE_BASE_URL=http://dotenv',
  });
  const env = { GATEFIVE_BASE_URL: 'http://process', GATEFIVE_BASE_PATH: '/process' };
  const args = [...RUN, '--env', 'test', '--dry-run', '--operation', 'searchUsers', '--var', 'base_url=http://flag'];
  const { stdout } = await gatefive(args, { cwd, env });
  expect(stdout).toContain('http://flag/process/users/v2?requesterId=file&');
  expect(stdout).toContain('http://dotenv/v2/search-users');
});

test('Ctrl-C removes the test data, writes the partial report and exits 130', async () => {
  const mock = await mockStack();
  const before = structuredClone(mock.users);
  const running = startGatefive([...RUN, ...varFlags({ ...mock.variables, writes: 'own', rate_limit: 4 })]);
  await expect.poll(() => mock.users.size, { timeout: 60_000, interval: 10 }).toBeGreaterThan(before.size);
  running.child.kill('SIGINT');
  const { code, cwd } = await running.ended;
  const report = readData(join(cwd, 'out/reports/users/default/report.json'));
  expect(mock.users).toEqual(before);
  expect(report).toMatchObject({ interrupted: true, leftovers: [], summary: { fail: 0 } });
  expect(report.results).toHaveLength(25);
  expect(report.results.at(-1).finding.cause).toBe('interrupted');
  expect(code).toBe(130);
});

test('Ctrl-C does not wait for a server that hangs, when there is nothing to remove', async () => {
  const api = await recordingServer(() => undefined);
  const running = startGatefive([
    ...RUN,
    '--timeout',
    '3600',
    ...varFlags({ ...(await mockStack()).variables, base_url: api.url }),
  ]);
  await expect.poll(() => api.requests.length, { timeout: 60_000 }).toBeGreaterThan(0);
  running.child.kill('SIGINT');
  expect((await running.ended).code).toBe(130);
});

test.each([',', 'no-*', 'missing-key'])(
  'the scenarios variable may not be "%s", as in stock Newman',
  async (scenarios) => {
    await expect(runWith({ scenarios })).rejects.toMatchObject({ code: 'environment' });
  },
);

test('likely slips get a warning', async () => {
  const cwd = folderWith({ 'environments/test.postman_environment.json': environmentOf({}) });
  const config = usersConfig({ backend: { rewrite: { '/v2': '/api' } } });
  const { stderr } = await gatefive(
    ['run', '--config', config, '--dry-run', '--var', 'write=own', '--var', 'tenant=a'],
    { cwd },
  );
  expect(stderr.trimEnd().split('\n')).toEqual([
    'warning: backend.rewrite: no public path starts with /v2. One is /users/v2.',
    'warning: No --env was given. The environments are: test.',
    'warning: The variable write is unknown. Did you mean writes?',
  ]);
});
