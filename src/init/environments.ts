import { pathToFileURL } from 'node:url';
import { processName } from '../config/environment.ts';
import type { Api } from '../description/api.ts';
import { basePathOf } from '../description/servers.ts';
import type { Variable } from '../postman/variables.ts';
import { isWebAddress } from '../text/http.ts';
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

function nameOf(description: string, host: string): string {
  const stagesIn = (text: string): string[] => STAGES.filter(([, words]) => words.test(text)).map(([name]) => name);
  // A server that is called both, as in "production, not for testing", must not pass for a test environment.
  const stageOf = (text: string): string | undefined => {
    const [first, ...others] = stagesIn(text);
    return others.includes('production') && !first?.endsWith('production') ? undefined : first;
  };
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
