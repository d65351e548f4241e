import { expect, test } from 'vitest';
import { PIPELINES } from '../../src/init/pipelines.ts';
import { gatefive } from '../support/processes.ts';
import { contentsOf, exportedApi, initInRepository } from './project.ts';

const EXPORT = {
  ...exportedApi('export/apis/orders'),
  ...exportedApi('export/apis/orders;rev=2'),
  ...exportedApi('export/apis/Stock-Levels'),
  ...exportedApi('export/workspaces/desk/apis/orders', 'https://desk.test.example.com'),
};
const configsIn = (files) => Object.keys(files).filter((file) => file.endsWith('/gatefive.config.yaml'));
const valuesOf = ({ values }) => Object.fromEntries(values.map(({ key, value }) => [key, value]));

test('an export becomes a root config, a config for each API, and shared environments', async () => {
  const { code, stderr, stdout, cwd, after, read } = await initInRepository(
    ['--apim', 'export', '--ci', 'github'],
    EXPORT,
  );
  expect([code, stderr]).toEqual([0, '']);
  expect(read('gatefive.config.yaml')).toEqual({ apis: ['apis/*/gatefive.config.yaml'] });
  const configs = configsIn(after).sort();
  expect(configs.map((file) => read(file).name)).toEqual(['orders-2', 'orders', 'stock-levels']);
  expect(read('apis/stock-levels/gatefive.config.yaml')).toMatchObject({
    description: '../../export/apis/Stock-Levels/specification.json',
    roles: { accepted: ['stock-levels.Read'] },
  });

  const values = valuesOf(read('environments/test.postman_environment.json'));
  expect(Object.fromEntries(Object.entries(values).filter(([, value]) => value))).toEqual({
    base_url: 'https://gateway.test.example.com',
    orders_backend_url: 'https://orders.example.com',
    orders_2_base_url: 'https://desk.test.example.com',
    orders_2_backend_url: 'https://orders.example.com',
    stock_levels_backend_url: 'https://stock-levels.example.com',
  });
  expect(after['.env.example']).toContain('\nGATEFIVE_STOCK_LEVELS_BACKEND_KEY=\n');
  expect(stdout.match(/does not say where the subscription key goes/g)).toHaveLength(1);

  const checks = await Promise.all(configs.map((file) => gatefive(['generate', '--check', '--config', file], { cwd })));
  expect(checks.map((check) => check.code)).toEqual([0, 0, 0]);
});

test.each(Object.keys(PIPELINES))("the estate has one %s pipeline, at the repository's root", async (ci) => {
  const { after, read } = await initInRepository(['--apim', '../export', '--ci', ci], EXPORT, 'security');
  const { file } = PIPELINES[ci];
  expect(Object.keys(after).filter((name) => name.endsWith('.yml'))).toEqual([file]);
  expect(JSON.stringify(read(file))).toContain('security/out/reports');
  expect(after[file].match(/(?<=\.bin\/gatefive ).*/g)).toEqual([
    'generate --check',
    'lint',
    'run --env "$ENVIRONMENT" --report-dir out/reports',
  ]);
});

test('a broken description or policy is named, and hides no other API', async () => {
  const { code, stderr, after, read } = await initInRepository(['--apim', '.'], {
    ...exportedApi('apis/Good'),
    ...exportedApi('apis/cut-off'),
    'apis/cut-off/policy.xml': '<policies>\n<inbound>',
    'apis/unreadable/specification.yaml': '{ [',
    'apis/soap/specification.wsdl': '',
  });
  expect(code).toBe(0);
  expect(stderr.trim().split('\n')).toEqual(
    [/cut-off.policy\.xml:2: <inbound> is not closed/, /soap: It has no OpenAPI/, /unreadable.specification\.yaml/].map(
      (pattern) => expect.stringMatching(pattern),
    ),
  );
  expect(configsIn(after).sort().map(read)).toEqual([
    expect.objectContaining({ name: 'good', description: 'specification.json', roles: expect.anything() }),
    { name: 'cut-off', description: 'specification.json' },
    { name: 'unreadable', description: 'specification.yaml' },
  ]);
});

test("one gateway's backend does not go into another's environment", async () => {
  const files = { ...exportedApi('apis/a'), ...exportedApi('apis/b', 'https://prod.example.com') };
  const { read } = await initInRepository(['--apim', '.'], files);
  expect(valuesOf(read('environments/production.postman_environment.json'))).toMatchObject({
    a_backend_url: '',
    b_backend_url: 'https://b.example.com',
  });
});

test('a second init changes nothing', async () => {
  const args = ['--apim', 'export', '--ci', 'gitlab'];
  const { cwd, after } = await initInRepository(args, EXPORT);
  const again = await gatefive(['init', ...args], { cwd });
  expect([again.code, contentsOf(cwd)]).toEqual([0, after]);
});

test('an export with one API gives a plain project', async () => {
  const { read } = await initInRepository(['--apim', 'export'], exportedApi('export/apis/orders'));
  expect(read('gatefive.config.yaml').description).toBe('export/apis/orders/specification.json');
});

test.each([
  ['a missing export', {}, /export: no such folder/],
  ['an export without descriptions', { 'export/apis/a/policy.xml': '', 'export/apis/b/policy.xml': '' }, /none of its/],
  ["one API's config at the root", { ...EXPORT, 'gatefive.config.yaml': 'name: mine' }, /not an estate's/],
])('%s gives exit 2, and nothing is written', async (_, files, message) => {
  const { code, stderr, before, after } = await initInRepository(['--apim', 'export'], files);
  expect([code, stderr, after]).toEqual([2, expect.stringMatching(message), before]);
});
