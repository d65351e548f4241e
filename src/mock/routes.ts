import querystring from 'node:querystring';
import { DELETE, READ, WRITE } from './accounts.ts';
import type { Fault, HasFault } from './faults.ts';
import type { Incoming } from './http.ts';

export const ROUTES = [
  { operation: 'searchUsers', method: 'GET', gateway: '/users/v2', backend: '/v2/search-users', role: READ },
  { operation: 'createUser', method: 'POST', gateway: '/users/v2', backend: '/v2/users', role: WRITE },
  { operation: 'getUser', method: 'GET', gateway: '/users/v2/{id}', backend: '/v2/users/{id}', role: READ },
  { operation: 'updateUser', method: 'PATCH', gateway: '/users/v2/{id}', backend: '/v2/users/{id}', role: WRITE },
  { operation: 'deleteUser', method: 'DELETE', gateway: '/users/v2/{id}', backend: '/v2/users/{id}', role: DELETE },
] as const;

type Route = (typeof ROUTES)[number];
type Layer = 'gateway' | 'backend';

export type Match = Route & {
  id: string;
  /** The fault through which the request found this route. */
  detour?: Fault;
  /** The role that the rule for the method and the path as they were sent asks for. A detour may meet no rule. */
  demandedRole?: string;
};

export const OVERRIDE_HEADERS = ['x-http-method-override', 'x-http-method', 'x-method-override'];

export function matchRoute(layer: Layer, method: string, path: string): Match | undefined {
  for (const route of ROUTES) {
    const match = route.method === method && new RegExp(`^${route[layer].replace('{id}', '([^/]+)')}$`).exec(path);
    if (match) return { ...route, id: match[1] ?? '', demandedRole: route.role };
  }
  return undefined;
}

/** The route that serves a request. Under some faults the router finds one that the access rules do not. */
export function routeOf(layer: Layer, { method, url, header }: Incoming, hasFault: HasFault): Match | undefined {
  const path = url.pathname;
  const asSent = matchRoute(layer, method, path);
  const override = [...OVERRIDE_HEADERS.map(header), url.searchParams.get('_method')].find(Boolean);
  const detours: [Fault, string, string][] = [
    ['unchecked-override', override?.toUpperCase() ?? method, path],
    ['unchecked-head', method === 'HEAD' ? 'GET' : method, path],
    ['unchecked-spelling', method, plainSpelling(path)],
    ['unchecked-v1', method, path.replace(/\/v1(?=\/|$)/, '/v2')],
  ];
  for (const [detour, routedMethod, routedPath] of detours) {
    const route = (routedMethod !== method || routedPath !== path) && matchRoute(layer, routedMethod, routedPath);
    if (route && hasFault(detour, route.operation)) return { ...route, detour, demandedRole: asSent?.role };
  }
  return asSent;
}

/** Where the gateway sends a request. A detour stays one, so that the backend's rules miss it too. */
export function backendPathOf({ backend, id, detour }: Match): string {
  const path = backend.replace('{id}', () => id);
  if (detour === 'unchecked-spelling') return `${path}/`;
  return detour === 'unchecked-v1' ? path.replace('/v2/', '/v1/') : path;
}

/** A path as a lenient router reads it. */
function plainSpelling(path: string): string {
  const segments = querystring.unescape(path).toLowerCase().split('/');
  return segments
    .map((segment) => segment.replace(/;.*/s, ''))
    .filter(Boolean)
    .map((segment) => `/${segment}`)
    .join('');
}
