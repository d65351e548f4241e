import { randomUUID } from 'node:crypto';
import { type CryptoKey, exportJWK, generateKeyPair, type JWTPayload, SignJWT } from 'jose';
import { AUDIENCE, CLIENTS, issuerOf, secretOf, TENANTS } from './accounts.ts';
import type { Incoming, Reply } from './http.ts';

export interface Issuer {
  /** Set once it listens. */
  url: string;
  publicKey: CryptoKey;
  /** Signs a token that is valid unless the claims say otherwise. */
  sign(claims: JWTPayload): Promise<string>;
  handle(request: Incoming): Promise<Reply>;
}

/** Making an RSA key takes longer than the rest of a start, so the mocks of one process share it. */
const KEYS = generateKeyPair('RS256');

export async function createIssuer(): Promise<Issuer> {
  const { publicKey, privateKey } = await KEYS;
  const header = { alg: 'RS256', kid: 'mock' };
  const now = (): number => Math.floor(Date.now() / 1000);

  async function grant({ body, header: headerOf }: Incoming): Promise<Reply> {
    const form = new URLSearchParams(body);
    const basic = /^Basic (.+)/.exec(headerOf('authorization') ?? '')?.[1];
    const [id, secret] = basic
      ? Buffer.from(basic, 'base64').toString().split(':').map(decodeURIComponent)
      : [form.get('client_id'), form.get('client_secret')];
    const refuse = (status: number, error: string, detail: string): Reply => ({
      status,
      body: { error, error_description: detail },
    });
    if (form.get('grant_type') !== 'client_credentials')
      return refuse(400, 'unsupported_grant_type', 'Use client_credentials.');
    if (!id || !Object.hasOwn(CLIENTS, id)) return refuse(400, 'unauthorized_client', 'AADSTS700016: No such client.');
    if (secret !== secretOf(id)) return refuse(401, 'invalid_client', 'AADSTS7000215: Wrong client secret.');
    if (form.get('scope') !== `${AUDIENCE}/.default`)
      return refuse(400, 'invalid_scope', 'AADSTS70011: Unknown scope.');
    const { roles, person, tenant = TENANTS.home, audience = AUDIENCE, lifetime = 3600 } = CLIENTS[id] ?? {};
    const token = await issuer.sign({
      iss: issuerOf(tenant, issuer.url),
      tid: tenant,
      sub: id,
      azp: id,
      aud: audience,
      roles,
      idtyp: person ? 'user' : 'app',
      exp: lifetime === null ? undefined : now() + lifetime,
    });
    return { status: 200, body: { token_type: 'Bearer', expires_in: 3599, access_token: token } };
  }

  const issuer: Issuer = {
    url: '',
    publicKey,
    sign: (claims) =>
      new SignJWT({ iss: issuer.url, aud: AUDIENCE, exp: now() + 3600, jti: randomUUID(), ...claims })
        .setProtectedHeader(header)
        .sign(privateKey),
    async handle(request) {
      switch (`${request.method} ${request.url.pathname}`) {
        case 'POST /token':
          return grant(request);
        case 'GET /jwks':
          return { status: 200, body: { keys: [{ ...(await exportJWK(publicKey)), ...header, use: 'sig' }] } };
        case 'GET /.well-known/openid-configuration':
          return {
            status: 200,
            body: {
              issuer: issuer.url,
              token_endpoint: `${issuer.url}/token`,
              jwks_uri: `${issuer.url}/jwks`,
              grant_types_supported: ['client_credentials'],
              token_endpoint_auth_methods_supported: ['client_secret_post', 'client_secret_basic'],
            },
          };
        default:
          return { status: 404, body: { error: 'not_found' } };
      }
    },
  };
  return issuer;
}
