import { describe, expect, test } from 'vitest';
import { described, namesOf, openapi } from './described.ts';

const operationOf = async (key, item) => (await described(openapi({ paths: { [key]: item } }))).operations[0];

describe('operations', () => {
  test('every kind is found and has a name of its own', async () => {
    const api = await described(
      openapi({
        paths: {
          '/a': { get: null, POST: {}, query: {}, additionalOperations: { purge: {} }, summary: 'A' },
          '/a#Second': { get: { callbacks: { done: { '{$url}': { post: {} } } } } },
          'b{?page}': { get: {} },
          '/empty': null,
          'x-note': { get: {} },
        },
        'x-ms-paths': { '/a?op=list#x': { get: {} }, '/a': { get: {} } },
        webhooks: { created: { post: {} } },
      }),
    );
    expect(api.operations.map(({ name, path, keyQuery }) => [name, path, keyQuery])).toEqual([
      ['GET /a', '/a', undefined],
      ['POST /a', '/a', undefined],
      ['QUERY /a', '/a', undefined],
      ['PURGE /a', '/a', undefined],
      ['GET /a#Second', '/a', undefined],
      ['GET /b{?page}', '/b', undefined],
      ['GET /a?op=list#x', '/a', 'op=list'],
      ['GET /a (2)', '/a', undefined],
    ]);
    expect(api.warnings).toEqual([]);
  });

  const ANY = 'x-amazon-apigateway-any-method';
  const requestBody = { content: { 'application/json': {} } };
  test.each([
    [{ [ANY]: {} }, ['GET']],
    [{ [ANY]: {}, get: {} }, ['GET', 'HEAD']],
    [{ [ANY]: { requestBody }, post: {} }, ['POST', 'PUT']],
    [{ get: {}, 'x-owner': { summary: 'A team' } }, ['GET']],
  ])('%j is tested as %j', async (item, methods) => {
    const api = await described(openapi({ paths: { '/{proxy+}': item } }));
    expect([api.operations.map(({ method }) => method), api.warnings]).toEqual([methods, []]);
  });

  const responses = { 200: {} };
  test.each([
    [{ paths: { '/a': { get: {}, gett: {} } } }, '/paths/~1a/gett'],
    [{ paths: { '/a': { get: {}, psot: null } } }, '/paths/~1a/psot'],
    [{ paths: { '/a': { get: {}, remove: { responses } } } }, '/paths/~1a/remove'],
    [{ paths: { '/a': { get: { post: { responses } } } } }, '/paths/~1a/get/post'],
    [{ paths: { '/a': { get: {}, '/b': { get: {} } } } }, '/paths/~1a/~1b'],
    [{ paths: { '/a': { get: {} }, post: { responses } } }, '/paths/post'],
    [{ '/b': { get: {} } }, '/~1b'],
  ])('%j would lose an operation, so it is an error at %s', async (parts, place) => {
    await expect(described(openapi(parts))).rejects.toMatchObject({ code: 'description', place });
  });

  test.each([
    [
      ['A', 'B'],
      ['A', 'B'],
    ],
    ['A, B', ['A', 'B']],
    [undefined, undefined],
  ])('x-roles: %j', async (written, roles) => {
    expect((await operationOf('/a', { get: { 'x-roles': written } })).roles).toEqual(roles);
  });
});

describe('servers', () => {
  test.each([
    ['https://api.example.test', 'GET /'],
    ['https://api.example.test/users/v2/', 'GET /users/v2'],
    ['https://{region}.example.test:{port}/users/{version}', 'GET /users/v2'],
    ['{scheme}://api.example.test/{stage}', 'GET /test'],
    ['{{baseUrl}}/users', 'GET /users'],
    ['//api.example.test/users', 'GET /users'],
    ['api.example.test/users', 'GET /users'],
    ['localhost:8080/users', 'GET /users'],
    ['/', 'GET /'],
    ['.', 'GET /'],
    ['v1.0', 'GET /v1.0'],
    ['./users/v2', 'GET /users/v2'],
  ])('%s gives %s', async (url, name) => {
    const variables = { version: { default: 'v2' }, stage: { enum: ['test', 'prod'] } };
    expect(namesOf(await described(openapi({ servers: [{ url, variables }], paths: { '/': { get: {} } } })))).toEqual([
      name,
    ]);
  });

  test("an operation's beat its path's, which beat the API's", async () => {
    const at = (url) => ({ servers: [{ url }] });
    const paths = { '/a': { get: { servers: [] } }, '/b': { ...at('/path'), get: {}, put: at('/own') } };
    expect(namesOf(await described(openapi({ ...at('/api'), paths })))).toEqual([
      'GET /api/a',
      'GET /path/b',
      'PUT /own/b',
    ]);
  });

  test('their credentials and queries are dropped', async () => {
    const api = await described(openapi({ servers: [{ url: 'https://me:secret@api.example.test/v1?code=secret' }] }));
    expect(api.servers).toEqual([{ url: 'https://api.example.test/v1' }]);
  });
});

