import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { redact } from '../../src/run/redact.ts';
import { Secrets } from '../../src/run/secrets.ts';
import { command } from '../support/command.ts';
import { environmentOf, folderWith, usersConfig } from '../support/files.ts';
import { runWith } from '../support/runs.ts';
import { recordingServer } from '../support/servers.ts';

test('no planted secret reaches any output, though the servers echo them all', async () => {
  // Each has a core that no encoding but base64 and hex changes.
  const planted = {
    subscription_key: 'PLANTEDsub+/="<&',
    backend_key: "PLANTEDback'\\é",
    valid_client_secret: 'PLANTEDclient ~+',
    tenant: 'PLANTEDtyped',
    header: 'PLANTEDheader',
    fetched: 'PLANTEDopaque.token',
    ready: 'PLANTEDready',
  };
  const encodings = [
    String,
    encodeURIComponent,
    JSON.stringify,
    ...['base64', 'base64url', 'hex'].map((name) => (text) => Buffer.from(text).toString(name)),
  ];
  const forms = Object.values(planted).flatMap((secret) => encodings.map((encode) => encode(secret)));
  const issuer = await recordingServer(({ body }) =>
    body.includes('=valid&')
      ? { status: 200, body: { access_token: planted.fetched } }
      : { status: 401, body: { error: 'invalid_client', error_description: body } },
  );
  const api = await recordingServer(({ url, headers }) => ({
    status: 401,
    statusText: planted.header,
    headers: { 'x-echo': encodeURIComponent(planted.backend_key), 'set-cookie': 'session=PLANTEDcookie' },
    body: { errors: [url, JSON.stringify(headers), forms.join(' '), `${planted.ready} `.repeat(1000)] },
  }));
  const file = environmentOf({
    base_url: api.url,
    backend_url: api.url,
    token_url: issuer.url,
    valid_client_id: 'valid',
    no_role_client_id: 'no_role',
    no_role_client_secret: 'PLANTEDrefused',
    requester_id: '{{tenant}}',
  });
  file.values.push({ key: 'tenant', value: planted.tenant, type: 'secret' });
  const cwd = folderWith({
    'test.json': file,
    '.env': `GATEFIVE_VALID_CLIENT_SECRET="${planted.valid_client_secret}"`,
  });
  const env = { GATEFIVE_SUBSCRIPTION_KEY: planted.subscription_key, GATEFIVE_PENTEST_TOKEN: planted.ready };
  const config = usersConfig({ gateway: { keyQuery: 'subscription-key' } });
  const args = [
    'run',
    '--config',
    config,
    '--env',
    'test.json',
    '--report-dir',
    'reports',
    '--operation',
    'searchUsers',
    '--extended',
    '--runner',
    'direct',
  ];
  args.push('--var', `backend_key=${planted.backend_key}`, '--header', `X-Waf: ${planted.header}`);
  const runs = [await command(args, { cwd, env }), await command([...args, '--dry-run'], { cwd, env })];

  const files = readdirSync(join(cwd, 'reports')).map((name) => readFileSync(join(cwd, 'reports', name), 'utf8'));
  const output = [...files, ...runs.flatMap(({ stdout, stderr }) => [stdout, stderr])].join('\n');
  expect(runs.map(({ code }) => code > 0)).toEqual([true, false]);
  expect(output).toContain('[subscription_key]');
  expect(output).not.toContain('PLANTED');
  expect(forms.filter((form) => output.includes(form))).toEqual([]);
});

function secretsOf(values) {
  const variables = new Map(Object.entries(values));
  return new Secrets({ variables, secret: new Set(), get: (name) => variables.get(name) }, undefined);
}

