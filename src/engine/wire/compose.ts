import type { Header } from '../../result/result.ts';
import type { Caller, Draft, Id, OutgoingRequest } from '../draft.ts';
import type { Host } from '../host.ts';
import { notSent } from '../judgement.ts';
import type { ApiMetadata, Endpoint, Field, KeyPlace, Target } from '../metadata.ts';
import { addressIn, extraHeaders, required } from '../settings.ts';
import { type Filler, fillBody, fillText, withoutVariables } from './fill.ts';
import { partsOf } from './parts.ts';
import { decoded, fillBackendPath, fillPath, gatewayRoot, searchOf } from './url.ts';

// Makes a draft into the request that goes out: its values, its address and its credentials.

export const WRONG_KEY = 'gatefive0wrong0key0000000000000a';

export function rootOf(host: Host, target: Target, basePath?: string): string {
  if (target === 'backend') return addressIn(host, 'backend_url');
  // A path of the config's own, such as a sign-in's, may lie outside the description's server.
  if (basePath === undefined) return addressIn(host, 'base_url');
  const replaced = host.defines('base_path') ? (host.variable('base_path') ?? '') : basePath;
  return gatewayRoot(addressIn(host, 'base_url'), replaced);
}

/** A key in each place where its target takes it. */
export function placeKey(places: KeyPlace[], key: string | undefined, encode: (value: string) => string = String) {
  const placed = (place: KeyPlace['in']): KeyPlace[] => (key ? places.filter((one) => one.in === place) : []);
  return {
    headers: placed('header').map(({ name }): Field => ({ name, value: key ?? '' })),
    query: placed('query').map(({ name }): Field => ({ name: encodeURIComponent(name), value: encode(key ?? '') })),
  };
}

export function hasSubscriptionKey({ keys, keyOptional }: ApiMetadata, { variable }: Host): boolean {
  return keys.gateway.length > 0 && !(keyOptional && variable('subscription_key') === undefined);
}

/** An id's text, as it stands outside a path. */
export function textOf(filler: Filler, { value }: Id): string {
  return decoded(fillText(filler, value, encodeURIComponent));
}

/** `identityHeaders` carry the caller's token, and `tag` makes the request's values unique. */
export function compose(
  host: Host,
  api: ApiMetadata,
  draft: Draft,
  identityHeaders: Header[],
  tag: string,
): OutgoingRequest {
  const { endpoint, caller } = draft;
  const generated: Record<string, string> = { $unique: tag };
  const filler = { host, identity: draft.valuesOf ?? caller.identity, generated };
  for (const [index, id] of endpoint.write ? draft.path.entries() : []) generated[`$path${index}`] = textOf(filler, id);
  for (const [index, id] of draft.ids.entries()) if (id) generated[`$id${index}`] = textOf(filler, id);

  const parts = partsOf(draft);
  const values = draft.path.map(({ value }) => fillText(filler, value, encodeURIComponent));
  const query = parts.query.map((field) => ({ ...field, value: fillText(filler, field.value, encodeURIComponent) }));
  const template = fillText(
    filler,
    (caller.target === 'backend' && endpoint.backendPath) || endpoint.path,
    encodeURIComponent,
  );
  const route = fillBackendPath(template, values, query);
  const root = rootOf(host, caller.target, endpoint.basePath);
  const address = draft.respell ? fillPath(draft.respell(root, template), values) : root + route.path;

  const keys = keysOf(host, api, endpoint, caller);
  const set = [
    ...identityHeaders,
    ...(draft.headers ?? []).map(([name, value]): Header => [name, withoutVariables(value)]),
  ];
  // What an identity or a scenario sets, such as a CSRF token, beats an example and a header for every request.
  const isFree = ([name]: Header): boolean =>
    /^cookie$/i.test(name) || !set.some(([other]) => other.toLowerCase() === name.toLowerCase());
  const all = withOneCookieHeader([
    ...keys.headers.map(({ name, value }): Header => [name, value]),
    ...set,
    ...parts.headers.map(({ name, value }): Header => [name, fillText(filler, value)]).filter(isFree),
    ...extraHeaders(host.variable).filter(isFree),
  ]);
  const method = draft.method ?? endpoint.method;
  // Postman would add "no-cache", which passes by the very cache that may serve the wrong caller.
  if (/^(GET|HEAD)$/.test(method) && !all.some(([name]) => /^cache-control$/i.test(name)))
    all.push(['Cache-Control', 'no-transform']);
  const [unsendable] = all.find(([, value]) => /[^\t -~\x80-\xff]/.test(value)) ?? [];
  if (unsendable)
    notSent(
      'unsendable',
      `the header ${unsendable} holds a character that HTTP does not allow`,
      'Correct its variable.',
    );

  const type = all.find(([name]) => /^content-type$/i.test(name))?.[1] ?? '';
  const presents = caller.target === 'backend' && host.settings.backendCredential === 'certificate';
  return {
    method,
    url: address + searchOf([...route.query, ...keys.query]),
    headers: all,
    body: parts.body && fillBody(filler, parts.body, type),
    certificate: presents ? caller.credential : undefined,
  };
}

function withOneCookieHeader(headers: Header[]): Header[] {
  const cookies = headers.filter(([name]) => /^cookie$/i.test(name));
  if (cookies.length < 2) return headers;
  return [
    ...headers.filter((header) => !cookies.includes(header)),
    ['Cookie', cookies.map(([, value]) => value).join('; ')],
  ];
}

function keysOf(host: Host, api: ApiMetadata, { access }: Endpoint, caller: Caller): ReturnType<typeof placeKey> {
  const { target, credential, forwardedKey = 'none' } = caller;
  const keyFor = (kind: Caller['credential'], name: string): string | undefined =>
    kind === 'right' ? required(host.variable, name) : kind === 'wrong' ? WRONG_KEY : undefined;
  const needsKey = access !== 'public' && hasSubscriptionKey(api, host);
  const subscription = needsKey
    ? keyFor(target === 'gateway' ? credential : forwardedKey, 'subscription_key')
    : undefined;
  const gateways = placeKey(api.keys.gateway, subscription, encodeURIComponent);
  if (target === 'gateway') return gateways;

  // Where the credential under test is a certificate or an address, a key must not be the reason for a refusal.
  const key =
    host.settings.backendCredential === 'key' ? keyFor(credential, 'backend_key') : host.variable('backend_key');
  const backends = placeKey(api.keys.backend, key, encodeURIComponent);
  // Where both keys have one place, the forwarded one is what the backend gets.
  const joined = (first: Field[], rest: Field[]): Field[] => [
    ...first,
    ...rest.filter(({ name }) => !first.some((field) => field.name.toLowerCase() === name.toLowerCase())),
  ];
  return { headers: joined(gateways.headers, backends.headers), query: joined(gateways.query, backends.query) };
}
