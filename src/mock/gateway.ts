import { randomUUID } from 'node:crypto';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest, type RequestOptions } from 'node:https';
import { KEY_HEADER, PENTEST, SUBSCRIPTION_KEY, USERS_ROLES } from './accounts.ts';
import type { Fault, HasFault } from './faults.ts';
import { type Incoming, type Reply, textOf } from './http.ts';
import type { Issuer } from './issuer.ts';
import { backendPathOf, type Match, OVERRIDE_HEADERS, routeOf } from './routes.ts';
import { verifiedCaller } from './verify.ts';

const CALLS_A_SECOND = 10;
const PASSED_ON = [
  'authorization',
  'content-type',
  KEY_HEADER.toLowerCase(),
  'x-user-id',
  'x-tenant-id',
  ...OVERRIDE_HEADERS,
];
const FIREWALL_PAGE: Reply = {
  status: 403,
  headers: { 'content-type': 'text/html' },
  body: '<!doctype html><title>Access denied</title><p>This request breaks the security rules of this site.',
};

/** How the gateway reaches the backend, with the backend's credential. */
export interface Upstream {
  url: string;
  options: RequestOptions;
}

function own(status: number, message: string, headers?: Reply['headers']): Reply {
  return { status, headers, body: { statusCode: status, message } };
}

/** Checks in API Management's order: the route, the key, then the policies. */
export function createGateway(
  issuer: Issuer,
  upstream: Upstream,
  hasFault: HasFault,
): (request: Incoming) => Promise<Reply> {
  const window = { start: 0, calls: 0 };
  function throttled(): boolean {
    if (Date.now() - window.start >= 1000) Object.assign(window, { start: Date.now(), calls: 0 });
    return ++window.calls > CALLS_A_SECOND;
  }

  const cache = new Map<string, Reply>();

  return async (request) => {
    const address = `${request.method} ${request.url}`;
    const route = routeOf('gateway', request, hasFault);
    // A required query parameter is part of the route.
    const incomplete = route?.operation === 'searchUsers' && !request.url.searchParams.has('requesterId');
    if (!route || incomplete || hasFault('missing-route', route.operation)) return own(404, 'Resource not found');
    const has = (fault: Fault): boolean => hasFault(fault, route.operation);
    if (has('firewall')) return FIREWALL_PAGE;
    if (has('cache-before-checks') && cache.has(address)) return cache.get(address) as Reply;
    if (has('login-redirect')) return { status: 302, headers: { location: `${issuer.url}/login` } };

    const key = request.header(KEY_HEADER.toLowerCase());
    if (
      key !== SUBSCRIPTION_KEY &&
      !has('gateway-no-key-check') &&
      !has('gateway-leaves-key-to-backend') &&
      !(key === undefined && has('gateway-open-product'))
    ) {
      return own(401, `Access denied due to ${key === undefined ? 'missing' : 'invalid'} subscription key.`, {
        'www-authenticate': `AzureApiManagementKey realm="users",name="${KEY_HEADER}",type="header"`,
      });
    }
    if (has('ip-filter')) return own(403, 'Forbidden');
    if (has('quota')) return own(403, 'Out of call volume quota.', { 'retry-after': '3600' });
    if (has('rate-limit') && throttled()) return own(429, 'Rate limit is exceeded.', { 'retry-after': '1' });
    const refusal = route.demandedRole && (await refuseToken(request, issuer, has));
    if (refusal) return refusal;
    if (has('cache-before-backend') && cache.has(address)) return cache.get(address) as Reply;
    if (has('gateway-500'))
      return { status: 500, body: { statusCode: 500, message: 'Internal server error', activityId: randomUUID() } };
    const reply = await forward(request, route, upstream);
    const caches = has('cache-before-checks') || has('cache-before-backend');
    if (caches && request.method === 'GET' && reply.status === 200) cache.set(address, reply);
    // As a real cache does, it forgets an address that was written to.
    else if (reply.status < 300) cache.delete(`GET ${request.url}`);
    return reply;
  };
}

async function refuseToken(
  request: Incoming,
  issuer: Issuer,
  has: (fault: Fault) => boolean,
): Promise<Reply | undefined> {
  const authorization = request.header('authorization');
  if (authorization === undefined && has('gateway-optional-token')) return undefined;
  const caller = await verifiedCaller(authorization, issuer, {
    scheme: has('gateway-any-scheme'),
    unsigned: has('gateway-accepts-unsigned'),
    signature: has('gateway-no-signature-check'),
    expired: has('gateway-no-expiry-check'),
    noExpiry: has('gateway-optional-expiry'),
    audience: has('gateway-no-audience-check'),
    issuer: has('gateway-no-issuer-check'),
  });
  const listed = has('gateway-blocks-pentest') ? USERS_ROLES : [...USERS_ROLES, PENTEST];
  const ignoresRoles = has('gateway-no-role-check') || has('gateway-leaves-role-to-backend');
  const allowed = caller && (caller.roles.some((role) => listed.includes(role)) || ignoresRoles);
  if (!allowed || has('everything-401')) return own(401, 'Unauthorized. Access token is missing or invalid.');
  return has('gateway-answers-403') && caller.roles.includes(PENTEST)
    ? own(403, 'This role may not call the API.')
    : undefined;
}

async function forward({ method, url, header, body }: Incoming, route: Match, upstream: Upstream): Promise<Reply> {
  const picked = (names: string[], read: (name: string) => string | undefined): Record<string, string> =>
    Object.fromEntries(names.flatMap((name) => (read(name) === undefined ? [] : [[name, read(name) as string]])));
  const target = upstream.url + backendPathOf(route) + url.search;
  const headers = {
    ...picked(PASSED_ON, header),
    ...upstream.options.headers,
    'content-length': Buffer.byteLength(body),
  };
  try {
    const answer = await new Promise<IncomingMessage>((resolve, reject) => {
      const send = target.startsWith('https') ? httpsRequest : httpRequest;
      send(target, { ...upstream.options, method, headers }, resolve)
        .on('error', reject)
        .end(body);
    });
    const passed = picked(['content-type', 'content-length', 'location'], (name) => answer.headers[name]?.toString());
    return {
      status: answer.statusCode ?? 502,
      statusText: answer.statusMessage,
      headers: passed,
      body: await textOf(answer),
    };
  } catch {
    return own(502, 'The backend did not answer.');
  }
}
