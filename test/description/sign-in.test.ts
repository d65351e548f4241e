import { expect, test } from 'vitest';
import { signInOf } from '../../src/description/sign-in.ts';
import { described, openapi } from './described.ts';

const key = (place, name, description) => ({ type: 'apiKey', in: place, name, description });
const BEARER = { type: 'http', scheme: 'Bearer' };
const TEXT = { type: 'string' };
const object = (properties, required) => ({ type: 'object', properties, required });
const json = (schema) => ({ content: { 'application/json': { schema } } });
const post = (body, answer, more) => ({
  post: { requestBody: json(body), responses: { 200: { description: 'ok', ...json(answer) } }, ...more },
});
const CREDENTIALS = object({ email: TEXT, password: TEXT });
const BODY = { email: '{{username}}', password: '{{password}}' };

const signIn = async (parts) => signInOf(await described(openapi(parts)));

test.each([
  ['a cookie', { a: key('cookie', 'sid') }, { cookie: 'sid' }],
  ['a CSRF cookie before the session', { a: key('cookie', 'XSRF-TOKEN'), b: key('cookie', 'sid') }, { cookie: 'sid' }],
  ['a cookie that only refreshes', { a: BEARER, b: key('cookie', 'refresh_token') }, undefined],
  ['a cookie whose name cannot be sent', { a: key('cookie', 'a; b') }, undefined],
  ['another header', { a: key('header', 'X-API-Key'), b: key('header', 'X-Auth-Token') }, { header: 'X-Auth-Token' }],
  ['another header beside a bearer token', { a: BEARER, b: key('header', 'X-Auth-Token') }, undefined],
  ["the gateway's key", { apiToken: key('header', 'X-API-Key') }, undefined],
  ['another prefix', { a: key('header', 'Authorization', 'with required prefix "Token"') }, { prefix: 'Token ' }],
  ['the usual prefix', { a: key('header', 'Authorization', "Prefixed with 'Bearer '") }, undefined],
  ['a broken reference', { a: { $ref: '#/absent' } }, undefined],
])("the token's place, given %s", async (_, securitySchemes, token) => {
  expect(await signIn({ components: { securitySchemes } })).toEqual({ token });
});

test.each([
  ['/auth/login', undefined, CREDENTIALS, BODY],
  ['/sessions', undefined, { allOf: [object({ email: TEXT }), object({ password: TEXT })] }, BODY],
  ['/account', 'SignIn', CREDENTIALS, BODY],
  ['/users/login', undefined, object({ user: CREDENTIALS }), { user: BODY }],
  [
    '/token',
    undefined,
    object({ name: TEXT, userName: TEXT, pwd: TEXT, grant: { enum: ['password'] }, realm: { default: '{{a}}' } }, [
      'userName',
      'grant',
      'realm',
    ]),
    { userName: '{{username}}', pwd: '{{password}}', grant: 'password', realm: '' },
  ],
  ['/users', 'createUser', CREDENTIALS, undefined],
  ['/auth/register', 'auth', CREDENTIALS, undefined],
  ['/login/reset', undefined, CREDENTIALS, undefined],
  ['/users/{id}/tokens', undefined, CREDENTIALS, undefined],
  ['/login', undefined, object({ code: TEXT }), undefined],
  ['/login', undefined, { $ref: '#/absent' }, undefined],
])('POST %s, with the id %s, is a sign-in or not', async (path, operationId, schema, body) => {
  const { login } = await signIn({ paths: { [path]: post(schema, {}, { operationId }) } });
  expect(login).toEqual(body && { request: `POST ${path}`, body });
});

test.each([
  [object({ data: object({ refresh_token: TEXT, access_token: TEXT }) }), 'data.access_token'],
  [object({ idToken: TEXT, token: TEXT }), 'token'],
  [object({ refresh: object({ token: TEXT }), token: object({ jwt: TEXT }) }), 'token.jwt'],
  [object({ tokenType: TEXT }), undefined],
])('the field that holds the token is found, case %#', async (answer, field) => {
  expect((await signIn({ paths: { '/login': post(CREDENTIALS, answer) } })).login.token).toBe(field);
});

test('a session comes in its cookie, with a CSRF header from the answer', async () => {
  const securitySchemes = { a: key('cookie', 'sid'), b: key('header', 'X-CSRF-Token') };
  const paths = { '/login': post(CREDENTIALS, object({ token: TEXT, data: object({ csrf: TEXT }) })) };
  expect(await signIn({ servers: [{ url: '/api' }], paths, components: { securitySchemes } })).toEqual({
    token: { cookie: 'sid' },
    login: { request: 'POST /api/login', body: BODY, headers: { 'X-CSRF-Token': 'data.csrf' } },
  });
});

test('where a sign-in gives a bearer token, a cookie beside it is not needed', async () => {
  const securitySchemes = { a: key('cookie', 'sid'), b: BEARER };
  const paths = { '/login': post(CREDENTIALS, object({ token: TEXT })) };
  expect(await signIn({ paths, components: { securitySchemes } })).toEqual({
    login: { request: 'POST /login', body: BODY, token: 'token' },
  });
});
