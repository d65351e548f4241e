import { answers } from './descriptions.ts';
import { CREDENTIALS, checkKey, reply, soundBackend, soundGateway } from './stack.ts';
import { readToken, signed } from './tokens.ts';

// Sites that take their token elsewhere than after "Bearer", and that sign their users in themselves.

export const cookieOf = ({ cookie = '' }, name) => new RegExp(`(?:^|; )${name}=([^;]*)`).exec(cookie)?.[1];

/** The site, with layers that find the token by `read(headers)`. */
export function tokenIn(read, { gateway = soundGateway, backend = soundBackend, ...site }) {
  const reading = (layer) => (request, next) => layer({ ...request, ...readToken(read(request.headers)) }, next);
  return { ...site, gateway: reading(gateway), backend: reading(backend) };
}

export const PASSWORD = 'PLANTED "pass&word';
const USERS = { valid: 'owner', no_role: 'stranger', pentest: 'pentester' };

/** The variables that put a user name and a password in place of each ready token. */
export const PASSWORDS = Object.fromEntries(
  Object.entries(USERS).flatMap(([identity, user]) => [
    [`${identity}_token`, undefined],
    [`${identity}_username`, user],
    [`${identity}_password`, PASSWORD],
  ]),
);

const IN_COOKIE = { token: { cookie: 'session' }, read: (headers) => cookieOf(headers, 'session') };
const setCookie = (token, ...others) => ({ 'set-cookie': [`session=${token}; Path=/; HttpOnly`, ...others] });
const csrfOf = (user) => `PLANTED-csrf-${user}`;

/** By what a sign-in gives: its answer, how the layers then find the token, and the config for that. */
export const LOGINS = {
  'a field': {
    answer: (token) => reply(200, { data: { access_token: token } }),
    read: ({ authorization }) => /^Bearer (.*)/.exec(authorization)?.[1],
    login: { token: 'data.access_token' },
  },
  'a cookie': { ...IN_COOKIE, answer: (token) => reply(204, undefined, setCookie(token)) },
  'a cookie with a redirect': {
    ...IN_COOKIE,
    answer: (token) => reply(302, undefined, { ...setCookie(token), location: '/home' }),
  },
  'a cookie and a CSRF value': {
    ...IN_COOKIE,
    answer: (token, user) => reply(200, { data: { csrf: csrfOf(user) } }, setCookie(token, `visitor=${user}`)),
    read(headers) {
      const token = IN_COOKIE.read(headers);
      return headers['x-csrf-token'] === csrfOf(readToken(token).stated?.sub) ? token : undefined;
    },
    login: { headers: { 'X-CSRF-Token': 'data.csrf' } },
  },
};

/** Three reads behind a sign-in. `signIns` has the user of each try. All sessions end at the first call to `endsAt`. */
export function signingIn(kind, { endsAt } = {}) {
  const { answer, read, token, login } = LOGINS[kind];
  const [signIns, ended, issued] = [[], new Set(), []];
  const live = (headers) => (ended.has(read(headers)) ? undefined : read(headers));
  const signIn = ({ json: { email, password } }) => {
    signIns.push(email);
    if (password !== PASSWORD) return reply(401, { error: 'The password is wrong.' });
    const identity = Object.keys(USERS).find((name) => USERS[name] === email);
    issued.push(signed({ ...readToken(CREDENTIALS[`${identity}_token`]).claims, jti: signIns.length }));
    return answer(issued.at(-1), email);
  };
  const site = tokenIn(live, {
    paths: Object.fromEntries(['/first', '/second', '/third'].map((path) => [path, { get: answers(200) }])),
    serve: () => reply(200, { total: 3 }),
  });
  return {
    ...site,
    signIns,
    issued,
    userOf: (headers) => readToken(read(headers)).user,
    config: {
      token,
      login: { request: 'POST /auth/login', body: { email: '{{username}}', password: '{{password}}' }, ...login },
    },
    gateway(request, forward) {
      if (request.path === endsAt && ended.size === 0) for (const one of issued) ended.add(one);
      return request.path === '/auth/login' ? (checkKey(request) ?? signIn(request)) : site.gateway(request, forward);
    },
  };
}
