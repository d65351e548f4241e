import { generateKeyPairSync } from 'node:crypto';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Provider from 'oidc-provider';
import { expect, test } from 'vitest';
import { generate } from '../../src/index.ts';
import {
  AUDIENCE,
  BACKEND_KEY,
  CLIENTS,
  PENTEST,
  SUBSCRIPTION_KEY,
  secretOf,
  USERS_ROLES,
} from '../../src/mock/accounts.ts';
import { createBackend } from '../../src/mock/backend.ts';
import { listener } from '../../src/mock/http.ts';
import { seedUsers } from '../../src/mock/users.ts';
import { folderWith, USERS_CONFIG } from '../support/files.ts';
import { stockNewman } from '../support/processes.ts';
import { matrix, RUNNERS, runWith } from '../support/runs.ts';
import { listening } from '../support/servers.ts';
import { refuse, startHaproxy } from './stacks/haproxy.ts';
import { freePorts, startServer, urlOf } from './stacks/processes.ts';

// A gateway and an issuer that we did not write, before the users backend.

const IDENTITIES = ['valid', 'no_role', 'pentest'];
const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });

async function startIssuer() {
  const server = createServer();
  const url = `http://127.0.0.1:${await listening(server)}`;
  const provider = new Provider(url, {
    jwks: { keys: [privateKey.export({ format: 'jwk' })] },
    cookies: { keys: ['unused'] },
    ttl: { ClientCredentials: 600 },
    clients: IDENTITIES.map((id) => ({
      client_id: id,
      client_secret: secretOf(id),
      grant_types: ['client_credentials'],
      redirect_uris: [],
      response_types: [],
    })),
    features: {
      devInteractions: { enabled: false },
      clientCredentials: { enabled: true },
      resourceIndicators: {
        enabled: true,
        defaultResource: () => AUDIENCE,
        getResourceServerInfo: () => ({ scope: 'users', audience: AUDIENCE, accessTokenFormat: 'jwt' }),
      },
    },
    extraTokenClaims: (_, token) => ({ roles: CLIENTS[token.clientId].roles }),
  });
  server.on('request', provider.callback());
  return url;
}

function gatewayRules(keyFile, without) {
  const badToken = refuse('Unauthorized. Access token is missing or invalid.');
  const checks = {
    key: `${refuse('Wrong key.')} unless { req.hdr(apim-subscription-key) -m str ${SUBSCRIPTION_KEY} }`,
    signature: `${badToken} unless { http_auth_bearer,jwt_verify(RS256,"${keyFile}") -m int eq 1 }`,
    expiry: `${badToken} unless { http_auth_bearer,jwt_payload_query('$.exp','int'),sub(txn.now) -m int gt 0 }`,
    audience: `${badToken} unless { http_auth_bearer,jwt_payload_query('$.aud') -m str ${AUDIENCE} }`,
    role: `${badToken} unless { http_auth_bearer,jwt_payload_query('$.roles[0]') -m str ${[...USERS_ROLES, PENTEST].join(' ')} }`,
  };
  return [
    'http-request set-var(txn.now) date()',
    ...Object.entries(checks).flatMap(([name, rule]) => (name === without ? [] : rule)),
    'http-request set-path /v2/search-users if METH_GET { path /users/v2 }',
    'http-request replace-path ^/users/v2(.*) /v2/users\\1',
    `http-request set-header functions-key ${BACKEND_KEY}`,
  ];
}

async function startStack(without) {
  const issuer = { url: await startIssuer(), publicKey };
  const users = seedUsers();
  const backendPort = await listening(
    createServer(listener(createBackend({ issuer, users, credential: 'key', hasFault: () => false }))),
  );
  const keyFile = join(folderWith({ 'key.pem': publicKey.export({ type: 'spki', format: 'pem' }) }), 'key.pem');
  const base_url = await startHaproxy(gatewayRules(keyFile, without), backendPort);
  const clients = IDENTITIES.flatMap((id) => [
    [`${id}_client_id`, id],
    [`${id}_client_secret`, secretOf(id)],
  ]);
  const variables = {
    ...Object.fromEntries(clients),
    base_url,
    backend_url: `http://127.0.0.1:${backendPort}`,
    subscription_key: SUBSCRIPTION_KEY,
    backend_key: BACKEND_KEY,
    token_url: `${issuer.url}/token`,
    token_scope: 'users',
    token_auth: 'basic',
    requester_id: 'gatefive',
    writes: 'own',
  };
  return { variables, users };
}

test.each([
  [undefined, 'PPPPP', 0],
  ['key', 'FPPPP', 1],
  ['role', 'PFPPP', 1],
])('HAProxy without the check %s gives %s for every operation', async (without, verdicts, newmanCode) => {
  const { variables, users } = await startStack(without);
  expect(Object.values(matrix(await runWith(variables)))).toEqual(Array(5).fill(verdicts));
  const { collection } = await generate({ config: USERS_CONFIG, operations: ['searchUsers', 'deleteUser'] });
  expect((await stockNewman(collection, variables)).code).toBe(newmanCode);
  expect(users).toEqual(seedUsers());
});

test.each([
  [undefined, 'PPPPPP'],
  ['signature', 'PPPPFF'],
])('the derived token checks against HAProxy without the check %s give %s', async (without, verdicts) => {
  const scenarios = ['success', 'missing-key', 'missing-token', 'wrong-scheme', 'unsigned-token', 'forged-token'];
  const report = await runWith((await startStack(without)).variables, { operations: ['searchUsers'], scenarios });
  expect(matrix(report)).toEqual({ 'GET /users/v2': verdicts });
});

// HAProxy matches the path as it was written, and FastAPI's router takes it decoded.
test.each([
  ['guards a prefix', 'if { path_beg /internal/ } !signed_in', 'fail'],
  ['guards all that it does not open', 'if !{ path /openapi.json } !signed_in', 'pass'],
])('path-spelling on a rule that %s', async (_, condition, verdict) => {
  const [backendPort] = await freePorts(1);
  await startServer('uvicorn', ['ledger:app', '--host', '127.0.0.1', '--port', `${backendPort}`], backendPort, {
    cwd: fileURLToPath(new URL('stacks', import.meta.url)),
    env: { PYTHONDONTWRITEBYTECODE: '1' },
  });
  const rules = ['acl signed_in http_auth_bearer -m str the-token', `${refuse('Sign in first.')} ${condition}`];
  const base_url = await startHaproxy(rules, backendPort);
  const config = { description: `${base_url}/openapi.json`, gateway: { key: 'none' } };
  const options = {
    config: join(folderWith({ 'config.yaml': config }), 'config.yaml'),
    scenarios: ['success', 'missing-token', 'path-spelling'],
  };
  const variables = { base_url, backend_url: urlOf(backendPort), valid_token: 'the-token' };
  for (const runner of RUNNERS) {
    const { results } = await runWith(variables, { ...options, runner });
    expect(results.map((result) => result.verdict)).toEqual(['pass', 'pass', verdict]);
    if (verdict === 'fail')
      expect(results[2]).toMatchObject({
        finding: { cause: 'path-spelling' },
        curl: expect.stringContaining('/%69nternal/export'),
      });
  }
  expect((await stockNewman((await generate(options)).collection, variables)).code).toBe(verdict === 'fail' ? 1 : 0);
});
