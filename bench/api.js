import { once } from 'node:events';
import { createServer } from 'node:http';

// A healthy API of any size, which costs almost nothing to serve, so that the client is what is measured.

const ID = '3f2b8c1e-5d4a-4b6f-9a70-000000000001';

/** Five operations a resource: list, create, get, update and delete. */
export function descriptionOf(operations) {
  const schema = { type: 'object', required: ['name'], properties: { name: { type: 'string' } } };
  const read = { responses: { 200: { description: 'OK' } } };
  const write = { ...read, requestBody: { required: true, content: { 'application/json': { schema } } } };
  const parameters = [{ name: 'id', in: 'path', required: true, schema: { type: 'string', format: 'uuid' } }];
  const paths = Array.from({ length: operations / 5 }, (_, index) => [
    [`/things${index}/v1`, { get: read, post: write }],
    [`/things${index}/v1/{id}`, { parameters, get: read, patch: write, delete: read }],
  ]);
  return {
    openapi: '3.0.3',
    info: { title: `api${operations}`, version: '1' },
    paths: Object.fromEntries(paths.flat()),
  };
}

function tokenWith(roles) {
  const part = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
  const claims = { iss: 'bench', aud: 'bench', exp: Math.floor(Date.now() / 1000) + 86_400, roles };
  return `${part({ alg: 'RS256' })}.${part(claims)}.${'s'.repeat(342)}`;
}

export async function startApi(latency) {
  const tokens = {
    valid_token: tokenWith(['Things.All']),
    no_role_token: tokenWith([]),
    pentest_token: tokenWith(['Things.Pentest']),
  };
  function statusOf({ method, url, headers }) {
    const isDirect = url.startsWith('/backend');
    const [key, right] = isDirect ? ['functions-key', 'backend-key'] : ['apim-subscription-key', 'gateway-key'];
    if (headers[key] !== right) return 401;
    if (headers.authorization === `Bearer ${tokens.pentest_token}`) return 403;
    if (headers.authorization === `Bearer ${tokens.no_role_token}`) return isDirect ? 403 : 401;
    if (headers.authorization !== `Bearer ${tokens.valid_token}`) return 401;
    if (method === 'GET') return url.endsWith('/v1') || url.endsWith(ID) ? 200 : 404;
    return method === 'DELETE' ? 404 : 400;
  }
  /** The calls of the last run, so that they can be sent again bare. */
  const calls = [];
  let recording = false;
  const server = createServer((request, response) => {
    const status = statusOf(request.resume());
    if (recording) calls.push({ method: request.method, path: request.url, headers: request.headers });
    const body = status === 200 ? [{ id: ID }] : { status };
    const answer = () => response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (latency > 0) setTimeout(answer, latency);
    else answer();
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const variables = { base_url: url, backend_url: `${url}/backend`, subscription_key: 'gateway-key', ...tokens };
  async function record(work) {
    calls.length = 0;
    recording = true;
    await work();
    recording = false;
    return { origin: url, calls };
  }
  return { variables, record };
}
