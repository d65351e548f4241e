import { createSecureContext } from 'node:tls';
import { GatefiveError } from '../errors.ts';
import type { BackendCertificates } from '../hosts/connection.ts';
import type { RunEnvironment } from './environment.ts';
import { pemOf } from './pem.ts';

/** The client certificates for the backend, where that is its credential. They stay in memory. */
export async function prepareCertificates({ get, settings }: RunEnvironment): Promise<BackendCertificates | undefined> {
  const url = get('backend_url') ?? '';
  if (settings.backendCredential !== 'certificate' || !URL.canParse(url)) return undefined;
  const passphrase = get('backend_certificate_passphrase');
  const cert = get('backend_certificate') && pemOf('backend_certificate', get);
  const key = get('backend_certificate_key') ? pemOf('backend_certificate_key', get) : cert;
  try {
    createSecureContext({ cert, key, passphrase });
  } catch (cause) {
    throw new GatefiveError('environment', 'backend_certificate is not a usable certificate with its private key', {
      remedy:
        'Give both in PEM form, together or with the key in backend_certificate_key. An encrypted key needs backend_certificate_passphrase.',
      cause,
    });
  }
  const { generate } = await import('selfsigned');
  const stranger = await generate([{ name: 'commonName', value: 'gatefive wrong certificate' }], {
    keyType: 'ec',
    algorithm: 'sha256',
  });
  return {
    origin: new URL(url).origin,
    right: cert && key ? { cert, key, passphrase } : undefined,
    wrong: { cert: stranger.cert, key: stranger.private },
  };
}
