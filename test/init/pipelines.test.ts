import { exec } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { PIPELINES } from '../../src/init/pipelines.ts';
import { ROOT, readData, USERS_DESCRIPTION } from '../support/files.ts';
import { gatefive } from '../support/processes.ts';
import { mockStack } from '../support/servers.ts';
import { initIn, initInRepository, USERS_POLICIES } from './project.ts';

const servers = [
  { url: 'https://a.example.com', description: 'Test' },
  { url: 'https://b.example.com', description: '404' },
  { url: 'http://localhost:8080' },
];

const commandsIn = (pipeline) => pipeline.match(/node_modules\/\.bin\/gatefive .*/g);

test('the three pipelines run the same commands, and these pass on the first commit', async () => {
  // A field that breaks a design rule, which the baseline must accept.
  const { components } = readData(USERS_DESCRIPTION);
  components.schemas.UserChange.properties.last_seen = { type: 'string', readOnly: true };
  const projects = await Promise.all(
    Object.entries(PIPELINES).map(async ([ci, { file }]) => {
      const project = await initIn(['--apim', USERS_POLICIES, '--ci', ci], {}, { servers, components });
      return { ...project, text: project.after[file], data: project.read(file) };
    }),
  );
  const [github, azure, gitlab] = projects;
  for (const { text } of projects) {
    expect(commandsIn(text)).toEqual(commandsIn(github.text));
    expect(text).not.toMatch(/__|npx/);
    expect(text).toContain('GATEFIVE_PENTEST_CLIENT_SECRET');
  }
  expect([
    github.data.jobs.security.strategy.matrix.environment,
    azure.data.parameters[0].default,
    gitlab.data['gatefive-security'].parallel.matrix[0].ENVIRONMENT,
  ]).toEqual(Array(3).fill(['test', '404']));
  expect(github.read('gatefive.lint-baseline.json').accepted['camel-case-field']).toHaveLength(1);

  const { cwd } = github;
  mkdirSync(join(cwd, 'node_modules/.bin'), { recursive: true });
  const launcher = `#!/bin/sh\nexec "${process.execPath}" "${join(ROOT, 'dist/cli.js')}" "$@"\n`;
  writeFileSync(join(cwd, 'node_modules/.bin/gatefive'), launcher, { mode: 0o755 });
  const variables = Object.entries((await mockStack()).variables);
  const env = Object.fromEntries(variables.map(([name, value]) => [`GATEFIVE_${name.toUpperCase()}`, value]));
  const shell = (command, SHARD) => promisify(exec)(command, { cwd, env: { ...env, ENVIRONMENT: 'test', SHARD } });
  const [check, lint, run, report] = commandsIn(github.text);
  await Promise.all([
    shell(check),
    shell(lint),
    ...github.data.jobs.security.strategy.matrix.shard.map((shard) => shell(run, shard)),
  ]);
  await shell(report);
  expect(github.read('out/reports/merged/report.json').summary.pass).toBe(25);
  expect(['junit.xml', 'summary.md'].filter((file) => !existsSync(join(cwd, 'out/reports/merged', file)))).toEqual([]);
});

test("a project's own pipeline is kept, and the jobs go beside it", async () => {
  const files = { '.gitlab-ci.yml': 'build: { script: make }\n', '.gitignore': 'out/\n' };
  const { stdout, after } = await initIn(['--ci', 'gitlab'], files);
  expect(after['.gitlab-ci.yml']).toBe(files['.gitlab-ci.yml']);
  expect(after['.gitlab-ci.gatefive.yml']).toContain('gatefive-security:');
  expect(stdout).toContain('the jobs are in .gitlab-ci.gatefive.yml');
  expect(stdout).toContain('git add -f out/user-service.postman_collection.json');
});

test('each pipeline hands certificates and federated credentials to the run', async () => {
  const [github, azure, gitlab] = await Promise.all(
    Object.entries(PIPELINES).map(async ([ci, { file }]) => (await initIn(['--ci', ci])).read(file)),
  );
  const names = ['VALID_CLIENT_CERTIFICATE', 'PENTEST_CLIENT_CERTIFICATE_KEY', 'NO_ROLE_CLIENT_ASSERTION'];
  const wanted = expect.arrayContaining(names.map((name) => `GATEFIVE_${name}`));
  const envOf = ({ steps }) => steps.find(({ env }) => env).env;

  expect(Object.keys(envOf(github.jobs.security))).toEqual(wanted);
  expect([github.permissions, github.jobs.security.permissions]).toEqual([
    { contents: 'read' },
    { contents: 'read', 'id-token': 'write' },
  ]);

  const within = (loop) => Object.values(loop)[0][0];
  const azureEnv = envOf(within(within(azure.jobs[2])));
  expect(Object.keys(azureEnv)).toEqual(wanted);
  expect(azureEnv).toMatchObject({
    SYSTEM_ACCESSTOKEN: '$(System.AccessToken)',
    GATEFIVE_VALID_SERVICE_CONNECTION: '$(GATEFIVE_VALID_SERVICE_CONNECTION)',
  });

  const { id_tokens: tokens, script } = gitlab['gatefive-security'];
  const env = {
    [Object.keys(tokens)[0]]: 'the-id-token',
    GATEFIVE_VALID_CLIENT_ASSERTION: 'gitlab',
  };
  const show = 'echo "$GATEFIVE_VALID_CLIENT_ASSERTION,$GATEFIVE_PENTEST_CLIENT_ASSERTION"';
  const { stdout } = await promisify(exec)([...script.slice(0, -1), show].join('\n'), { env });
  expect(stdout).toBe('the-id-token,\n');
});

test.each([
  ['github', 'working-directory: ./services/users'],
  ['azure', 'workingDirectory: ./services/users'],
  ['gitlab', 'cd ./services/users'],
])("from a sub-folder, the %s pipeline goes to the repository's root", async (ci, entering) => {
  const files = { 'package-lock.json': {}, 'services/users/openapi.json': readData(USERS_DESCRIPTION) };
  const { after, read } = await initInRepository(['openapi.json', '--ci', ci], files, 'services/users');
  const { file } = PIPELINES[ci];
  expect(read(file)).toBeTypeOf('object');
  expect(after[`services/users/${file}`]).toBeUndefined();
  expect(after[file]).toContain(entering);
  expect(after[file]).toContain(' ../../node_modules/.bin/gatefive run');
  expect(after[file]).toContain('services/users/out/reports/merged');
  expect(after[file]).not.toMatch(/__|#if|#end/);
});

test("a second folder's jobs go beside the first's, and a repeated init adds nothing", async () => {
  const description = readData(USERS_DESCRIPTION);
  const args = ['openapi.json', '--ci', 'github'];
  const { root } = await initInRepository(args, { 'a/openapi.json': description, 'b/openapi.json': description }, 'a');
  for (const folder of ['b', 'b', 'a']) await gatefive(['init', ...args], { cwd: join(root, folder) });
  expect(readdirSync(join(root, '.github/workflows')).sort()).toEqual(['gatefive.gatefive-b.yml', 'gatefive.yml']);
});
