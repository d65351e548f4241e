import { expect, test } from 'vitest';
import { API, BASE, GET, GET_POLICY, header, inbound, jwt, KEY, read, readLone, SECRET, when } from './policies.ts';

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
    unsettled: ['another-backend'],
  });
  expect(policies.about('another-backend')).toMatchObject({
    text: expect.stringContaining('https://c.example'),
    operations: ['POST /users/v2'],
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
    unsettled: ['key-in-backend-path'],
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

const variable = (name, value) => `<set-variable name="${name}" value="${value}" />`;
const FROM_CALLER = `@(context.Request.Headers.GetValueOrDefault("X-Partner", "${SECRET}"))`;

test.each([
  ['a header of the caller', header('api-key', FROM_CALLER), false],
  ["the caller's query", header('api-key', '@(context.Request.Url.Query["k"][0])'), false],
  ['a variable from the caller', variable('k', FROM_CALLER) + header('api-key', '@(context.Variables["k"])'), false],
  ['a variable of the gateway', variable('k', '{{k}}') + header('api-key', '@(context.Variables["k"])'), true],
  ['a named value', header('api-key', '{{k}}'), true],
])("a key that is set from %s is the backend's, or is only listed", (_, statements, isKey) => {
  const { backend, unsettled } = readLone(inbound(jwt(), statements));
  expect([backend?.keyHeader, unsettled]).toEqual(
    isKey ? ['api-key', []] : [undefined, ['value-from-caller', 'no-backend-credential']],
  );
});

const SUBJECT = '@(context.Request.Headers.GetValueOrDefault("Authorization", "").AsJwt()?.Subject)';
const withAction = (action) => header('X-Account', SUBJECT).replace('>', ` exists-action="${action}">`);

test.each([
  ['the header', header('X-Account', SUBJECT), ['X-Account']],
  ['a cast', header('X-Account', '@(((Jwt)context.Variables["other"]).Id)'), ['X-Account']],
  ["the check's variable", header('X-Account', '@(Read(context.Variables[&quot;token&quot;]))'), ['X-Account']],
  [
    'a variable',
    variable('a', SUBJECT) + header('X-Account', '@(context.Variables.GetValueOrDefault<string>("a"))'),
    ['X-Account'],
  ],
  ['a branch, in two spellings', when(header('X-Account', SUBJECT)) + header('x-account', SUBJECT), ['X-Account']],
  ['a name like a key', header('X-Tenant-Key', SUBJECT), ['X-Tenant-Key']],
  ['a name that is a named value', header('{{name}}', SUBJECT), undefined],
  ['a value that is not from the token', header('X-Account', '@(context.Api.Name)'), undefined],
  ['another request', `<send-request>${header('X-Account', SUBJECT)}</send-request>`, undefined],
])('identity headers, given %s', (_, statements, headers) => {
  const { gateway, backend, warnings } = readLone(
    inbound(jwt({ more: 'output-token-variable-name="token"' }), statements, KEY),
  );
  expect([gateway?.identityHeaders, backend, warnings]).toEqual([headers, { keyHeader: 'x-functions-key' }, []]);
});

test.each([
  [withAction('skip'), ['identity-header-kept']],
  [withAction('append'), ['identity-header-kept']],
  [withAction('delete') + withAction('skip'), []],
])("an identity header that keeps the caller's own is a warning, case %#", (statements, warnings) => {
  expect(readLone(inbound(jwt(), statements, KEY))).toMatchObject({
    gateway: { identityHeaders: ['X-Account'] },
    warnings,
  });
});
