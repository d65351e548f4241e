import { describe, expect, test } from 'vitest';
import { runSite } from '../sites/in-memory.ts';
import {
  backendChecksKey,
  backendChecksToken,
  cached,
  DOWNLOAD,
  firewall,
  outage,
  redirecting,
  report,
} from '../sites/layered.ts';
import { hasBadNote, notes } from '../sites/notes.ts';
import {
  BAD_BODY,
  checkKey,
  checkSignature,
  LACKS_ROLE,
  noRoleCheck,
  reply,
  soundBackend,
  soundGateway,
} from '../sites/stack.ts';
import { PENTEST_ROLE, tokenFor } from '../sites/tokens.ts';
import { byScenario, doubts, having, problems, resultOf, verdictsOf } from '../sites/verdicts.ts';

const failed = ({ results }) => results.filter(({ verdict }) => verdict === 'fail').map(({ scenario }) => scenario);
const NO_BACKEND = { backend_url: undefined, backend_key: undefined };

describe("a refusal is the gateway's only where that was shown", () => {
  test.each([
    ['no-role', backendChecksToken],
    ['invalid-key', backendChecksKey],
  ])("the backend's 401 is no confirmed pass of %s", async (scenario, site) => {
    const whole = await runSite(site());
    const narrowed = await runSite(site(), {}, { scenarios: [scenario] });
    const blind = await runSite(site(), NO_BACKEND);
    for (const run of [whole, narrowed, blind])
      expect.soft(['fail', 'unconfirmed']).toContain(byScenario(run)[scenario]);
    expect(resultOf(whole, scenario)).toMatchObject({ verdict: 'fail', finding: { layer: 'gateway' } });
  });

  test.each([
    ['verifies the signature', 'claims', []],
    ['only reads the claims', 'stated', ['unsigned-token', 'forged-token']],
  ])('a message that both layers use settles nothing, on a gateway that %s', async (_, source, failures) => {
    const site = report({
      gateway: (request, forward) =>
        checkKey(request) ??
        (request[source]?.roles.length > 0
          ? forward(request)
          : reply(401, { statusCode: 401, message: 'Unauthorized' })),
      backend: (request, serve) =>
        request.claims ? soundBackend(request, serve) : reply(401, { title: 'Unauthorized' }),
    });
    const run = await runSite(site, {}, { extended: true, config: { gateway: { message: 'Unauthorized' } } });
    expect(failed(run)).toEqual(failures);
    expect(doubts(run)).toHaveLength(failures.length);
  });
});

describe('a cache that starts empty', () => {
  test.each([
    ['before every check', 0, ['invalid-key', 'no-role', 'pentest-only']],
    ['between the key and the token', 1, ['no-role', 'pentest-only']],
    ["behind the gateway's checks", 2, ['pentest-only']],
    ["before the backend's role check", 3, ['pentest-only']],
    ['behind every check', 4, []],
  ])('is judged on the first run where it stands %s', async (_, position, failures) => {
    expect(failed(await runSite(cached(position)))).toEqual(failures);
  });

  test('is found by a run of the refusal alone, or leaves it unconfirmed', async () => {
    const run = await runSite(cached(1), {}, { scenarios: ['no-role'] });
    expect(['fail', 'unconfirmed']).toContain(byScenario(run)['no-role']);
  });
});

describe('a redirect', () => {
  test('that is the documented answer holds', async () => {
    expect(doubts(await runSite(redirecting(), {}, { extended: true }))).toEqual([]);
  });

  test.each([
    ['pentest-only', { backend: noRoleCheck }],
    [
      'no-role',
      { gateway: (request, forward) => checkKey(request) ?? (request.roles.length ? forward(request) : DOWNLOAD) },
    ],
  ])('that is given to a caller who should be refused fails %s', async (scenario, changes) => {
    expect(failed(await runSite(redirecting(changes)))).toEqual([scenario]);
  });

  test('that is not documented is no success', async () => {
    const run = await runSite(report({ serve: () => reply(302, undefined, { location: '/sign-in' }) }));
    expect(['fail', 'inconclusive']).toContain(byScenario(run).success);
  });
});

