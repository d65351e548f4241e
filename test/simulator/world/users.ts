import { hash, uuidOf } from '../random.ts';

// The people who call, and their tokens.

export const START = Date.UTC(2030, 0, 15);
export const PENTEST = 'Desk.Pentest';
export const HOME = uuidOf('home tenant');
export const ABROAD = uuidOf('other tenant');

const AUDIENCE = 'api://desk';
const issuerOf = (tenant) => `https://login.example/${tenant}/v2.0`;
const TRUSTED = [issuerOf(HOME), issuerOf(ABROAD)];

const user = (name, roles, tenant = HOME) => [name, { name, id: uuidOf(name), roles, tenant }];

/** By identity. The colleague has records, and the tester has no token of theirs. */
export const USERS = Object.fromEntries([
  user('valid', ['manager']),
  user('owner', ['manager']),
  user('peer', ['manager']),
  user('outsider', ['manager'], ABROAD),
  user('role_reader', ['reader']),
  user('role_writer', ['writer']),
  user('colleague', ['manager']),
  user('no_role', []),
  user('pentest', [PENTEST]),
]);

export const userWithId = (id) => Object.values(USERS).find((one) => one.id === id);

/** Tokens of the user `valid` that have one defect each. */
export const DEFECTIVE = {
  expired: { exp: START / 1000 - 86_400 },
  no_expiry: { exp: undefined },
  wrong_audience: { aud: 'api://payroll' },
  wrong_issuer: { iss: 'https://login.elsewhere.example/v2.0' },
};

export const roleInToken = (traits, role) => (traits.roleIds && role !== PENTEST ? uuidOf(role) : role);

const ROLE_CLAIMS = {
  roles: (roles) => (roles.length > 0 ? { roles } : {}),
  scp: (roles) => ({ scp: roles.join(' ') }),
  permissions: (permissions) => ({ permissions }),
  realm_access: (roles) => ({ realm_access: { roles: ['offline_access', ...roles] } }),
};

const encode = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
const sign = (text, key = 'current') => Buffer.from(hash(key + text)).toString('base64url');

function decode(part) {
  try {
    return JSON.parse(Buffer.from(part, 'base64url').toString());
  } catch {
    return undefined;
  }
}

function mint(traits, identity, key) {
  const { id, roles, tenant } = USERS[identity] ?? USERS.valid;
  const claims = {
    iss: issuerOf(tenant),
    aud: AUDIENCE,
    sub: id,
    tid: tenant,
    exp: START / 1000 + 30 * 86_400,
    ...ROLE_CLAIMS[traits.roleClaim ?? 'roles'](roles.map((role) => roleInToken(traits, role))),
    ...DEFECTIVE[identity],
  };
  const text = `${encode({ alg: 'HS256', typ: 'JWT' })}.${encode(claims)}`;
  return `${text}.${sign(text, key)}`;
}

function defectOf(header, claims, isSigned) {
  if (/^none$/i.test(header.alg)) return 'unsigned';
  if (!isSigned) return 'forged';
  if (claims.exp === undefined) return 'noExpiry';
  if (claims.exp * 1000 < START) return 'expired';
  if (claims.aud !== AUDIENCE) return 'audience';
  return TRUSTED.includes(claims.iss) ? undefined : 'issuer';
}

function verify(token) {
  const [first, second = '', signature] = token.split('.');
  const [header, claims] = [decode(first), decode(second)];
  const user = userWithId(claims?.sub);
  if (!header || !user) return { defect: 'malformed' };
  return { user, defect: defectOf(header, claims, signature === sign(`${first}.${second}`)) };
}

/** Where requests carry the token. */
export function tokenPlace({ token, login }) {
  if (login && login !== 'field') return 'cookie';
  return token ?? 'bearer';
}

export const csrfOf = (user) => hash(`csrf of ${user.name}`);
export const passwordOf = (identity) => `Pw-${hash(identity).slice(0, 12)}`;

/** Gives out tokens, and says whose token a request carries and what is wrong with it. */
export function newIssuer(traits) {
  const known = new Map();
  const place = tokenPlace(traits);

  function tokenOf(identity, key) {
    const signed = mint(traits, identity, key);
    const token = traits.opaque ? `sess-${hash(signed)}` : signed;
    known.set(token, verify(signed));
    return token;
  }

  function read(headers) {
    let token = headers['x-auth-token'];
    let scheme = 'Bearer';
    if (place === 'cookie') token = /(?:^|; ?)session=([^;]+)/.exec(headers.cookie ?? '')?.[1];
    if (place === 'bearer') [scheme, token] = headers.authorization?.split(' ') ?? [];
    if (!token) return { defect: 'missing' };
    if (!known.has(token)) known.set(token, verify(token));
    const { user, defect } = known.get(token);
    return { user, defect: defect ?? (/^bearer$/i.test(scheme) ? undefined : 'scheme') };
  }

  return { tokenOf, read };
}
