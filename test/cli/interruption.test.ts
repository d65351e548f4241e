import { join } from 'node:path';
import { expect, test } from 'vitest';
import { notes } from '../sites/notes.ts';
import { startSite } from '../sites/on-sockets.ts';
import { readData } from '../support/files.ts';
import { startGatefive, varFlags } from '../support/processes.ts';
import { RUNNERS } from '../support/runs.ts';

/** Starts a run of the notes' writes. `onServe` may press Ctrl-C, and gives true to leave the call unanswered. */
async function startRun(runner, writes, onServe) {
  const site = notes();
  const serve = (request) => (onServe(request, running.child) ? new Promise(() => {}) : site.serve(request));
  const { configFile, variables } = await startSite({ ...site, serve });
  const flags = [
    '--runner',
    runner,
    '--workers',
    '1',
    '--timeout',
    '3600',
    '--report-dir',
    'reports',
    '--operation',
    '!GET **',
  ];
  const running = startGatefive(['run', '--config', configFile, ...flags, ...varFlags({ ...variables, writes })]);
  return { ...(await running.ended), data: site.data };
}

const pressOnce = (child) => void (child.killed || child.kill('SIGINT'));

test('Ctrl-C removes the test data, writes the partial report and exits 130', async () => {
  const { code, cwd, data } = await startRun(
    'newman',
    'own',
    ({ method }, child) => method === 'POST' && pressOnce(child),
  );
  const report = readData(join(cwd, 'reports/report.json'));
  expect([code, data]).toEqual([130, notes().data]);
  expect(report).toMatchObject({ interrupted: true, leftovers: [], summary: { fail: 0 } });
  expect(report.results).toHaveLength(15);
  expect(report.results.at(-1).finding.cause).toBe('interrupted');
});

test('Ctrl-C does not wait for a server that hangs, when there is nothing to remove', async () => {
  expect((await startRun('newman', 'none', (_, child) => pressOnce(child) ?? true)).code).toBe(130);
});

test.each(RUNNERS)('a second Ctrl-C leaves at once, and names what stays (%s)', async (runner) => {
  const { code, stderr, data } = await startRun(runner, 'own', ({ method, segments: [, id] }, child) => {
    if (method !== 'DELETE' || id.length > 3) return false;
    // Two that come within a second count as one press.
    const pressing = setInterval(() => child.kill('SIGINT'), 300);
    child.on('close', () => clearInterval(pressing));
    return true;
  });
  const stayed = [...data.keys()].filter((id) => id !== '7');
  expect([code, stayed.length > 0]).toEqual([130, true]);
  expect(stderr.match(/(?<=Left behind: \/notes\/)\d+/g).sort()).toEqual(stayed);
});
