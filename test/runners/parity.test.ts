import { expect, test } from 'vitest';
import { FAULTS } from '../../src/mock/faults.ts';
import { prepare, SET_UPS } from '../checks/set-ups.ts';
import { currentCollection, EXTENDED_FAULTS, OPERATIONS, OWNER_FAULTS } from '../checks/users.ts';
import { stockVerdicts } from '../support/processes.ts';
import { runWith } from '../support/runs.ts';
import { mockStack } from '../support/servers.ts';

// The direct runner, the Newman runner and stock Newman must agree, check by check. Other tests say what is right.

const judged = ({ results }) =>
  results.map(({ operation, scenario, verdict, reason, unconfirmed }) => ({
    operation,
    scenario,
    verdict,
    reason,
    unconfirmed,
  }));

/** Runs a fresh set-up in each way. Stock Newman shows a verdict's words in its test's name, or in the error. */
async function expectAgreement(start, { stock = true } = {}) {
  const inRunner = async (runner) => {
    const { values, options } = await start();
    return judged(await runWith(values, { ...options, runner }));
  };
  const inStock = async () => {
    const { values, options } = await start();
    return stockVerdicts(await currentCollection(options), values);
  };
  const [direct, newman, plain] = await Promise.all([inRunner('direct'), inRunner('newman'), stock && inStock()]);
  expect(newman).toEqual(direct);
  if (!plain) return direct;
  expect(plain.map(({ scenario, verdict }) => [scenario, verdict])).toEqual(
    direct.map(({ scenario, verdict }) => [scenario, verdict]),
  );
  const unsaid = direct.filter(
    ({ reason, unconfirmed }, index) => ![reason, ...unconfirmed].every((text) => plain[index].text.includes(text)),
  );
  expect(unsaid).toEqual([]);
  return direct;
}

const onMock = (faults, writes, options) => async () => ({
  values: { ...(await mockStack({ faults })).variables, writes },
  options,
});

// Newman is slow, so each run has five faults, one on each operation. These two take time, and have tests of their own.
const BASIC = Object.keys(FAULTS).filter(
  (fault) => !(fault in EXTENDED_FAULTS || fault in OWNER_FAULTS || /hangs|rate-limit/.test(fault)),
);
const NAMES = Object.keys(OPERATIONS);
const GROUPS = Array.from({ length: Math.ceil(BASIC.length / NAMES.length) }, (_, group) =>
  BASIC.slice(group * NAMES.length, (group + 1) * NAMES.length),
);

test.each(
  GROUPS.flatMap((faults) => [
    ['none', faults],
    ['own', faults.toReversed()],
  ]),
)('writes=%s, %s', async (writes, faults) => {
  const placed = faults.map((fault, index) => `${fault}:${NAMES[index]}`);
  // A script in stock Newman cannot see why a request got no answer.
  const results = await expectAgreement(onMock(placed, writes, { workers: 1 }), {
    stock: !faults.includes('backend-down'),
  });
  expect(
    results.filter(({ verdict }) => verdict === 'fail' || verdict === 'inconclusive').length,
  ).toBeGreaterThanOrEqual(faults.length - 1);
});

test.each(['none', 'own'])('the extended scenarios and all their faults, with writes=%s', async (writes) => {
  const faults = Object.keys({ ...EXTENDED_FAULTS, ...OWNER_FAULTS }).map((fault) => `${fault}:updateUser`);
  const results = await expectAgreement(
    onMock(faults, writes, { extended: true, operations: ['getUser', 'updateUser'] }),
  );
  const verdictsOf = (name) =>
    new Set(results.filter(({ operation }) => operation === OPERATIONS[name]).map(({ verdict }) => verdict));
  expect([...verdictsOf('getUser')]).toEqual(['pass']);
  expect(verdictsOf('updateUser')).toContain('fail');
});

// The others differ from these only in a claim, which the token rules' table covers.
const WRONG =
  /expired no_role|swapped|client secret|misspelt|writes=none|subscription key|base path|no backend_key|one identity|a waiver|in place of valid/;

test.each(SET_UPS.filter(([name]) => WRONG.test(name)))('%s', async (_, verdicts, setUp) => {
  expect(await expectAgreement(() => prepare(setUp))).toHaveLength(verdicts.length);
});
