import { describe, expect, test } from 'vitest';
import { generate } from '../../src/index.ts';
import { stockNewman } from '../support/processes.ts';
import { matrix } from '../support/runs.ts';
import { SHAPES } from './stacks/issuer.ts';
import { failuresOf, linesOf, resultOf } from './stacks/project.ts';
import { startShop } from './stacks/shop.ts';

/** No role guards the first three, the config holds back the cart's `success`, and the gate that of the profile. */
const UNUSUAL = ['GET /health', 'POST /signup', 'GET /me', 'DELETE /cart', 'PUT /me'];
const MADE_UP_ID = '2147483629';
const ORDER = 'GET /orders/{order_id}';

/** A run must leave the data as it found it. */
async function runOn(shop, flags, runner) {
  const before = await shop.data();
  const run = await shop.run(flags, runner);
  expect(await shop.data()).toEqual(before);
  return run;
}

function expectGreen({ code, report }) {
  expect([...linesOf(report, 'fail'), ...linesOf(report, 'inconclusive')]).toEqual([]);
  expect(code).toBe(0);
  const guarded = Object.entries(matrix(report)).filter(([operation]) => !UNUSUAL.includes(operation));
  expect(guarded).toHaveLength(13);
  expect(resultOf(report, 'PUT /me', 'success').skipCause).toBe('unsafe');
  for (const [operation, verdicts] of guarded) {
    // FastAPI parses a body before it checks the caller, so a harmless control may not show whose 403 it is.
    const { url, body } = resultOf(report, operation, 'pentest-only').exchange.request;
    // The pentest token gets 403 for any id that names nothing, so a made-up id cannot confirm a role check.
    const expected = url.includes(MADE_UP_ID) ? /PU/ : body === undefined ? /PP/ : /P[PU]/;
    expect(verdicts.slice(1, 3), operation).toMatch(expected);
  }
}

describe('a healthy shop', () => {
  test.each(Object.keys(SHAPES))('is green with %s', async (shape) => {
    expectGreen(await runOn(await startShop({ shape })));
  });

  test('is green without a key, once the config says so', async () => {
    const run = await runOn(await startShop({ hasKey: false, config: { gateway: { key: 'none' } } }));
    expectGreen(run);
    expect(resultOf(run.report, ORDER, 'invalid-key').verdict).toBe('skipped');
  });

  test('behind a gateway that only authenticates has no failure, once the config expects 403', async () => {
    const { report } = await runOn(await startShop({ checksRoles: false, config: { expect: { 'no-role': 403 } } }));
    expect(linesOf(report, 'fail')).toEqual([]);
    expect(resultOf(report, ORDER, 'no-role')).toMatchObject({ verdict: 'pass', status: 403 });
  });
});

describe('the five scenarios', () => {
  test.each([
    ['no-key-check', 'invalid-key', 'gateway', 16],
    // FastAPI rejects the upload's harmless form before any check, so that one operation is left in doubt.
    ['backend-open', 'invalid-backend-credential', 'backend', 17],
    ['no-role-check', 'pentest-only', 'backend', 1],
  ])('find %s with %s, and blame the %s', async (fault, scenario, layer, count) => {
    const shop = await startShop({ fault });
    const before = await shop.data();
    const { code, report } = await shop.run();
    // The config lets the cart's refusals be sent, and a broken check serves one.
    expect(await shop.data()).toEqual({ ...before, carts: expect.any(Object) });
    expect(failuresOf(report)).toMatchObject(Array(count).fill({ scenario, layer }));
    expect(code).toBe(1);
  });

  test.each(['none', 'own'])('name the operation that lacks its role check (writes=%s)', async (writes) => {
    const flags = ['--scenario', 'pentest-only', '--operation', '* /products**', '--var', `writes=${writes}`];
    const { report } = await runOn(await startShop({ fault: 'no-role-check' }), flags);
    expect(failuresOf(report)).toMatchObject([{ operation: 'DELETE /products/{product_id}' }]);
  });

  test('do not count the refusal of a gateway that only authenticates as its own', async () => {
    const { report } = await runOn(await startShop({ checksRoles: false }));
    expect(failuresOf(report)).toMatchObject(Array(15).fill({ scenario: 'no-role', layer: 'gateway' }));
  });
});

describe.each(['none', 'own'])('an extended run with writes=%s', (writes) => {
  const reportWith = async (fault, ...flags) =>
    (await runOn(await startShop({ fault }), ['--extended', '--var', `writes=${writes}`, ...flags])).report;

  test('has no failure on a healthy shop, and shows that orders are kept apart', async () => {
    const report = await reportWith();
    expect(linesOf(report, 'fail')).toEqual([]);
    expect(resultOf(report, ORDER, 'other-owner')).toMatchObject({ verdict: 'pass', unconfirmed: [] });
  });

  test("finds that a customer reads another's order, and blames no product", async () => {
    expect(failuresOf(await reportWith('bola'))).toEqual([
      { operation: ORDER, scenario: 'other-owner', layer: 'backend' },
    ]);
  });

  test("does not take an owner check's 403 for a role check", async () => {
    expect(matrix(await reportWith('owner-only', '--operation', ORDER))[ORDER][2]).toMatch(/[UFI]/);
  });

  test("finds that a customer has the admin's rights", async () => {
    expect(failuresOf(await reportWith('customer-is-admin', '--scenario', 'success,role:*'))).toEqual([
      { operation: 'POST /products', scenario: 'role:customer', layer: 'backend' },
      { operation: 'DELETE /products/{product_id}', scenario: 'role:customer', layer: 'backend' },
    ]);
  });
});

describe('Newman', () => {
  test("as the runner gives the direct runner's verdicts", async () => {
    const shop = await startShop({ fault: 'bola' });
    const flags = ['--extended', '--var', 'writes=own', '--operation', ORDER, '--operation', 'POST /orders/*/items'];
    const { report } = await runOn(shop, flags, 'newman');
    expect(resultOf(report, ORDER, 'other-owner').verdict).toBe('fail');
    expect(matrix(report)).toEqual(matrix((await runOn(shop, flags)).report));
  });

  test.each([
    [undefined, 0],
    ['no-role-check', 1],
  ])('by itself, on a shop with the fault %s, exits %i', async (fault, code) => {
    const shop = await startShop({ fault });
    const before = await shop.data();
    const { collection } = await generate({ config: shop.config });
    const ended = await stockNewman(collection, shop.variables);
    expect(ended.code, ended.stdout).toBe(code);
    expect(Number(/assertions\D+(\d+)/.exec(ended.stdout)[1])).toBeGreaterThan(70);
    expect(await shop.data()).toEqual(before);
  });
});
