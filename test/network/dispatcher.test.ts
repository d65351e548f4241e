import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { generate } from 'selfsigned';
import { request } from 'undici';
import { describe, expect, onTestFinished, test } from 'vitest';
import { dispatcherFor } from '../../src/network/dispatcher.ts';
import { openapi } from '../description/described.ts';
import { command } from '../support/command.ts';
import { folderWith } from '../support/files.ts';
import { gatefive, varFlags } from '../support/processes.ts';
import { RUNNERS } from '../support/runs.ts';
import { listening, recordingServer } from '../support/servers.ts';

const description = openapi({ paths: { '/a': { get: {} } } });
const certificate = (name) =>
  generate([{ name: 'commonName', value: name }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }],
  });
const [ours, theirs] = await Promise.all([certificate('ours'), certificate('theirs')]);
const pemFile = (pem) => join(folderWith({ 'ca.pem': pem }), 'ca.pem');

/** Serves the description, and says in a header whose certificate the client showed. */
async function secureSite() {
  const options = { cert: ours.cert, key: ours.private, requestCert: true, rejectUnauthorized: false };
  const server = createServer(options, ({ socket }, response) => {
    response.setHeader('client', socket.getPeerCertificate().subject?.CN ?? 'nobody').end(JSON.stringify(description));
  });
  return `https://127.0.0.1:${await listening(server)}/openapi.json`;
}

/** A proxy that answers plain requests itself, and tunnels the others to a loopback port. */
async function proxyServer() {
  const seen = [];
  const server = createHttpServer(({ url }, response) => {
    seen.push(`GET ${url}`);
    response.end(JSON.stringify(description));
  }).on('connect', ({ url }, client) => {
    seen.push(`CONNECT ${url}`);
    const target = connect(Number(url.split(':')[1]), '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    for (const socket of [client, target]) socket.on('error', () => {});
    client.pipe(target).pipe(client);
  });
  return { proxy: `http://127.0.0.1:${await listening(server)}`, seen };
}

// Node reads NODE_EXTRA_CA_CERTS as it starts.
const dryRun = (url, flags, env) =>
  (env.NODE_EXTRA_CA_CERTS ? gatefive : command)(['run', url, '--dry-run', ...flags], { env });

test.each([
  ['--proxy, whatever NO_PROXY says', (proxy) => [['--proxy', proxy], { NO_PROXY: '127.0.0.1' }], true],
  ['HTTP_PROXY', (proxy) => [[], { HTTP_PROXY: proxy }], true],
  ['http_proxy', (proxy) => [[], { http_proxy: proxy }], true],
  ['HTTP_PROXY with NO_PROXY', (proxy) => [[], { HTTP_PROXY: proxy, NO_PROXY: '127.0.0.1' }], false],
  ['HTTPS_PROXY', (proxy) => [[], { HTTPS_PROXY: proxy }], false],
])('a plain download under %s', async (_, settings, isProxied) => {
  const { url, requests } = await recordingServer(() => ({ status: 200, body: description }));
  const { proxy, seen } = await proxyServer();
  expect((await dryRun(`${url}/a.json`, ...settings(proxy))).code).toBe(0);
  expect([seen, requests.length]).toEqual(isProxied ? [[`GET ${url}/a.json`], 0] : [[], 1]);
});

test.each([
  ['nothing', () => [[], {}], 2],
  ['another authority', () => [['--ca-file', pemFile(theirs.cert)], {}], 2],
  ['--ca-file', () => [['--ca-file', pemFile(ours.cert)], {}], 0],
  ['--insecure', () => [['--insecure'], {}], 0],
  ['NODE_EXTRA_CA_CERTS', () => [[], { NODE_EXTRA_CA_CERTS: pemFile(ours.cert) }], 0],
  [
    'NODE_EXTRA_CA_CERTS beside --ca-file',
    () => [['--ca-file', pemFile(theirs.cert)], { NODE_EXTRA_CA_CERTS: pemFile(ours.cert) }],
    0,
  ],
])('a download from a private authority, trusting %s', async (_, settings, exit) => {
  const { code, stderr } = await dryRun(await secureSite(), ...settings());
  expect([code, stderr.includes('NODE_EXTRA_CA_CERTS')]).toEqual([exit, exit === 2]);
});

test('generate downloads through HTTPS_PROXY, and still checks the certificate', async () => {
  const [url, { proxy, seen }] = await Promise.all([secureSite(), proxyServer()]);
  expect((await command(['generate', url], { env: { HTTPS_PROXY: proxy } })).stderr).toContain('SELF_SIGNED_CERT');
  const env = { HTTPS_PROXY: proxy, NODE_EXTRA_CA_CERTS: pemFile(ours.cert) };
  expect((await gatefive(['generate', url], { env })).code).toBe(0);
  expect(seen).toEqual(Array(2).fill(`CONNECT ${new URL(url).host}`));
});

test('a proxy that is no address is refused without its password, and only when something is downloaded', async () => {
  const env = { HTTP_PROXY: 'me:hunter2@127.0.0.1' };
  const { code, stderr } = await command(['generate', await secureSite()], { env });
  expect([code, stderr]).toEqual([2, expect.stringContaining('HTTP_PROXY')]);
  expect(stderr).not.toContain('hunter2');
  expect((await command(['generate', 'a.json'], { env, cwd: folderWith({ 'a.json': description }) })).code).toBe(0);
});

test.each([false, true])('a client certificate is shown to the server (through a proxy: %s)', async (isProxied) => {
  const proxy = isProxied ? (await proxyServer()).proxy : undefined;
  const clientCertificate = { cert: theirs.cert, key: theirs.private };
  const dispatcher = dispatcherFor({ proxy, caFile: pemFile(ours.cert), clientCertificate });
  onTestFinished(() => dispatcher.destroy());
  const { headers, body } = await request(await secureSite(), { dispatcher });
  await body.dump();
  expect(headers.client).toBe('theirs');
});

// A loopback address stands in for a host's name, with 0.0.1 as its domain.
describe.each(RUNNERS)('%s', (runner) => {
  test.each([
    ['example.com *.0.0.1', false],
    ['*.0.0.2', true],
  ])('under NO_PROXY=%s a call goes through the proxy: %s', async (list, isProxied) => {
    const [api, { proxy, seen }] = await Promise.all([recordingServer(), proxyServer()]);
    const variables = varFlags({ base_url: api.url, subscription_key: 'the-key', valid_token: 'the-token' });
    await command(['run', 'a.json', '--runner', runner, '--scenario', 'success', ...variables], {
      cwd: folderWith({ 'a.json': description }),
      env: { HTTP_PROXY: proxy, no_proxy: list },
    });
    expect([seen.length > 0, api.requests.length > 0]).toEqual([isProxied, !isProxied]);
  });
});
