import { existsSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { generate } from '../../src/index.ts';
import { folderWith, readData, USERS_DESCRIPTION } from '../support/files.ts';
import { gatefive } from '../support/processes.ts';
import { matrix, runWith } from '../support/runs.ts';
import { mockStack, recordingServer } from '../support/servers.ts';
import { contentsOf, initAt, initIn, USERS_POLICIES, uncommented } from './project.ts';

const valuesOf = ({ values }) =>
  Object.fromEntries(values.filter(({ enabled }) => enabled).map(({ key, value }) => [key, value]));

test('an export and its policies give a green run, with only addresses and credentials added', async () => {
  // As API Management exports it: the API's path in the server, ids in lower case, and no roles.
  const { paths } = readData(USERS_DESCRIPTION);
  const exported = JSON.parse(
    JSON.stringify({ '/': paths['/users/v2'], '/{id}': paths['/users/v2/{id}'] }),
    (key, value) => {
      if (key === 'operationId') return value.replace(/[A-Z]/g, '-$&').toLowerCase();
      return key === 'x-roles' ? undefined : value;
    },
  );
  const servers = [{ url: 'https://gateway.test.example.com/users/v2' }];
  const cwd = folderWith({ 'openapi.json': { ...readData(USERS_DESCRIPTION), paths: exported, servers } });
  const { code, stdout, stderr } = await gatefive(['init', 'openapi.json', '--apim', USERS_POLICIES], { cwd });
  expect([code, stderr]).toEqual([0, '']);
  expect(stdout).toContain('gatefive run --env test\n');

  const given = Object.entries((await mockStack()).variables).filter(([name]) =>
    /^(base|backend|token)_url$|_key$|^token_scope$|^(valid|no_role|pentest)_client/.test(name),
  );
  const report = await runWith(
    {},
    {
      config: join(cwd, 'gatefive.config.yaml'),
      env: join(cwd, 'environments/test.postman_environment.json'),
      variables: Object.fromEntries(given),
    },
  );
  expect(report.summary).toMatchObject({ pass: 25, fail: 0, inconclusive: 0, skipped: 0 });
  expect(matrix(report)['GET /users/v2']).toBe('PPPPP');
});

test('the config names a schema that exists, and its examples load', async () => {
  const { root, after } = await initIn();
  const text = after['gatefive.config.yaml'];
  expect(existsSync(new URL(/\$schema=(.*)/.exec(text)[1]))).toBe(true);
  const examples = uncommented(text);
  expect(Object.keys(examples)).toEqual([
    'description',
    'name',
    'gateway',
    'backend',
    'roles',
    'parameters',
    'operations',
    'extended',
  ]);
  const config = join(folderWith({ 'config.yaml': examples }), 'config.yaml');
  const { warnings } = await generate({ description: join(root, 'openapi.json'), config });
  expect(warnings).toEqual([expect.stringContaining('/orders/v1')]);
});

test('each server gets an environment with a safe name of its own, and no secret', async () => {
  const servers = [
    { url: 'https://api.example.com/v1', description: 'Production server (live data)' },
    { url: 'https://someone:hunter2@eu.example.com:8443/v1?key=hunter2', description: 'PRODUCTION' },
    { url: 'http://api-dev.example.com' },
    { url: 'https://api-dev.example.com' },
    { url: 'https://{{backend_key}}.example.com/{{valid_token}}', description: '../../$(id) "x"' },
    { url: '/v1', description: 'NUL' },
    { url: 'https://main.example.com/v1', description: 'Production, which is not for testing' },
  ];
  const { after, read } = await initIn({}, {}, { servers });
  const found = Object.keys(after)
    .filter((file) => file.startsWith('environments/'))
    .map((file) => {
      const { base_url, base_path } = valuesOf(read(file));
      return [file.slice('environments/'.length, -'.postman_environment.json'.length), [base_url, base_path]];
    });
  expect(Object.fromEntries(found)).toEqual({
    production: ['https://api.example.com', undefined],
    'production-2': ['https://eu.example.com:8443', undefined],
    'development-http': ['http://api-dev.example.com', ''],
    development: ['https://api-dev.example.com', ''],
    'id-x': ['', '/%7B%7Bvalid_token%7D%7D'],
    'nul-server': ['', undefined],
    'main-example-com': ['https://main.example.com', undefined],
  });
  const secrets = read('environments/production-2.postman_environment.json').values.filter(({ key }) =>
    /_(key|secret|token)$/.test(key),
  );
  expect(secrets).toHaveLength(8);
  for (const secret of secrets) {
    expect(secret).toMatchObject({ value: '', type: 'secret' });
    expect(after['.env.example']).toContain(`\nGATEFIVE_${secret.key.toUpperCase()}=\n`);
  }
});

test("one deployment's backend does not go into the environments of several", async () => {
  const servers = [{ url: 'https://test.example.com' }, { url: 'https://prod.example.com' }];
  const { unsettled, read } = await initIn({ apim: USERS_POLICIES }, {}, { servers });
  expect(valuesOf(read('environments/production.postman_environment.json'))).toMatchObject({
    backend_url: '',
    backend_credential: 'key',
  });
  expect(unsettled).toEqual([expect.stringContaining('https://users-backend.example.com')]);
});

test('text from the description and the policy stays text in the config', async () => {
  const message = 'No: "#1"\nextended: true\u2028- *x';
  const policy = `<policies><inbound>
    <validate-jwt failed-validation-error-message='${message}'><required-claims><claim name="roles" match="any">
      <value>null</value><value>0x1F</value><value>a: b</value><value>{{backend_key}}</value>
    </claim></required-claims></validate-jwt>
    <include-fragment fragment-id="x&#10;extended: true&#13;name: y\u0085\u001b[2J" />
  </inbound></policies>`;
  const paths = { '/a\nextended: true': { get: { responses: {} } } };
  const cwd = folderWith({ 'p.xml': policy, 'openapi.json': { openapi: '3.0.3', info: { title: '1e3' }, paths } });
  const { code, stdout } = await gatefive(['init', 'openapi.json', '--apim', 'p.xml'], { cwd });
  expect(code).toBe(0);
  expect(readData(join(cwd, 'gatefive.config.yaml'))).toEqual({
    description: 'openapi.json',
    name: '1e3',
    gateway: { message },
    roles: { accepted: ['null', '0x1F', 'a: b'] },
  });
  expect(contentsOf(cwd)['gatefive.config.yaml']).not.toContain('{{');
  expect(stdout).toContain('"backend_key"');
  expect(stdout).not.toContain('\u001b');
});

test('no file is overwritten, and .gitignore gains only the lines that it lacks', async () => {
  const files = {
    'gatefive.config.yaml': 'name: mine\n',
    '.env.example': 'MINE=\n',
    'environments/api-example-com.postman_environment.json': '{}',
    'out/mine.postman_collection.json': '{}',
    '.gitignore': '/.env\r\nnode_modules',
  };
  const { steps, root, after } = await initIn({ apim: USERS_POLICIES, ci: 'github' }, files);
  expect(after).toMatchObject({ ...files, '.gitignore': '/.env\r\nnode_modules\r\nout/reports/\r\n' });
  expect(steps).toContainEqual(expect.stringMatching(/\ngateway:.*pentest: Userservice\.Pentest/s));
  expect(steps).toContainEqual(expect.stringMatching(/out\/mine\.postman_collection\.json.*gatefive generate/));
  expect(after['.github/workflows/gatefive.yml']).toContain('lint openapi.json --baseline gatefive.lint-baseline.json');

  expect(await initAt(root, 'openapi.json', { ci: 'github' })).toMatchObject({ written: [], ignored: [] });
  expect(contentsOf(root)).toEqual(after);
});

test('a link that leads nowhere is kept', async () => {
  const cwd = folderWith({ 'openapi.yaml': readFileSync(USERS_DESCRIPTION) });
  symlinkSync('elsewhere', join(cwd, '.env.example'));
  expect((await initAt(cwd, 'openapi.yaml')).kept).toEqual(['.env.example']);
  expect(readlinkSync(join(cwd, '.env.example'))).toBe('elsewhere');
});

test.each([
  ['a file that is no description', {}, { 'openapi.json': '{}' }, 'description', 'openapi.json'],
  ['a missing policy', { apim: 'absent.xml' }, {}, 'file', 'absent.xml'],
  ['a file that is no policy', { apim: 'openapi.json' }, {}, 'file', 'openapi.json'],
  ['a policy that is cut off', { apim: 'p.xml' }, { 'p.xml': '<policies>\n<inbound>' }, 'file', 'p.xml:2'],
  ['a folder with no policy', { apim: 'empty' }, { 'empty/a': '' }, 'file', 'empty'],
  ['several APIs', { apim: 'apis' }, { 'apis/a/policy.xml': '', 'apis/b/policy.xml': '' }, 'file', 'apis'],
  ['a broken config', {}, { 'gatefive.config.yaml': 'nmae: x' }, 'config', 'gatefive.config.yaml'],
  ["another API's config", {}, { 'gatefive.config.yaml': 'description: b.yaml' }, 'config', 'gatefive.config.yaml'],
  ['a file where a folder must go', { ci: 'github' }, { out: '' }, 'file', 'out'],
  ['a path that a shell would run', { ci: 'github', allowRefs: ['$(id)'] }, { '$(id)/a': '' }, 'usage', '$(id)'],
])('%s is refused, and nothing is written', async (_, options, files, code, culprit) => {
  const { error, before, after } = await initIn(options, files);
  expect([error.code, error.message, after]).toEqual([code, expect.stringContaining(culprit), before]);
});

test('an unknown CI system gives exit 2, and the known ones', async () => {
  const { code, stderr } = await gatefive(['init', 'openapi.json', '--ci', 'jenkins']);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/github.*azure.*gitlab/)]);
});

test('a URL with a credential is neither fetched, written nor shown', async () => {
  const server = await recordingServer();
  const cwd = folderWith();
  const { error } = await initAt(cwd, `${server.url}/openapi.json?sig=hunter2`);
  expect(error.message + error.remedy).not.toContain('hunter2');
  expect([error.code, server.requests, contentsOf(cwd)]).toEqual(['usage', [], {}]);
});

test('a rewritten body is marked in few keys, which stand for every write and no read', async () => {
  const writes = { get: { responses: {} }, post: { responses: {} }, put: { responses: {} } };
  const paths = { '/a': writes, '/b': writes, '/c': writes, '/d*': { delete: { responses: {} } } };
  const files = { 'p.xml': '<policies><inbound><json-to-xml /></inbound></policies>' };
  const { read } = await initIn({ apim: 'p.xml' }, files, { paths });
  const marked = { bodyRewritten: true };
  expect(read('gatefive.config.yaml').operations).toEqual({
    'POST /**': marked,
    'PUT /**': marked,
    'DELETE /d*': marked,
  });
});
