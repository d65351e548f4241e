import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { environmentFile, environmentNames, processName } from '../config/environment.ts';
import type { Api } from '../description/api.ts';
import { basePathOf } from '../description/servers.ts';
import { readText } from '../files/read.ts';
import type { Variable } from '../postman/variables.ts';
import { isWebAddress } from '../text/http.ts';
import { asArray, asObject, asText, tryJson } from '../text/json.ts';
import { slugOf } from '../text/slug.ts';

/** Where a server of the description is. */
export interface Deployment {
  /** Lower-case letters, digits and dashes. */
  name: string;
  /** Undefined if the server names no HTTP host. */
  url?: URL;
  basePath: string;
}

const STAGES: [name: string, words: RegExp][] = [
  ['preproduction', /\bpre-?prod(uction)?\b/],
  ['non-production', /\bno[nt]-?prod(uction)?\b/],
  ['staging', /\b(staging|stage|stg)\b/],
  ['sandbox', /\bsandbox\b/],
  ['acceptance', /\b(acceptance|acc|uat)\b/],
  ['test', /\b(test|testing|tst)\b/],
  ['qa', /\bqa\b/],
  ['development', /\b(development|dev)\b/],
  ['local', /\b(local|localhost)\b|^127(-\d+){3}$/],
  ['production', /\b(production|prod|prd|live)\b/],
];

/** One for each server, and one if there is none. */
export function deploymentsOf({ servers, source }: Api): Deployment[] {
  if (servers.length === 0) return [{ name: 'test', basePath: '' }];
  const address = isWebAddress(source) ? new URL(source) : pathToFileURL(source);
  const taken = new Set<string>();
  return servers.map(({ url: text, description }) => {
    const url = /^https?:\/\/[^/{}]+(\/|$)/i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
    const stem = nameOf(slugOf(description ?? '', ''), slugOf(url?.hostname ?? '', ''));
    // An export lists its gateway twice, and the plain name belongs to the one to use.
    const hasTwin = servers.some((other) => other.url === text.replace(/^http:/, 'https:') && other.url !== text);
    const wanted = hasTwin ? `${stem}-http` : stem;
    let name = wanted;
    for (let count = 2; taken.has(name); count += 1) name = `${wanted}-${count}`;
    taken.add(name);
    return { name, url, basePath: basePathOf(text, address) };
  });
}

/** Whether the name says that this is not production. A name that says nothing may well be. */
export function isForTesting({ name }: Pick<Deployment, 'name'>): boolean {
  return ![undefined, 'production'].includes(stageOf(slugOf(name, '')));
}

/** The environment files that exist, and the servers that none of them stands for. Only those get a new file. */
export function besideExisting(servers: Deployment[]): { all: Deployment[]; fresh: Deployment[] } {
  const existing = environmentNames({})
    .sort()
    .map((name) => ({ name, url: gatewayIn(environmentFile(name)), basePath: '' }));
  const renamed = existing.filter(({ name }) => !servers.some((server) => server.name === name));
  const fresh = servers.filter(({ url }) => !renamed.some((other) => !url || other.url?.origin === url.origin));
  const all = fresh.map((server) => existing.find(({ name }) => name === server.name) ?? server);
  return { all: [...all, ...renamed], fresh };
}

/** A file that is not an environment gets its error from the run that uses it. */
function gatewayIn(file: string): URL | undefined {
  const { values } = asObject(existsSync(file) && tryJson(readText(file, 'environment')));
  const address =
    asText(
      asArray(values)
        .map(asObject)
        .findLast(({ key }) => key === 'base_url')?.value,
    ) ?? '';
  return isWebAddress(address) && URL.canParse(address) ? new URL(address) : undefined;
}

/** A server that is called both, as in "production, not for testing", must not pass for a test environment. */
function stageOf(text: string): string | undefined {
  const [first, ...others] = STAGES.filter(([, words]) => words.test(text)).map(([name]) => name);
  return others.includes('production') && !first?.endsWith('production') ? undefined : first;
}

function nameOf(description: string, host: string): string {
  const short = description.length <= 24 ? description : '';
  const name = stageOf(description) ?? (short || stageOf(host) || host.slice(0, 40).replace(/-$/, '') || 'default');
  // Windows keeps these names for devices, whatever follows their first dot.
  return /^(con|prn|aux|nul|com\d|lpt\d)$/.test(name) ? `${name}-server` : name;
}

/** A variable as an environment file has it. */
export interface Entry {
  key: string;
  value: string;
  type: 'secret' | 'default';
  enabled: boolean;
}

/** `described` is the base path that the collection uses unless an environment has its own. */
export function entriesOf(
  { url, basePath }: Deployment,
  described: string,
  variables: Variable[],
  known: Record<string, string | undefined>,
): Entry[] {
  // Encoded, so that it names no variable.
  const path = basePath.replace(/[{}]/g, encodeURIComponent);
  const values: typeof known = { ...known, base_url: url?.origin, base_path: path };
  return variables.map(({ name: key, secret, off }) => ({
    key,
    value: values[key] ?? '',
    type: secret ? 'secret' : 'default',
    enabled: key === 'base_path' ? basePath !== described : !off,
  }));
}

export function environmentText(name: string, values: Entry[]): string {
  return `${JSON.stringify({ name, values, _postman_variable_scope: 'environment' }, null, 2)}\n`;
}

export function dotenvText(secrets: Variable[]): string {
  const head = '# Copy this to .env, which git ignores. Its values serve whichever environment you run.\n';
  return head + secrets.map(({ name, meaning }) => `\n# ${name}: ${meaning}\n${processName(name)}=\n`).join('');
}
