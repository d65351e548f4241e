import { expect, test } from 'vitest';
import { arrivals, bodyOf, described, requestsOf } from './arrivals.ts';

const LIST = ['a b', 'c,d'];
const COLOUR = { R: 1, G: 2 };
const parameter = (place, example, more = {}) => ({ name: 'p', in: place, required: true, example, ...more });
const object = (properties, more = {}) => ({ type: 'object', required: Object.keys(properties), properties, ...more });
const text = (example) => ({ type: 'string', example });

/** Sends one operation a row, all in one run, and gives the requests in the rows' order. */
async function sent(rows, { variables, ...rest } = {}) {
  const paths = rows.map(([key, operation], index) => [`/${index}${key}`, { post: operation }]);
  const { requests, ...more } = await arrivals(described(Object.fromEntries(paths), rest), variables);
  expect(
    requests.map(({ url }) => /\d+/.exec(url.replace(/^\/%7B[^/]*/, ''))[0]),
    JSON.stringify(more.tests),
  ).toEqual(rows.map((_, index) => `${index}`));
  return { ...more, requests: requests.map((request) => ({ ...request, url: request.url.replace(/^\/\d+/, '') })) };
}

test('paths and queries arrive in their styles, encoded once', async () => {
  const rows = [
    ['/{p}', parameter('path', LIST), '/a%20b,c%2Cd'],
    ['/{p}', parameter('path', COLOUR, { explode: true }), '/R=1,G=2'],
    ['/{p}', parameter('path', LIST, { style: 'label' }), '/.a%20b,c%2Cd'],
    ['/{p}', parameter('path', COLOUR, { style: 'label', explode: true }), '/.R=1.G=2'],
    ['/x{p}', parameter('path', COLOUR, { style: 'matrix' }), '/x;p=R,1,G,2'],
    ['/x{p}', parameter('path', [1, 2], { style: 'matrix', explode: true }), '/x;p=1;p=2'],
    ['/{p}', parameter('path', '50%25'), '/50%2525'],
    ['/{p}', parameter('path', ':id'), '/%3Aid'],
    ['/{p}', parameter('path', '..'), '/example'],
    ['/{p}/x', parameter('path', '', { schema: { type: 'string' } }), '/example/x'],
    ['/{p}/x', parameter('path', '/a/../b', { 'x-ms-skip-url-encoding': true }), '/a/%2E%2E/b/x'],
    ['/{p}/:go/:a.b', parameter('path', 1), '/1/:go/:a.b'],
    ['/café x/{p}/a%20b', parameter('path', 1), '/caf%C3%A9%20x/1/a%20b'],
    ['', parameter('query', COLOUR, { explode: false }), '?p=R,1,G,2'],
    ['', parameter('query', ['a', 'b'], { style: 'spaceDelimited' }), '?p=a%20b'],
    ['', parameter('query', { a: { b: 1 } }, { style: 'deepObject' }), '?p%5Ba%5D%5Bb%5D=1'],
    ['', parameter('query', 'a/b:c&d', { allowReserved: true }), '?p=a/b:c%26d'],
    ['', parameter('query', ''), '?p='],
    ['', parameter('query', 'a eq 1', { name: '$filter' }), '?$filter=a%20eq%201'],
    [
      '',
      parameter('query', undefined, { content: { 'application/json': { example: { a: [1] } } } }),
      '?p=%7B%22a%22%3A%5B1%5D%7D',
    ],
    ['', parameter('query', undefined, { required: false, schema: { type: 'integer', default: 5 } }), ''],
    ['', parameter('query', undefined, { required: false, schema: { type: 'integer', example: 5 } }), '?p=5'],
    ['', parameter('query', 'many', { schema: { type: 'integer', minimum: 3 } }), '?p=3'],
    ['', parameter('query', '1,2', { schema: { type: 'array', items: { type: 'integer' } } }), '?p=1&p=2'],
    ['?acl&kind=a b#part', parameter('query', 1), '?acl&kind=a%20b&p=1'],
    ['?p=fixed', parameter('query', 'other'), '?p=fixed'],
    ['?q={p}', parameter('path', 'a&b'), '?q=a%26b'],
    ['', parameter('query', { 'APIM-Subscription-Key': 'evil', a: 1 }), '?a=1'],
    ['#Action=Stop', parameter('query', 1), '?p=1'],
  ];
  const { requests } = await sent(rows.map(([key, one]) => [key, { parameters: [one] }]));
  expect(requests.map(({ url }) => url)).toEqual(rows.map((row) => row[2]));
});

