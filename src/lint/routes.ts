import type { Api, Located, Operation } from '../description/api.ts';
import { child } from '../description/pointer.ts';
import { asArray } from '../text/json.ts';
import { chain, descendant, members, resolved, topOf } from './cursor.ts';
import { isPrefix } from './vocabulary.ts';

/** A public path with its operations. */
export interface Route {
  path: string;
  segments: Segment[];
  /** The index of the API's name: the word before the version, or else the first word. -1 if it has no word. */
  name: number;
  /** The index of the version, or -1. */
  version: number;
  endpoints: LocatedOperation[];
  /** The path's key. */
  at: Located;
  /** The path item, and those that it refers to. */
  items: Located[];
}

export interface LocatedOperation {
  operation: Operation;
  at: Located;
}

export interface Segment {
  text: string;
  kind: 'word' | 'id' | 'version';
  /** The path up to and with this segment, without its version and its parameters' names. */
  shape: string;
  /** The path's key, or the server's URL for a segment of the base path. */
  at: Located;
}

const NAMED_VERSION = /^v(er|ersion)?[-_.]?(\d+([-_.]\d+)*([-_.]?(alpha|beta|preview|rc|p)\d*)*|\{[^{}]*\})$/i;
const BARE_VERSION = /^(\d+(\.\d+)+|\d{4}-\d\d(-\d\d)?(-preview)?|\{(api[-_]?)?version\})$/i;
/** A parameter, or a literal that stands for one resource. */
const ID = /^\{|^:\w+$|^(\d[\d.-]*|[\da-f]{8}-[\da-f-]{27}|me|self|current|default|latest)$/;

export function routesOf(api: Api): Route[] {
  const top = topOf(api.root);
  const keys = keysOf(api);
  const routes = new Map<string, Route>();
  for (const operation of api.operations) {
    const { document, pointer, basePath, path, publicPath } = operation;
    const endpoint = { operation, at: descendant(topOf(document), pointer) };
    const candidates = keys.get(idOf(endpoint.at)) ?? [];
    const written = candidates.find(({ key }) => key.replace(/[?#].*/, '') === (path || '/')) ?? candidates[0];
    const { at, items } = written ?? { at: endpoint.at, items: [] };
    const id = `${basePath} ${path} ${idOf(at)}`;
    const known = routes.get(id);
    if (known) {
      known.endpoints.push(endpoint);
      continue;
    }
    const base = basePlace([endpoint.at, ...items, top]) ?? at;
    const segments = segmentsOf([...split(basePath, base), ...split(path, at)], at);
    routes.set(id, { path: publicPath, segments, ...landmarks(segments), endpoints: [endpoint], at, items });
  }
  return [...routes.values()];
}

/** The keys of the paths that lead to each operation, which may be written in another file. */
function keysOf(api: Api): Map<string, { key: string; at: Located; items: Located[] }[]> {
  const keys: ReturnType<typeof keysOf> = new Map();
  const sections = ['paths', 'x-ms-paths'].flatMap((name) => chain(api, child(topOf(api.root), name)));
  for (const [key, at] of sections.flatMap(members)) {
    const items = chain(api, at);
    const owners = [...items, ...items.flatMap((item) => chain(api, child(item, 'additionalOperations')))];
    for (const [, operation] of owners.flatMap(members)) {
      const id = idOf(resolved(api, operation));
      keys.set(id, [...(keys.get(id) ?? []), { key, at, items }]);
    }
  }
  return keys;
}

function idOf({ document, pointer }: Located): string {
  return `${document.file}#${pointer}`;
}

function basePlace(owners: Located[]): Located | undefined {
  const servers = owners.map((owner) => child(owner, 'servers')).find(({ node }) => asArray(node).length > 0);
  if (servers) return descendant(servers, '/0/url');
  return owners.map((owner) => child(owner, 'basePath')).find(({ node }) => node !== undefined);
}

function split(path: string, at: Located): Pick<Segment, 'text' | 'at'>[] {
  return path.split('/').flatMap((text) => (text ? [{ text, at }] : []));
}

function segmentsOf(written: Pick<Segment, 'text' | 'at'>[], key: Located): Segment[] {
  let shape = '';
  const segments: Segment[] = [];
  for (const [index, { text, at }] of written.entries()) {
    const early = segments.every(({ kind, text }) => kind === 'word' && !/^(versions|releases)$/i.test(text));
    const isVersion =
      NAMED_VERSION.test(text) ||
      (early && (BARE_VERSION.test(text) || (/^\d+$/.test(text) && (index === 0 || at !== key))));
    let kind: Segment['kind'] = isVersion || ID.test(text) ? 'id' : 'word';
    if (isVersion && !segments.some(({ kind }) => kind === 'version')) kind = 'version';
    else shape += `/${/^[{:]/.test(text) ? '{}' : text.replace(/\{[^{}]*\}/g, '{}')}`;
    segments.push({ text, kind, shape, at });
  }
  return segments;
}

function landmarks(segments: Segment[]): Pick<Route, 'name' | 'version'> {
  const isName = (segment?: Segment): boolean => segment?.kind === 'word' && !isPrefix(segment.text);
  const version = segments.findIndex(({ kind }) => kind === 'version');
  const first = segments.findIndex(isName);
  const beforeVersion =
    isName(segments[version - 1]) && segments.slice(first, version).every(({ kind }) => kind === 'word');
  return { version, name: beforeVersion ? version - 1 : first };
}

/** A word without what follows it in its segment: `reports` of `reports.{format}`, `reports:run` or `reports({id})`. */
export function nounOf({ text }: Segment): string {
  return text.replace(/(?!^)([:({;].*|\.(\{.*|[a-z]{2,4})$)/, '');
}

/** The path of the collection at an index, with the version if that comes next. */
export function collectionPath(route: Route, index: number): string {
  return pathTo(route, route.version === index + 1 ? index + 1 : index);
}

/** The path as it is written, up to and with one segment. */
export function pathTo({ segments }: Route, index: number): string {
  return `/${segments
    .slice(0, index + 1)
    .map(({ text }) => text)
    .join('/')}`;
}
