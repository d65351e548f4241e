import { expect, test } from 'vitest';
import { API, answer, BASE, header, inbound, jwt, KEY, one, read, readLone, when } from './policies.ts';

test.each([
  ['no token check', '', /no token check.*GET \/users\/v2.* and 2 more/],
  ['a token check that may not run', when(jwt()), /No token check is certain/],
  ['no scheme', jwt({ scheme: '' }), /lone\.xml:3: The Bearer scheme/],
  ['unsigned tokens', jwt({ more: 'require-signed-tokens="False"' }), /Unsigned/],
  ['tokens with no expiry', jwt({ more: 'require-expiration-time="false"' }), /no expiry/],
  ['no pentest role', jwt({ roles: ['Read'] }), /pentest role is missing/],
  ['all roles at once', jwt({ match: '' }), /all of these roles/],
  ['no roles', jwt().replace('name="roles"', 'name="tid"'), /No role is required/],
  ['no audience', jwt().replace(/<audiences>.*/, ''), /audience is not checked/],
  ['another header', jwt().replace('Authorization', 'X-Token'), /not read from the Authorization/],
  ['another status', jwt({ more: 'failed-validation-httpcode="403"' }), /403, not 401/],
  ["the gateway's own token", `${jwt()}<authentication-managed-identity resource="a" />`, /replaces Authorization/],
])('%s gives one warning', (_, statement, warning) => {
  expect(readLone(inbound(statement, KEY)).warnings).toEqual(one(warning));
});

test('validate-azure-ad-token gives roles, status and message', () => {
  const policy = jwt({ more: 'failed-validation-httpcode="403" failed-validation-error-message="Not at this desk."' })
    .replaceAll('validate-jwt', 'validate-azure-ad-token')
    .replace(/header-name.*"Bearer"/, '');
  const { roles, gateway, expect: statuses, warnings } = readLone(inbound(policy));
  expect([roles.accepted, gateway.message]).toEqual([['Read', 'Write'], 'Not at this desk.']);
  expect(statuses).toMatchObject({ 'no-role': 403, 'forged-token': 403 });
  expect(Object.keys(statuses)).not.toContain('invalid-key');
  expect(warnings).toEqual(one(/403/));
});

test.each([
  ['<set-header name="Reason" />', 'Not at this desk.', 0],
  ['<set-body>{ "error": "@" }</set-body>', undefined, 1],
  [when('<return-response />'), undefined, 1],
])('with %s in an inherited <on-error>, the message is %s', (statement, message, points) => {
  const { gateway, unsettled } = read({
    'policy.xml': `<policies><inbound /><on-error>${statement}</on-error></policies>`,
    [API]: inbound(BASE, jwt({ more: 'failed-validation-error-message="Not at this desk."' }), KEY),
  });
  expect([gateway?.message, unsettled.length]).toEqual([message, points]);
});

test.each([
  ['a clock skew', jwt({ more: 'clock-skew="600"' }), /after it expires/],
  ['any tenant', jwt({ more: 'tenant-id="organizations"' }), /any Entra ID tenant/],
  ['an unknown attribute', jwt({ more: 'skip="true"' }), /attribute "skip"/],
  ['a claim without values', jwt({ roles: [] }), /lists no value/],
  ['a loop over roles', jwt({ roles: ['A'] }).replace(/<value.*value>/, '%{ for r in x }$&%{ endfor }'), /template/],
  ['another token', header('Authorization', '@(a)') + jwt(), /set before a token check/],
  ['an earlier answer', when(answer(200)) + jwt(), /may not have been checked/],
  ['no role in common', jwt({ roles: ['A', 'X.Pentest'] }) + jwt({ roles: ['B', 'X.Pentest'] }), /No single role/],
])('a token check with %s gets a notice', (_, statement, notice) => {
  expect(readLone(inbound(statement, KEY)).unsettled).toEqual(one(notice));
});

test.each([
  ...['{ROLE}', '{0}', '&lt;role&gt;', '[role]', '$ROLE', '$role', '%ROLE%', '@@ROLE@@', '#ROLE#', '((role))', '...'],
  ...['your-role', 'ROLE_NAME', 'REPLACE_ME', 'role goes here', 'xxxx', 'A,B', '', '{% role %}'],
])('"%s" never becomes a role', (role) => {
  const { roles, unsettled } = readLone(inbound(jwt({ roles: ['Read', role] }), KEY));
  expect([roles, unsettled]).toEqual([{ accepted: ['Read'] }, one(/lone\.xml:5: A role .*placeholder/)]);
});

test('roles that only resemble placeholders are kept', () => {
  const roles = ['Todo.Read', 'Orders.Insert', 'ROLE_ADMIN', 'read:orders', '/staff/Köln', 'Domain Admins', 'orders/*'];
  expect(readLone(inbound(jwt({ roles }))).roles.accepted).toEqual(roles);
});

test.each([
  ['Unauthorized', false],
  ['Verboten!', false],
  ['401 Unauthorized', false],
  ['Invalid or expired token', false],
  ['The desk says {REASON}', false],
  ['Gateway says no', true],
  ['Unauthorized. Access token is missing or invalid.', true],
])('the message "%s" is evidence of the gateway: %s', (message, isEvidence) => {
  const { gateway, unsettled } = readLone(inbound(jwt({ more: `failed-validation-error-message="${message}"` }), KEY));
  expect([gateway?.message, unsettled.length]).toEqual(isEvidence ? [message, 0] : [undefined, 1]);
});
