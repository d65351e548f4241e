import { afterEach, expect, test, vi } from 'vitest';
import { federatedAssertion } from '../../src/run/federation.ts';
import { recordingServer } from '../support/servers.ts';

const JOB_TOKEN = 'the-job-token';
const GITHUB = { valid_client_assertion: 'github' };
const AZURE = { valid_client_assertion: 'azure-devops', service_connection: 'shared-id' };

afterEach(() => vi.unstubAllEnvs());

async function send({ method, url, headers }) {
  const response = await fetch(url, { method, headers });
  return { status: response.status, body: await response.text() };
}

/** A job on both CI systems, whose assertions come from a server on loopback. */
async function job(answer, changes = {}) {
  const server = await recordingServer(answer);
  const variables = {
    ACTIONS_ID_TOKEN_REQUEST_URL: `${server.url}/github?api-version=2.0`,
    ACTIONS_ID_TOKEN_REQUEST_TOKEN: JOB_TOKEN,
    SYSTEM_OIDCREQUESTURI: `${server.url}/azure`,
    SYSTEM_ACCESSTOKEN: JOB_TOKEN,
    ...changes,
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  return server.requests;
}

const ask = (variables, sender = send) => federatedAssertion('valid', (name) => variables[name], sender);

test.each([
  [GITHUB, 'value', 'GET /github?api-version=2.0&audience=api%3A%2F%2FAzureADTokenExchange'],
  [{ ...GITHUB, assertion_audience: 'a&b' }, 'value', 'GET /github?api-version=2.0&audience=a%26b'],
  [AZURE, 'oidcToken', 'POST /azure?api-version=7.1&serviceConnectionId=shared-id'],
  [{ ...AZURE, valid_service_connection: 'own' }, 'oidcToken', 'POST /azure?api-version=7.1&serviceConnectionId=own'],
])('with %j, each call fetches a new assertion', async (variables, field, request) => {
  const requests = await job(() => ({ status: 200, body: { [field]: `assertion-${requests.length}` } }));
  expect([await ask(variables), await ask(variables)]).toEqual(['assertion-1', 'assertion-2']);
  const [{ method, url, headers }] = requests;
  expect([`${method} ${url}`, headers.authorization]).toEqual([request, `Bearer ${JOB_TOKEN}`]);
});

test.each([undefined, 'a.ready.assertion', 'constructor'])('%s names no CI system', async (value) => {
  const requests = await job();
  expect([await ask({ valid_client_assertion: value }), requests]).toEqual([undefined, []]);
});

test.each([
  [GITHUB, { ACTIONS_ID_TOKEN_REQUEST_URL: '' }, 200, /REQUEST_URL is not set.*id-token: write/],
  [GITHUB, { ACTIONS_ID_TOKEN_REQUEST_URL: JOB_TOKEN }, 200, /REQUEST_URL is not a URL/],
  [AZURE, { SYSTEM_ACCESSTOKEN: '' }, 200, /SYSTEM_ACCESSTOKEN is not set.*System\.AccessToken/],
  [{ ...AZURE, service_connection: undefined }, {}, 200, /valid_service_connection is not set/],
  [AZURE, {}, 400, /answered 400.*a task of this job/],
  [GITHUB, {}, 200, /answered 200 without one/],
])('%j with %j and an answer of %i is an error with a remedy', async (variables, changes, status, wanted) => {
  await job(() => ({ status, body: { message: `Bad token ${JOB_TOKEN}` } }), changes);
  const { code, message, remedy } = await ask(variables).catch((error) => error);
  expect([code, `${message} ${remedy}`]).toEqual(['environment', expect.stringMatching(wanted)]);
  expect(message + remedy).not.toContain(JOB_TOKEN);
});

test('no answer is an error', async () => {
  await job();
  await expect(ask(GITHUB, async () => undefined)).rejects.toThrow('it did not answer');
});
