import { MAJOR } from './operations.ts';
import { overrideIn } from './routes.ts';
import { csrfOf, passwordOf, USERS } from './users.ts';

// What answers at the public address before any check: a firewall, CORS, redirects and the sign-in.

const OUR_SITE = 'https://app.example';
export const LOGIN_PATH = '/auth/login';

export const webPage = (status, text) => ({
  status,
  headers: { 'content-type': 'text/html' },
  body: `<!doctype html><html><body>${text}</body></html>`,
});

export function firewall({ traits }, call) {
  const isSuspect = overrideIn(call) || call.oddities.some((oddity) => !['slash', 'case'].includes(oddity));
  return traits.firewall && isSuspect ? webPage(403, 'The request was blocked.') : undefined;
}

export function corsHeaders(world, call) {
  const { origin, 'access-control-request-method': asked } = call.headers;
  if (!origin) return undefined;
  const operation = call.operation ?? call.atPath.find(({ method }) => method === asked);
  const allowed = { 'access-control-allow-origin': origin, vary: 'Origin' };
  const { cors } = world.traits;
  if (world.isBroken({ operation }, 'cors') || (cors === 'oneSite' && origin === OUR_SITE)) {
    return { ...allowed, 'access-control-allow-credentials': 'true' };
  }
  // This is how the Express package `cors` answers a stranger when it is given one site and `credentials: true`.
  if (cors === 'oneSite')
    return { 'access-control-allow-origin': OUR_SITE, 'access-control-allow-credentials': 'true' };
  if (cors === 'star') return { 'access-control-allow-origin': '*' };
  return cors && allowed;
}

export function preflight(world, call) {
  if (call.method !== 'OPTIONS' || !corsHeaders(world, call)) return undefined;
  const headers = {
    'access-control-allow-methods': call.atPath.map(({ method }) => method).join(', '),
    'access-control-allow-headers': call.headers['access-control-request-headers'] ?? '',
  };
  return { status: 204, headers };
}

export function redirect(world, call) {
  const { router, older } = world.traits;
  if (!call.operation) return undefined;
  const to = (status, path) => ({ status, headers: { location: path + call.search } });
  if (router === 'redirects' && call.oddities.includes('slash')) return to(307, call.path.slice(0, -1));
  if (!call.major || world.isBroken(call, 'olderVersion')) return undefined;
  if (older === 'redirects') return to(308, call.path.replace(`/v${call.major}/`, `/v${MAJOR}/`));
  return older === 'gone' ? { status: 410, body: { message: 'This version is retired.' } } : undefined;
}

export const isLogin = (world, call) =>
  world.traits.login && call.method === 'POST' && call.path === world.layout.base + LOGIN_PATH;

export function login(world, call) {
  const { login: style } = world.traits;
  const { email, password } = JSON.parse(call.text);
  const user = USERS[email?.replace('@example.com', '')];
  if (!user || password !== passwordOf(user.name)) return { status: 401, body: { error: 'Wrong email or password' } };
  const token = world.issuer.tokenOf(user.name);
  if (style === 'field') return { status: 200, body: { data: { access_token: token } } };
  const headers = { 'set-cookie': `session=${token}; Path=/; HttpOnly` };
  if (style === 'redirect') return { status: 302, headers: { ...headers, location: '/home' } };
  return { status: 200, headers, body: { data: { csrf: csrfOf(user) } } };
}
