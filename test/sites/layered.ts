import { answers } from './descriptions.ts';
import {
  checkCredential,
  checkKey,
  checkRole,
  checkSignature,
  checkToken,
  LACKS_ROLE,
  reply,
  soundBackend,
  soundGateway,
} from './stack.ts';

// Sites with one read, which differ in the layers before it.

export const report = (changes = {}, operation = {}) => ({
  paths: { '/report': { get: { ...answers(200), ...operation } } },
  serve: () => reply(200, { total: 3 }),
  ...changes,
});

const USUAL_WORDS = {
  wrongKey: reply(401, { statusCode: 401, message: 'The key is not one of ours.' }),
  wrongToken: reply(401, { statusCode: 401, message: 'The token is missing or invalid.' }),
  wrongCredential: reply(401),
  forbidden: LACKS_ROLE,
};

/**
 * Layers whose words are no known product's. Each of the words can be replaced, and an answer can be put before the
 * checks (`gatewayFirst`, `backendFirst`) or after the gateway's (`gatewayLast`). Each is a reply, or a function of the
 * request. `relay` is what the gateway makes of the backend's answer.
 */
export function layers({
  relay = (answer) => answer,
  serve = reply(200, { total: 3 }),
  paths = report().paths,
  ...changes
} = {}) {
  const parts = { ...USUAL_WORDS, ...changes, serve };
  const say = (name, request) => (typeof parts[name] === 'function' ? parts[name](request) : parts[name]) || undefined;
  const unless = (check, name, request) => check(request) && say(name, request);
  return {
    paths,
    serve: (request) => say('serve', request),
    gateway: (request, forward) =>
      say('gatewayFirst', request) ??
      unless(checkKey, 'wrongKey', request) ??
      unless(checkToken, 'wrongToken', request) ??
      say('gatewayLast', request) ??
      relay(say('backendFirst', request) ?? forward(request)),
    direct: (request, forward) =>
      say('backendFirst', request) ?? unless(checkCredential, 'wrongCredential', request) ?? forward(request),
    backend: (request, next) =>
      unless(checkSignature, 'wrongCredential', request) ?? unless(checkRole, 'forbidden', request) ?? next(request),
  };
}

/** `position` is how many of the checks come before the cache: the key, the token, the backend's key, the role. */
export function cached(position) {
  const cache = new Map();
  const at = (place, request, next) => {
    if (place !== position) return next();
    const answer = cache.get(request.url) ?? next();
    if (answer.status === 200) cache.set(request.url, answer);
    return answer;
  };
  return report({
    gateway: (request, forward) =>
      at(
        0,
        request,
        () => checkKey(request) ?? at(1, request, () => checkToken(request) ?? at(2, request, () => forward(request))),
      ),
    backend: (request, serve) =>
      checkSignature(request) ?? at(3, request, () => checkRole(request) ?? at(4, request, serve)),
  });
}

/** The gateway checks no token, and the backend refuses one that has no role with 401. */
export const backendChecksToken = () =>
  report({
    gateway: (request, forward) => checkKey(request) ?? forward(request),
    backend: (request, serve) =>
      request.roles.length > 0 ? soundBackend(request, serve) : reply(401, { error: 'The token has no roles.' }),
  });

/** The gateway checks no key, and the backend checks the one that is passed on. */
export const backendChecksKey = () =>
  report({
    gateway: (request, forward) => checkToken(request) ?? forward(request),
    backend: (request, serve) =>
      request.headers['apim-subscription-key'] && checkKey(request)
        ? reply(401, { error: 'Unknown API key.' })
        : soundBackend(request, serve),
  });

export const DOWNLOAD = reply(302, undefined, { location: '/files/report.pdf' });
export const redirecting = (changes) => report({ serve: () => DOWNLOAD, ...changes }, answers(302));

/** API Management's answer when it cannot reach the backend. */
export const outage = (isHit = () => true) =>
  report({
    gateway: (request, forward) =>
      soundGateway(request, () =>
        isHit(request)
          ? reply(500, { statusCode: 500, message: 'Internal server error', activityId: crypto.randomUUID() })
          : forward(request),
      ),
  });

export const firewall = (page, isHit = () => true) =>
  report({
    gateway: (request, forward) =>
      isHit(request) ? reply(403, page, { 'content-type': 'text/html' }) : soundGateway(request, forward),
  });

/** A site that is as open as `access` says, with that line in the config. */
export function openTo(access) {
  const needsKey = access !== 'public';
  const signedIn = (request) => (access === 'signed-in' ? checkSignature(request) : undefined);
  return report({
    gateway: (request, forward) =>
      (needsKey ? checkKey(request) : undefined) ?? (signedIn(request) && checkToken(request)) ?? forward(request),
    backend: (request, serve) => signedIn(request) ?? serve(request),
    operations: { 'GET /report': { access } },
  });
}
