import { OWN_SITE } from './accounts.ts';
import type { HasFault } from './faults.ts';
import type { Incoming, Reply } from './http.ts';
import { matchRoute } from './routes.ts';

type Handler = (request: Incoming) => Promise<Reply>;

/** Answers a browser's preflight before any check, and tells the browser which site may read an answer. */
export function withCors(gateway: Handler, hasFault: HasFault): Handler {
  return async (request) => {
    const origin = request.header('origin');
    const announced = request.method === 'OPTIONS' ? request.header('access-control-request-method') : undefined;
    const route = matchRoute('gateway', announced ?? request.method, request.url.pathname);
    if (!origin || !route) return gateway(request);

    const reply = announced ? preflight(request, announced) : await gateway(request);
    const isAllowed = origin === OWN_SITE || hasFault('gateway-any-origin', route.operation);
    const permission = { 'access-control-allow-origin': origin, 'access-control-allow-credentials': 'true' };
    return { ...reply, headers: { ...reply.headers, vary: 'Origin', ...(isAllowed && permission) } };
  };
}

function preflight({ header }: Incoming, method: string): Reply {
  const headers = header('access-control-request-headers') ?? '';
  return { status: 204, headers: { 'access-control-allow-methods': method, 'access-control-allow-headers': headers } };
}
