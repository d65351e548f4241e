import { describe, expect, test } from 'vitest';
import { startSite } from '../sites/on-sockets.ts';
import { PASSWORDS, signingIn } from '../sites/sessions.ts';
import { doubts, verdictsOf } from '../sites/verdicts.ts';
import { runCollection } from '../support/newman.ts';
import { RUNNERS } from '../support/runs.ts';

// test/engine/sign-in.test.ts has the kinds of sign-in. These are about what each runner adds: workers, and a cookie jar.

async function started(kind, options) {
  const site = signingIn(kind, options);
  return { ...(await startSite(site, { config: site.config })), signIns: site.signIns };
}

describe.each(RUNNERS)('with the %s runner and several workers', (runner) => {
  test('each identity signs in once, and a wrong password is tried once', async () => {
    const { run, signIns } = await started('a cookie and a CSRF value');
    const report = await run({ ...PASSWORDS, no_role_password: 'wrong' }, { runner, workers: 3 });
    expect(signIns.toSorted()).toEqual(['owner', 'pentester', 'stranger']);
    expect(Object.values(verdictsOf(report, 'no-role'))).toEqual(Array(3).fill('inconclusive'));
    expect(doubts(report)).toHaveLength(3);
  });

  test('a session that ends is renewed once', async () => {
    const { run, signIns } = await started('a cookie', { endsAt: '/third' });
    const report = await run(PASSWORDS, { runner, workers: 2, scenarios: ['success'] });
    expect([doubts(report), signIns]).toEqual([[], ['owner', 'owner']]);
  });
});

test('stock Newman takes the cookie of a 302, and does not follow it', async () => {
  const { collection, variables, signIns, calls } = await started('a cookie with a redirect');
  const { tests } = await runCollection(await collection({ operations: ['!GET /third'] }), {
    ...variables,
    ...PASSWORDS,
  });
  expect(tests.map(({ verdict }) => verdict)).toEqual(Array(10).fill('pass'));
  expect(signIns.toSorted()).toEqual(['owner', 'pentester', 'stranger']);
  expect(calls.filter(({ path, headers }) => path === '/home' || (path === '/auth/login' && headers.cookie))).toEqual(
    [],
  );
});
