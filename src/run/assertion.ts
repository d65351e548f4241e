import { createHash, createPrivateKey, randomUUID, X509Certificate } from 'node:crypto';
import type { Lookup } from '../engine/settings.ts';
import { GatefiveError } from '../errors.ts';
import { pemOf } from './pem.ts';

/** The private-key JWT of an identity that has a certificate, in the form that Entra ID asks for. */
export async function certificateAssertion(identity: string, get: Lookup): Promise<string | undefined> {
  const name = `${identity}_client_certificate`;
  const client = get(`${identity}_client_id`);
  const url = get('token_url');
  if (!get(name) || !client || !url) return undefined;
  const certificatePem = pemOf(name, get);
  const keyPem = get(`${name}_key`) ? pemOf(`${name}_key`, get) : certificatePem;
  const { SignJWT } = await import('jose');
  try {
    const key = createPrivateKey({ key: keyPem, passphrase: get(`${name}_passphrase`) ?? '' });
    const thumbprint = createHash('sha256').update(new X509Certificate(certificatePem).raw).digest('base64url');
    return await new SignJWT({ iss: client, sub: client, aud: get('assertion_audience') ?? url, jti: randomUUID() })
      .setProtectedHeader({
        alg: key.asymmetricKeyType === 'ec' ? 'ES256' : 'PS256',
        typ: 'JWT',
        'x5t#S256': thumbprint,
      })
      .setIssuedAt()
      .setNotBefore('0s')
      .setExpirationTime('5m')
      .sign(key);
  } catch (cause) {
    throw new GatefiveError('environment', `${name} is not a usable certificate with its private key`, {
      remedy: `Give both in PEM form, together or with the key in ${name}_key. An encrypted key needs ${name}_passphrase.`,
      cause,
    });
  }
}
