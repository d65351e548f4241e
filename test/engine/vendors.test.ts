import { describe, expect, test } from 'vitest';
import { VENDORS } from '../../src/engine/answers/vendors/vendors.ts';
import { GATEWAYS } from '../sites/gateways.ts';
import { runSite } from '../sites/in-memory.ts';
import { layers } from '../sites/layered.ts';
import { LACKS_ROLE } from '../sites/stack.ts';
import { matrix } from '../support/runs.ts';

const TOKEN_SCENARIOS = ['success', 'missing-token', 'wrong-scheme', 'unsigned-token', 'forged-token'];
const served = { status: 200, body: {} };

/** An imitation of one product. `behind` is what answers a call that passes its checks. */
async function runBehind(
  vendor,
  { gateway = { vendor }, checksRole = true, first, behind, variables, scenarios } = {},
) {
  const answers = GATEWAYS[vendor];
  const { keyHeader } = answers;
  const site = layers({
    gatewayFirst({ headers, user }) {
      if (first) return first;
      if (keyHeader && headers[keyHeader] !== 'the-gateway-key') {
        return headers[keyHeader] ? answers.badKey : answers.noKey;
      }
      if (!user) return headers.authorization ? answers.badToken : answers.noToken;
      if (user === 'stranger' && checksRole) return answers.noRole;
      return behind ?? (user === 'owner' ? served : LACKS_ROLE);
    },
  });
  const report = await runSite(
    site,
    { ...(!keyHeader && { subscription_key: undefined }), ...variables },
    { config: { gateway }, scenarios },
  );
  const resultOf = (id) => report.results.find(({ scenario }) => scenario === id);
  return { report, resultOf, verdicts: matrix(report)['GET /report'] };
}

describe.each(Object.keys(VENDORS))('%s', (vendor) => {
  const answers = GATEWAYS[vendor];
  const keyVerdict = (verdict) => (answers.keyHeader ? verdict : 'S');

  test('the one line suits a healthy gateway', async () => {
    expect((await runBehind(vendor)).verdicts).toBe(`${keyVerdict('P')}PPPP`);
    const { verdicts } = await runBehind(vendor, { scenarios: [...TOKEN_SCENARIOS, 'missing-key'] });
    expect(verdicts).toBe(`P${keyVerdict('P')}PPPP`);
  });

  test("its words confirm a token's refusal where the backend cannot be called", async () => {
    const variables = { backend_url: undefined, backend_key: undefined };
    const { verdicts } = await runBehind(vendor, { variables, scenarios: ['no-role', ...TOKEN_SCENARIOS] });
    expect(verdicts).toBe('PPPPPP');
  });

  test('an unknown route is inconclusive', async () => {
    const { verdicts, resultOf } = await runBehind(vendor, { first: answers.unknownRoute });
    expect(verdicts.slice(0, 4)).toBe(`${keyVerdict('I')}III`);
    expect(resultOf('no-role').finding.cause).toBe('unknown-route:gateway');
  });

  test('an unknown route is inconclusive where credentials are checked first', async () => {
    const { resultOf } = await runBehind(vendor, { behind: answers.unknownRoute });
    for (const id of ['pentest-only', 'success']) expect(resultOf(id).finding.cause).toBe('unknown-route:gateway');
  });

  test("its own failure is not the backend's answer", async () => {
    expect((await runBehind(vendor, { behind: answers.ownFailure })).verdicts.slice(2, 4)).toBe('II');
  });

  test("a missing role check fails, though the backend's 403 hides it", async () => {
    const { verdicts, resultOf } = await runBehind(vendor, { checksRole: false });
    expect(verdicts).toBe(`${keyVerdict('P')}FPPP`);
    expect(resultOf('no-role').finding.layer).toBe('gateway');
  });
});

describe('without the line', () => {
  const named = (vendor) => ({
    verdict: 'fail',
    fix: { path: ['gateway', 'vendor'], value: vendor },
  });

  test.each([
    ['aws', ['invalid-key', 'no-role']],
    ['kong', ['no-role']],
    ['apigee', ['no-role']],
    ['envoy', ['no-role']],
    ['tyk', ['invalid-key', 'no-role']],
  ])("%s's statuses fail %j, and the fix names it", async (vendor, scenarios) => {
    const { keyHeader } = GATEWAYS[vendor];
    const { report } = await runBehind(vendor, { gateway: keyHeader ? { keyHeader } : { key: 'none' } });
    expect(report.results.filter(({ verdict }) => verdict !== 'pass' && verdict !== 'skipped')).toMatchObject(
      scenarios.map((scenario) => ({ scenario, ...named(vendor) })),
    );
  });

  test.each(['aws', 'kong', 'apigee'])('%s does not get its key, and the fix names it', async (vendor) => {
    expect((await runBehind(vendor, { gateway: {} })).resultOf('success')).toMatchObject(named(vendor));
  });

  test('API Management gets its key in its default header', async () => {
    expect((await runBehind('apim', { gateway: {} })).verdicts).toBe('PPPPP');
  });
});

test("a backend's empty 404 behind Envoy is not an unknown route", async () => {
  const { unknownRoute } = GATEWAYS.envoy;
  const behind = { ...unknownRoute, headers: { ...unknownRoute.headers, 'x-envoy-upstream-service-time': '2' } };
  const { resultOf } = await runBehind('envoy', { behind, scenarios: ['success'] });
  expect(resultOf('success').finding.cause).not.toBe('unknown-route:gateway');
});
