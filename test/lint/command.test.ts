import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RULES } from '../../src/lint/rules.ts';
import { folderWith } from '../support/files.ts';
import { gatefive } from '../support/processes.ts';
import { describing, json, object } from './descriptions.ts';

const FLAWED = `openapi: 3.0.3
info: { title: Test, version: '1' }
paths:
  /users:
    get:
      parameters:
        - name: pageSize
          in: query
          schema: { type: integer }
      responses: { 200: { description: OK } }
`;

const lintIn = (cwd, ...args) => gatefive(['lint', ...args], { cwd });

test('prints each finding with its place and a code frame, and exits 1', async () => {
  const { code, stdout } = await lintIn(folderWith({ 'openapi.yaml': FLAWED }), 'openapi.yaml');
  expect(stdout).toBe(`openapi.yaml:4:3: warning: The path has no version. Use "/users/v1". [version-segment]
  4 |   /users:
    |   ^^^^^^

openapi.yaml:7:11: error: The query parameter "pageSize" has a conventional name. Use "limit". [conventional-query-name]
  7 |         - name: pageSize
    |           ^^^^

1 error, 1 warning: version-segment 1, conventional-query-name 1.
`);
  expect(code).toBe(1);
});

test('prints only an array as JSON, grades by the config, and exits 0 for warnings', async () => {
  const rules = { 'conventional-query-name': 'warning', 'version-segment': 'off' };
  const cwd = folderWith({
    'openapi.yaml': FLAWED,
    'gatefive.config.yaml': { description: 'openapi.yaml', lint: { rules } },
  });
  const { code, stdout } = await lintIn(cwd, '--format', 'json');
  expect(JSON.parse(stdout)).toEqual([
    {
      rule: 'conventional-query-name',
      severity: 'warning',
      message: expect.stringContaining('"limit"'),
      pointer: '/paths/~1users/get/parameters/0/name',
      file: 'openapi.yaml',
      line: 7,
      column: 11,
    },
  ]);
  expect(code).toBe(0);
});

test('prints SARIF with every rule', async () => {
  const { stdout } = await lintIn(folderWith({ 'openapi.yaml': FLAWED }), 'openapi.yaml', '--format', 'sarif');
  const [{ tool, results }] = JSON.parse(stdout).runs;
  expect(tool.driver.rules.map(({ id }) => id)).toEqual(RULES.map(({ id }) => id));
  const physicalLocation = { artifactLocation: { uri: 'openapi.yaml' }, region: { startLine: 7, startColumn: 11 } };
  expect(results).toMatchObject([
    { ruleId: 'version-segment', level: 'warning' },
    { ruleId: 'conventional-query-name', level: 'error', locations: [{ physicalLocation }] },
  ]);
});

test("keeps a description's text inert, its URLs' secrets hidden and its long lines short", async () => {
  const name = 'a_\u001b[31m\u009b\n::error::b';
  const servers = [{ url: 'https://me:hunter2@example.com/user/v1?sig=hunter2' }];
  const operation = { description: 'x'.repeat(5000), responses: { 200: json(object(name)) } };
  const cwd = folderWith({ 'openapi.json': JSON.stringify(describing([['GET /', operation]], { servers })) });
  const { stdout } = await lintIn(cwd, 'openapi.json');
  expect(stdout).toContain('2 errors');
  expect(stdout).not.toMatch(/hunter2|^::|(?!\n)\p{Cc}|.{300}/mu);
  const [{ message }] = JSON.parse((await lintIn(cwd, 'openapi.json', '--format', 'json')).stdout);
  expect(message).toContain(name);
});

test('a baseline survives moves, fails on what is new, and tells of what is fixed', async () => {
  const config = { description: 'openapi.yaml', lint: { baseline: 'baseline.json' } };
  const cwd = folderWith({ 'api/openapi.yaml': FLAWED, 'api/config.yaml': config });
  const lint = (...args) => lintIn(cwd, '--config', 'api/config.yaml', '--format', 'json', ...args);
  expect(await lint('--update-baseline')).toMatchObject({ code: 0, stdout: '[]\n' });

  const withParameter = (name) =>
    FLAWED.replace('parameters:', `$&\n        - { name: ${name}, in: query, schema: {} }`);
  writeFileSync(join(cwd, 'api/openapi.yaml'), `# Moved\n${withParameter('q')}`);
  expect(await lint()).toMatchObject({
    code: 0,
    stdout: '[]\n',
    stderr: expect.stringContaining('accepts 2 findings'),
  });

  writeFileSync(join(cwd, 'api/openapi.yaml'), withParameter('skip').replace('pageSize', 'limit'));
  const { code, stdout, stderr } = await lint();
  expect(JSON.parse(stdout)).toMatchObject([{ message: expect.stringContaining('"skip"') }]);
  expect([code, stderr]).toEqual([1, expect.stringContaining('1 more no longer occurs')]);
});

test('a baseline is the same wherever the files are, and however they are named', async () => {
  const files = {
    'api/openapi.json': describing([['GET /users/v2', { responses: { 200: json({ $ref: 'schemas/user.json' }) } }]]),
    'api/schemas/user.json': object('first_name'),
  };
  const [here, there] = [folderWith(files), folderWith(files)];
  await Promise.all([
    lintIn(here, 'api/openapi.json', '--baseline', 'api/baseline.json', '--update-baseline'),
    lintIn(join(there, 'api'), join(there, 'api/openapi.json'), '--baseline', 'baseline.json', '--update-baseline'),
  ]);
  const [one, other] = [here, there].map((folder) => readFileSync(join(folder, 'api/baseline.json'), 'utf8'));
  expect(one).toBe(other);
  expect(JSON.parse(one).accepted).toEqual({ 'camel-case-field': ['schemas/user.json#/properties/first_name'] });
});

test.each([
  [['--config', 'typo.yaml'], 'Did you mean "sort-format"?'],
  [['--update-baseline'], 'no baseline to update'],
  [['--baseline', 'absent.json'], 'absent.json: no such baseline'],
  [['--baseline', 'openapi.yaml', '--update-baseline'], 'openapi.yaml: not a lint baseline'],
  [['--format', 'xml'], 'text, json, sarif'],
])('refuses %j, and changes nothing', async (args, wanted) => {
  const cwd = folderWith({ 'openapi.yaml': FLAWED, 'typo.yaml': { lint: { rules: { 'sort-fromat': 'off' } } } });
  expect(await lintIn(cwd, 'openapi.yaml', ...args)).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(wanted),
  });
  expect(readFileSync(join(cwd, 'openapi.yaml'), 'utf8')).toBe(FLAWED);
});
