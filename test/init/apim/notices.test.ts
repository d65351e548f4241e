import { expect, test } from 'vitest';
import { header, inbound, jwt, KEY, readLone, when } from './policies.ts';

test.each([
  ['a role', jwt({ roles: ['Read', '{{app}}.Pentest'] }), 'role', '"app"'],
  ['a deployed role', jwt({ roles: ['Read', '{#app#}.Pentest'] }), 'role'],
  ['the message', jwt({ more: 'failed-validation-error-message="@(a + "b")"' }), 'message'],
  ['the status', jwt({ more: 'failed-validation-httpcode="{{status}}"' }), 'status', '"status"'],
  ['the address', `${jwt()}<set-backend-service base-url="https://{{host}}/api" />`, 'backend-address', '"host"'],
  ['the choice of backend', jwt() + when('<set-backend-service base-url="https://a.example" />'), 'backend-address'],
  ['a backend', `${jwt()}<set-backend-service backend-id="../absent" />`, 'backend'],
  ['the path', `${jwt()}<rewrite-uri template="@("/v2/" + a)" />`, 'backend-path'],
  ['a part of the path', `${jwt()}<rewrite-uri template="/{{stage}}/users" />`, 'backend-path', '"stage"'],
  ['a parameter', `${jwt()}<rewrite-uri template="/{absent}" />`, 'unknown-parameter', '"absent"'],
  ['a fragment', `${jwt()}<include-fragment fragment-id="absent" />`, 'fragment', '"absent"'],
  ['a header', jwt() + header('X-Door', '{{door}}'), 'header-set', '"X-Door"'],
  ['a computed token', jwt() + header('X-User-Token', '@(a)'), 'header-set', '"X-User-Token"'],
])('%s that the files do not settle is listed, and not guessed', (_, statement, kind, name = '') => {
  const policies = readLone(inbound(statement, KEY));
  const { roles, unsettled, ...rest } = policies;
  expect([unsettled, policies.about(kind).text]).toEqual([[kind], expect.stringContaining(name)]);
  expect(rest).toEqual({ backend: { keyHeader: 'x-functions-key' }, backendCredential: 'key', warnings: [] });
});

test.each([
  ['<rate-limit-by-key calls="1" />', 'rate-limit-by-key'],
  ['<quota calls="1" />', 'quota'],
  ['<validate-client-certificate />', 'validate-client-certificate'],
  ['<validate-parameters />', 'validate-parameters'],
  ['<cache-lookup />', 'cache-lookup'],
  ['<send-request />', 'send-request'],
  ['<limit-concurrency><trace /></limit-concurrency>', 'limit-concurrency'],
  ['<retry><set-status code="204" /></retry>', 'set-status'],
  ['<next-years-policy />', 'not-understood'],
  ['<choose><wen><trace /></wen></choose>', 'not-understood'],
  ['__MORE_POLICIES__', 'not-understood'],
  [header('X-From-Gateway', 'yes'), 'header-set'],
  [when('<mock-response />'), 'may-answer'],
  [when('<authentication-basic />'), 'token-may-be-replaced'],
])('%s is named with its file and line', (statement, kind) => {
  const { unsettled, warnings, about } = readLone(inbound(jwt(), statement, KEY));
  expect([unsettled, warnings, about(kind).place]).toEqual([[kind], [], 'lone.xml:7']);
});

test.each([
  ['<backend />', 'no-forwarding'],
  ['<backend><forward-request fail-on-error-status-code="true" /></backend>', 'forward-request'],
  ['<outbound><set-status code="200" /></outbound>', 'outbound-status'],
  ['<outbound><set-body>done</set-body></outbound>', 'outbound-body'],
  ['<outbound><xml-to-json /></outbound>', 'outbound-body'],
  ['<outbound><validate-status-code /></outbound>', 'validate-status-code'],
  ['<inbound><ip-filter /></inbound>', 'not-understood'],
])('a further section %s is named', (section, kind) => {
  const policy = `<policies><inbound>${jwt()}${KEY}</inbound>${section}</policies>`;
  expect(readLone(policy).unsettled).toEqual([kind]);
});
