import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readData } from '../support/files.ts';
import { gatefive } from '../support/processes.ts';

const reportOf = ({ cwd }) => readData(join(cwd, 'out/reports/users/demo/report.json'));

test("the demo passes 25 checks, whatever the user's own variables say", async () => {
  const demo = await gatefive(['demo'], { env: { GATEFIVE_SUBSCRIPTION_KEY: 'for-another-api' } });
  expect(demo.code).toBe(0);
  expect(reportOf(demo).summary).toEqual({ pass: 25, fail: 0, inconclusive: 0, skipped: 0, unconfirmed: 0 });
});

test("a fault fails its own scenario in the demo's report, and nothing else", async () => {
  const demo = await gatefive(['demo', '--fault', 'everything-401']);
  const failed = reportOf(demo).results.filter(({ verdict }) => verdict === 'fail');
  expect(failed.map((result) => result.scenario)).toEqual(Array(5).fill('success'));
  expect(demo.code).toBe(1);
});
