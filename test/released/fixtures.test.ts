import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadEnvironment } from '../../src/config/environment.ts';
import { loadConfig } from '../../src/config/load.ts';
import { lint } from '../../src/index.ts';
import { loadPlan } from '../../src/plan/load.ts';
import { command } from '../support/command.ts';
import { folderWith, ROOT, readData } from '../support/files.ts';
import { varFlags } from '../support/processes.ts';
import { runWith } from '../support/runs.ts';
import { mockStack } from '../support/servers.ts';

// The fixtures are files that releases wrote or read. They never change: if a test fails, a promise is broken.

const first = (...path) => join(ROOT, 'test/released/fixtures', ...path);
const second = (...path) => join(ROOT, 'test/released/second/fixtures', ...path);

describe.each([
  ['the first release', first, { whole: 1, 'shard-1': 1, 'shard-2': 3 }],
  ['the second release', second, { whole: 0, 'shard-1': 3, 'shard-2': 1 }],
])('%s', (_, fixture, exits) => {
  const configs = readdirSync(fixture()).filter((name) => name.endsWith('.config.yaml'));

  test.each(configs)('%s is read whole, and gives every operation', async (name) => {
    expect(await loadConfig(fixture(name))).toMatchObject(readData(fixture(name)));
    const { operations } = await loadPlan({ config: fixture(name), extended: false });
    expect(operations.map(({ checks }) => checks.length)).toEqual([5, 5, 5, 5, 5]);
  });

  test.each(readdirSync(fixture('environments')))('%s is read whole', (name) => {
    const { name: own, values } = readData(fixture('environments', name));
    const environment = loadEnvironment(fixture('environments', name), {}, {}, []);
    const enabled = values.filter((entry) => entry.enabled);
    expect(environment.name).toBe(own);
    expect([...environment.variables]).toEqual(enabled.map(({ key, value }) => [key, value]));
    expect([...environment.secret]).toEqual(enabled.filter(({ type }) => type === 'secret').map(({ key }) => key));
  });

  test('a config and the environment beside it give a run its addresses', async () => {
    const args = ['run', '--config', fixture('every-key.config.yaml'), '--env', 'local', '--dry-run'];
    const { code, stdout } = await command(args);
    expect(stdout).toContain('http://127.0.0.1:7501/users/v2?');
    expect(stdout).toContain('http://127.0.0.1:7502/v2/search-users?');
    expect(code).toBe(0);
  });

  /** What `gatefive report` makes of some of the fixtures. */
  async function reported(...names) {
    const folder = folderWith();
    const { code } = await command(['report', ...names.map((name) => fixture(name)), '--report-dir', folder]);
    return { code, report: readData(join(folder, 'report.json')) };
  }

  const saved = (name) => readData(fixture(name, 'report.json'));

  test.each(Object.entries(exits))('the report %s is read whole, and exits %i', async (name, code) => {
    expect(await reported(name)).toMatchObject({ code, report: saved(name) });
  });

  test('the two shards merge into the report of the whole run, with every result as it was saved', async () => {
    const { code, report } = await reported('shard-2', 'shard-1');
    const { api, summary, scenarios, operations, results } = saved('whole');
    const parts = [...saved('shard-1').results, ...saved('shard-2').results];
    const sameCheck = (one) => parts.find((part) => part.operation === one.operation && part.scenario === one.scenario);
    expect(report).toMatchObject({ api, summary, scenarios, operations, results: results.map(sameCheck) });
    expect([code, report.shards]).toEqual([1, { covered: [1, 2], total: 2 }]);
  });
});

test("the first release's lint baseline still accepts each of its findings", async () => {
  const description = first('untidy.openapi.yaml');
  expect(await lint({ description })).toHaveLength(4);
  expect(await lint({ description, baseline: first('lint-baseline.json') })).toEqual([]);
});

describe('a project of the second release, whose files have no mark', () => {
  const FAULTS = [
    'backend-no-role-check:getUser',
    'gateway-answers-403:createUser',
    'backend-no-credential-check:updateUser',
  ];

  function project() {
    const cwd = folderWith();
    cpSync(second(), cwd, { recursive: true });
    return cwd;
  }

  /** Whether each of the fixture's files in a folder is still there, under its own name or another. */
  function isAllKept(cwd, folder) {
    const textsIn = (path) => readdirSync(path).map((name) => readFileSync(join(path, name), 'utf8'));
    const present = textsIn(join(cwd, folder));
    return textsIn(second(folder)).every((text) => present.includes(text));
  }

  test('its baseline still excuses its three results, and a run may go where its reports are', async () => {
    const { variables } = await mockStack({ faults: FAULTS });
    const cwd = project();
    const flags = ['--env', 'local', '--baseline', 'known.json', '--report-dir', 'whole', '--runner', 'direct'];
    const { code } = await command(['run', '--config', 'example.config.yaml', ...flags, ...varFlags(variables)], {
      cwd,
    });
    const { results } = readData(join(cwd, 'whole/report.json'));
    expect(results.filter(({ known }) => known)).toHaveLength(3);
    expect([code, isAllKept(cwd, 'whole')]).toEqual([0, true]);
  });

  test('the library takes that baseline as an option', async () => {
    const { variables } = await mockStack({ faults: FAULTS });
    const options = { config: second('example.config.yaml'), env: { name: 'local', values: variables } };
    const { results } = await runWith({}, { ...options, baseline: second('known.json') });
    expect(results.filter(({ known }) => known)).toHaveLength(3);
  });

  test('its collection can be generated again', async () => {
    const cwd = project();
    const args = ['generate', '--config', 'example.config.yaml', '--out', 'generated'];
    expect((await command(args, { cwd })).code).toBe(0);
    expect((await command([...args, '--check'], { cwd })).code).toBe(0);
    expect(isAllKept(cwd, 'generated')).toBe(true);
  });
});
