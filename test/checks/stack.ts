import { join } from 'node:path';
import { tryJson } from '../../src/text/json.ts';
import { folderWith } from '../support/files.ts';
import { runWith } from '../support/runs.ts';
import { recordingServer } from '../support/servers.ts';

// A gateway and a backend that are not the mock's, and whose every answer a test can replace.

export const token = (roles) =>
  [{ alg: 'RS256' }, { iss: 'issuer', aud: 'api', exp: 4e9, roles }, 'a signature']
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
const TOKENS = { valid: token(['Things.All']), no_role: token([]), pentest: token(['Things.Pentest']) };

const ANSWERS = {
  wrongKey: () => ({ status: 401, body: { statusCode: 401, message: 'The key is not one of ours.' } }),
  wrongToken: () => ({ status: 401, body: { statusCode: 401, message: 'The token is missing or invalid.' } }),
  wrongCredential: () => ({ status: 401 }),
  forbidden: () => ({ status: 403, body: { error: 'The caller lacks the role for this.' } }),
  /** What the gateway makes of the backend's answer. */
  relay: (reply) => reply,
  /** An answer before the layer's checks, and one after the gateway's. */
  gatewayFirst: () => undefined,
  gatewayLast: () => undefined,
  backendFirst: () => undefined,
  serve: () => ({ status: 200, body: {} }),
};

/** `answersFor` gives the changes that hold for one request. */
export async function startStack({ paths = { '/things': { get: {} } }, config = {}, answersFor, ...changes }) {
  const answersTo = (request) => ({ ...ANSWERS, ...changes, ...answersFor?.(request) });
  const known = (request) => ({
    ...request,
    identity: Object.keys(TOKENS).find((name) => request.headers.authorization === `Bearer ${TOKENS[name]}`),
  });
  const atBackend = (request, trusted) => {
    const answers = answersTo(request);
    const early = answers.backendFirst(request);
    if (early) return early;
    if (!trusted || !request.identity) return answers.wrongCredential(request);
    return request.identity === 'valid' ? answers.serve(request) : answers.forbidden(request);
  };
  const atGateway = (request) => {
    const answers = answersTo(request);
    const early = answers.gatewayFirst(request);
    if (early) return early;
    if (request.headers['apim-subscription-key'] !== 'the-gateway-key') return answers.wrongKey(request);
    if (request.identity !== 'valid' && request.identity !== 'pentest') return answers.wrongToken(request);
    return answers.gatewayLast(request) ?? answers.relay(atBackend(request, true));
  };
  const gateway = await recordingServer((request) => atGateway(known(request)));
  const backend = await recordingServer((request) =>
    atBackend(known(request), request.headers['functions-key'] === 'the-backend-key'),
  );
  const folder = folderWith({
    'api.json': { openapi: '3.0.3', info: { title: 'Things', version: '1' }, paths },
    'config.yaml': { description: 'api.json', ...config },
  });
  const values = {
    base_url: gateway.url,
    backend_url: backend.url,
    subscription_key: 'the-gateway-key',
    backend_key: 'the-backend-key',
    ...Object.fromEntries(Object.entries(TOKENS).map(([name, value]) => [`${name}_token`, value])),
  };
  const options = { config: join(folder, 'config.yaml') };
  return {
    gateway,
    backend,
    values,
    options,
    run: (more, selection) => runWith({ ...values, ...more }, { ...options, ...selection }),
  };
}

/** An operation with a JSON body, whose fields are all required and have these examples. */
export function withBody(example, rest = {}) {
  const properties = Object.fromEntries(
    Object.entries(example).map(([name, value]) => [name, { type: typeof value === 'number' ? 'integer' : 'string' }]),
  );
  const schema = { type: 'object', required: Object.keys(example), properties };
  return { requestBody: { required: true, content: { 'application/json': { schema, example } } }, ...rest };
}

/** Integer path parameters, whose example is the id of a record that exists. */
export function withIds(...names) {
  return {
    parameters: names.map((name) => ({ name, in: 'path', required: true, schema: { type: 'integer' }, example: 1 })),
  };
}

/** The body's fields, unless it is a harmless form. */
export function validFields({ body }) {
  const fields = tryJson(body) ?? {};
  const values = Object.values(fields);
  return values.length > 0 && values.every((value) => typeof value !== 'object') ? fields : undefined;
}
