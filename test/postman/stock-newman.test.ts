import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { SCENARIO_FILES } from '../../src/engine/scenarios/list.ts';
import { scenariosIn } from '../../src/engine/scenarios/scenario.ts';
import { answers, inPath } from '../sites/descriptions.ts';
import { runSite } from '../sites/in-memory.ts';
import { layers, report } from '../sites/layered.ts';
import { notes } from '../sites/notes.ts';
import { startSite } from '../sites/on-sockets.ts';
import { orders } from '../sites/owned.ts';
import { CREDENTIALS, KEY, reply } from '../sites/stack.ts';
import { ROLE, tokenFor } from '../sites/tokens.ts';
import { wordFor } from '../sites/verdicts.ts';
import { ROOT, readData } from '../support/files.ts';
import { runCollection } from '../support/newman.ts';
import { stockNewman } from '../support/processes.ts';
import { matrix, RUNNERS } from '../support/runs.ts';
import { mockStack, recordingServer } from '../support/servers.ts';

// The collection by itself, in Newman with none of its options set.

const verdictsIn = ({ tests }) => tests.map(({ verdict }) => verdict);
const CLIENT = { valid_token: undefined, valid_client_id: 'app', valid_client_secret: 'the-secret' };

describe('the committed collection', () => {
  const collection = readData(join(ROOT, 'out/users.postman_collection.json'));
  const local = readData(join(ROOT, 'environments/local.postman_environment.json'));

  /** The committed environment, with the ports of a mock that is running. */
  async function localVariables() {
    const { base_url, backend_url, token_url } = (await mockStack()).variables;
    return {
      ...Object.fromEntries(local.values.map(({ key, value }) => [key, value])),
      base_url,
      backend_url,
      token_url,
    };
  }

  test('passes whole on the command line, with one token request an identity', async () => {
    const { code, stdout } = await stockNewman(collection, await localVariables());
    expect(stdout).toMatch(/assertions │ +25 │ +0 │/);
    expect(stdout.match(/POST \S+\/token/g)).toHaveLength(3);
    expect(code).toBe(0);
  });

  test.each(['GET /users/v2/{id}', 'DELETE /users/v2/{id}'])('passes with --folder "%s"', async (folder) => {
    const { tests, failed } = await runCollection(collection, await localVariables(), { folder });
    expect([tests.map(({ operation }) => operation), failed]).toEqual([Array(5).fill(folder), false]);
  });

  test('sends no request whose variables are missing, and names the variable', async () => {
    const server = await recordingServer();
    const run = await runCollection(collection, { base_url: server.url }, { folder: 'GET /users/v2' });
    expect([verdictsIn(run), server.requests]).toEqual([Array(5).fill('inconclusive'), []]);
    const texts = run.tests.map(({ text }) => text).join();
    for (const name of ['valid_token', 'subscription_key', 'backend_url']) expect(texts).toContain(name);
  });
});

describe('no redirect is followed', () => {
  test("by a check, a control or a call for test data, although it is a download's documented answer", async () => {
    const storage = await recordingServer();
    const paths = { '/files': { get: answers(302) }, '/files/{id}': { parameters: [inPath('id')], get: answers(302) } };
    const site = await startSite({ paths, serve: () => reply(302, undefined, { location: storage.url }) });
    const run = await runCollection(await site.collection(), site.variables);
    expect([run.tests.length, run.failed]).toEqual([10, false]);
    for (const runner of RUNNERS) expect((await site.run({}, { runner })).summary.pass).toBe(10);
    expect(storage.requests).toEqual([]);
  });

  test("with a client's secret", async () => {
    const elsewhere = await recordingServer();
    const site = await startSite(report({ issuer: () => reply(307, undefined, { location: elsewhere.url }) }));
    const run = await runCollection(await site.collection({ scenarios: ['success'] }), {
      ...site.variables,
      ...CLIENT,
    });
    expect([verdictsIn(run), site.callsTo('issuer').length, elsewhere.requests]).toEqual([['inconclusive'], 1, []]);
  });
});

test('no cookie is sent back, there or in a run', async () => {
  const setCookie = (status) => reply(status, '', { 'set-cookie': ['session=1; Path=/', 'other=2'] });
  const site = await startSite(
    layers({ serve: setCookie(200), forbidden: setCookie(403), wrongCredential: setCookie(401) }),
  );
  expect((await runCollection(await site.collection(), site.variables)).failed).toBe(false);
  for (const runner of RUNNERS) expect(Object.values(matrix(await site.run({}, { runner })))).toEqual(['PPPPP']);
  expect(site.calls.filter(({ headers }) => headers.cookie)).toEqual([]);
});

test('credentials do not go over plain HTTP to a public host', async () => {
  // Every call goes to this proxy, and no further.
  const proxy = await recordingServer(() => reply(200));
  const site = await startSite(report());
  const collection = await site.collection({ scenarios: ['success'] });
  const env = { HTTP_PROXY: proxy.url };
  const variables = { ...CREDENTIALS, base_url: 'http://api.test' };
  const { code, stdout } = await stockNewman(collection, variables, [], env);
  expect([code, proxy.requests]).toEqual([1, []]);
  expect(stdout).toContain('allow_http');
});