test.each([
  [{ owner_password: 'PLANTED' }, '[owner_password]'],
  [{ owner_refresh_token: 'PLANTED' }, '[owner_refresh_token]'],
  [{ token_parameters: 'audience=public&subject_token=PLANT%45D' }, '[token_parameters]'],
  [{ peer_token_parameters: 'audience=public&client_secret=PLANTED' }, '[peer_token_parameters]'],
  [{ extra_headers: 'X-Access: Bearer PLANTED public' }, '[header_x_access]', 'PLANTED public'],
  [{ extra_headers: `X-Access: Basic ${btoa('ann:PLANTED1')}` }, '[header_x_access]', 'PLANTED1'],
  [{ extra_headers: 'Cookie: a=public; b="PLANTED1"' }, '[header_cookie]', 'PLANTED1'],
  [{ backend_url: 'https://example.com/api?code=PLANTED' }, '[backend_url_query]'],
  [{ base_url: 'https://example.com?a=public&subscription-key=PLANT%45D' }, '[base_url_query]'],
  [{ orders_base_url: 'https://example.com/?k=PLANTED' }, '[orders_base_url_query]', 'k=PLANTED'],
  [{ token_url: 'https://example.com?v=public&k=PLANTED-0123456789' }, '[token_url_query]', 'PLANTED-0123456789'],
  [{ token_url: 'https://me:PLANTED@example.com' }, '[url_password]'],
  [{ base_url: 'https://PLANTED1@example.com' }, '[url_password]', 'PLANTED1'],
])('%j holds a secret', (variables, mask, secret = 'PLANTED') => {
  expect(secretsOf(variables).mask(`public ${secret}`)).toBe(`public ${mask}`);
});

const call = (status, headers, body, sent = []) => ({
  request: { method: 'GET', url: 'http://127.0.0.1/reports/today', headers: sent },
  response: { status, statusText: '', headers, body },
});
const redacted = (verdict, exchange, controls) =>
  redact([{ verdict, exchange, controls }], secretsOf({}), new Set())[0];

test('a served response keeps its shape and a refusal its text, in checks and controls', () => {
  const headers = [
    ['Content-Type', 'application/json'],
    ['X-New-Token', 'PLANTED'],
    ['Location', '/file?signature=PLANTED'],
  ];
  const served = call(200, headers, '{"token":"PLANTED"}');
  const result = redacted('fail', served, [served, call(302, headers, 'PLANTED'), call(403, [], 'No role.')]);
  expect(JSON.stringify(result)).not.toContain('PLANTED');
  expect(result.exchange.response.headers[0]).toEqual(headers[0]);
  expect(result.controls[1].response.headers[2]).toEqual(['Location', '/file?[not kept]']);
  expect(result.controls.map(({ response }) => response.body)).toEqual([
    '{"token":"string"}',
    '[7 characters, not JSON]',
    'No role.',
  ]);
});

test('a refusal that carries data keeps only its shape, and no flag', () => {
  const { request, response } = call(403, [], '{"message":"PLANTED"}');
  const { exchange } = redacted('fail', { request, response: { ...response, carriesData: true } });
  expect(exchange.response).toEqual({ ...response, body: '{"message":"string"}' });
});

test('cookies that were sent or set are masked, but not ordinary values', () => {
  const set = [['Set-Cookie', 'a=PLANTED%2Fone; Path=/, sid=PLANT, lang=en-GB, back=%2Freports%2Ftoday']];
  const sent = [['Cookie', 'visitor=PLANTEDtwo']];
  const { exchange, curl } = redacted('fail', call(403, set, 'PLANTED/one PLANT PLANTEDtwo en-GB', sent));
  expect(exchange.response.body).toBe('[cookie] [cookie] [cookie_visitor] en-GB');
  expect(curl).toMatch(/reports\/today.*visitor='"\$GATEFIVE_COOKIE_VISITOR"/s);
});

test('a cookie that only a later operation is given is masked in an earlier one', async () => {
  const api = await recordingServer(({ method }) => ({
    status: 401,
    headers: method === 'DELETE' ? { 'set-cookie': 'visit=PLANTEDcookie' } : {},
    body: 'Visit PLANTEDcookie is refused.',
  }));
  const variables = { base_url: api.url, subscription_key: 'the-key', valid_token: 'the-token', requester_id: 'a' };
  const { results } = await runWith(variables, { scenarios: ['invalid-key'], workers: 1 });
  expect(results[0].exchange.response.body).toBe('Visit [cookie] is refused.');
});

test.each([
  ['fail', true],
  ['inconclusive', true],
  ['pass', false],
])('the control of a result that is %s has a curl command: %s', (verdict, has) => {
  expect(redacted(verdict, call(403, [], ''), [call(403, [], '')]).controls[0].curl !== undefined).toBe(has);
});
