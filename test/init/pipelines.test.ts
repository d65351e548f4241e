import { exec } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { loadAll } from 'js-yaml';
import { expect, test } from 'vitest';
import { PIPELINES } from '../../src/init/pipelines.ts';
import { environmentOf, ROOT, readData, USERS_DESCRIPTION } from '../support/files.ts';
import { mockStack } from '../support/servers.ts';
import { initAt, initIn, initInRepository, USERS_POLICIES } from './project.ts';

const SYSTEMS = Object.keys(PIPELINES);
const commandsIn = (text) => text.match(/node_modules\/\.bin\/gatefive .*/g);
const within = (expression) => Object.values(expression)[0][0];

/** What init wrote for a CI system: the pipeline, and the file that a deployment calls, if that is another. */
function pipelineIn({ after }, ci) {
  const { file } = PIPELINES[ci];
  const other = Object.keys(after).find((name) => name.endsWith('.yml') && name !== file);
  const text = after[file] + (after[other] ?? '');
  return { text, other, pipeline: loadAll(after[file])[0], callable: loadAll(after[other ?? file]) };
}

async function pipelines(files, changes) {
  const all = {};
  for (const ci of SYSTEMS) {
    const project = await initIn({ apim: USERS_POLICIES, ci }, files, changes);
    all[ci] = { ...project, ...pipelineIn(project, ci) };
  }
  return all;
}

const environmentFile = (name, base_url) => ({
  [`environments/${name}.postman_environment.json`]: environmentOf({ base_url }, name),
});

test('the three pipelines run the same commands, and these pass on the first commit', async () => {
  // A field that breaks a design rule, which the baseline must accept.
  const { components } = readData(USERS_DESCRIPTION);
  components.schemas.UserChange.properties.last_seen = { type: 'string', readOnly: true };
  const { github, ...others } = await pipelines(environmentFile('EU_Test'), { components });
  for (const { text } of Object.values(others)) expect(commandsIn(text)).toEqual(commandsIn(github.text));
  expect(github.read('gatefive.lint-baseline.json').accepted['camel-case-field']).toHaveLength(1);

  const cwd = github.root;
  mkdirSync(join(cwd, 'node_modules/.bin'), { recursive: true });
  const launcher = `#!/bin/sh\nexec "${process.execPath}" "${join(ROOT, 'dist/cli.js')}" "$@"\n`;
  writeFileSync(join(cwd, 'node_modules/.bin/gatefive'), launcher, { mode: 0o755 });
  const variables = Object.entries((await mockStack()).variables);
  const env = Object.fromEntries(variables.map(([name, value]) => [`GATEFIVE_${name.toUpperCase()}`, value]));
  const shell = (command, SHARD) => promisify(exec)(command, { cwd, env: { ...env, ENVIRONMENT: 'EU_Test', SHARD } });
  const [check, lint, run, report] = commandsIn(github.text);
  const shards = ['1/2', '2/2'].map((shard) => shell(`${run} --runner direct`, shard));
  await Promise.all([shell(check), shell(lint), ...shards]);
  await shell(report);
  expect(github.read('out/reports/merged/report.json').summary.pass).toBe(25);
  expect(['junit.xml', 'summary.md'].filter((file) => !existsSync(join(cwd, 'out/reports/merged', file)))).toEqual([]);
});

const server = (name, description) => ({ url: `https://${name}.example.com`, description });

test.each([
  [
    'servers',
    {},
    [server('a', 'Test'), server('b', '404'), server('c', 'Production'), { url: 'http://localhost:80' }],
    ['test'],
    ['404', 'production'],
  ],
  ['one server of no known stage', {}, [server('api')], [], ['api-example-com']],
  [
    'files beside the servers',
    {
      ...environmentFile('qa'),
      ...environmentFile('prod-test'),
      ...environmentFile('dev', 'http://dev.internal'),
      ...environmentFile('$(id)'),
    },
    [server('a', 'Test')],
    ['test', 'qa'],
    ['prod-test'],
  ],
  [
    "a server's file under another name",
    environmentFile('live', 'https://a.example.com/'),
    [server('a', 'Test')],
    [],
    ['live'],
  ],
  ['files and no server', environmentFile('staging'), [], ['staging'], []],
])('with %s, a push tests only what is not production', async (_, files, servers, onPush, onRequest) => {
  const { github, azure, gitlab } = await pipelines(files, { servers });
  const { security, report } = github.pipeline.jobs;
  const includes = (hasRules) =>
    gitlab.pipeline.include
      .filter(({ inputs }) => 'rules' in inputs === hasRules)
      .map(({ inputs }) => inputs.environment);
  expect([
    JSON.parse(/\|\| '(.*)'/.exec(security.strategy.matrix.environment)[1]),
    azure.pipeline.parameters[0].default,
    includes(false),
  ]).toEqual([onPush, onPush, onPush]);
  expect(report.strategy.matrix.environment).toBe(security.strategy.matrix.environment);
  expect(security.if.includes('default_branch')).toBe(onPush.length > 0);
  expect(includes(true)).toEqual(onRequest);
  expect(github.pipeline.on.workflow_dispatch.inputs.environment.options).toEqual([...onPush, ...onRequest]);
  for (const name of [...onPush, ...onRequest])
    expect(github.after).toHaveProperty([`environments/${name}.postman_environment.json`]);
});

