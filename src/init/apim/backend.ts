import { type Config, headerName } from '../../config/schema.ts';
import type { Operation } from '../../description/api.ts';
import { asText } from '../../text/json.ts';
import { groupBy } from '../../text/lists.ts';
import { type Credential, forwardingOf } from './forwarding.ts';
import type { Layout } from './layout.ts';
import { dependencyOf, type Notes } from './notes.ts';
import type { PolicyChain } from './steps.ts';

interface BackendSettings {
  config: Config['backend'];
  url?: string;
  credential?: 'key' | 'certificate';
  paths: Map<Operation, string>;
  /** The headers in which the gateway tells the backend who calls. */
  identityHeaders: string[];
}

export function backendSettings(chains: PolicyChain[], layout: Layout, notes: Notes): BackendSettings {
  const calls = chains.map((chain) => ({ operation: chain.operation, ...forwardingOf(chain, layout, notes) }));
  const url = commonRoot(calls.flatMap((call) => call.url ?? []));
  const prefix = apiPrefix(chains, layout, notes);
  const paths = new Map<Operation, string>();
  for (const { operation, ...call } of calls) {
    if (url && call.url && !isBelow(call.url, url)) {
      const remedy = 'Test it in a run of its own, with --operation and that backend_url.';
      notes.leaveOpen(
        'another-backend',
        call.place ?? layout.path,
        `Another backend is used: ${call.url}. ${remedy}`,
        operation,
      );
    }
    const below = url && call.url && isBelow(call.url, url) ? call.url.slice(url.length) : '';
    const rest = prefix ? operation.publicPath.slice(prefix.length) : operation.path;
    if (call.path || (below && call.path !== null)) paths.set(operation, below + (call.path ?? rest));
  }
  const rewrites = calls.some(({ operation }) => !paths.has(operation) && prefix && prefix !== operation.basePath);
  const credentials = calls.flatMap((call) => call.credentials);
  const key = keyOf(credentials, layout.path, notes);
  const certificate = credentials.some((credential) => credential.in === 'certificate');
  if (credentials.length === 0) {
    const remedy = 'Set backend.keyHeader, or backend_credential to certificate or ip.';
    notes.leaveOpen('no-backend-credential', layout.path, `No key or certificate for the backend was found. ${remedy}`);
  }
  return {
    config: {
      keyHeader: key?.in === 'header' ? key.name : undefined,
      keyQuery: key?.in === 'query' ? key.name : undefined,
      rewrite: prefix && rewrites ? { [prefix]: '/' } : undefined,
    },
    url,
    credential: certificate ? 'certificate' : key && 'key',
    paths,
    identityHeaders: [
      ...groupBy(
        calls.flatMap((call) => call.identityHeaders),
        (name) => name.toLowerCase(),
      ).values(),
    ].map(([name]) => name),
  };
}

/** The address that most operations go to, cut back until the others on its host are below it. */
function commonRoot(urls: string[]): string | undefined {
  const [commonest] = [...groupBy(urls, String).values()].sort((a, b) => b.length - a.length)[0] ?? [];
  if (commonest === undefined) return undefined;
  const neighbours = urls.filter((url) => isBelow(url, new URL(commonest).origin));
  let root = commonest;
  while (!neighbours.every((url) => isBelow(url, root))) root = root.slice(0, root.lastIndexOf('/'));
  return root;
}

/** The start of the public paths that the gateway takes off, if the description's paths have it. */
function apiPrefix(chains: PolicyChain[], { information, versionSet }: Layout, notes: Notes): string | undefined {
  if (!information) return undefined;
  const { placeOf, properties } = information;
  const plain = (property: string, subject: string): string | undefined =>
    notes.plain(asText(properties[property]), placeOf(property), {
      kind: 'base-path',
      subject,
      remedy: 'Check backend.rewrite.',
    });
  const path = plain('path', "The API's path") ?? '';
  const version = plain('apiVersion', "The API's version");
  const scheme = asText(versionSet.versioningScheme)?.toLowerCase();
  const inPath = (scheme ?? 'segment') === 'segment';
  if (version && !inPath) {
    const remedy =
      scheme === 'header'
        ? `Add "${asText(versionSet.versionHeaderName) ?? '<its header>'}: ${version}" to extra_headers.`
        : `Check that every request has the query parameter ${asText(versionSet.versionQueryName) ?? 'for it'}.`;
    notes.leaveOpen(
      'version-outside-path',
      placeOf('apiVersion'),
      `The version ${version} is not part of the path. ${remedy}`,
    );
  } else if (version && !scheme && !chains.some(({ operation }) => operation.publicPath.split('/').includes(version))) {
    const notice = `The version ${version} is not part of the path, and its version set is not among the files.`;
    notes.leaveOpen('no-version-set', placeOf('apiVersion'), `${notice} Check that every request sends it.`);
  }
  const prefixes = [inPath && version ? `${path}/${version}` : path, path].map((prefix) =>
    `/${prefix}`.replace(/\/+/g, '/').replace(/\/$/, ''),
  );
  const found = prefixes.find((prefix) => chains.every(({ operation }) => isBelow(operation.publicPath, prefix)));
  if (found === undefined) {
    notes.leaveOpen(
      'base-path',
      placeOf('path'),
      `The API is at ${prefixes[0]}, and the description's paths are not. Check base_path.`,
    );
  }
  return found || undefined;
}

function keyOf(credentials: Credential[], place: string, notes: Notes): Credential | undefined {
  const usable = credentials.filter(
    ({ in: at, name }) => name && !dependencyOf(name) && (at === 'query' || headerName.safeParse(name).success),
  );
  const keys = [...new Map(usable.map((key) => [`${key.in} ${key.name?.toLowerCase()}`, key])).values()];
  if (keys.length < 2) return keys[0];
  const names = keys.map(({ name }) => name).join(', ');
  notes.leaveOpen(
    'several-backend-keys',
    place,
    `The backend's key may be any of ${names}. Set backend.keyHeader or backend.keyQuery.`,
  );
  return undefined;
}

function isBelow(path: string, root: string): boolean {
  return `${path}/`.startsWith(`${root}/`);
}
