import { createServer, request as forward } from 'node:http';
import { connect } from 'node:net';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { USERS_CONFIG } from '../support/files.ts';
import { gatefive, varFlags } from '../support/processes.ts';
import { RUNNERS, runWith } from '../support/runs.ts';
import { listening, mockStack, recordingServer } from '../support/servers.ts';

const ONE = { operations: ['searchUsers'], scenarios: ['success'] };

/** A forward proxy that records where each request and tunnel goes. */
async function forwardProxy() {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(`${request.method} ${request.url}`);
    const relay = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    request.pipe(forward(request.url, { method: request.method, headers: request.headers }, relay));
  }).on('connect', (request, socket) => {
    seen.push(`CONNECT ${request.url}`);
    const target = connect(request.url.split(':')[1], '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    socket
      .on('error', () => target.destroy())
      .pipe(target.on('error', () => socket.destroy()))
      .pipe(socket);
  });
  return { url: `http://127.0.0.1:${await listening(server)}`, seen };
}

describe.each(RUNNERS)('with the %s runner', (runner) => {
  test.each([
    ['--proxy, whatever NO_PROXY says', (url) => [['--proxy', url], { NO_PROXY: '127.0.0.1' }]],
    ['HTTP_PROXY', (url) => [[], { HTTP_PROXY: url }]],
  ])('a proxy given by %s sees every request', async (_, how) => {
    const { variables } = await mockStack();
    const proxy = await forwardProxy();
    const [flags, env] = how(proxy.url);
    const args = [
      'run',
      '--runner',
      runner,
      '--config',
      USERS_CONFIG,
      '--operation',
      'getUser',
      ...varFlags(variables),
      ...flags,
    ];
    expect((await gatefive(args, { env })).code).toBe(0);
    const count = (name) => proxy.seen.filter((line) => line.includes(variables[name])).length;
    // At the gateway: the list, a read of its id, four scenarios and three controls. At the backend: one scenario and five.
    expect(['token_url', 'base_url', 'backend_url'].map(count)).toEqual([3, 9, 6]);
  });

  test('TLS goes through the proxy too, with its client certificates', async () => {
    const mock = await mockStack({ backendCredential: 'certificate' });
    const proxy = await forwardProxy();
    const report = await runWith(mock.variables, {
      runner,
      operations: ['searchUsers'],
      proxy: proxy.url,
      caFile: mock.caFile,
    });
    expect(report.summary).toMatchObject({ pass: 5, unconfirmed: 0 });
    expect(proxy.seen).toContain(`CONNECT ${new URL(mock.variables.backend_url).host}`);
  });

  test('a dead proxy does not pass for an unreachable backend', async () => {
    const mock = await mockStack();
    const server = createServer();
    const proxy = `http://127.0.0.1:${await listening(server)}`;
    server.close();
    const valid_token = await mock.issuer.sign({ roles: ['Users.Read.All'] });
    const options = { ...ONE, scenarios: ['invalid-backend-credential'], proxy, runner };
    const { results } = await runWith({ ...mock.variables, valid_token, backend_unreachable: 'true' }, options);
    expect(results[0]).toMatchObject({ verdict: 'inconclusive', reason: expect.stringContaining('proxy') });
  });

  async function successWith(respond, limits) {
    const gateway = await recordingServer((request, response) => void respond(response, request));
    const mock = await mockStack();
    const valid_token = await mock.issuer.sign({ roles: ['Users.Read.All'] });
    const { results } = await runWith(
      { ...mock.variables, valid_token, base_url: gateway.url },
      { ...ONE, ...limits, runner },
    );
    return { ...results[0], requests: gateway.requests };
  }

  test('a server that says nothing is inconclusive', async () => {
    expect(await successWith(() => {}, { timeout: 0.5 })).toMatchObject({
      verdict: 'inconclusive',
      status: null,
      reason: expect.stringContaining('--timeout'),
    });
  });

  const drip = (headers) => (response) => {
    response.writeHead(200, headers).write('data: first\n\n');
    const timer = setInterval(() => response.write('data: next\n\n'), 50);
    response.on('close', () => clearInterval(timer));
  };

  test.each([
    ['drips', drip({}), { timeout: 1 }],
    ['is an endless event stream', drip({ 'content-type': 'text/event-stream' }), {}],
    ['is too large', (response) => response.end(Buffer.alloc(3e6)), { maxResponse: 1 }],
    [
      'expands past the limit',
      (response) => response.setHeader('content-encoding', 'gzip').end(gzipSync(Buffer.alloc(3e7))),
      { maxResponse: 1 },
    ],
    [
      'breaks off',
      (response) => response.writeHead(200, { 'content-length': 99 }).write('x', () => response.destroy()),
      {},
    ],
  ])('a response that %s is judged by its status', async (_, respond, limits) => {
    expect(await successWith(respond, limits)).toMatchObject({ verdict: 'pass', status: 200 });
  });

  test('a compressed refusal is read', async () => {
    const respond = (response) => response.writeHead(401, { 'content-encoding': 'gzip' }).end(gzipSync('No entry.'));
    expect((await successWith(respond)).exchange.response.body).toBe('No entry.');
  });

  test('after a reset, a read is sent once more, and a real write is not', async () => {
    let calls = 0;
    const resetOnce = (response) => (++calls === 1 ? response.socket.resetAndDestroy() : response.end());
    expect(await successWith(resetOnce)).toMatchObject({ verdict: 'pass', requests: [{}, {}] });
    const paths = { '/purge': { post: {} } };
    const description = { openapi: '3.0.3', info: { title: 'Purge', version: '1' }, paths };
    const write = await successWith((response) => response.socket.resetAndDestroy(), {
      description,
      operations: [],
      variables: { writes: 'any' },
    });
    expect(write).toMatchObject({
      verdict: 'inconclusive',
      requests: [{}],
      mayHaveChanged: expect.stringContaining('no clear answer'),
    });
  });

  test("a proxy's refusal of a tunnel is inconclusive, and names the proxy", async () => {
    const statuses = [407, 403, 502];
    const refuse = (_, socket) =>
      socket.on('error', () => {}).end(`HTTP/1.1 ${statuses.shift()} No\r\nContent-Length: 0\r\n\r\n`);
    const proxy = `http://127.0.0.1:${await listening(createServer().on('connect', refuse))}`;
    const mock = await mockStack();
    const valid_token = await mock.issuer.sign({ roles: ['Users.Read.All', 'Users.Write.All', 'Users.Delete.All'] });
    const variables = { ...mock.variables, valid_token, base_url: mock.variables.base_url.replace('http:', 'https:') };
    const paths = { '/a': { get: {} }, '/b': { get: {} }, '/c': { get: {} } };
    const description = { openapi: '3.0.3', info: { title: 'Three', version: '1' }, paths };
    const { results } = await runWith(variables, { description, scenarios: ['success'], workers: 1, proxy, runner });
    expect(results.map(({ verdict, reason }) => `${verdict} ${/^The proxy.*\((\d+)\)/.exec(reason)?.[1]}`)).toEqual([
      'inconclusive 407',
      'inconclusive 403',
      'inconclusive 502',
    ]);
  });

  test('the rate cap holds across workers, controls included', async () => {
    const times = [];
    const api = await recordingServer(() => times.push(Date.now()) && { status: 401 });
    const { variables } = await mockStack();
    await runWith(
      { ...variables, base_url: api.url, backend_url: api.url, rate_limit: '10' },
      { workers: 5, runner, scenarios: ['invalid-key', 'success'] },
    );
    // A slow machine only lengthens the span. A second is allowed for a late first request.
    expect(times.length).toBeGreaterThan(25);
    expect(times.at(-1) - times[0]).toBeGreaterThan((times.length - 11) * 100);
  });

  test('extra headers go to the gateway and the backend', async () => {
    const api = await recordingServer(() => ({ status: 401 }));
    const variables = { ...(await mockStack()).variables, base_url: api.url, backend_url: api.url };
    const headers = ['--header', 'X-Pentest: a:b', '--header', 'X-Team: qa'];
    await gatefive([
      'run',
      '--runner',
      runner,
      '--config',
      USERS_CONFIG,
      '--operation',
      'searchUsers',
      ...varFlags(variables),
      ...headers,
    ]);
    expect(api.requests.length).toBeGreaterThanOrEqual(5);
    expect(new Set(api.requests.map(({ headers }) => `${headers['x-pentest']} ${headers['x-team']}`))).toEqual(
      new Set(['a:b qa']),
    );
  });
});