test("headers and cookies arrive, and never replace the scenario's or the transport's", async () => {
  const header = (name, example, more) => parameter('header', example, { name, ...more });
  const parameters = [
    header('X-Colour', COLOUR, { explode: true }),
    header('X-Lines', 'a\r\nX-Injected: 😀'),
    header('Bad Name', 'x'),
    ...['Host', 'authorization', 'APIM-Subscription-Key', 'X-HTTP-Method-Override', 'Content-Type'].map((name) =>
      header(name, 'evil'),
    ),
    header('Content-Length', 999),
    parameter('cookie', 'a;b', { name: 'session' }),
    parameter('cookie', [1, 2], { name: 'ids', explode: false }),
    parameter('cookie', undefined, { name: 'off', required: false }),
  ];
  const { requests, warnings } = await sent([['', { parameters, ...bodyOf({ type: 'object' }) }]]);
  expect(requests[0].headers).toMatchObject({
    'x-colour': 'R=1,G=2',
    'x-lines': 'a%0D%0AX-Injected: %F0%9F%98%80',
    cookie: 'session=a%3Bb; ids=1,2',
    'content-length': '2',
  });
  expect(JSON.stringify(requests[0].headers)).not.toContain('evil');
  expect(warnings).toEqual([expect.stringContaining('"Bad Name"'), expect.stringContaining('.parameters.X-Lines.')]);
});

test('bodies arrive in their media types', async () => {
  const FORM = 'application/x-www-form-urlencoded';
  const form = object({
    q: text('a&b +é'),
    tags: { example: [1, 2] },
    at: { example: COLOUR },
    deep: { example: COLOUR },
  });
  const pet = object(
    {
      id: { type: 'integer', xml: { attribute: true } },
      name: text('R&D <1>'),
      tags: { type: 'array', xml: { wrapped: true }, items: { type: 'string', xml: { name: 'tag' } } },
    },
    { xml: { name: 'pet', prefix: 'p', namespace: 'urn:pets' } },
  );
  const rows = [
    [
      FORM,
      form,
      { encoding: { deep: { style: 'deepObject' } } },
      FORM,
      'q=a%26b%20%2B%C3%A9&tags=1&tags=2&at=%7B%22R%22%3A1%2C%22G%22%3A2%7D&deep%5BR%5D=1&deep%5BG%5D=2',
    ],
    [FORM, object({ n: { type: 'integer' } }), { example: 'n=7' }, FORM, 'n=7'],
    [
      'application/xml',
      pet,
      {},
      'application/xml',
      '<?xml version="1.0" encoding="UTF-8"?>\n<p:pet xmlns:p="urn:pets" id="1"><name>R&amp;D &lt;1&gt;</name><tags><tag>example</tag></tags></p:pet>',
    ],
    ['text/xml', pet, { example: '<pet/>' }, 'text/xml', '<pet/>'],
    ['text/plain; charset=iso-8859-1', text('é // x'), {}, 'text/plain; charset=utf-8', 'é // x'],
    ['application/octet-stream', undefined, {}, 'application/octet-stream', 'example'],
    ['image/*', { type: 'string', format: 'binary' }, {}, 'image/png', 'example'],
    ['*/*', object({ a: text('/* x */') }), {}, 'application/json', '{\n  "a": "/* x */"\n}'],
    ['application/json', text('plain'), {}, 'application/json', '"plain"'],
    ['application/json', { type: 'integer', example: 0 }, {}, 'application/json', '0'],
    ['application/x-ndjson', { type: 'array' }, { example: [COLOUR, 1] }, 'application/x-ndjson', '{"R":1,"G":2}\n1\n'],
  ];
  const files = { type: 'array', minItems: 2, items: { type: 'string', format: 'binary' } };
  const upload = bodyOf(
    object({ 'a"b': text('é'), files }),
    { encoding: { files: { contentType: 'image/png, image/gif' } } },
    'multipart/form-data',
  );
  const { requests } = await sent([
    ...rows.map(([type, schema, media]) => ['', bodyOf(schema, media, type)]),
    ['', upload],
  ]);
  const { headers, bytes } = requests.pop();
  expect(requests.map(({ headers, body }) => [headers['content-type'], body])).toEqual(rows.map((row) => row.slice(3)));
  const parts = await new Response(bytes, { headers }).formData();
  expect(parts.get('a"b')).toBe('é');
  expect(parts.getAll('files').map(({ name, type }) => `${name} ${type}`)).toEqual(
    Array(2).fill('example.png image/png'),
  );
});

test("Swagger 2.0's collection formats and form data arrive", async () => {
  const list = (place, collectionFormat) => ({
    name: collectionFormat,
    in: place,
    required: true,
    type: 'array',
    items: { type: 'integer' },
    default: [1, 2],
    collectionFormat,
  });
  const all = (place) => ({ parameters: ['csv', 'ssv', 'tsv', 'pipes', 'multi'].map((format) => list(place, format)) });
  const { requests } = await sent(
    [
      ['', all('query')],
      ['', all('formData')],
    ],
    { swagger: '2.0' },
  );
  const wanted = 'csv=1,2&ssv=1%202&tsv=1%092&pipes=1%7C2&multi=1&multi=2';
  expect([requests[0].url, requests[1].body]).toEqual([`?${wanted}`, wanted]);
});

