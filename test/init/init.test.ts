import { existsSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, readData, USERS_DESCRIPTION } from '../support/files.ts';
import { gatefive } from '../support/processes.ts';
import { matrix } from '../support/runs.ts';
import { mockStack, recordingServer } from '../support/servers.ts';
import { contentsOf, initIn, USERS_POLICIES } from './project.ts';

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
  const { code, stdout, stderr, cwd } = await initIn(['--apim', USERS_POLICIES], {}, { paths: exported, servers });
  expect([code, stderr]).toEqual([0, '']);
  expect(stdout).toContain('gatefive run --env test\n');

  const given = Object.entries((await mockStack()).variables).filter(([name]) =>
    /_url$|_key$|^token_scope$|^(valid|no_role|pentest)_client/.test(name),
  );
  const env = Object.fromEntries(given.map(([name, value]) => [`GATEFIVE_${name.toUpperCase()}`, value]));
  const run = await gatefive(['run', '--env', 'test'], { cwd, env });
  const report = readData(join(cwd, 'out/reports/user-service/test/report.json'));
  expect(report.summary).toMatchObject({ pass: 25, fail: 0, inconclusive: 0, skipped: 0 });
  expect(matrix(report)['GET /users/v2']).toBe('PPPPP');
  expect(run.code).toBe(0);
});

test('the config names a schema that exists, and its examples load', async () => {
  const { cwd, after } = await initIn();
  const text = after['gatefive.config.yaml'];
  expect(existsSync(new URL(/\$schema=(.*)/.exec(text)[1]))).toBe(true);
  const uncommented = text.replace(/^# (?= |[a-z]+:( true)?$)/gm, '');
  const config = join(folderWith({ 'config.yaml': uncommented }), 'config.yaml');
  expect(Object.keys(readData(config))).toHaveLength(10);
  const { code, stderr } = await gatefive(['generate', 'openapi.json', '--config', config], { cwd });
  expect([code, stderr]).toEqual([0, expect.stringMatching(/^warning: backend.rewrite: .*\/orders\/v1.*\n$/)]);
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
  const { after, read } = await initIn([], {}, { servers });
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
  const { stdout, read } = await initIn(['--apim', USERS_POLICIES], {}, { servers });
  expect(valuesOf(read('environments/production.postman_environment.json'))).toMatchObject({
    backend_url: '',
    backend_credential: 'key',
  });
  expect(stdout).toContain('The backend is at https://users-backend.example.com.');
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
  const { code, stdout, after, read } = await initIn(
    ['--apim', 'p.xml'],
    { 'p.xml': policy },
    { paths, info: { title: '1e3' } },
  );
  expect(code).toBe(0);
  expect(read('gatefive.config.yaml')).toEqual({
    description: 'openapi.json',
    name: '1e3',
    gateway: { message },
    roles: { accepted: ['null', '0x1F', 'a: b'] },
  });
  expect(after['gatefive.config.yaml']).not.toContain('{{');
  expect(stdout).toContain('the named value "backend_key"');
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
  const { stdout, cwd, after } = await initIn(['--apim', USERS_POLICIES, '--ci', 'github'], files);
  expect(after).toMatchObject({ ...files, '.gitignore': '/.env\r\nnode_modules\r\nout/reports/\r\n' });
  expect(stdout).toMatch(/what the policies say:\n.*gateway:[\s\S]*pentest: Userservice\.Pentest/);
  expect(stdout).toContain('out/mine.postman_collection.json is stale');
  expect(after['.github/workflows/gatefive.yml']).toContain('lint openapi.json --baseline gatefive.lint-baseline.json');

  const again = await gatefive(['init', 'openapi.json', '--ci', 'github'], { cwd });
  expect(again.stdout).not.toMatch(/Wrote|Added/);
  expect(contentsOf(cwd)).toEqual(after);
});

test('a link that leads nowhere is kept', async () => {
  const cwd = folderWith({ 'openapi.yaml': readFileSync(USERS_DESCRIPTION) });
  symlinkSync('elsewhere', join(cwd, '.env.example'));
  expect((await gatefive(['init', 'openapi.yaml'], { cwd })).code).toBe(0);
  expect(readlinkSync(join(cwd, '.env.example'))).toBe('elsewhere');
});

test.each([
  ['a file that is no description', [], { 'openapi.json': '{}' }, /openapi\.json: /],
  ['a missing policy', ['--apim', 'absent.xml'], {}, /absent\.xml: no such file/],
  ['a file that is no policy', ['--apim', 'openapi.json'], {}, /not an API Management policy/],
  [
    'a policy that is cut off',
    ['--apim', 'p.xml'],
    { 'p.xml': '<policies>\n<inbound>' },
    /p\.xml:2: <inbound> is not closed/,
  ],
  ['a folder with no policy', ['--apim', '.'], {}, /holds no policies/],
  ['several APIs', ['--apim', '.'], { 'apis/a/policy.xml': '', 'apis/b/policy.xml': '' }, /2 APIs\n.*apis\/a/],
  ['an unknown CI system', ['--ci', 'jenkins'], {}, /github.*azure.*gitlab/],
  ['a broken config', [], { 'gatefive.config.yaml': 'nmae: x' }, /unknown key/],
  ["another API's config", [], { 'gatefive.config.yaml': 'description: b.yaml' }, /another description/],
  ['a file where a folder must go', ['--ci', 'github'], { out: '' }, /out.*cannot be written/],
  ['a path that a shell would run', ['--ci', 'github', '--allow-refs', '$(id)'], { '$(id)/a': '' }, /cannot stand in/],
])('%s gives exit 2, and nothing is written', async (_, flags, files, message) => {
  const { code, stderr, before, after } = await initIn(flags, files);
  expect(stderr).toMatch(message);
  expect(code).toBe(2);
  expect(after).toEqual(before);
});

test('a URL with a credential is neither fetched, written nor shown', async () => {
  const server = await recordingServer();
  const { code, stderr, cwd } = await gatefive(['init', `${server.url}/openapi.json?sig=hunter2`]);
  expect(stderr).toContain('holds a credential');
  expect(stderr).not.toContain('hunter2');
  expect([code, server.requests, contentsOf(cwd)]).toEqual([2, [], {}]);
});
