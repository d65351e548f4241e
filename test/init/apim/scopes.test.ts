import { expect, test } from 'vitest';
import { API, BASE, GET, GET_POLICY, header, inbound, jwt, KEY, read } from './policies.ts';

test("an operation's own check narrows its roles, and one without <base /> loses the API's", () => {
  const own = jwt({ roles: ['Read', 'App.Pentest'], more: 'failed-validation-httpcode="403"' });
  const { operations, warnings, about } = read({
    [API]: inbound(jwt(), KEY),
    [GET_POLICY]: inbound(own, BASE),
    'apis/users/operations/deleteUser/policy.xml': inbound(),
    'apis/users/operations/gone/policy.xml': inbound(BASE),
  });
  expect(operations).toMatchObject({ [GET]: { roles: ['Read'], expect: { 'no-role': 403 } } });
  expect(Object.keys(operations)).toEqual([GET]);
  expect(warnings).toEqual(['unknown-operation', 'no-base', 'other-status', 'no-token-check']);
  expect(about('no-base').place).toBe('apis/users/operations/deleteUser/policy.xml:2');
  expect(about('no-token-check').operations).toEqual(['DELETE /users/v2/{id}']);
});

test.each(['apis/users', API, GET_POLICY, '.'])('from %s, <base /> leads to product, global and fragments', (path) => {
  const files = {
    'policy.xml': inbound('<include-fragment fragment-id="Outer" />'),
    'policy fragments/outer/policy.xml': `<fragment>${jwt()}<include-fragment fragment-id="Outer" /></fragment>`,
    'products/gold/apis/users/productApiInformation.json': {},
    'products/gold/policy.xml': inbound(BASE, KEY),
    'products/other/policy.xml': inbound(header('api-key')),
    [API]: inbound(BASE),
    [GET_POLICY]: inbound(BASE, '<rewrite-uri template="people/{ID}" />'),
  };
  expect(read(files, path)).toMatchObject({
    roles: { accepted: ['Read', 'Write'] },
    backend: { keyHeader: 'x-functions-key' },
    operations: { [GET]: { backendPath: '/people/{id}' } },
    warnings: [],
    unsettled: [],
  });
});

test('a check in only one of two products is not relied on, and an open product is a warning', () => {
  const { roles, warnings, unsettled, about } = read({
    [API]: inbound(BASE, KEY),
    'products/gold/apis.json': [{ name: 'users' }],
    'products/gold/policy.xml': inbound(jwt()),
    'products/open/apis.json': [{ name: 'users' }],
    'products/open/productInformation.json': { properties: { subscriptionRequired: false } },
  });
  expect(roles).toBeUndefined();
  expect(unsettled).toEqual(['conditional-token-check']);
  expect(about('conditional-token-check').text).toContain('Read, Write');
  expect(warnings).toEqual(['uncertain-token-check', 'open-product']);
});

test('an API without a subscription needs no key, and files that are not read are named', () => {
  const { gateway, warnings, unsettled, about } = read({
    'apis/users/apiInformation.json': { properties: { path: 'users', subscriptionRequired: false } },
    [API]: inbound('<include-fragment fragment-id="token" />', KEY),
    'policy_fragments/token.xml': `<fragment>${jwt()}</fragment>`,
    'apis/users/operations/getuser/policy.xml.tftpl': inbound(),
    'configuration.prod.yaml': '',
  });
  expect(gateway).toEqual({ key: 'none' });
  expect([warnings, about('no-subscription').place]).toEqual([['no-subscription'], 'apis/users/apiInformation.json:4']);
  expect(unsettled).toEqual(['unread-file', 'unread-overrides']);
});
