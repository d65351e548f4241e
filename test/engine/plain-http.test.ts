import { expect, test } from 'vitest';
import { requireEncryption } from '../../src/engine/settings.ts';
import { runSite } from '../sites/in-memory.ts';
import { report } from '../sites/layered.ts';
import { CREDENTIALS, reply } from '../sites/stack.ts';
import { doubts, outcomeOf, resultOf } from '../sites/verdicts.ts';

function isRefused(url) {
  const refusals = [];
  requireEncryption('base_url', url, { allowHttp: false }, (name) => refusals.push(name));
  return refusals.length > 0;
}

test.each([
  'localhost:8080',
  'api.localhost',
  '127.0.0.1:3000/v1',
  '[::1]:3000',
  '[fd00::7]',
  '10.1.2.3',
  '172.31.0.7',
  '192.168.1.7',
  'gateway',
  'host.docker.internal',
  'orders.shop.svc',
  'orders.shop.svc.cluster.local.',
])('plain HTTP to %s is allowed', (host) => {
  expect(isRefused(`http://${host}`)).toBe(false);
});

test.each([
  'api.example.com',
  'API.EXAMPLE.COM:80/localhost',
  'localhost.example.com',
  '10.1.2.3.example.com',
  'localhost@example.com',
  '203.0.113.7',
  '172.32.0.7',
  '[2001:db8::7]',
  // 203.0.113.7, as one number.
  '3405803783',
  '0xcb007107',
])('plain HTTP to %s is refused, and HTTPS is not', (host) => {
  expect([`http://${host}`, `HTTP://${host}`, `https://${host}`].map(isRefused)).toEqual([true, true, false]);
});

test.each([
  ['base_url', 'gateway', 'success'],
  ['backend_url', 'backend', 'invalid-backend-credential'],
  ['token_url', 'issuer', 'success'],
])('a plain public %s is sent nothing, unless allow_http is set', async (name, target, scenario) => {
  const site = report({ issuer: () => reply(200, { access_token: CREDENTIALS.valid_token }) });
  const client = { valid_token: undefined, valid_client_id: 'app', valid_client_secret: 'the-secret' };
  const variables = { ...client, [name]: `http://${target}.test` };
  const run = await runSite(site, variables);
  expect([outcomeOf(resultOf(run, scenario)), run.callsTo(target)]).toEqual([`inconclusive wrong:${name}`, []]);
  expect(doubts(await runSite(site, { ...variables, allow_http: 'true' }))).toEqual([]);
});
