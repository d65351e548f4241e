import { join } from 'node:path';
import { expect, test } from 'vitest';
import { report } from '../sites/layered.ts';
import { startSite } from '../sites/on-sockets.ts';
import { joined } from '../sites/stack.ts';
import { command } from '../support/command.ts';
import { environmentOf, folderWith, readData, USERS_CONFIG, usersConfig } from '../support/files.ts';
import { varFlags } from '../support/processes.ts';
import { matrix, runWith } from '../support/runs.ts';
import { mockStack } from '../support/servers.ts';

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

test('shards with different selections do not merge', async () => {
  const { configFile, variables } = await startSite(joined({ a: report(), b: report(), c: report(), d: report() }));
  const cwd = folderWith();
  const shard = (index, ...more) => {
    const flags = ['--shard', `${index}/2`, '--report-dir', `part${index}`, ...more, ...varFlags(variables)];
    return command(['run', '--config', configFile, '--runner', 'direct', ...flags], { cwd });
  };
  const parts = [await shard(1), await shard(2, '--operation', '!GET /a/**')];
  const merged = await command(['report', 'part1', 'part2', '--report-dir', 'merged'], { cwd });
  expect([...parts, merged].map(({ code }) => code)).toEqual([0, 0, 2]);
});

test('an empty shard exits 0, and reports in a folder of its own', async () => {
  const { code, cwd } = await command([...RUN, '--shard', '1/1000']);
  expect(readData(join(cwd, 'out/reports/users/default/shard-1-of-1000/report.json')).results).toEqual([]);
  expect(code).toBe(0);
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
  const { stdout } = await command(args, { cwd, env });
  expect(stdout).toContain('http://flag/process/users/v2?requesterId=file&');
  expect(stdout).toContain('http://dotenv/v2/search-users');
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
  const { stderr } = await command(
    ['run', '--config', config, '--dry-run', '--var', 'write=own', '--var', 'tenant=a'],
    { cwd },
  );
  expect(stderr.trimEnd().split('\n')).toEqual([
    'warning: backend.rewrite: no public path starts with /v2. One is /users/v2.',
    'warning: No --env was given. The environments are: test.',
    'warning: The variable write is unknown. Did you mean writes?',
  ]);
});
