import { expect, test } from 'vitest';
import { keptOf } from '../../src/result/kept.ts';

const textOf = (body) => (typeof body === 'string' ? body : JSON.stringify(body));
const kept = ({ refused, body = '', ...response }) =>
  keptOf({ statusText: '', headers: [], body: textOf(body), ...response }, { names: new Set(), mask: String, refused });

test.each([
  [401, { statusCode: 401, message: 'Unauthorized. Access token is missing or invalid.' }],
  [401, { error: 'invalid_token', error_description: 'Invalid token: expired' }],
  [401, { fault: { faultstring: 'Invalid ApiKey', detail: { errorcode: 'oauth.v2.InvalidApiKey' } } }],
  [401, '"No entry."'],
  [403, { type: 'about:blank', title: 'The caller lacks a role', status: 403 }],
  [403, { errors: [{ message: 'You may not do this.', extensions: { code: 'FORBIDDEN' } }] }],
  [403, 'RBAC: access denied'],
  [429, { message: 'Rate limit is exceeded. Try again in 7 seconds.' }],
  [404, { statusCode: 404, message: 'Resource not found' }],
  [409, { code: 'RECORD_NOT_UNIQUE' }],
  [502, 'Bad Gateway'],
])('a %i keeps all of %j', (status, body) => {
  expect(kept({ status, body }).body).toBe(textOf(body));
});

test.each([
  [500, { exception: 'X', settings: { Database: 'Password=PLANTED' } }, '"exception":"string"'],
  [500, { message: 'Login failed with PLANTED' }, '"message":"string"'],
  [500, '<html><title>Error at PLANTED</title><td>PLANTED</td>', 'not JSON'],
  [500, 'PLANTED', 'not JSON'],
  [500, { errors: { PLANTED: 1 } }, '[key]'],
  [404, { detail: 'PLANTED has no such note' }, '"detail":"string"'],
  [409, { error: 'Exists', existing: { title: 'PLANTED' } }, '"title":"string"'],
  [403, { message: 'No role', trace: ['PLANTED'], env: { PLANTED: 'PLANTED' } }, 'No role'],
  [403, { id: 7, title: 'PLANTED' }, '"title":"string"'],
  [403, { error: 'Not yours', data: { message: 'PLANTED' } }, 'Not yours'],
  [403, '{"message":"PLANTED', 'not JSON'],
  [403, '<html><title>Ip Forbidden</title><pre>PLANTED</pre></html>', 'Ip Forbidden'],
  [403, '<Error><Code>AccessDenied</Code><Key>PLANTED</Key></Error>', 'AccessDenied'],
  [401, 'No role\n  at PLANTED', 'No role'],
  [401, { message: 'Cannot sign in to Server=db;Password=PLANTED;' }, 'Cannot sign in'],
  [401, { message: 'Cannot reach postgres://app:PLANTED@db/notes' }, 'Cannot reach'],
  [401, { message: 'Wrong, the password: PLANTED' }, 'Wrong'],
  [401, { message: 'Expected the key PLANTED0123456789' }, 'Expected the key'],
  [403, { message: 'It belongs to PLANTED@example.com' }, 'It belongs to'],
])('a %i with %j loses its values', (status, body, stays) => {
  expect(kept({ status, body }).body).not.toContain('PLANTED');
  expect(kept({ status, body }).body).toContain(stays);
});

test.each([
  ['ASP.NET Core', { title: 'PLANTED', errors: { first: ['PLANTED'], '$.items[0].second': ['PLANTED'] } }],
  [
    'FastAPI',
    { detail: ['first', 'second'].map((name) => ({ loc: ['body', name], msg: 'PLANTED', input: { PLANTED: 1 } })) },
  ],
  ['Django REST framework', { first: ['PLANTED'], second: ['PLANTED'] }],
  ['Spring', { path: '/PLANTED', errors: ['first', 'second'].map((field) => ({ field, rejectedValue: 'PLANTED' })) }],
  ['express-validator', { errors: [{ path: 'first', value: 'PLANTED' }, { param: 'second' }] }],
  ['JSON:API', { errors: [{ source: { pointer: '/data/first' } }, { source: { parameter: 'second' } }] }],
  ['a map of details', { error: { details: { first: 'PLANTED', second: 1, 'PLANTED@example.com': 1 } } }],
  ['a flat error', { field: 'first.second', message: 'PLANTED' }],
])('a 400 from %s names its fields, without their values', (_, body) => {
  expect(kept({ status: 400, body }).body).toMatch(/first.*second/);
  expect(kept({ status: 400, body }).body).not.toContain('PLANTED');
});

test('a 404 that a check took as a refusal keeps its words, and a refusal that carries data does not', () => {
  const body = { message: 'Some words' };
  expect(kept({ status: 404, body, refused: true }).body).toBe(textOf(body));
  expect(kept({ status: 403, body, carriesData: true })).toEqual({
    status: 403,
    statusText: '',
    headers: [],
    body: '{"message":"string"}',
  });
});

test.each([200, 401, 500])('a %i keeps the headers that tell how it came and from whom, and no others', (status) => {
  const telling = [
    ['Content-Type', 'application/json'],
    ['WWW-Authenticate', 'AzureApiManagementKey realm="https://api.example.com",name="Key",type="header"'],
    ['x-amzn-ErrorType', 'ForbiddenException'],
    ['x-envoy-upstream-service-time', '3'],
    ['Access-Control-Allow-Origin', '*'],
  ];
  const { headers } = kept({ status, headers: [...telling, ['access-token', 'PLANTED']] });
  expect(headers).toEqual([...telling, ['access-token', '[not kept]']]);
});

test.each([
  ['https://me:PLANTED@example.com/file?signature=PLANTED', 'https://example.com/file?[not kept]'],
  ['/reset/PLANTED0123456789', '/reset/[not kept]'],
])('a redirect to %s is shown as %s', (address, shown) => {
  expect(kept({ status: 302, headers: [['Location', address]] }).headers).toEqual([['Location', shown]]);
});

test.each([
  [200, 'OK', 'OK'],
  [403, 'Ip Forbidden', 'Ip Forbidden'],
  [500, 'Login failed with PLANTED', '[not kept]'],
])('the status %i %s is shown as %s', (status, statusText, shown) => {
  expect(kept({ status, statusText }).statusText).toBe(shown);
});
