import type { Header } from '../../result/result.ts';
import type { Context } from '../context.ts';
import type { Host, OutgoingRequest } from '../host.ts';
import { notSent } from '../judgement.ts';
import type { ApiMetadata, Endpoint, Field, KeyPlace, ScenarioSpec, Target } from '../metadata.ts';
import { addressIn, extraHeaders, required } from '../settings.ts';
import type { RequestParts } from './forms.ts';
import { fillBackendPath, fillPath, gatewayRoot, searchOf } from './url.ts';

// Gives a request its address and its credentials.

export const WRONG_KEY = 'gatefive0wrong0key0000000000000a';

/** Where a request goes, and what it proves itself with. */
export interface Credentials extends Pick<ScenarioSpec, 'target' | 'credential'> {
  authorization?: string;
  /** For a direct call: the subscription key that a gateway would pass on. */
  forwardedKey?: ScenarioSpec['credential'];
}

type Routed = Pick<Endpoint, 'method' | 'basePath' | 'path' | 'access'> & { backendPath?: string };

/** The path below a target's address, and the query. The gateway's path is without the base path. */
export function routeOf(endpoint: Routed, target: Target, parts: RequestParts): { path: string; query: Field[] } {
  if (target === 'gateway') return { path: fillPath(endpoint.path, parts.values), query: parts.query };
  return fillBackendPath(endpoint.backendPath ?? endpoint.path, parts.values, parts.query);
}

export function rootOf(host: Pick<Host, 'variable' | 'defines'>, target: Target, basePath: string): string {
  if (target === 'backend') return addressIn(host.variable, 'backend_url');
  const replaced = host.defines('base_path') ? (host.variable('base_path') ?? '') : basePath;
  return gatewayRoot(addressIn(host.variable, 'base_url'), replaced);
}

/** A key in each place where its target takes it. */
export function placeKey(places: KeyPlace[], key: string | undefined, encode: (value: string) => string = String) {
  const placed = (place: KeyPlace['in']): KeyPlace[] => (key ? places.filter((one) => one.in === place) : []);
  return {
    headers: placed('header').map(({ name }): Field => ({ name, value: key ?? '' })),
    query: placed('query').map(({ name }): Field => ({ name: encodeURIComponent(name), value: encode(key ?? '') })),
  };
}

export function hasSubscriptionKey({ keys, keyOptional }: ApiMetadata, { variable }: Pick<Host, 'variable'>): boolean {
  return keys.gateway.length > 0 && !(keyOptional && variable('subscription_key') === undefined);
}

export function compose(
  context: Context,
  endpoint: Routed,
  parts: RequestParts,
  credentials: Credentials,
): OutgoingRequest {
  const { host, settings } = context;
  const { target, authorization } = credentials;
  const { path, query } = routeOf(endpoint, target, parts);
  const root = rootOf(host, target, endpoint.basePath);
  const keys = keysOf(context, endpoint, credentials);
  const headers: Header[] = [
    ...keys.headers.map(({ name, value }): Header => [name, value]),
    ...(authorization ? [['Authorization', authorization] as Header] : []),
    ...parts.headers.map(({ name, value }): Header => [name, value]),
    ...extraHeaders(host.variable),
  ];
  // Postman would add "no-cache", which passes by the very cache that may serve the wrong caller.
  if (/^(GET|HEAD)$/.test(endpoint.method) && !headers.some(([name]) => /^cache-control$/i.test(name))) {
    headers.push(['Cache-Control', 'no-transform']);
  }
  const unsendable = headers.find(([, value]) => /[^\t -~\x80-\xff]/.test(value));
  if (unsendable) {
    notSent(
      'unsendable',
      `the header ${unsendable[0]} holds a character that HTTP does not allow`,
      'Correct its variable.',
    );
  }
  const presents = target === 'backend' && settings.backendCredential === 'certificate';
  return {
    method: endpoint.method,
    url: root + path + searchOf([...query, ...keys.query]),
    headers,
    body: parts.body,
    certificate: presents ? credentials.credential : undefined,
  };
}

function keysOf(context: Context, { access }: Routed, credentials: Credentials): ReturnType<typeof placeKey> {
  const { api, host, settings } = context;
  const { target, credential, forwardedKey = 'none' } = credentials;
  const keyFor = (kind: Credentials['credential'], name: string): string | undefined =>
    kind === 'right' ? required(host.variable, name) : kind === 'wrong' ? WRONG_KEY : undefined;
  const needsKey = access !== 'public' && hasSubscriptionKey(api, host);
  const subscription = needsKey
    ? keyFor(target === 'gateway' ? credential : forwardedKey, 'subscription_key')
    : undefined;
  const gateways = placeKey(api.keys.gateway, subscription, encodeURIComponent);
  if (target === 'gateway') return gateways;

  // Where the credential under test is a certificate or an address, a key must not be the reason for a refusal.
  const key = settings.backendCredential === 'key' ? keyFor(credential, 'backend_key') : host.variable('backend_key');
  const backends = placeKey(api.keys.backend, key, encodeURIComponent);
  // Where both keys have one place, the forwarded one is what the backend gets.
  const joined = (first: Field[], rest: Field[]): Field[] => [
    ...first,
    ...rest.filter(({ name }) => !first.some((field) => field.name.toLowerCase() === name.toLowerCase())),
  ];
  return { headers: joined(gateways.headers, backends.headers), query: joined(gateways.query, backends.query) };
}
