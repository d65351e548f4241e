import { createHmac } from 'node:crypto';
import { tryJson } from '../../src/text/json.ts';

export const ROLE = 'Field.All';
export const PENTEST_ROLE = 'Field.Pentest';

const encoded = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
const signatureOf = (text) => createHmac('sha256', 'the signing key').update(text).digest('base64url');

export function signed(claims) {
  const text = [{ alg: 'HS256' }, { iss: 'issuer', aud: 'api', exp: 4e9, ...claims }].map(encoded).join('.');
  return `${text}.${signatureOf(text)}`;
}

export const tokenFor = (sub, ...roles) => signed({ sub, roles });

/** What a token `stated`. It has `claims`, a `user` and `roles` only if its signature is right. */
export function readToken(token = '') {
  const [header, payload = '', signature] = token.split('.');
  const stated = tryJson(Buffer.from(payload, 'base64url').toString());
  const claims = signature === signatureOf(`${header}.${payload}`) ? stated : undefined;
  return { stated, claims, user: claims?.sub, roles: claims?.roles ?? [] };
}

export const readBearer = ({ authorization = '' }) => readToken(/^Bearer (.*)$/.exec(authorization)?.[1]);
