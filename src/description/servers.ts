import { asArray, asObject, asText, type Json } from '../text/json.ts';
import type { Api } from './api.ts';
import type { RawDescription, RawServer, RawServerVariable } from './raw.ts';

/** A scheme and host, or what people write in their place: a bare host, or a variable that has no value. */
const ORIGIN = /^(?:[^/]*:)?\/\/[^/]*|^(?:\{[^/]*|localhost|[^/]*(?:\.[a-z]{2,}|:\d+)|[\d.]{7,})(?=\/|$)/i;

export function readServers(servers: Json | undefined): Api['servers'] {
  return asArray(servers).flatMap((server) => {
    const { url = server, description, variables }: RawServer = asObject(server);
    if (typeof url !== 'string') return [];
    const filled = url.trim().replace(/\{([^{}]*)\}/g, (whole, name: string) => {
      const variable: RawServerVariable = asObject(asObject(variables)[name]);
      return asText(variable.default) ?? asText(asArray(variable.enum)[0]) ?? whole;
    });
    // A user name or a query can be a secret.
    return { url: filled.replace(/(?<=^[^/]*\/\/)[^/]*@|[?#].*/gs, ''), description: asText(description) };
  });
}

/** Swagger 2.0's `host`, `basePath` and `schemes`, as OpenAPI 3 servers. */
export function swaggerServers(data: RawDescription): Json[] {
  const { hostTemplate, parameters } = asObject(data['x-ms-parameterized-host']);
  const host = asText(hostTemplate ?? data.host)?.replace(/^\w+:\/\/|\/+$/g, '');
  const path = asText(data.basePath)?.replace(/^\/*/, '/') ?? '';
  if (!host) return path ? [{ url: path }] : [];
  const variables = Object.fromEntries(asArray(parameters).map((entry) => [asText(asObject(entry).name), entry]));
  const schemes = asArray(data.schemes).flatMap((scheme) => asText(scheme) ?? []);
  return (schemes.length > 0 ? schemes : ['https']).map((scheme) => ({ url: `${scheme}://${host}${path}`, variables }));
}

/** The path of a server URL, without a final slash. A relative one starts from where the description is served. */
export function basePathOf(url: string, description: URL): string {
  let path = url.replace(ORIGIN, '');
  if (path !== '' && !path.startsWith('/')) {
    const base = description.protocol === 'file:' ? 'file:///' : description;
    path = new URL(`./${path}`, base).pathname;
  }
  return path.replace(/^\/+/, '/').replace(/(?<!\/)\/+$/, '');
}
