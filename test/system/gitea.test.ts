import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { startGitea } from './stacks/gitea.ts';
import { failuresOf, linesOf, resultOf } from './stacks/project.ts';

vi.setConfig({ testTimeout: 600_000 });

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
const isKnown = (line) => line.includes(' success (') && KNOWN_FAILURES.some((pattern) => pattern.test(line));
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

test("an organisation that is named like the id of the run's own survives the clean-up", async () => {
  const gitea = await startGitea();
  const { id } = await gitea.admin('POST', '/orgs', { username: 'latest' });
  // Each of these takes an id itself, so their names are the ids that come after them.
  const count = 5;
  for (let n = 1; n <= count; n++) await gitea.admin('POST', '/orgs', { username: `${id + count + n}` });
  const before = await gitea.data();
  const { report } = await gitea.run([...only('POST /api/v1/orgs'), '--var', 'writes=own']);
  expect(resultOf(report, 'POST /api/v1/orgs', 'success')).toMatchObject({ verdict: 'pass', status: 201 });
  expect(await gitea.data()).toEqual(before);
});

// The shards together are the whole API. Apart, each is short, and a change is easier to trace.
test.each(['1/4', '2/4', '3/4', '4/4'])(
  'shard %s with writes=own loses nothing, and reports what it leaves',
  async (shard) => {
    const gitea = await startGitea();
    const before = await gitea.data();
    const { report } = await gitea.run(['--var', 'writes=own', '--shard', shard]);
    const after = await gitea.data();
    const missingFrom = (one, other) =>
      Object.entries(other).flatMap(([path, records]) =>
        records.filter((record) => !one[path].includes(record)).map((record) => `${path} ${record}`),
      );
    // Only a real write passes as confirmed.
    const isRealWrite = ({ operation, scenario, verdict, unconfirmed }) =>
      !operation.startsWith('GET ') && scenario === 'success' && verdict === 'pass' && unconfirmed.length === 0;
    expect(report.results.filter(isRealWrite)).not.toEqual([]);
    expect(missingFrom(after, before)).toEqual([]);
    // Gitea keeps a file's commit and a release's tag as side effects, of which no answer tells.
    const added = missingFrom(before, after).filter((record) => !/^\S+\/(commits|tags) /.test(record));
    const reportedTags = report.leftovers.flatMap(({ resource }) => resource.match(/gfv[a-z]+/g) ?? []);
    expect(added.filter((record) => !reportedTags.some((tag) => record.includes(tag)))).toEqual([]);
  },
);
