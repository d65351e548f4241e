import { expect, test } from 'vitest';
import { API, answer, BASE, header, inbound, jwt, KEY, read, readLone, when } from './policies.ts';

test.each([
  ['no token check', '', 'no-token-check'],
  ['a token check that may not run', when(jwt()), 'uncertain-token-check'],
  ['no scheme', jwt({ scheme: '' }), 'require-scheme'],
  ['unsigned tokens', jwt({ more: 'require-signed-tokens="False"' }), 'require-signed-tokens'],
  ['tokens with no expiry', jwt({ more: 'require-expiration-time="false"' }), 'require-expiration-time'],
  ['no pentest role', jwt({ roles: ['Read'] }), 'no-pentest-role'],
  ['all roles at once', jwt({ match: '' }), 'all-roles'],
  ['no roles', jwt().replace('name="roles"', 'name="tid"'), 'no-role-required'],
  ['no audience', jwt().replace(/<audiences>.*/, ''), 'no-audience'],
  ['no signing key', jwt().replace(/<openid-config.*?>/, ''), 'no-signing-key'],
  ['an empty list of keys', jwt().replace(/<openid-config.*?>/, '<issuer-signing-keys />'), 'no-signing-key'],
  ['scopes that are not split', jwt().replace('"roles"', '"scp"'), 'no-separator'],
  ['scopes that are split at commas', jwt().replace('"roles"', '"scope" separator=","'), 'no-separator'],
  ['another header', jwt().replace('Authorization', 'X-Token'), 'header-name'],
  ['another status', jwt({ more: 'failed-validation-httpcode="403"' }), 'other-status'],
  ["the gateway's own token", `${jwt()}<authentication-managed-identity resource="a" />`, 'own-token'],
])('%s gives one warning', (_, statement, kind) => {
  expect(readLone(inbound(statement, KEY)).warnings).toEqual([kind]);
});

test.each([
  [
    'a key of its own',
    jwt().replace(/<openid-config.*?>/, '<issuer-signing-keys><key>{{key}}</key></issuer-signing-keys>'),
  ],
  ['scopes that are split at spaces', jwt().replace('"roles"', '"scp" separator=" "')],
  [
    'no key, which Entra ID supplies',
    jwt()
      .replace(/<openid-config.*?>/, '')
      .replaceAll('validate-jwt', 'validate-azure-ad-token'),
  ],
])('a token check with %s gives no warning', (_, statement) => {
  expect(readLone(inbound(statement, KEY)).warnings).toEqual([]);
});

test.each([
  ['alone', jwt({ roles: [] }).replace('"roles"', '"groups"'), undefined],
  [
    'beside one with values',
    jwt().replace('<claim name="roles"', '<claim name="roles" /><claim name="groups"'),
    'groups',
  ],
])('a claim that need only be present, %s, is a further demand and holds no roles', (_, statement, claim) => {
  const { roles, unsettled } = readLone(inbound(statement, KEY));
  expect([roles?.claim, unsettled[0]]).toEqual([claim, 'other-claim']);
});

test('validate-azure-ad-token gives roles, status and message', () => {
  const policy = jwt({ more: 'failed-validation-httpcode="403" failed-validation-error-message="Not at this desk."' })
    .replaceAll('validate-jwt', 'validate-azure-ad-token')
    .replace(/header-name.*"Bearer"/, '');
  const { roles, gateway, expect: statuses, warnings } = readLone(inbound(policy));
  expect([roles.accepted, gateway.message]).toEqual([['Read', 'Write'], 'Not at this desk.']);
  expect(statuses).toMatchObject({ 'no-role': 403, 'forged-token': 403 });
  expect(Object.keys(statuses)).not.toContain('invalid-key');
  expect(warnings).toEqual(['other-status']);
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
  ['a clock skew', jwt({ more: 'clock-skew="600"' }), 'clock-skew'],
  ['any tenant', jwt({ more: 'tenant-id="organizations"' }), 'any-tenant'],
  ['an unknown attribute', jwt({ more: 'skip="true"' }), 'unknown-attribute'],
  ['a claim without values', jwt({ roles: [] }), 'any-role'],
  [
    'a loop over roles',
    jwt({ roles: ['A'] }).replace(/<value.*value>/, '%{ for r in x }$&%{ endfor }'),
    'not-understood',
  ],
  ['another token', header('Authorization', '@(a)') + jwt(), 'token-replaced-early'],
  ['an earlier answer', when(answer(200)) + jwt(), 'may-answer-before-token-check'],
  ['no role in common', jwt({ roles: ['A', 'X.Pentest'] }) + jwt({ roles: ['B', 'X.Pentest'] }), 'no-common-role'],
])('a token check with %s gets a notice', (_, statement, kind) => {
  expect(readLone(inbound(statement, KEY)).unsettled).toEqual([kind]);
});

test.each([
  ...['{ROLE}', '{0}', '&lt;role&gt;', '[role]', '$ROLE', '$role', '%ROLE%', '@@ROLE@@', '#ROLE#', '((role))', '...'],
  ...['your-role', 'ROLE_NAME', 'REPLACE_ME', 'role goes here', 'xxxx', 'A,B', '', '{% role %}'],
])('"%s" never becomes a role', (role) => {
  const { roles, unsettled } = readLone(inbound(jwt({ roles: ['Read', role] }), KEY));
  expect([roles, unsettled]).toEqual([{ accepted: ['Read'] }, ['role']]);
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
