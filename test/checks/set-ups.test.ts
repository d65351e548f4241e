import { expect, test } from 'vitest';
import { matrix, runWith } from '../support/runs.ts';
import { prepare, READ, SET_UPS } from './set-ups.ts';

test('with no roles in the config, a role that only no_role shares with valid is not taken for a default one', async () => {
  const { values, options } = await prepare({ config: { roles: undefined }, tokens: { no_role: { roles: [READ] } } });
  expect((await runWith(values, options)).results[1].finding.cause).toMatch(/^identity:no_role:holds a role/);
});

test.each(SET_UPS)('%s gives %s', async (_, verdicts, setUp) => {
  const { users, before, values, options } = await prepare(setUp);
  const report = await runWith(values, options);
  expect(Object.values(matrix(report))).toEqual([verdicts]);
  const [cause] = report.results.flatMap(({ finding, skipCause }) => finding?.cause ?? skipCause ?? []);
  expect(cause).toEqual(setUp.cause instanceof RegExp ? expect.stringMatching(setUp.cause) : setUp.cause);
  expect([users, report.leftovers]).toEqual([before, []]);
});
