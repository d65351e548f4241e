import { existsSync } from 'node:fs';
import { createSecureContext, rootCertificates, type SecureContextOptions } from 'node:tls';
import { type Dispatcher, EnvHttpProxyAgent } from 'undici';
import { GatefiveError } from '../errors.ts';
import { readText } from '../files/read.ts';
import type { NetworkOptions } from '../options.ts';
import { readAuthorities } from './authorities.ts';
import { noProxyList } from './no-proxy.ts';

export interface DispatcherOptions extends NetworkOptions {
  /** In PEM form. Every server that asks is shown it, so give such a dispatcher only the requests of one server. */
  clientCertificate?: Pick<SecureContextOptions, 'cert' | 'key' | 'passphrase'>;
  /** The milliseconds that making a connection may take. Default: 10,000. */
  connectTimeout?: number;
}

/** An undici dispatcher that reaches the network as the user's flags and variables say. Close it after use. */
export function dispatcherFor(options: DispatcherOptions): Dispatcher {
  const { proxy, caFile, insecure, clientCertificate, connectTimeout: timeout = 10_000 } = options;
  const ca = caFile === undefined ? undefined : authoritiesWith(caFile);
  // A context is made once, since reading all the authorities for each connection is slow.
  const connection = (own?: SecureContextOptions) => ({
    secureContext: createSecureContext({ ca, ...own }),
    timeout,
    ...(insecure && { rejectUnauthorized: false }),
  });
  const connect = connection(clientCertificate);
  const proxyTls = connection();
  try {
    // Plain HTTP is not tunnelled, as under Newman: many proxies allow a tunnel only to port 443.
    return new EnvHttpProxyAgent({ ...proxies(proxy), proxyTunnel: false, connect, requestTls: connect, proxyTls });
  } catch {
    // The cause is left out, since it quotes the address with any password.
    throw new GatefiveError('usage', 'the proxy is not an HTTP address', {
      remedy: `Write ${proxy === undefined ? 'HTTP_PROXY and HTTPS_PROXY' : 'it'} as http://127.0.0.1:8080.`,
    });
  }
}

/** A proxy that is given takes every request. Of two spellings of a variable, Newman prefers the upper case. */
function proxies(proxy: string | undefined): { httpProxy: string; httpsProxy: string; noProxy: string } {
  if (proxy !== undefined) return { httpProxy: proxy, httpsProxy: proxy, noProxy: '' };
  const variable = (name: string): string => process.env[name] || process.env[name.toLowerCase()] || '';
  return { httpProxy: variable('HTTP_PROXY'), httpsProxy: variable('HTTPS_PROXY'), noProxy: noProxyList() };
}

/** Naming any authority makes Node forget its own and those of NODE_EXTRA_CA_CERTS, so they are named again. */
function authoritiesWith(caFile: string): string[] {
  const own = readAuthorities(caFile);
  const extra = process.env.NODE_EXTRA_CA_CERTS;
  return [...rootCertificates, ...(extra && existsSync(extra) ? [readText(extra, 'file')] : []), own];
}
