import { expect, test } from 'vitest';
import { API, BASE, GET, GET_POLICY, header, inbound, jwt, KEY, one, read } from './policies.ts';

test("an operation's own check narrows its roles, and one without <base /> loses the API's", () => {
  const own = jwt({ roles: ['Read', 'App.Pentest'], more: 'failed-validation-httpcode="403"' });
  const { operations, warnings } = read({
    [API]: inbound(jwt(), KEY),
    [GET_POLICY]: inbound(own, BASE),
    'apis/users/operations/deleteUser/policy.xml': inbound(),
    'apis/users/operations/gone/policy.xml': inbound(BASE),
  });
  expect(operations).toMatchObject({ [GET]: { roles: ['Read'], expect: { 'no-role': 403 } } });
  expect(Object.keys(operations)).toEqual([GET]);
  expect(warnings).toEqual(
    [
      /"gone" matches no operation/,
      /deleteUser.policy\.xml:2: .*no <base \/>/,
      /403/,
      /no token check.*\(DELETE [^,]*\)$/,
    ].flatMap(one),
  );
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
  const { roles, warnings, unsettled } = read({
    [API]: inbound(BASE, KEY),
    'products/gold/apis.json': [{ name: 'users' }],
    'products/gold/policy.xml': inbound(jwt()),
    'products/open/apis.json': [{ name: 'users' }],
    'products/open/productInformation.json': { properties: { subscriptionRequired: false } },
  });
  expect(roles).toBeUndefined();
  expect(unsettled).toEqual(one(/depends on the subscription's product.*Read, Write/));
  expect(warnings).toEqual([/No token check is certain/, /No subscription is required/].flatMap(one));
});

test('an API without a subscription needs no key, and files that are not read are named', () => {
  const { gateway, warnings, unsettled } = read({
    'apis/users/apiInformation.json': { properties: { path: 'users', subscriptionRequired: false } },
    [API]: inbound('<include-fragment fragment-id="token" />', KEY),
    'policy_fragments/token.xml': `<fragment>${jwt()}</fragment>`,
    'apis/users/operations/getuser/policy.xml.tftpl': inbound(),
    'configuration.prod.yaml': '',
  });
  expect(gateway).toEqual({ key: 'none' });
  expect(warnings).toEqual(one(/apiInformation\.json:4: No subscription is required/));
  expect(unsettled).toEqual([/tftpl:1: Only files named policy\.xml/, /prod\.yaml:1: These overrides/].flatMap(one));
});
