import { expect, test } from 'vitest';
import { header, inbound, jwt, KEY, one, readLone, when } from './policies.ts';

test.each([
  ['a role', jwt({ roles: ['Read', '{{app}}.Pentest'] }), /A role depends on the named value "app"/],
  ['a deployed role', jwt({ roles: ['Read', '{#app#}.Pentest'] }), /A role depends on a placeholder/],
  ['the message', jwt({ more: 'failed-validation-error-message="@(a + "b")"' }), /message.*an expression/],
  ['the status', jwt({ more: 'failed-validation-httpcode="{{status}}"' }), /status.*"status"/],
  ['the address', `${jwt()}<set-backend-service base-url="https://{{host}}/api" />`, /address.*"host"/],
  ['the choice of backend', jwt() + when('<set-backend-service base-url="https://a.example" />'), /a condition/],
  ['a backend', `${jwt()}<set-backend-service backend-id="../absent" />`, /not among the files/],
  ['the path', `${jwt()}<rewrite-uri template="@("/v2/" + a)" />`, /backend path depends on an expression/],
  ['a part of the path', `${jwt()}<rewrite-uri template="/{{stage}}/users" />`, /"stage"/],
  ['a parameter', `${jwt()}<rewrite-uri template="/{absent}" />`, /no parameter "absent"/],
  ['a fragment', `${jwt()}<include-fragment fragment-id="absent" />`, /fragment "absent"/],
  ['a header', jwt() + header('X-Door', '{{door}}'), /header "X-Door"/],
  ['a computed token', jwt() + header('X-User-Token', '@(a)'), /header "X-User-Token"/],
])('%s that the files do not settle is listed, and not guessed', (_, statement, point) => {
  const { roles, unsettled, ...rest } = readLone(inbound(statement, KEY));
  expect(unsettled).toEqual(one(point));
  expect(rest).toEqual({ backend: { keyHeader: 'x-functions-key' }, backendCredential: 'key', warnings: [] });
});

test.each([
  ['<rate-limit-by-key calls="1" />', /429/],
  ['<quota calls="1" />', /403/],
  ['<validate-client-certificate />', /certificate/],
  ['<validate-parameters />', /400/],
  ['<cache-lookup />', /from the cache/],
  ['<send-request />', /500/],
  ['<limit-concurrency><trace /></limit-concurrency>', /429/],
  ['<retry><set-status code="204" /></retry>', /status.*204/],
  ['<next-years-policy />', /<next-years-policy> is not understood/],
  ['<choose><wen><trace /></wen></choose>', /<wen> is not understood/],
  ['__MORE_POLICIES__', /What a template puts here/],
  [header('X-From-Gateway', 'yes'), /header "X-From-Gateway"/],
  [when('<mock-response />'), /<mock-response> may answer with 200/],
  [when('<authentication-basic />'), /Authorization may be replaced/],
])('%s is named with its file and line', (statement, notice) => {
  const { unsettled, warnings } = readLone(inbound(jwt(), statement, KEY));
  expect([unsettled, warnings]).toEqual([one(notice), []]);
  expect(unsettled[0]).toContain('lone.xml:7: ');
});

test.each([
  ['<backend />', /may never be called/],
  ['<backend><forward-request fail-on-error-status-code="true" /></backend>', /through <on-error>/],
  ['<outbound><set-status code="200" /></outbound>', /may replace the backend's status/],
  ['<outbound><validate-status-code /></outbound>', /502/],
  ['<inbound><ip-filter /></inbound>', /<inbound> is not understood/],
])('a further section %s is named', (section, notice) => {
  const policy = `<policies><inbound>${jwt()}${KEY}</inbound>${section}</policies>`;
  expect(readLone(policy).unsettled).toEqual(one(notice));
});
