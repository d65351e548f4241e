import { expect, test } from 'vitest';
import { startGitea } from './stacks/gitea.ts';
import { resultOf } from './stacks/project.ts';

test("an organisation that is named like the id of the run's own survives the clean-up", async () => {
  const gitea = await startGitea();
  const { id } = await gitea.admin('POST', '/orgs', { username: 'latest' });
  // Each of these takes an id itself, so their names are the ids that come after them.
  const count = 5;
  for (let n = 1; n <= count; n++) await gitea.admin('POST', '/orgs', { username: `${id + count + n}` });
  const before = await gitea.data();
  const { report } = await gitea.run(['--operation', 'POST /api/v1/orgs', '--var', 'writes=own']);
  expect(resultOf(report, 'POST /api/v1/orgs', 'success')).toMatchObject({ verdict: 'pass', status: 201 });
  expect(await gitea.data()).toEqual(before);
});

// The shards together are the whole API. Each check makes its own records, so all five scenarios on all of it would take long.
test.each([['1/4', []], ...['2/4', '3/4', '4/4'].map((shard) => [shard, ['--scenario', 'pentest-only,success']])])(
  'shard %s with writes=own loses nothing, and reports what it leaves',
  async (shard, flags) => {
    const gitea = await startGitea();
    const before = await gitea.data();
    const { report } = await gitea.run(['--var', 'writes=own', '--shard', shard, ...flags]);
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
