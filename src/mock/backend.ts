import { BACKEND_KEY, KEY_HEADER, SUBSCRIPTION_KEY, TENANTS, USERS_ROLES } from './accounts.ts';
import type { Fault, HasFault } from './faults.ts';
import type { Incoming, Reply } from './http.ts';
import type { Issuer } from './issuer.ts';
import { routeOf } from './routes.ts';
import { problem, type User, usersApi } from './users.ts';
import { type Caller, verifiedCaller } from './verify.ts';

export type BackendCredential = 'key' | 'certificate' | 'ip';

/** The gateway calls from this address, and it is the whole allow-list. */
export const GATEWAY_ADDRESS = '127.0.0.2';

/** Whom the backend serves where a fault lets a call in without a token. */
const ANYONE: Caller = { roles: [], tenant: TENANTS.home };

interface BackendOptions {
  issuer: Issuer;
  users: Map<string, User>;
  credential: BackendCredential;
  hasFault: HasFault;
}

/** Checks the route, its own credential, the token and the role, before it looks at the input. */
export function createBackend({
  issuer,
  users,
  credential,
  hasFault,
}: BackendOptions): (request: Incoming) => Promise<Reply | undefined> {
  return async (request) => {
    const route = routeOf('backend', request, hasFault);
    if (!route) return problem(404, 'There is no such route.');
    const has = (fault: Fault): boolean => hasFault(fault, route.operation);
    if (has('backend-down')) {
      request.raw.socket.destroy();
      return undefined;
    }
    if (has('backend-stopped')) return page('Site Disabled', 'This web app is stopped.');

    const answer = async (): Promise<Reply> => {
      const refusal = has('backend-no-credential-check') ? undefined : refuseCredential(request, credential, has);
      if (refusal) return refusal;
      if (has('gateway-leaves-key-to-backend') && request.header(KEY_HEADER.toLowerCase()) !== SUBSCRIPTION_KEY) {
        return problem(401, 'The subscription is not known.');
      }
      const serve = (caller: Caller): Reply => usersApi(users, caller, has)[route.operation](request, route.id);
      const authorization = request.header('authorization');
      if (!route.demandedRole || (authorization === undefined && has('backend-optional-token'))) return serve(ANYONE);
      const caller = await verifiedCaller(authorization, issuer, { signature: has('backend-no-signature-check') });
      if (!caller) return problem(401, 'The token is not valid.');
      const { roles } = caller;
      if (has('gateway-leaves-role-to-backend') && roles.length === 0) return problem(401, 'The token has no roles.');
      const enough: readonly string[] = has('backend-any-role') ? USERS_ROLES : [route.demandedRole];
      if (!roles.some((role) => enough.includes(role)) && !has('backend-no-role-check')) {
        const isRead = route.method === 'GET';
        if (isRead && has('backend-refusal-leaks')) return { ...serve(caller), status: 403 };
        if (!isRead && has('backend-refusal-acts')) serve(caller);
        return problem(403, `The token lacks the role ${route.demandedRole}.`);
      }
      return serve(has('backend-trusts-identity-header') ? asClaimed(caller, request) : caller);
    };
    const reply = await answer();
    return has('backend-hangs') ? undefined : reply;
  };
}

function asClaimed(caller: Caller, { header }: Incoming): Caller {
  return { ...caller, person: header('x-user-id') ?? caller.person, tenant: header('x-tenant-id') ?? caller.tenant };
}

function refuseCredential(
  { header, raw }: Incoming,
  credential: BackendCredential,
  has: (fault: Fault) => boolean,
): Reply | undefined {
  if (credential === 'ip') {
    const caller = raw.socket.remoteAddress ?? '';
    return caller === GATEWAY_ADDRESS ? undefined : page('Ip Forbidden', 'Forbidden.', { 'x-ms-forbidden-ip': caller });
  }
  if (credential === 'certificate') {
    // The handshake refuses a stranger, unless a fault has opened it for some operation.
    return 'authorized' in raw.socket && raw.socket.authorized
      ? undefined
      : problem(403, 'The certificate is not valid.');
  }
  const key = header('functions-key') ?? header('x-functions-key');
  return key === BACKEND_KEY || (key === undefined && has('backend-optional-credential')) ? undefined : { status: 401 };
}

/** What the hosting platform answers in the backend's place. */
function page(statusText: string, text: string, headers?: Reply['headers']): Reply {
  return {
    status: 403,
    statusText,
    headers: { 'content-type': 'text/html', ...headers },
    body: `<h1>Error 403</h1><p>${text}</p>`,
  };
}
