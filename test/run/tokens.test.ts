import { createHash, X509Certificate } from 'node:crypto';
import { join } from 'node:path';
import { jwtVerify } from 'jose';
import { generate as makeCertificate } from 'selfsigned';
import { expect, test } from 'vitest';
import { generate } from '../../src/index.ts';
import { CLIENTS } from '../../src/mock/accounts.ts';
import { folderWith, USERS_CONFIG } from '../support/files.ts';
import { runCollection } from '../support/newman.ts';
import { matrix, runWith } from '../support/runs.ts';
import { mockStack, recordingServer } from '../support/servers.ts';

const SEARCH = { operations: ['searchUsers'] };

/** An issuer that records what it is asked, and signs with the mock's key. */
async function issuerFor(mock) {
  const server = await recordingServer(async (request) => {
    request.form = Object.fromEntries(new URLSearchParams(request.body));
    request.client = request.form.client_id ?? atob(request.headers.authorization.slice(6)).split(':')[0];
    const access_token = await mock.issuer.sign({ roles: CLIENTS[request.client].roles });
    return { status: 200, body: { access_token, expires_in: 3600 } };
  });
  return { ...server, variables: { ...mock.variables, token_url: server.url } };
}

test('there is one token request an identity, however many workers there are', async () => {
  const issuer = await issuerFor(await mockStack());
  const report = await runWith(issuer.variables, { workers: 5 });
  expect(report.summary.pass).toBe(25);
  expect(issuer.requests.map(({ client }) => client).sort()).toEqual(['no_role', 'pentest', 'valid']);
});

test('a ready token, a federated assertion and HTTP Basic work in run and in stock Newman', async () => {
  const mock = await mockStack();
  const issuer = await issuerFor(mock);
  const variables = {
    ...issuer.variables,
    token_auth: 'basic',
    valid_token: `Bearer ${await mock.issuer.sign(CLIENTS.valid)}`,
    no_role_client_secret: undefined,
    no_role_client_assertion: 'from.another.issuer',
    pentest_client_secret: 'a+b:c',
    pentest_scope: 'own-scope',
  };
  expect(matrix(await runWith(variables, SEARCH))).toEqual({ 'GET /users/v2': 'PPPPP' });
  const { collection } = await generate({ config: USERS_CONFIG, ...SEARCH });
  expect((await runCollection(collection, variables)).failed).toBe(false);

  const asked = (name) => issuer.requests.filter(({ client }) => client === name);
  const federated = {
    grant_type: 'client_credentials',
    scope: variables.token_scope,
    client_id: 'no_role',
    client_assertion_type: 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer',
    client_assertion: 'from.another.issuer',
  };
  const basic = [`Basic ${btoa('pentest:a%2Bb%3Ac')}`, { grant_type: 'client_credentials', scope: 'own-scope' }];
  expect(asked('valid')).toEqual([]);
  expect(asked('no_role').map(({ form }) => form)).toEqual([federated, federated]);
  expect(asked('pentest').map(({ headers, form }) => [headers.authorization, form])).toEqual([basic, basic]);
});

test('a certificate gives the assertion that Entra ID asks for', async () => {
  const issuer = await issuerFor(await mockStack());
  const pems = await makeCertificate([{ name: 'commonName', value: 'valid' }], { algorithm: 'sha256' });
  const variables = {
    ...issuer.variables,
    valid_client_secret: undefined,
    valid_client_certificate: join(folderWith({ 'valid.crt': pems.cert }), 'valid.crt'),
    valid_client_certificate_key: pems.private,
  };
  expect((await runWith(variables, SEARCH)).summary.pass).toBe(5);

  const certificate = new X509Certificate(pems.cert);
  const { form } = issuer.requests.find(({ client }) => client === 'valid');
  const wanted = { issuer: 'valid', subject: 'valid', audience: issuer.url, requiredClaims: ['jti', 'nbf', 'iat'] };
  const { payload, protectedHeader } = await jwtVerify(form.client_assertion, certificate.publicKey, wanted);
  const thumbprint = createHash('sha256').update(certificate.raw).digest('base64url');
  expect(protectedHeader).toEqual({ alg: 'PS256', typ: 'JWT', 'x5t#S256': thumbprint });
  expect(payload.exp - payload.iat).toBeLessThanOrEqual(600);

  const keyless = runWith({ ...variables, valid_client_certificate_key: undefined }, SEARCH);
  await expect(keyless).rejects.toMatchObject({
    code: 'environment',
    message: expect.stringMatching(/valid_client_certificate/),
  });
});

test("an issuer's refusal is shown with its code and a remedy, and without its prose", async () => {
  const mock = await mockStack();
  const issuer = await recordingServer(() => ({
    status: 400,
    body: { error: 'invalid_grant', error_description: 'AADSTS501051: private words' },
  }));
  const valid_token = await mock.issuer.sign(CLIENTS.valid);
  const report = await runWith({ ...mock.variables, valid_token, token_url: issuer.url }, SEARCH);
  expect(matrix(report)).toEqual({ 'GET /users/v2': 'PIIPP' });
  expect(report.results[1].reason).toMatch(/AADSTS501051.*decoy role/);
  expect(JSON.stringify(report)).not.toContain('private words');
});

test('a throttled token request is repeated, and a redirected one is not followed', async () => {
  const mock = await mockStack();
  const elsewhere = await recordingServer();
  const issuer = await recordingServer(() =>
    issuer.requests.length === 1
      ? { status: 429, headers: { 'retry-after': '0' } }
      : { status: 307, headers: { location: elsewhere.url } },
  );
  const report = await runWith({ ...mock.variables, token_url: issuer.url }, { ...SEARCH, scenarios: ['success'] });
  expect([report.results[0].finding.cause, issuer.requests.length]).toEqual(['token:valid', 2]);
  expect(elsewhere.requests).toEqual([]);
});

test('single-role identities stand in for a missing valid one', async () => {
  const { variables } = await mockStack();
  const report = await runWith({ ...variables, valid_client_id: undefined, role_users_write_all_client_id: undefined });
  expect(Object.values(matrix(report))).toEqual(['PPPPP', 'IUUII', 'PPPPP', 'IUUII', 'PPPUP']);
});
