import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadEnvironment } from '../../src/config/environment.ts';
import { loadConfig } from '../../src/config/load.ts';
import { folderWith, ROOT, readData } from '../support/files.ts';
import { gatefive } from '../support/processes.ts';

// The fixtures are files of version 0.1.0. They never change: if a test fails, a release has broken its promise.

const fixture = (...path) => join(ROOT, 'test/released/fixtures', ...path);
const configs = readdirSync(fixture()).filter((name) => name.endsWith('.config.yaml'));

test.each(configs)('%s is read whole, and gives every request', async (name) => {
  expect(await loadConfig(fixture(name))).toMatchObject(readData(fixture(name)));
  const { code, stdout } = await gatefive(['generate', '--config', fixture(name)]);
  expect([code, stdout]).toEqual([0, expect.stringContaining('5 operations, 25 requests')]);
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
  const { code, stdout } = await gatefive(args);
  expect(stdout).toContain('http://127.0.0.1:7501/users/v2?');
  expect(stdout).toContain('http://127.0.0.1:7502/v2/search-users?');
  expect(code).toBe(0);
});

test('the lint baseline still accepts each of its findings', async () => {
  const args = ['lint', fixture('untidy.openapi.yaml'), '--baseline', fixture('lint-baseline.json')];
  const { code, stderr } = await gatefive(args);
  expect([code, stderr]).toEqual([0, expect.stringMatching(/accepts 4 findings\.\n$/)]);
});

/** What `gatefive report` makes of some of the fixtures. */
async function reported(...names) {
  const folder = folderWith();
  const { code } = await gatefive(['report', ...names.map((name) => fixture(name)), '--report-dir', folder]);
  return { code, report: readData(join(folder, 'report.json')) };
}

const saved = (name) => readData(fixture(name, 'report.json'));

test.each([
  ['whole', 1],
  ['shard-1', 1],
  ['shard-2', 3],
])('the report %s is read whole, and exits %i', async (name, code) => {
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
