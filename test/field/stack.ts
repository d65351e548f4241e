import { join } from 'node:path';
import { tryJson } from '../../src/text/json.ts';
import { folderWith } from '../support/files.ts';
import { runWith } from '../support/runs.ts';
import { recordingServer } from '../support/servers.ts';
import { PENTEST_ROLE, ROLE, readBearer, tokenFor } from './tokens.ts';

// One gateway and one backend before any number of sites. A site is a small API below a path prefix of its own, so that
// many of them share one start of Newman. It has `paths` and `serve`, and may have:
//   gateway(request, forward)  in place of the gateway's checks
//   backend(request, serve)    in place of the backend's checks of the token
//   operations                 its part of the config, without the prefix
//   data                       what it stores

export const KEY = 'the-gateway-key';
const BACKEND_KEY = 'the-backend-key';

export const reply = (status, body, headers) => ({ status, body, headers });
export const NOT_FOUND = reply(404, { error: 'There is no such record.' });
export const BAD_BODY = reply(400, { error: 'The body is not valid.' });
export const LACKS_ROLE = reply(403, { error: 'The caller lacks the role for this.' });
export const BAD_KEY = reply(401, { statusCode: 401, message: 'Access denied due to invalid subscription key.' });
export const BAD_TOKEN = reply(401, { statusCode: 401, message: 'Unauthorized. Access token is missing or invalid.' });

// A check gives its refusal, or nothing.
export const checkKey = ({ headers }) => (headers['apim-subscription-key'] === KEY ? undefined : BAD_KEY);
export const checkToken = ({ roles }) => (roles.length > 0 ? undefined : BAD_TOKEN);
export const checkSignature = ({ claims }) => (claims ? undefined : reply(401, { error: 'Sign in first.' }));
export const checkRole = ({ roles }) => (roles.some((role) => role !== PENTEST_ROLE) ? undefined : LACKS_ROLE);

export const soundGateway = (request, forward) => checkKey(request) ?? checkToken(request) ?? forward(request);
export const soundBackend = (request, serve) => checkSignature(request) ?? checkRole(request) ?? serve(request);

export const isWrite = ({ method }) => !['GET', 'HEAD'].includes(method);

function parsed(request) {
  const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
  const [prefix, ...segments] = pathname.split('/').slice(1).map(decodeURIComponent);
  const { claims, stated } = readBearer(request.headers);
  const [user, roles] = [claims?.sub, claims?.roles ?? []];
  return {
    ...request,
    prefix,
    segments,
    query: searchParams,
    json: tryJson(request.body),
    claims,
    stated,
    user,
    roles,
  };
}

function prefixed(sites, part) {
  const entries = Object.entries(sites).flatMap(([prefix, site]) =>
    Object.entries(site[part] ?? {}).map(([key, value]) => [key.replace('/', `/${prefix}/`), value]),
  );
  return Object.fromEntries(entries);
}

/** `document` is laid over the description, and `config` over the config. */
export async function startSites(sites, { config = {}, document = {} } = {}) {
  const served = [];
  const atBackend = (request) => {
    const { backend = soundBackend, serve } = sites[request.prefix];
    return backend(request, () => {
      const answer = serve(request);
      served.push({ ...request, status: answer.status });
      return answer;
    });
  };
  const serverOf = (answer) =>
    recordingServer((raw) => {
      const request = parsed(raw);
      return sites[request.prefix] ? answer(request) : reply(404, { statusCode: 404, message: 'Resource not found' });
    });
  const gateway = await serverOf((request) => (sites[request.prefix].gateway ?? soundGateway)(request, atBackend));
  const backend = await serverOf((request) =>
    request.headers['functions-key'] === BACKEND_KEY ? atBackend(request) : reply(401),
  );
  const paths = prefixed(sites, 'paths');
  const folder = folderWith({
    'api.json': { openapi: '3.0.3', info: { title: 'Field', version: '1' }, paths, ...document },
    'config.yaml': { description: 'api.json', operations: prefixed(sites, 'operations'), ...config },
  });
  const variables = {
    base_url: gateway.url,
    backend_url: backend.url,
    subscription_key: KEY,
    backend_key: BACKEND_KEY,
    valid_token: tokenFor('owner', ROLE),
    no_role_token: tokenFor('stranger'),
    pentest_token: tokenFor('pentester', PENTEST_ROLE),
  };
  const configFile = join(folder, 'config.yaml');
  const run = (more, options) => runWith({ ...variables, ...more }, { config: configFile, ...options });
  return { gateway, backend, served, variables, configFile, run };
}

/** Runs one site, below the prefix `api`. */
export async function runSite(site, variables, { config, document, ...options } = {}) {
  const stack = await startSites({ api: site }, { config, document });
  return { ...stack, ...(await stack.run(variables, options)) };
}
