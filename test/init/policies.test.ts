import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadDescription } from '../../src/description/load.ts';
import { holds } from '../../src/init/apim/conditions.ts';
import { withoutExpressions } from '../../src/init/apim/expressions.ts';
import { readPolicies } from '../../src/init/apim/policies.ts';
import { pruned } from '../../src/init/config-text.ts';
import { folderWith, USERS_DESCRIPTION } from '../support/files.ts';

const api = await loadDescription(USERS_DESCRIPTION);
const SECRET = 'c2VjcmV0LXZhbHVlLW9mLWEta2V5LTAxMjM0NQ==';
const GET = 'GET /users/v2/{id}';
const API = 'apis/users/policy.xml';
const GET_POLICY = 'apis/users/operations/getuser/policy.xml';

const inbound = (...statements) => `<policies>\n<inbound>\n${statements.join('\n')}\n</inbound>\n</policies>`;
const BASE = '<base />';
const header = (name, value = SECRET) => `<set-header name="${name}"><value>${value}</value></set-header>`;
const KEY = header('x-functions-key');
const when = (statement) => `<choose><when condition="@(a < b && c == "d")">${statement}</when></choose>`;

function jwt({ roles = ['Read', 'Write', 'App.Pentest'], match = 'match="any"', more = '', scheme = 'Bearer' } = {}) {
  return `<validate-jwt header-name="Authorization" require-scheme="${scheme}" ${more}>
    <audiences><audience>{{audience}}</audience></audiences>
    <required-claims><claim name="roles" ${match}>${roles.map((role) => `<value>${role}</value>`).join('')}</claim></required-claims>
  </validate-jwt>`;
}

function read(files, path = 'apis/users') {
  const { config, warnings, unsettled, ...backend } = readPolicies(join(folderWith(files), path), api);
  const policies = { ...pruned(config), ...backend, warnings, unsettled };
  expect(JSON.stringify(policies)).not.toMatch(new RegExp(`${SECRET.slice(0, 8)}|\\{\\{`));
  return policies;
}

const readLone = (policy) => read({ 'lone.xml': policy }, 'lone.xml');
const one = (pattern) => [expect.stringMatching(pattern)];

test.each([
  ['bare quotes, && and <', '<set-variable name="a" value="@(b["c"] != "/>" && d < 1 && e.As<string>() > f)" />'],
  ['escaped quotes', '<set-variable name="a" value="@(b == &quot;)&quot; &amp;&amp; c)" />'],
  ['a block with comments', `<set-variable name="a" value="@{ // it's ) "\n var b = @"c\\"; /* } */ return ')'; }" />`],
  ['interpolation', '<set-variable name="a" value="@($"{b("(")} <c>")" />'],
  ['single quotes', `<set-variable name='a' value='@(b.Split(',')[0] < "<c>")' />`],
  ['markup in code', '<trace><message>@("<validate-jwt></inbound>" + (a<b))</message></trace>'],
  ['text after an expression', '<set-variable name="a" value="@(b)/c" />'],
  ['a comment after an expression', '<trace><message>@(a) <!-- b --></message></trace>'],
  ['a template', '<set-body template="liquid">{% if a < b %}<open>{{ c }}{% endif %}</set-body>'],
  ['CDATA', '<set-variable name="a"><![CDATA[@{ return "</inbound>"; }]]></set-variable>'],
  ['a comment', `<!-- value="@( ${jwt({ roles: ['Old'] })} -->`],
  [
    "another request's key",
    `<send-request ignore-error="true">${header('api-key')}<authentication-certificate /></send-request>`,
  ],
  ['a header that is removed', '<set-header name="Apim-Subscription-Key" exists-action="delete" />'],
])('a policy with %s is read', (_, statement) => {
  expect(readLone(inbound(statement, jwt(), statement, KEY))).toEqual({
    roles: { accepted: ['Read', 'Write'], pentest: 'App.Pentest' },
    backend: { keyHeader: 'x-functions-key' },
    backendCredential: 'key',
    warnings: [],
    unsettled: [],
  });
});

