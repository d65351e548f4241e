import { expect, test } from 'vitest';
import { readClaims } from '../../src/engine/identity/claims.ts';
import { readGrant, tokenRequest } from '../../src/engine/identity/grants.ts';
import { flawOf, mayCall } from '../../src/engine/identity/token-rules.ts';
import { base64 } from '../../src/hosts/direct/host.ts';
import { answerOf } from '../sites/in-memory.ts';

const claimsOf = (payload, names) =>
  readClaims(`a.${Buffer.from(JSON.stringify(payload)).toString('base64url')}.b`, base64.decode, { claims: names });

test.each([
  [{ roles: 'a, b' }, undefined, ['a', 'b']],
  [{ realm_access: { roles: ['a'] }, resource_access: { 'shop.example': { roles: ['b'] } } }, undefined, ['a', 'b']],
  [{ scope: 'a https://shop.example/b' }, undefined, ['a', 'https://shop.example/b', 'b']],
  [{ scp: ['a'], permissions: ['b'], 'cognito:groups': ['Two Words'] }, undefined, ['b', 'Two Words', 'a']],
  [{ roles: ['a'], app: { rights: ['b'] } }, ['app.rights'], ['b']],
  [{ 'app.rights': ['a'], app: { rights: ['b'] } }, ['app.rights'], ['a']],
])('the roles of %j, read from %j', (payload, names, wanted) => {
  expect(claimsOf(payload, names).roles).toEqual(wanted);
});

test.each([
  [['read', 'write'], true],
  [['read'], false],
  [['admin'], true],
])('of read and write, or admin, %j opens the operation: %s', (roles, wanted) => {
  expect(mayCall(claimsOf({ roles }), { roles: {}, endpoint: { roles: [['read', 'write'], ['admin']] } })).toBe(wanted);
});

const BASE = { iss: 'issuer', aud: 'api', exp: 4e9 };

test.each([
  [{ holds: 'no-role' }, { roles: ['offline_access'] }, undefined],
  [{ holds: 'no-role' }, { scope: 'profile buy' }, /holds a role that it must not/],
  [{ holds: 'no-role' }, { exp: 1 }, /has expired/],
  [{ holds: 'no-role' }, { iss: 'other' }, /another issuer/],
  [{ holds: 'no-role' }, { aud: 'account' }, /another audience/],
  [{ holds: 'pentest-role' }, { scope: 'shop.pentest' }, undefined],
  [{ holds: 'pentest-role' }, {}, /lacks the pentest role.*realm_access.roles/],
  [{ holds: { role: 'sell' } }, { roles: ['sell', 'buy'] }, /holds a role that it must not/],
  [{ defect: 'expired' }, { roles: ['buy'] }, /has not expired/],
  [{ defect: 'other-audience' }, { roles: ['buy'], aud: 'other' }, undefined],
  [{ defect: 'other-issuer' }, { roles: ['buy'], iss: 'other' }, undefined],
  [{ defect: 'other-issuer' }, { roles: ['buy'] }, /valid one's issuer/],
  [{ holds: 'any', anyIssuer: true }, { iss: 'other' }, undefined],
])('a token for %j with %j', (spec, payload, wanted) => {
  const valid = claimsOf({ ...BASE, aud: ['api', 'account'], roles: ['buy', 'offline_access'] });
  const found = flawOf(spec, claimsOf({ ...BASE, ...payload }), { roles: {}, endpoint: {}, now: Date.now(), valid });
  expect(found && `${found.flaw} ${found.remedy}`).toEqual(wanted && expect.stringMatching(wanted));
});

test.each([
  [
    { a_client_secret: 's', token_parameters: 'audience=https://api' },
    'grant_type=client_credentials&client_id=c&client_secret=s&audience=https%3A%2F%2Fapi',
  ],
  [{ a_username: 'u', a_password: 'p&' }, 'grant_type=password&username=u&password=p%26&client_id=c'],
  [
    { a_refresh_token: 'r', token_parameters: 'x=1&y=1', a_token_parameters: 'x=2' },
    'grant_type=refresh_token&refresh_token=r&client_id=c&y=1&x=2',
  ],
])('the token request for %j', (variables, body) => {
  const all = { token_url: 'http://127.0.0.1', a_client_id: 'c', ...variables };
  expect(tokenRequest('a', { variable: (name) => all[name], base64 }).body).toBe(body);
});

test.each([
  ['AADSTS700211', /issuer/],
  ['AADSTS700212', /audience/],
])('%s has a remedy of its own', (code, remedy) => {
  const refusal = answerOf({
    status: 401,
    body: { error: 'invalid_client', error_description: `${code}: No matching record.` },
  });
  expect(readGrant('a', refusal, { now: Date.now, base64 }).remedy).toMatch(remedy);
});
