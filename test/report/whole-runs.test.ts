// A report says how much it covers, and an earlier or narrower one never passes for a whole run.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { closingOf } from '../../src/report/closing.ts';
import { writeReports } from '../../src/report/formats.ts';
import { command } from '../support/command.ts';
import { folderWith, usersConfig } from '../support/files.ts';
import { startGatefive, varFlags } from '../support/processes.ts';
import { runWith } from '../support/runs.ts';
import { recordingServer } from '../support/servers.ts';
import { sample, written } from './sample.ts';

test('a report records its selection, and what the config lets through', async () => {
  const config = usersConfig({
    expect: { 'no-role': [200, 401], success: 200, 'invalid-key': 403 },
    operations: { getUser: { expect: { 'invalid-key': 204 } } },
    waivers: [{ scenarios: ['success'], reason: 'Being retired.', until: '2999-01-01' }],
  });
  const report = await runWith({ scenarios: 'invalid-key,no-role' }, { config, operations: ['getUser'] });
  expect(report).toMatchObject({
    selection: {
      operations: ['getUser'],
      tags: [],
      scenarios: [],
      extended: false,
      scenariosVariable: 'invalid-key,no-role',
    },
    allOperations: { count: 5 },
    weakExpectations: [
      { scenario: 'no-role', statuses: [200, 401] },
      { operations: 'getUser', scenario: 'invalid-key', statuses: [204] },
    ],
  });
  const { terminal, markdown, html } = written(report);
  for (const text of [terminal, markdown, html]) {
    for (const phrase of ['--operation getUser', '200 or 401', '2999-01-01', 'Being retired.'])
      expect(text.replace(/\s+/g, ' ')).toContain(phrase);
  }
});

const FOLDER = 'out/reports/shop/test';

/** A project whose description is broken, with green reports of its last run and of other runs. */
function project(files = {}, shards = undefined) {
  const cwd = folderWith({
    'gatefive.config.yaml': 'description: openapi.yaml',
    'openapi.yaml': '[',
    [`${FOLDER}/notes.txt`]: 'mine',
    ...files,
  });
  const write = (folder, changes) => {
    const inputs = { config: 'gatefive.config.yaml', env: 'test' };
    const report = { inputs, ...changes, ...sample({ 'GET /a': 'PPPPP' }, changes) };
    writeReports(report, closingOf(report), join(cwd, folder), expect.unreachable);
  };
  write(FOLDER, {});
  if (shards) write(`${FOLDER}/shard-1-of-2`, { shards });
  write('out/reports/shop/production', { environment: 'production', inputs: { config: 'gatefive.config.yaml' } });
  write('out/reports/other/test', { inputs: { config: 'other.yaml', env: 'test' } });
  return cwd;
}

test.each([
  ['a broken description', [], {}],
  ['a broken description that is named', ['./openapi.yaml'], {}],
  ['a broken config', [], { 'gatefive.config.yaml': '[' }],
  ['a mistyped flag', ['--strikt'], {}],
  ['a variable without a name', ['--var', 'a'], {}],
  ['a folder that is named', ['--report-dir', FOLDER], {}],
])('after exit 2 for %s, the last reports are gone, and nothing else is', async (_, flags, files) => {
  const cwd = project(files);
  writeFileSync(join(cwd, FOLDER, 'summary.md'), 'mine');
  expect((await command(['run', '--env', 'test', ...flags], { cwd })).code).toBe(2);
  expect(readdirSync(join(cwd, FOLDER)).sort()).toEqual(['notes.txt', 'report.unfinished', 'summary.md']);
  for (const other of ['shop/production', 'other/test'])
    expect(readdirSync(join(cwd, 'out/reports', other))).toHaveLength(5);
  expect(await command(['report', FOLDER], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('report.unfinished'),
  });
});

test.each([[['--shard', '1/2']], [['--shard', '2/2']], [[]]])(
  'after exit 2 with %j, no report above or below is taken in its place',
  async (flags) => {
    const cwd = project({}, { covered: [1], total: 2 });
    await command(['run', '--env', 'test', ...flags], { cwd });
    expect((await command(['report', FOLDER], { cwd })).code).toBe(2);
  },
);

test.each(['--dry-run', '--help'])('%s removes nothing', async (flag) => {
  const { cwd } = await command(['run', '--env', 'test', flag], { cwd: project() });
  expect(readdirSync(join(cwd, FOLDER))).toHaveLength(6);
});

test("another program's report.json stays", async () => {
  const { cwd } = await command(['run', '--report-dir', '.'], {
    cwd: folderWith({ 'report.json': '{"toolVersion":1}' }),
  });
  expect(readdirSync(cwd)).toEqual(['report.json']);
});

test('a merge that is refused leaves no earlier merge', async () => {
  const shard = (index) => ({ shards: { covered: [index], total: 2 }, ...sample({ [`GET /${index}`]: 'PPPPP' }) });
  const cwd = folderWith({ 'a.json': shard(1), 'b.json': shard(2) });
  const merge = async (other) => (await command(['report', 'a.json', other, '--report-dir', 'merged'], { cwd })).code;
  expect([await merge('b.json'), await merge('absent.json')]).toEqual([0, 2]);
  expect(readdirSync(join(cwd, 'merged'))).toEqual([]);
});

test('a closed terminal ends the run as Ctrl-C does, with reports in place of the earlier ones', async () => {
  const cwd = project();
  let running;
  const api = await recordingServer(() => {
    for (const stream of ['stdout', 'stderr']) running.child[stream].destroy();
    running.child.kill('SIGHUP');
  });
  const variables = { base_url: api.url, subscription_key: 'the-key', valid_token: 'the-token', requester_id: 'a' };
  running = startGatefive(['run', '--config', usersConfig(), '--report-dir', FOLDER, ...varFlags(variables)], { cwd });
  expect((await running.ended).code).toBe(130);
  expect(JSON.parse(readFileSync(join(cwd, FOLDER, 'report.json'), 'utf8')).interrupted).toBe(true);
  expect(existsSync(join(cwd, FOLDER, 'report.unfinished'))).toBe(false);
});