test('UTF-16, a declaration and a copied statement are read', () => {
  const policy = Buffer.from(`\ufeff<?xml version="1.0"?>\r\n${jwt({ roles: ['A&amp;B'] })}`, 'utf16le');
  expect(readLone(policy).roles).toEqual({ accepted: ['A&B'] });
});

test('taking expressions out keeps the number of every line', () => {
  const pieces = fc.constantFrom(
    '="@(',
    '>@{',
    ')"',
    '}</a>',
    ' />',
    '\n',
    '"',
    "'",
    '(',
    '<!--',
    '-->',
    '//',
    '<set-body>',
    '</set-body>',
  );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 30 }), (parts) => {
      const policy = parts.join('');
      expect(withoutExpressions(policy).split('\n')).toHaveLength(policy.split('\n').length);
    }),
    { seed: 5, numRuns: 500 },
  );
});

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

const answer = (code) => `<return-response><set-status code="${code}" /></return-response>`;
const choose = (condition, then, otherwise) =>
  `<choose><when condition="${condition}">${then}</when><otherwise>${otherwise}</otherwise></choose>`;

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

test.each([
  ['@(context.Request.Method == "GET")', true],
  ['@(context.Request.Method != &quot;GET&quot;)', false],
  ['@("PUT" == context.Operation.Method || context.Request.Method.Equals("GET"))', true],
  ['@(!(context.Request.Method == "PUT") && !context.Request.Method.Equals("POST", StringComparison.Ordinal))', true],
  ['@(context.Request.Method == "PUT" && a("||"))', false],
  ['@(context.Request.Method == "GET" && a)', undefined],
  ['@(context.Request.Method == "PUT" && a ? b : c)', undefined],
  ['@((a) == (context.Request.Method == "GET"))', undefined],
  ['@{ return context.Request.Method == "GET"; }', undefined],
  ['@(context.Request.Method.Equals("get", StringComparison.OrdinalIgnoreCase))', true],
  ['@(context.Request.Method.ToLower() == "get")', true],
  ['@(context.Request.Method == "get")', false],
  ['false', false],
  ['{{switch}}', undefined],
])('for a GET, %s is %s', (condition, truth) => {
  expect(holds(condition, 'GET')).toBe(truth);
});

test.each([
  ['a check in both branches', choose('@(a)', jwt(), jwt()), true],
  ['a refusal in the other branch', choose('@(a)', jwt(), answer(401)), true],
  ['a check in both branches of a template', `{% if a %}${jwt()}{% else %}${jwt()}{% endif %}`, true],
  ['a check for all but OPTIONS', choose('@(context.Request.Method != "OPTIONS")', jwt(), ''), true],
  ['an answer in the other branch', choose('@(a)', jwt(), answer(200)), false],
  ['a branch that only may check', choose('@(a)', jwt(), when(jwt())), false],
  [
    'a changed method',
    `<set-method>PUT</set-method>${choose('@(context.Request.Method != "OPTIONS")', jwt(), '')}`,
    false,
  ],
])('with %s, the warning says whether a call can escape', (_, statement, isChecked) => {
  expect(readLone(inbound(statement, KEY)).warnings).toEqual(isChecked ? [] : one(/No token check is certain/));
});

test('a policy in one quoted string is decoded', () => {
  const text = `resource a 'b' = {\n  value: '${inbound(jwt()).replaceAll('\n', '\\r\\n')}'\n}`;
  expect(read({ 'main.bicep': text }, 'main.bicep')).toMatchObject({
    roles: { accepted: ['Read', 'Write'] },
    warnings: [],
    unsettled: expect.arrayContaining(one(/main\.bicep:2: Only this policy was read/)),
  });
});

test.each([
  ['two.xml', `${inbound()}\n${inbound()}`, /two\.xml:6: a second policy/],
  ['two.json', { a: inbound(), b: inbound() }, /two\.json:3: it holds 2 policies, at lines 2, 3/],
  ['arm.json', { a: `[concat('<policies><inbound>', parameters('x'), '</inbound></policies>')]` }, /:2: .*by code/],
  ['a.ps1', `$p = "<policies><inbound>" + $x + "</inbound></policies>"`, /:1: .*by code/],
])('%s is refused', (file, content, message) => {
  expect(() => read({ [file]: content }, file)).toThrow(message);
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