test.each(['none', 'any'])('{{name}} in a description never expands, with writes=%s', async (writes) => {
  const bait = '{{secret}} {{{secret}}} {{$guid}}';
  const schema = object({ [bait]: { type: 'integer' }, name: text(bait) });
  const types = [
    'application/json',
    'application/x-www-form-urlencoded',
    'multipart/form-data',
    'application/xml',
    'text/plain',
    'text/{{secret}}',
  ];
  const parameters = [
    ...['path', 'query', 'header', 'cookie'].map((place) => parameter(place, bait)),
    ...['query', 'header', 'cookie'].map((place) => parameter(place, 1, { name: '{{secret}}' })),
  ];
  const rows = types.map((type) => [
    '/{p}/{{secret}}/x?k={{secret}}',
    { parameters, ...bodyOf(type.startsWith('text') ? text(bait) : schema, {}, type) },
  ]);
  const variables = { secret: 'hunter2', writes, base_path: undefined };
  const { requests, warnings } = await sent(rows, { servers: [{ url: '/{{secret}}' }], variables });
  const all = JSON.stringify(
    requests.map(({ url, headers: { 'postman-token': _, ...headers }, body }) => [url, headers, body]),
  );
  expect(all.replaceAll('6a7ef17e-93c2-4d5b-8e41', '')).not.toMatch(/hunter2|[0-9a-f]{8}-[0-9a-f]{4}-/);
  if (writes === 'any') {
    expect(new URL(requests[0].url, 'http://localhost').searchParams.get('p')).toBe(bait);
    expect(JSON.parse(requests[0].body)).toEqual({ [bait]: 1, name: bait });
  }
  expect(warnings).toContainEqual(expect.stringMatching(/the header "p" has "\{\{".*parameters\.p\.$/));
  expect(warnings).toContainEqual(expect.stringMatching(/the body has "\{\{".*\.body\.$/));
});

test("the config's variables are encoded for their place, and may stand for any type", async () => {
  const schema = object({ count: { type: 'integer' }, tags: { type: 'array' }, note: text('x'), kept: text('y') });
  const parameters = [
    parameter('path', 1),
    parameter('query', 1, { name: 'q' }),
    parameter('path', 1, { name: 'dots' }),
  ];
  const config = {
    parameters: { p: '{{odd}}', q: ['{{n}}', 'a {{odd}}'], dots: '..' },
    body: { count: '{{n}}', tags: '{{list}}', note: '{{n}} {{odd}}' },
  };
  const { requests } = await sent([['/{p}/{dots}', { parameters, ...bodyOf(schema) }]], {
    operations: { 'POST /0/{p}/{dots}': config },
    variables: { n: '7', list: '["a"]', odd: '"/&#' },
  });
  expect(requests[0].url).toBe('/%22%2F%26%23/%2E%2E?q=7&q=a%20%22%2F%26%23');
  expect(JSON.parse(requests[0].body)).toEqual({ count: 7, tags: ['a'], note: '7 "/&#', kept: 'y' });
});

test.each([
  [['application/xml', 'application/json-patch+json', 'text/json', 'application/json'], 'application/json'],
  [['application/*+json'], 'application/json'],
  [['text/plain', 'application/xml'], 'application/xml'],
  [['multipart/form-data', 'application/x-www-form-urlencoded'], 'application/x-www-form-urlencoded'],
])('of %j, %s is sent', async (types, wanted) => {
  const content = Object.fromEntries(types.map((type) => [type, { schema: { type: 'object' } }]));
  const { example } = await requestsOf('POST /x', { requestBody: { content } });
  expect(example.headers).toEqual([{ name: 'Content-Type', value: wanted }]);
});

test("a record of the run's own gets new ids and a new name", async () => {
  const schema = object({ id: { type: 'integer' }, uuid: { type: 'string', format: 'uuid' }, name: text('Ann') });
  const paths = { '/users': { post: bodyOf(schema) }, '/users/{id}': { delete: {} } };
  const { requests } = await arrivals(described(paths), { writes: 'own' });
  const body = JSON.parse(requests.find(({ method }) => method === 'POST').body);
  expect(body.id).toBeGreaterThanOrEqual(2_000_000_000);
  expect(body.uuid).toMatch(/^(?!3fa85f64)[0-9a-f-]{36}$/);
  expect(body.name).toMatch(/^Anngfv[a-z]{5}$/);
});
