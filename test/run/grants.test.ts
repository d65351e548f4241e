import { decodeJwt } from 'jose';
import selfsigned from 'selfsigned';
import { describe, expect, test } from 'vitest';
import { report } from '../sites/layered.ts';
import { startSite } from '../sites/on-sockets.ts';
import { joined, reply, soundGateway } from '../sites/stack.ts';
import { PENTEST_ROLE, ROLE, signed } from '../sites/tokens.ts';
import { doubts, having, wordFor } from '../sites/verdicts.ts';
import { runCollection } from '../support/newman.ts';
import { recordingServer } from '../support/servers.ts';

const PASSWORD = 'p&ss w+rd=100%ü';
const FIRST_REFRESH_TOKEN = 'refresh-number-0';
const GRANTS = {
  valid_token: undefined,
  valid_client_id: 'app',
  valid_refresh_token: FIRST_REFRESH_TOKEN,
  pentest_token: undefined,
  pentest_client_id: 'app',
  pentest_username: 'pentester',
  pentest_password: PASSWORD,
  token_parameters: 'audience=https://api.example',
};

/** It wants an audience, and each of its refresh tokens works once. `seconds` is what it says that a token lasts. */
async function startIssuer(seconds = 3600) {
  const issued = { refreshTokens: [FIRST_REFRESH_TOKEN], grants: [] };
  const { url } = await recordingServer(({ body }) => {
    const form = Object.fromEntries(new URLSearchParams(body));
    const grant = (sub, role, more) => {
      issued.grants.push(form);
      return reply(200, { access_token: signed({ sub, roles: [role] }), expires_in: seconds, ...more });
    };
    if (form.audience !== 'https://api.example') return reply(403, { error: 'access_denied' });
    if (form.grant_type === 'client_credentials' && form.client_assertion) return grant('owner', ROLE);
    if (form.grant_type === 'password' && form.password === PASSWORD) return grant(form.username, PENTEST_ROLE);
    if (form.grant_type !== 'refresh_token' || form.refresh_token !== issued.refreshTokens.at(-1))
      return reply(400, { error: 'invalid_grant', error_description: `Refused ${body}` });
    issued.refreshTokens.push(`refresh-number-${issued.refreshTokens.length}`);
    return grant('owner', ROLE, { refresh_token: issued.refreshTokens.at(-1) });
  });
  return { ...issued, variables: { ...GRANTS, token_url: url } };
}

const runSite = async (site, variables) => (await startSite(site)).run(variables);
const runWords = (runner) => async (stack, variables) =>
  (await stack.run(variables, { runner, workers: 2 })).results.map(wordFor);
const WAYS = {
  'the direct runner': runWords('direct'),
  Newman: runWords('newman'),
  'stock Newman': async (stack, variables) =>
    (await runCollection(await stack.collection(), { ...stack.variables, ...variables })).tests.map(
      ({ verdict }) => verdict,
    ),
};

describe('the password and refresh grants', () => {
  test('are asked once, however many operations run', async () => {
    const { variables, grants } = await startIssuer();
    const { run } = await startSite(joined({ a: report(), b: report(), c: report() }));
    expect(doubts(await run(variables))).toEqual([]);
    expect(grants.map(({ grant_type }) => grant_type).sort()).toEqual(['password', 'refresh_token']);
  });

  test.each(Object.keys(WAYS))('are renewed with the rotated refresh token in %s', async (way) => {
    // Such a token is due for renewal as soon as it has arrived.
    const { variables, refreshTokens } = await startIssuer(0.001);
    const stack = await startSite(joined({ a: report(), b: report() }));
    expect(await WAYS[way](stack, variables)).toEqual(Array(10).fill('pass'));
    expect(refreshTokens.length).toBeGreaterThan(2);
  });

  test('leave no password or refresh token in a report, even where a server echoes them', async () => {
    const { variables, refreshTokens } = await startIssuer(0.001);
    const gateway = (request, forward) => {
      const answer = soundGateway(request, forward);
      return answer.status < 400
        ? answer
        : reply(answer.status, { ...answer.body, details: ['echo', PASSWORD, ...refreshTokens] });
    };
    const text = JSON.stringify((await runSite(report({ gateway }), variables)).results);
    expect(text).toContain('echo');
    expect(text).not.toMatch(/w\+rd|refresh-number/);
  });

  test.each([
    ['a wrong password', { pentest_password: 'not-the-password' }, 'invalid_grant'],
    ['a missing audience', { token_parameters: undefined }, 'access_denied'],
  ])('make %s inconclusive, with its code and no secret', async (_, changes, code) => {
    const run = await runSite(report(), { ...(await startIssuer()).variables, ...changes });
    expect(having(run, 'fail')).toEqual([]);
    expect(having(run, 'inconclusive').join()).toContain(code);
    expect(JSON.stringify(run.results)).not.toContain('not-the-password');
  });
});

test("an identity's own token_parameters are laid over the shared ones", async () => {
  const { variables, grants } = await startIssuer();
  const more = {
    token_parameters: 'audience=https://api.example&resource=all',
    pentest_token_parameters: 'resource=own',
  };
  await runSite(report(), { ...variables, ...more });
  expect(Object.fromEntries(grants.map(({ grant_type, resource }) => [grant_type, resource]))).toEqual({
    refresh_token: 'all',
    password: 'own',
  });
});

test.each([undefined, 'https://issuer.example/'])(
  "an assertion's audience is token_url, unless set (%s)",
  async (audience) => {
    const { variables, grants } = await startIssuer();
    const { cert, private: key } = await selfsigned.generate([{ name: 'commonName', value: 'app' }], { keyType: 'ec' });
    const client = {
      valid_refresh_token: undefined,
      valid_client_certificate: `${cert}\n${key}`,
      assertion_audience: audience,
    };
    expect(doubts(await runSite(report(), { ...variables, ...client }))).toEqual([]);
    const { client_assertion } = grants.find(({ grant_type }) => grant_type === 'client_credentials');
    expect(decodeJwt(client_assertion).aud).toBe(audience ?? variables.token_url);
  },
);
