import { expect, test } from 'vitest';
import { API, BASE, choose, inbound, jwt, KEY, read, readLone, when } from './policies.ts';

const WRAP = '<set-body>@(Wrap(context.Request.Body.As<string>()))</set-body>';
const REWRITTEN = { bodyRewritten: true };
const WRITES = { 'POST /users/v2': REWRITTEN, 'PATCH /users/v2/{id}': REWRITTEN, 'DELETE /users/v2/{id}': REWRITTEN };

test.each([
  ['set-body', WRAP],
  ['set-body', when('<set-body template="liquid">{ "a": {{ body.a }} }</set-body>')],
  ['json-to-xml', '<json-to-xml apply="always" />'],
  ['xml-to-json', '<xml-to-json kind="direct" />'],
  ['xsl-transform', '<xsl-transform><xsl:stylesheet /></xsl-transform>'],
  ['find-and-replace', '<find-and-replace from="a" to="b" />'],
  ['send-service-bus-message', '<send-service-bus-message queue-name="a" />'],
  ['send-request', `<send-request>${WRAP}</send-request>`],
  ['send-one-way-request', '<send-one-way-request mode="copy" />'],
])('<%s> is named, and marks the writes, case %#', (name, statement) => {
  const { operations, about } = readLone(inbound(jwt(), statement, KEY));
  expect([operations, about('body-rewritten').text]).toEqual([WRITES, expect.stringContaining(`<${name}>`)]);
});

test.each([
  ['on the way back', `<policies><inbound>${jwt()}</inbound><outbound>${WRAP}</outbound></policies>`],
  ["of the gateway's own answer", inbound(jwt(), when(`<return-response>${WRAP}</return-response>`))],
  ['of a request with other content', inbound(jwt(), '<send-request><set-body>a=b</set-body></send-request>')],
  ['of reads', inbound(jwt(), choose('@(context.Request.Method == "GET")', WRAP, ''))],
])('a body %s marks nothing', (_, policy) => {
  expect(readLone(policy).operations).toBeUndefined();
});

test("an operation's own policy marks only that one, beside its other settings", () => {
  const { operations } = read({
    [API]: inbound(jwt(), KEY),
    'apis/users/operations/createUser/policy.xml': `<policies><inbound>${BASE}<rewrite-uri template="/queue" /></inbound>
      <backend>${WRAP}${BASE}</backend></policies>`,
  });
  expect(operations).toEqual({ 'POST /users/v2': { backendPath: '/queue', ...REWRITTEN } });
});
