import { tryJson } from '../../src/text/json.ts';
import { PENTEST_ROLE, ROLE, readBearer, tokenFor } from './tokens.ts';

// A site is a small scripted API behind a sound gateway and backend. It has `paths` and `serve(request)`, and may have:
//   gateway(request, forward)  in place of the gateway's checks
//   direct(request, forward)   in place of the backend's check of its own credential
//   backend(request, serve)    in place of the backend's checks of the token
//   issuer(request)            what answers at token_url
//   operations                 its part of the config
//   data                       what it stores
// in-memory.ts runs one without sockets, and on-sockets.ts serves one to a real runner.

export const KEY = 'the-gateway-key';
export const BACKEND_KEY = 'the-backend-key';

/** All that a run needs, apart from the addresses. */
export const CREDENTIALS = {
  subscription_key: KEY,
  backend_key: BACKEND_KEY,
  valid_token: tokenFor('owner', ROLE),
  no_role_token: tokenFor('stranger'),
  pentest_token: tokenFor('pentester', PENTEST_ROLE),
};

/** A body that is no text is sent as JSON. */
export const reply = (status, body, headers) => ({ status, body, headers });
export const NOT_FOUND = reply(404, { error: 'There is no such record.' });
export const BAD_BODY = reply(400, { error: 'The body is not valid.' });
export const LACKS_ROLE = reply(403, { error: 'The caller lacks the role for this.' });
export const BAD_KEY = reply(401, { statusCode: 401, message: 'Access denied due to invalid subscription key.' });
export const BAD_TOKEN = reply(401, { statusCode: 401, message: 'Unauthorized. Access token is missing or invalid.' });

// A check gives its refusal, or nothing.
export const checkKey = ({ headers }) => (headers['apim-subscription-key'] === KEY ? undefined : BAD_KEY);
export const checkToken = ({ roles }) => (roles.length > 0 ? undefined : BAD_TOKEN);
export const checkCredential = ({ headers }) => (headers['functions-key'] === BACKEND_KEY ? undefined : reply(401));
export const checkSignature = ({ claims }) => (claims ? undefined : reply(401, { error: 'Sign in first.' }));
export const checkRole = ({ roles }) => (roles.some((role) => role !== PENTEST_ROLE) ? undefined : LACKS_ROLE);

export const soundGateway = (request, forward) => checkKey(request) ?? checkToken(request) ?? forward(request);
export const soundDirect = (request, forward) => checkCredential(request) ?? forward(request);
export const soundBackend = (request, serve) => checkSignature(request) ?? checkRole(request) ?? serve(request);
export const noRoleCheck = (request, serve) => checkSignature(request) ?? serve(request);

export const isWrite = ({ method }) => !['GET', 'HEAD', 'OPTIONS'].includes(method);
export const lineOf = ({ method, url }) => `${method} ${url}`;

function parsed(request) {
  const [path, search] = request.url.split(/\?(.*)/);
  const segments = path.split('/').slice(1).map(decodeURIComponent);
  const query = new URLSearchParams(search);
  return { ...request, path, segments, query, json: tryJson(request.body), ...readBearer(request.headers) };
}

/** A site's layers. `calls` has all that they were sent, and `served` what got past every check. */
export function stackOf(site) {
  const { gateway = soundGateway, direct = soundDirect, backend = soundBackend, issuer } = site;
  const [calls, served] = [[], []];
  const atBackend = (request) =>
    backend(request, () => {
      const answer = site.serve(request);
      served.push({ ...request, status: answer.status });
      return answer;
    });
  const layers = { gateway, backend: direct, issuer };
  return {
    calls,
    served,
    callsTo: (target) => calls.filter((call) => call.target === target),
    /** `url` is the path and the query, and `headers` have lower-case names. */
    answer(target, { method, url, headers, body, certificate }) {
      const request = parsed({ target, method, url, headers, body, certificate });
      calls.push(request);
      return layers[target](request, atBackend);
    },
  };
}

/** A site's description and config. `document` is laid over the first, and `config` over the second. */
export function filesOf({ paths, operations }, { config, document } = {}) {
  return {
    description: { openapi: '3.0.3', info: { title: 'Site', version: '1' }, paths, ...document },
    config: { operations, ...config },
  };
}

/** Several sites as one, each below the path prefix that names it, so that they can share a start of Newman. */
export function joined(sites) {
  const prefixed = (part) =>
    Object.fromEntries(
      Object.entries(sites).flatMap(([prefix, site]) =>
        Object.entries(site[part] ?? {}).map(([key, value]) => [key.replace('/', `/${prefix}/`), value]),
      ),
    );
  const layer = (name, usual) => (request, next) => {
    const [prefix, ...segments] = request.segments;
    if (!sites[prefix]) return reply(404, { statusCode: 404, message: 'Resource not found' });
    return (sites[prefix][name] ?? usual)({ ...request, segments }, () => next(request));
  };
  return {
    paths: prefixed('paths'),
    operations: prefixed('operations'),
    data: Object.values(sites).map(({ data }) => data),
    gateway: layer('gateway', soundGateway),
    direct: layer('direct', soundDirect),
    backend: layer('backend', soundBackend),
    serve: layer('serve'),
  };
}
