import { readFileSync, rmSync } from 'node:fs';
import { createServer as createHttpsServer } from 'node:https';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { makeCertificates } from '../../src/mock/certificates.ts';
import { readData, USERS_CONFIG, usersConfig } from '../support/files.ts';
import { matrix, RUNNERS, runWith } from '../support/runs.ts';
import { listening, mockStack, recordingServer } from '../support/servers.ts';

const row = (report) => matrix(report)['GET /users/v2'];

async function closedPort() {
  const server = createServer();
  const port = await listening(server);
  await new Promise((closed) => server.close(closed));
  return port;
}

describe.each(RUNNERS)('with the %s runner', (runner) => {
  const SEARCH = { operations: ['searchUsers'], runner };

  test.each([
    ['key', [], 'PPPPP'],
    ['key', ['backend-no-credential-check'], 'PPPPF'],
    ['certificate', [], 'PPPPP'],
    ['certificate', ['backend-no-credential-check'], 'PPPPF'],
    ['ip', [], 'PPUPP'],
    ['ip', ['backend-no-credential-check'], 'PPUPF'],
  ])('a backend with the credential %s and the faults %j gives %s', async (backendCredential, faults, verdicts) => {
    const mock = await mockStack({ backendCredential, faults });
    expect(row(await runWith(mock.variables, { ...SEARCH, caFile: mock.caFile }))).toBe(verdicts);
  });

  test('a backend key can go in the query', async () => {
    const { variables } = await mockStack();
    const backend = await recordingServer(({ url }) => ({
      status: new URL(url, 'http://x').searchParams.get('code') === 'a+b/c==' ? 200 : 401,
    }));
    const config = usersConfig({ backend: { ...readData(USERS_CONFIG).backend, keyQuery: 'code' } });
    const scenarios = ['success', 'invalid-backend-credential'];
    const report = await runWith(
      { ...variables, backend_url: backend.url, backend_key: 'a+b/c==' },
      { ...SEARCH, config, scenarios },
    );
    expect(row(report)).toBe('PP');
    expect(
      backend.requests.filter(({ headers }) => headers['functions-key'] || headers['apim-subscription-key']),
    ).toEqual([]);
  });

  test('no connection is inconclusive, unless the backend is meant to be unreachable', async () => {
    const variables = { ...(await mockStack()).variables, backend_url: `http://127.0.0.1:${await closedPort()}` };
    const report = await runWith({ ...variables, backend_key: undefined }, SEARCH);
    expect(row(report)).toBe('PPUPI');
    expect(report.results[4].reason).toContain('ECONNREFUSED');
    expect(row(await runWith({ ...variables, backend_unreachable: 'true' }, SEARCH))).toBe('PPUPU');
  });

  test('a backend that is meant to be unreachable still has to refuse if it connects', async () => {
    const silent = await recordingServer(() => undefined);
    const { variables } = await mockStack({ faults: ['backend-no-credential-check'] });
    const isPrivate = { ...variables, backend_credential: 'ip', backend_unreachable: 'true' };
    expect(row(await runWith(isPrivate, SEARCH))).toBe('PPUPF');
    expect(row(await runWith({ ...isPrivate, backend_url: silent.url }, { ...SEARCH, timeout: 3 }))).toBe('PPUPI');
  });

  describe('with a client certificate', () => {
    const scenarios = ['success', 'invalid-backend-credential'];
    async function lastResult(change) {
      const mock = await mockStack({ backendCredential: 'certificate' });
      const { options, ...variables } = await change(mock);
      const report = await runWith(
        { ...mock.variables, ...variables },
        { ...SEARCH, scenarios, caFile: mock.caFile, ...options },
      );
      return { ...report.results.at(-1), letter: row(report).at(-1) };
    }
    async function certificates() {
      const made = await makeCertificates();
      onTestFinished(() => rmSync(made.folder, { recursive: true }));
      return made;
    }

    test('the control uses the right one, given as text', async () => {
      const result = await lastResult(({ variables }) => ({
        backend_certificate: readFileSync(variables.backend_certificate, 'utf8'),
      }));
      expect(result).toMatchObject({ letter: 'P', status: null, reason: expect.stringMatching(/TLS handshake/) });
      expect(result.controls[0].response.status).toBe(200);
    });

    test('without the right one, a refusal in the handshake is unconfirmed', async () => {
      expect((await lastResult(() => ({ backend_certificate: undefined }))).letter).toBe('U');
    });

    test('a "right" one that is refused too makes it inconclusive', async () => {
      const { folder } = await certificates();
      expect((await lastResult(() => ({ backend_certificate: join(folder, 'client.pem') }))).letter).toBe('I');
    });

    test.each([
      ['a closed port', closedPort],
      ['a server that hangs up on everyone', () => listening(createServer((socket) => socket.destroy()))],
    ])('%s is not a refusal', async (_, port) => {
      const change = async () => ({ backend_url: `https://127.0.0.1:${await port()}`, backend_certificate: undefined });
      expect((await lastResult(change)).letter).toBe('I');
    });

    test("our own distrust of the server's certificate is not a refusal, and --insecure lifts it", async () => {
      expect(await lastResult(() => ({ options: { caFile: undefined } }))).toMatchObject({
        letter: 'I',
        reason: expect.stringMatching(/--ca-file/),
      });
      expect((await lastResult(() => ({ options: { caFile: undefined, insecure: true } }))).letter).toBe('P');
    });

    test('a backend that takes any certificate fails', async () => {
      const { server, folder } = await certificates();
      const backend = createHttpsServer(
        { ...server, requestCert: true, rejectUnauthorized: false },
        (request, response) => response.writeHead(request.socket.getPeerCertificate().subject ? 200 : 403).end(),
      );
      const backend_url = `https://127.0.0.1:${await listening(backend)}`;
      expect((await lastResult(() => ({ backend_url, options: { caFile: join(folder, 'ca.pem') } }))).letter).toBe('F');
    });
  });
});
