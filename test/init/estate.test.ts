import { join } from 'node:path';
import { loadAll } from 'js-yaml';
import { expect, test } from 'vitest';
import { generate } from '../../src/index.ts';
import { PIPELINES } from '../../src/init/pipelines.ts';
import { contentsOf, exportedApi, initAt, initInRepository } from './project.ts';

const EXPORT = {
  ...exportedApi('export/apis/orders'),
  ...exportedApi('export/apis/orders;rev=2'),
  ...exportedApi('export/apis/Stock-Levels'),
  ...exportedApi('export/workspaces/desk/apis/orders', 'https://desk.test.example.com'),
};
const configsIn = (files) => Object.keys(files).filter((file) => file.endsWith('/gatefive.config.yaml'));
const valuesOf = ({ values }) => Object.fromEntries(values.map(({ key, value }) => [key, value]));

test('an export becomes a root config, a config for each API, and shared environments', async () => {
  const { warnings, steps, root, after, read } = await initInRepository({ apim: 'export', ci: 'github' }, EXPORT);
  expect(warnings).toEqual([]);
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
  expect(steps.filter((step) => step.includes('gateway.keyHeader'))).toHaveLength(1);

  for (const config of configs) {
    const { collection } = await generate({ config: join(root, config) });
    expect(read(`out/${read(config).name}.postman_collection.json`)).toEqual(collection);
  }
});

test.each(Object.keys(PIPELINES))("the estate has one %s pipeline, at the repository's root", async (ci) => {
  const { after } = await initInRepository({ apim: '../export', ci }, EXPORT, 'security');
  const files = Object.keys(after).filter((name) => name.endsWith('.yml'));
  expect(files).toContain(PIPELINES[ci].file);
  expect(files.filter((name) => name.startsWith('security/'))).toEqual([]);
  const text = files.map((name) => after[name]).join('');
  for (const name of files) expect(loadAll(after[name]).at(-1)).toBeTypeOf('object');
  expect(text).toContain('security/out/reports');
  expect(text.match(/(?<=\.bin\/gatefive ).*/g).sort()).toEqual([
    'generate --check',
    'lint',
    'run --env "$ENVIRONMENT" --report-dir out/reports',
  ]);
});

test('a broken description or policy is named, and hides no other API', async () => {
  const { warnings, after, read } = await initInRepository(
    { apim: '.' },
    {
      ...exportedApi('apis/Good'),
      ...exportedApi('apis/cut-off'),
      'apis/cut-off/policy.xml': '<policies>\n<inbound>',
      'apis/unreadable/specification.yaml': '{ [',
      'apis/soap/specification.wsdl': '',
    },
  );
  expect(warnings).toEqual(
    [/cut-off.policy\.xml:2: /, /soap: /, /unreadable.specification\.yaml/].map((file) => expect.stringMatching(file)),
  );
  expect(configsIn(after).sort().map(read)).toEqual([
    expect.objectContaining({ name: 'good', description: 'specification.json', roles: expect.anything() }),
    { name: 'cut-off', description: 'specification.json' },
    { name: 'unreadable', description: 'specification.yaml' },
  ]);
});

test("one gateway's backend does not go into another's environment", async () => {
  const files = { ...exportedApi('apis/a'), ...exportedApi('apis/b', 'https://prod.example.com') };
  const { read } = await initInRepository({ apim: '.' }, files);
  expect(valuesOf(read('environments/production.postman_environment.json'))).toMatchObject({
    a_backend_url: '',
    b_backend_url: 'https://b.example.com',
  });
});

test('a second init changes nothing', async () => {
  const options = { apim: 'export', ci: 'gitlab' };
  const { root, after } = await initInRepository(options, EXPORT);
  const { written } = await initAt(root, undefined, options);
  expect([written, contentsOf(root)]).toEqual([[], after]);
});

test('an export with one API gives a plain project', async () => {
  const { read } = await initInRepository({ apim: 'export' }, exportedApi('export/apis/orders'));
  expect(read('gatefive.config.yaml').description).toBe('export/apis/orders/specification.json');
});

test.each([
  ['a missing export', {}, 'file', 'export'],
  [
    'an export without descriptions',
    { 'export/apis/a/policy.xml': '', 'export/apis/b/policy.xml': '' },
    'file',
    'export',
  ],
  [
    "one API's config at the root",
    { ...EXPORT, 'gatefive.config.yaml': 'name: mine' },
    'config',
    'gatefive.config.yaml',
  ],
])('%s is refused, and nothing is written', async (_, files, code, file) => {
  const { error, before, after } = await initInRepository({ apim: 'export' }, files);
  expect([error.code, error.message, after]).toEqual([code, expect.stringContaining(file), before]);
});

test('APIs with no token check come first and in full, and other notices stand once for all', async () => {
  const policy = (statements) => `<policies><inbound>${statements}</inbound></policies>`;
  const files = {};
  for (const name of 'abcdefghijkl') {
    const api = exportedApi(`apis/${name}`);
    const check =
      name < 'g' ? /<validate-jwt.*jwt>/s.exec(api[`apis/${name}/policy.xml`])[0].replace('Bearer', '') : '';
    Object.assign(files, api, {
      [`apis/${name}/policy.xml`]: policy(`${check}<set-backend-service base-url="{{url}}" />`),
    });
  }
  const { warnings, unsettled, steps, after } = await initInRepository({ apim: '.' }, files);
  const apisIn = (text) => text.match(/(?<=^ +apis.)\w/gm).join('');
  expect(warnings.map(apisIn)).toEqual(['ghijkl', 'abc']);
  expect(unsettled.map(apisIn)).toEqual(['abc', 'abc']);

  const said = [...unsettled, ...steps].join('\n');
  expect(said).toContain('<slug>_backend_url');
  expect(said).not.toMatch(/\bbackend_url|GATEFIVE_BACKEND_KEY/);
  // What the terminal leaves out is in the API's own config, with the API's own variable.
  expect(after['apis/f/gatefive.config.yaml']).toMatch(/require-scheme.*\bf_backend_url/s);
});
