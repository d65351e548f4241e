import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withoutExpressions } from '../../../src/init/apim/expressions.ts';
import { header, inbound, jwt, KEY, read, readLone } from './policies.ts';

test.each([
  ['bare quotes, && and <', '<set-variable name="a" value="@(b["c"] != "/>" && d < 1 && e.As<string>() > f)" />'],
  ['escaped quotes', '<set-variable name="a" value="@(b == &quot;)&quot; &amp;&amp; c)" />'],
  ['a block with comments', `<set-variable name="a" value="@{ // it's ) "\n var b = @"c\\"; /* } */ return ')'; }" />`],
  ['interpolation', '<set-variable name="a" value="@($"{b("(")} <c>")" />'],
  ['single quotes', `<set-variable name='a' value='@(b.Split(',')[0] < "<c>")' />`],
  ['markup in code', '<trace><message>@("<validate-jwt></inbound>" + (a<b))</message></trace>'],
  ['text after an expression', '<set-variable name="a" value="@(b)/c" />'],
  ['a comment after an expression', '<trace><message>@(a) <!-- b --></message></trace>'],
  [
    'a template',
    '<send-one-way-request><set-body template="liquid">{% if a < b %}<open>{{ c }}{% endif %}</set-body></send-one-way-request>',
  ],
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

test('a policy in one quoted string is decoded', () => {
  const text = `resource a 'b' = {\n  value: '${inbound(jwt()).replaceAll('\n', '\\r\\n')}'\n}`;
  const policies = read({ 'main.bicep': text }, 'main.bicep');
  expect(policies.about('lone-policy').place).toBe('main.bicep:2');
  expect(policies).toMatchObject({
    roles: { accepted: ['Read', 'Write'] },
    warnings: [],
  });
});

test.each([
  ['two.xml', `${inbound()}\n${inbound()}`, 6],
  ['two.json', { a: inbound(), b: inbound() }, 3],
  ['arm.json', { a: `[concat('<policies><inbound>', parameters('x'), '</inbound></policies>')]` }, 2],
  ['a.ps1', `$p = "<policies><inbound>" + $x + "</inbound></policies>"`, 1],
])('%s is refused', (file, content, line) => {
  expect(() => read({ [file]: content }, file)).toThrow(`${file}:${line}: `);
});