test('a deployment can call the tests of one environment, which run in one part', async () => {
  const { github, azure, gitlab } = await pipelines({}, { servers: [server('a', 'Test')] });
  expect(github.pipeline.on.workflow_call.inputs.environment).toMatchObject({ type: 'string', required: true });

  const call = within(within(azure.pipeline.jobs[2]));
  const parameters = Object.fromEntries(azure.callable[0].parameters.map((one) => [one.name, one.default]));
  expect(call.template).toBe(`/${azure.other}`);
  expect(Object.keys(parameters)).toEqual(expect.arrayContaining(Object.keys(call.parameters)));

  const [include] = gitlab.pipeline.include;
  const { inputs } = gitlab.callable[0].spec;
  const used = new Set(gitlab.text.match(/(?<=\$\[\[ inputs\.)\w+/g));
  expect(include).toEqual({
    local: `/${gitlab.other}`,
    inputs: { environment: 'test', needs: ['gatefive-collection'] },
  });
  expect([...used].sort()).toEqual(Object.keys(inputs).sort());

  // Two parts would redeem one refresh token twice, which an issuer that rotates them takes for a theft.
  const shards = [github.pipeline.jobs.security.strategy.matrix.shard, parameters.shards, inputs.shards.default];
  expect(shards).toEqual(Array(3).fill(['1/1']));
});

test("a project's own pipeline is kept, and the jobs go beside it", async () => {
  const files = { '.gitlab-ci.yml': 'build: { script: make }\n', '.gitignore': 'out/\n' };
  const { steps, after } = await initIn({ ci: 'gitlab' }, files);
  expect(after['.gitlab-ci.yml']).toBe(files['.gitlab-ci.yml']);
  expect(after['.gitlab-ci.gatefive.yml']).toContain('gatefive-collection:');
  expect(steps.join('\n')).toMatch(
    /\.gitlab-ci\.gatefive\.yml.*git add -f out\/user-service\.postman_collection\.json/s,
  );
});

test("each pipeline hands every identity's credentials to the run", async () => {
  const { github, azure, gitlab } = await pipelines();
  const names = `VALID_CLIENT_CERTIFICATE VALID_PASSWORD PENTEST_CLIENT_SECRET PENTEST_CLIENT_CERTIFICATE_KEY
    OWNER_USERNAME OWNER_PASSWORD PEER_REFRESH_TOKEN OUTSIDER_CLIENT_SECRET WRONG_ISSUER_TOKEN SUBSCRIPTION_KEY`;
  const secrets = names.split(/\s+/).map((name) => `GATEFIVE_${name}`);
  const envOf = ({ steps }) => steps.find(({ env }) => env).env;
  const each = (template) => Object.fromEntries(secrets.map((name) => [name, template.replace('@', name)]));

  expect(envOf(github.pipeline.jobs.security)).toMatchObject(each(`$\{{ secrets.@ }}`));
  expect(envOf(github.pipeline.jobs.security)).toHaveProperty('GATEFIVE_NO_ROLE_CLIENT_ASSERTION');
  expect([github.pipeline.permissions, github.pipeline.jobs.security.permissions]).toEqual([
    { contents: 'read' },
    { contents: 'read', 'id-token': 'write' },
  ]);

  expect(envOf(within(azure.callable[0].jobs[0]))).toMatchObject({
    ...each('$(@)'),
    SYSTEM_ACCESSTOKEN: '$(System.AccessToken)',
    GATEFIVE_NO_ROLE_CLIENT_ASSERTION: '$(GATEFIVE_NO_ROLE_CLIENT_ASSERTION)',
    GATEFIVE_VALID_SERVICE_CONNECTION: '$(GATEFIVE_VALID_SERVICE_CONNECTION)',
  });

  // GitLab hands every variable to a job, so only an assertion needs a line of the script.
  const { id_tokens: tokens, script } = Object.values(gitlab.callable[1]).find((job) => job.id_tokens);
  const env = { [Object.keys(tokens)[0]]: 'the-id-token', GATEFIVE_OUTSIDER_CLIENT_ASSERTION: 'gitlab' };
  const show = 'echo "$GATEFIVE_OUTSIDER_CLIENT_ASSERTION,$GATEFIVE_PENTEST_CLIENT_ASSERTION"';
  const { stdout } = await promisify(exec)([...script.slice(0, -1), show].join('\n'), { env });
  expect(stdout).toBe('the-id-token,\n');
});

test.each([
  ['github', 'working-directory: ./services/users'],
  ['azure', 'workingDirectory: ./services/users'],
  ['gitlab', 'cd ./services/users'],
])("from a sub-folder, the %s pipeline goes to the repository's root", async (ci, entering) => {
  const files = { 'package-lock.json': {}, 'services/users/openapi.json': readData(USERS_DESCRIPTION) };
  const project = await initInRepository({ description: 'openapi.json', ci }, files, 'services/users');
  const { text } = pipelineIn(project, ci);
  expect(Object.keys(project.after).filter((name) => /^services.*\.yml$/.test(name))).toEqual([]);
  expect(text).toContain(entering);
  expect(text).toContain(' ../../node_modules/.bin/gatefive run');
  expect(text).toContain('services/users/out/reports/merged');
  expect(text).not.toMatch(/__|#if|#each|#end|npx/);
});

test("a second folder's jobs go beside the first's, and a repeated init adds nothing", async () => {
  const description = readData(USERS_DESCRIPTION);
  const files = { 'a/openapi.json': description, 'b/openapi.json': description };
  const { root } = await initInRepository({ description: 'openapi.json', ci: 'github' }, files, 'a');
  for (const folder of ['b', 'b', 'a']) await initAt(join(root, folder), 'openapi.json', { ci: 'github' });
  expect(readdirSync(join(root, '.github/workflows')).sort()).toEqual(['gatefive.gatefive-b.yml', 'gatefive.yml']);
});
