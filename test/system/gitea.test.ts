import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startGitea } from './stacks/gitea.ts';
import { failuresOf, linesOf } from './stacks/project.ts';

/** Where a healthy Gitea does not serve a valid call. */
const KNOWN_FAILURES = [
  // These features are off.
  /\/(nodeinfo|signing-key\.\w+|push_mirrors(-sync)?)\b/,
  /\/(user|orgs\/\{org\}|repos\/\{owner\}\/\{repo\})\/hooks\b/,
  // It takes only a password.
  /\/users\/\{username\}\/tokens\b/,
  // They need a real hash.
  /\/git\/(blobs|tags|trees)\/\{sha\}/,
  // Gitea answers 500 for what does not exist.
  /\/actions\/jobs\/\{job_id\}\/logs|\/issues\/\{index\}\/pin\/\{position\}/,
];
const isKnown = (line) =>
  / (success|invalid-request) \(/.test(line) && KNOWN_FAILURES.some((pattern) => pattern.test(line));
const only = (...operations) => operations.flatMap((operation) => ['--operation', operation]);

test('a healthy Gitea serves most reads, fails only where it is known to, and loses and leaks nothing', async () => {
  const gitea = await startGitea();
  const before = await gitea.data();
  const { report, reports, stdout, stderr } = await gitea.run();
  expect.soft(await gitea.data()).toEqual(before);
  expect.soft(linesOf(report, 'fail').filter((line) => !isKnown(line))).toEqual([]);
  const served = report.results.filter(
    ({ operation, scenario, verdict }) => operation.startsWith('GET ') && scenario === 'success' && verdict === 'pass',
  );
  expect(served.length).toBeGreaterThanOrEqual(140);

  const written = readdirSync(reports).map((name) => readFileSync(join(reports, name), 'utf8'));
  for (const scope of ['/admin', '/user/actions', '/orgs/team/actions', '/repos/team/app/actions']) {
    // Gitea answers with the token that it gave the run.
    const { token } = await gitea.admin('GET', `${scope}/runners/registration-token`);
    expect(token).toMatch(/^\w{40}$/);
    expect([stdout, stderr, ...written].some((text) => text.includes(token))).toBe(false);
  }
  expect(served.filter(({ operation }) => operation.endsWith('/registration-token'))).toHaveLength(4);
});

test('a healthy Gitea gets no failure from the extended scenarios, on an eighth of its operations', async () => {
  const gitea = await startGitea();
  const before = await gitea.data();
  const { report } = await gitea.run(['--extended', '--shard', '1/8']);
  expect(linesOf(report, 'fail').filter((line) => !isKnown(line))).toEqual([]);
  expect(linesOf(report, 'pass').filter((line) => line.includes(' path-spelling (')).length).toBeGreaterThan(10);
  expect(await gitea.data()).toEqual(before);
});

const SAMPLE = ['GET /api/v1/admin/emails', 'GET /api/v1/repos/{owner}/{repo}', 'POST /api/v1/orgs'];

test.each([
  ['no-key-check', ['invalid-key'], SAMPLE],
  ['backend-open', ['invalid-backend-credential'], SAMPLE],
  ['no-role-check', ['no-role', 'pentest-only'], ['GET /api/v1/admin/emails']],
])('the fault %s fails %j', async (fault, scenarios, operations) => {
  const { code, report } = await (await startGitea({ fault })).run(only(...SAMPLE));
  expect(
    failuresOf(report)
      .map(({ operation, scenario }) => `${operation} ${scenario}`)
      .sort(),
  ).toEqual(operations.flatMap((operation) => scenarios.map((scenario) => `${operation} ${scenario}`)).sort());
  expect(code).toBe(1);
});