test.each([
  ['GET', 'none'],
  ['PUT', 'own'],
])("each verdict on a %s stands beside the check's own call (writes=%s)", async (method, writes) => {
  const site = await startSite(notes());
  const collection = await site.collection({ operations: [`${method} /notes/*`] });
  const { executions } = await runCollection(collection, { ...site.variables, writes });
  const shown = executions.flatMap(({ assertions = [], request, response }) =>
    assertions.map(({ assertion }) => [
      assertion.split(':')[0],
      `${request.method} ${request.url.toString().replace(/\/notes\/\d+$/, '')}`,
      request.headers.get('Apim-Subscription-Key') === KEY,
      Object.keys(CREDENTIALS).find((name) => request.headers.get('Authorization') === `Bearer ${CREDENTIALS[name]}`),
      response.code,
    ]),
  );
  const [gateway, backend] = [site.variables.base_url, site.variables.backend_url].map((url) => `${method} ${url}`);
  expect(shown).toEqual([
    ['invalid-key', gateway, false, 'valid_token', 401],
    ['no-role', gateway, true, 'no_role_token', 401],
    ['pentest-only', gateway, true, 'pentest_token', 403],
    ['success', gateway, true, 'valid_token', 200],
    ['invalid-backend-credential', backend, false, 'valid_token', 401],
  ]);
  expect(site.served.filter(({ method }) => method === 'POST').length > 0).toBe(writes === 'own');
});

test('a pentester with one identity gets a verdict', async () => {
  const site = await startSite(report());
  const { base_url, subscription_key, pentest_token } = site.variables;
  const variables = { base_url, subscription_key, pentest_token, scenarios: 'pentest-only' };
  expect(verdictsIn(await runCollection(await site.collection(), variables))).toEqual(['unconfirmed']);
});

describe('a request that is added by hand', () => {
  async function runAdded(place, token) {
    const site = await startSite(report({ issuer: () => reply(200, { access_token: CREDENTIALS.valid_token }) }));
    const collection = await site.collection({ scenarios: ['success'] });
    const header = [{ key: 'Authorization', value: `Bearer {{${token}}}` }];
    collection.item[place]({ name: 'Mine', request: { method: 'GET', url: '{{base_url}}/mine', header } });
    const run = await runCollection(collection, { ...site.variables, ...CLIENT });
    return { ...run, sent: site.calls.filter(({ path }) => path === '/mine').map(({ user }) => user) };
  }

  test('gets the token of an identity that has signed in', async () => {
    expect(await runAdded('push', 'valid_token')).toMatchObject({ failed: false, sent: ['owner'] });
  });

  test.each([
    ['has not signed in yet', 'unshift', 'valid_token'],
    ['is not configured', 'push', 'peer_token'],
  ])('fails, and is not sent, where its identity %s', async (_, place, token) => {
    const { failed, sent, tests } = await runAdded(place, token);
    expect([failed, sent]).toEqual([true, []]);
    expect(tests.find(({ scenario }) => scenario === 'Mine').text).toContain(token);
  });
});

describe('a collection of one scenario', () => {
  const api = { roles: { matrix: [ROLE] }, checks: { mine: { as: 'valid', to: 'gateway', expect: 'success' } } };
  const options = {
    config: { roles: { accepted: [ROLE], byMethod: { PUT: [ROLE] } }, checks: { mine: { operations: ['GET **'] } } },
    document: { servers: [{ url: '/v2' }] },
  };
  const variables = {
    writes: 'own',
    peer_token: tokenFor('peer', ROLE),
    role_field_all_token: CREDENTIALS.valid_token,
  };

  function site() {
    const { paths, serve } = orders();
    const { schema } = paths['/orders/{id}'].put.requestBody.content['application/json'];
    paths['/orders/{id}'].put.requestBody.content['application/json'].schema = {
      ...schema,
      properties: { ...schema.properties, price: { type: 'number', readOnly: true } },
    };
    return {
      paths,
      serve: (request) => serve({ ...request, segments: request.segments.filter((part) => !/^v\d$/.test(part)) }),
    };
  }

  test.each(Object.keys(SCENARIO_FILES))('from %s.ts carries that file alone, and runs', async (file) => {
    const [{ id }] = scenariosIn([SCENARIO_FILES[file]], api);
    const selection = { scenarios: [id], operations: [/claimed|own-check/.test(file) ? 'GET /v2/orders' : 'PUT **'] };
    const started = await startSite(site(), options);
    const collection = await started.collection(selection);
    const script = collection.event[0].script.exec.join('\n');
    expect(Object.keys(SCENARIO_FILES).filter((name) => script.includes(`// src/engine/scenarios/${name}.ts`))).toEqual(
      [file],
    );
    const { tests } = await runCollection(collection, { ...started.variables, ...variables });
    const { results } = await runSite(site(), variables, { ...options, ...selection });
    expect(tests.slice(0, 1).map(({ verdict }) => verdict)).toEqual(results.map(wordFor));
  });
});