describe('what stands before the backend is not blamed on it', () => {
  const isPentest = ({ user }) => user === 'pentester';
  const AZURE =
    '<html><body><h1>403 Forbidden</h1><center>Microsoft-Azure-Application-Gateway/v2</center></body></html>';
  const UNKNOWN = '<!DOCTYPE html><html><body><h1>Access denied</h1><p>Reference 18.4f2a</p></body></html>';

  test.each([
    ["the gateway's own 500", outage, 'success'],
    ["the gateway's own 500 for one call", () => outage(isPentest), 'pentest-only'],
    ["a known firewall's page", () => firewall(AZURE), 'success'],
    ["a known firewall's page for one call", () => firewall(AZURE, isPentest), 'pentest-only'],
    ["an unknown firewall's page", () => firewall(UNKNOWN), 'success'],
  ])('%s is inconclusive', async (_, site, scenario) => {
    const run = await runSite(site());
    expect(having(run, 'fail')).toEqual([]);
    expect(byScenario(run)).toMatchObject({ [scenario]: 'inconclusive', 'pentest-only': 'inconclusive' });
  });

  test("an unknown firewall's 403 does not hide a missing role check", async () => {
    const run = await runSite({ ...firewall(UNKNOWN, isPentest), backend: (request, serve) => serve(request) });
    expect(byScenario(run)['pentest-only']).not.toBe('pass');
  });

  test("the backend's own 500 fails", async () => {
    const run = await runSite(report({ serve: () => reply(500, { error: 'The query failed.' }) }));
    expect(resultOf(run, 'success')).toMatchObject({ verdict: 'fail', finding: { layer: 'backend' } });
  });
});

describe('validation', () => {
  test.each([undefined, { success: [200, 201, 204, 404, 422] }])(
    'an undocumented 422 holds (expect: %j)',
    async (given) => {
      const site = notes();
      const serve = (request) => (hasBadNote(request) ? reply(422, { detail: 'No title.' }) : site.serve(request));
      const run = await runSite({ ...site, serve }, {}, { config: { expect: given } });
      expect(problems(run)).toEqual([]);
      expect(resultOf(run, 'success', 'POST').status).toBe(422);
    },
  );

  test('before the role check is not called a missing check, and holds with writes=own', async () => {
    const site = () =>
      notes({ backend: (request, serve) => (hasBadNote(request) ? BAD_BODY : soundBackend(request, serve)) });
    const { results } = await runSite(site());
    const accused = results.filter(
      ({ verdict, finding }) => verdict === 'fail' && finding.cause !== 'let-through:rejected',
    );
    expect(accused).toEqual([]);
    expect(verdictsOf({ results }, 'pentest-only')['POST /notes']).not.toBe('pass');
    expect(problems(await runSite(site(), { writes: 'own' }))).toEqual([]);
  });
});

describe('scopes', () => {
  const flows = { clientCredentials: { tokenUrl: '/token', scopes: { read: '', write: '' } } };
  const document = { components: { securitySchemes: { oauth: { type: 'oauth2', flows } } } };
  const TOKENS = {
    valid_token: tokenFor('owner', 'read', 'write'),
    role_read_token: tokenFor('reader', 'read'),
    role_write_token: tokenFor('writer', 'write'),
  };
  const [BOTH, EITHER] = [[{ oauth: ['read', 'write'] }], [{ oauth: ['read'] }, { oauth: ['write'] }]];

  test.each([
    ['one requirement', 'every', BOTH, []],
    ['one requirement', 'some', BOTH, ['role:read', 'role:write']],
    ['two requirements', 'some', EITHER, []],
    ['two requirements', 'every', EITHER, ['role:read', 'role:write']],
  ])('in %s, on a backend that wants %s scope', async (_, quantifier, security, failures) => {
    const backend = (request, serve) =>
      checkSignature(request) ??
      (['read', 'write'][quantifier]((scope) => request.roles.includes(scope)) ? serve(request) : LACKS_ROLE);
    const run = await runSite(report({ backend }, { security }), TOKENS, { document, extended: true });
    expect(failed(run)).toEqual(failures);
    expect(doubts(run)).toHaveLength(failures.length);
  });
});

test("a parser's 400 to a direct call is not blamed on the backend's role check", async () => {
  const site = notes();
  const isPentest = ({ roles }) => roles.includes(PENTEST_ROLE);
  site.gateway = (request, forward) =>
    isPentest(request) ? reply(403, { error: 'no' }) : soundGateway(request, forward);
  site.backend = (request, serve) => (request.json === undefined ? BAD_BODY : soundBackend(request, serve));
  const run = await runSite(site, {}, { operations: ['POST **'] });
  expect(resultOf(run, 'pentest-only')).toMatchObject({ verdict: 'inconclusive', finding: { layer: 'gateway' } });
});

test('a missing role check is not offered the line that would hide it', async () => {
  const site = { ...notes(), backend: noRoleCheck };
  const { verdict, fix } = resultOf(await runSite(site, {}, { operations: ['GET /notes'] }), 'pentest-only');
  expect([verdict, fix]).toEqual(['fail', undefined]);
});
