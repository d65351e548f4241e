import { expect, test } from 'vitest';
import { API, BASE, GET, GET_POLICY, header, inbound, jwt, KEY, one, read, SECRET } from './policies.ts';

test("the API's prefix comes off, and backends on one host share an address", () => {
  const properties = { path: 'users', serviceUrl: `https://me:${SECRET}@b.example/api/?code=${SECRET}` };
  const policies = read({
    'apis/users/apiInformation.json': { properties },
    [API]: inbound(jwt()),
    [GET_POLICY]: inbound(BASE, '<set-backend-service base-url="https://b.example/api/old" />'),
    'apis/users/operations/create-user/policy.xml': inbound(
      BASE,
      '<set-backend-service base-url="https://c.example" />',
    ),
  });
  expect(policies).toMatchObject({
    backendUrl: 'https://b.example/api',
    backend: { keyQuery: 'code', rewrite: { '/users': '/' } },
    operations: { [GET]: { backendPath: '/old/v2/{id}' } },
    unsettled: one(/Another backend is used: https:\/\/c\.example.*POST/),
  });
});

test('keys in a rewrite stay out of the backend path', () => {
  const template = `/u/{id}?api-version=2&amp;sig=${SECRET}&x=${SECRET}`;
  const policies = read({
    [API]: inbound(jwt()),
    [GET_POLICY]: inbound(BASE, `<rewrite-uri template="${template}" />`),
  });
  expect(policies).toMatchObject({
    backend: { keyQuery: 'sig' },
    operations: { [GET]: { backendPath: '/u/{id}?api-version=2' } },
    unsettled: one(/"x" may hold a key/),
  });
});

test.each([
  ['a certificate', `<authentication-certificate body="${SECRET}" />`, {}, 'certificate', undefined],
  ["a backend's certificate", '', { certificateIds: ['a'] }, 'certificate', undefined],
  ["a backend's header", '', { header: { 'X-Door': [SECRET] } }, 'key', { keyHeader: 'X-Door' }],
  ['a query parameter', '<set-query-parameter name="code" />', {}, 'key', { keyQuery: 'code' }],
  ['two keys', header('api-key') + KEY, {}, undefined, undefined],
  ['an idempotency key', header('Idempotency-Key'), {}, undefined, undefined],
])("the backend's credential, given %s", (_, statement, credentials, kind, backend) => {
  const policies = read({
    [API]: inbound(jwt(), '<set-backend-service backend-id="b" />', statement),
    'backends/b/backendInformation.json': { properties: { url: 'https://b.example', credentials } },
  });
  expect([policies.backendUrl, policies.backendCredential, policies.backend]).toEqual([
    'https://b.example',
    kind,
    backend,
  ]);
  expect(policies.unsettled).toHaveLength(kind ? 0 : 1);
});