describe('parameters', () => {
  test("an operation's override its path's, and a header's case does not count", async () => {
    const list = (example, ...names) => names.map(([name, place]) => ({ name, in: place, example }));
    const { parameters } = await operationOf('/a', {
      parameters: list('path', ['X-Id', 'header'], ['id', 'query'], ['id', 'cookie']),
      get: { parameters: list('own', ['x-id', 'header'], ['id', 'query'], ['ID', 'query']) },
    });
    expect(parameters.map((parameter) => `${parameter.in} ${parameter.name} ${parameter.examples}`)).toEqual([
      'header x-id own',
      'query id own',
      'cookie id path',
      'query ID own',
    ]);
  });

  test('each name in the path has one parameter, and no other is left', async () => {
    const parameters = ['userId', 'rest', 'unused', 'tab'].map((name) => ({ name, in: 'path', example: name }));
    const operation = await operationOf('/{userID}/{undeclared}/:tab/:verb/{+rest}', { get: { parameters } });
    expect(operation.path).toBe('/{userID}/{undeclared}/{tab}/:verb/{+rest}');
    expect(Object.fromEntries(operation.parameters.map(({ name, examples }) => [name, examples]))).toEqual({
      userID: ['userId'],
      undeclared: [],
      tab: ['tab'],
      '+rest': ['rest'],
    });
  });

  test('one without a name or a place is left out, with a warning', async () => {
    const api = await described(
      openapi({ paths: { '/a': { get: { parameters: [null, { name: 'a', in: 'url' }] } } } }),
    );
    expect(api.operations[0].parameters).toEqual([]);
    expect(api.warnings).toHaveLength(2);
  });

  test('OpenAPI 3.2 media types and examples are followed', async () => {
    const examples = {
      a: { dataValue: { n: 1 } },
      b: { serializedValue: '{"n":9007199254740993}' },
      c: { externalValue: 'x' },
    };
    const content = { 'application/json': { $ref: '#/components/mediaTypes/Search' } };
    const api = await described(
      openapi({
        openapi: '3.2.0',
        paths: { '/a': { get: { parameters: [{ name: 'q', in: 'querystring', content }] } } },
        components: { mediaTypes: { Search: { schema: { type: 'object' }, examples } } },
      }),
    );
    expect(api.operations[0].parameters).toMatchObject([
      {
        in: 'querystring',
        mediaType: 'application/json',
        schema: { type: 'object' },
        examples: [{ n: 1 }, { n: 9007199254740993n }],
      },
    ]);
  });
});

describe('the key', () => {
  const header = (name) => ({ type: 'apiKey', in: 'header', name });
  const query = (name) => ({ type: 'apiKey', in: 'query', name });
  test.each([
    [
      'an API Management export',
      [header('Ocp-Apim-Subscription-Key'), query('subscription-key')],
      { header: 'Ocp-Apim-Subscription-Key', query: 'subscription-key' },
    ],
    [
      'a subscription key after another',
      [header('x-functions-key'), header('X-Api-Key'), header('Subscription')],
      { header: 'Subscription' },
    ],
    [
      'a subscription key in the query only',
      [header('X-Tenant'), query('subscription-key')],
      { query: 'subscription-key' },
    ],
    ['a token', [header('authorization'), query('access_token'), { type: 'http', scheme: 'bearer' }], {}],
    [
      'names that cannot be sent',
      [header('a b'), header('a\r\nb'), header('{{valid_token}}'), header('Host'), query('{{a}}')],
      {},
    ],
  ])('of %s', async (_, schemes, keys) => {
    expect((await described(openapi({ components: { securitySchemes: { ...schemes } } }))).keys).toEqual(keys);
  });
});
