import type { Header, Writes } from '../result/result.ts';
import { notSent } from './judgement.ts';

/** A variable's value, or undefined when it is not set. */
export type Lookup = (name: string) => string | undefined;

/** The variables that say how to run. */
export interface Settings {
  writes: Writes;
  backendCredential: 'key' | 'certificate' | 'ip';
  backendUnreachable: boolean;
  allowHttp: boolean;
  /** Requests a second. */
  rateLimit?: number;
  /** The ids in the `scenarios` variable. */
  scenarios?: string[];
}

/** Told of a variable whose value cannot be used. `choices` are the words that it may hold. */
export type Refuse = (name: string, problem: string, remedy: string, choices?: string[]) => never;

const refuseCheck: Refuse = (name, problem, remedy) => notSent(`wrong:${name}`, `${name} ${problem}`, remedy);

export function readSettings(variable: Lookup, refuse = refuseCheck): Settings {
  // The first word is the default.
  const choice = <Word extends string>(name: string, words: [Word, ...Word[]]): Word => {
    const given = variable(name)?.toLowerCase() ?? words[0];
    const word = words.find((one) => one === given);
    return word ?? refuse(name, 'has an unknown value', `Set it to one of ${words.join(', ')}.`, words);
  };
  const rate = variable('rate_limit');
  if (rate !== undefined && !(Number(rate) > 0))
    refuse('rate_limit', 'is not a number above 0', 'Give requests a second.');
  return {
    writes: choice('writes', ['none', 'own', 'any']),
    backendCredential: choice('backend_credential', ['key', 'certificate', 'ip']),
    backendUnreachable: choice('backend_unreachable', ['false', 'true']) === 'true',
    allowHttp: choice('allow_http', ['false', 'true']) === 'true',
    rateLimit: rate === undefined ? undefined : Number(rate),
    scenarios: variable('scenarios')
      ?.split(/\s*,\s*/)
      .filter(Boolean),
  };
}

/** A variable's text as the engine wants it: undefined if it is blank, or only names another that is unset. */
export function meaningful(text: string | undefined): string | undefined {
  return text?.trim().replace(/^\{\{[^{}]*\}\}$/, '') || undefined;
}

export function required(variable: Lookup, name: string): string {
  return variable(name) ?? missing(name);
}

export function missing(names: string): never {
  const remedy =
    'Set it. Or list only the scenarios that you have the means for in the variable scenarios, such as pentest-only.';
  return notSent(`missing:${names}`, `the environment lacks ${names}`, remedy);
}

/** Loopback, the private and link-local ranges, and the names that containers and clusters use. */
const PRIVATE_HOST = new RegExp(
  [
    /(127|10)(\.\d+){3}|(192\.168|169\.254|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))(\.\d+){2}|0\.0\.0\.0/,
    /\[(::1|f[cd][\da-f]{2}:.*|fe80:.*)\]/,
    /(?!0x)[\w-]*[a-z][\w-]*|.*\.(localhost|local|localdomain|internal|svc|lan|home\.arpa)/,
  ]
    .map(({ source }) => `^(${source})$`)
    .join('|'),
  'i',
);

/** Refuses an address at which credentials would cross a public network unencrypted. */
export function requireEncryption(name: string, url: string, { allowHttp }: Settings, refuse = refuseCheck): void {
  const host = /^http:\/\/(?:[^/?#]*@)?(\[[^\]]*\]|[^/:?#]*)/i.exec(url)?.[1];
  if (allowHttp || host === undefined || PRIVATE_HOST.test(host.replace(/\.$/, ''))) return;
  const remedy = 'Use https. If that host is on a network that you trust, set allow_http to true.';
  refuse(name, 'is plain HTTP to a public host, so credentials would cross the network unencrypted', remedy);
}

/** A variable that holds an address, without a final slash. */
export function addressIn({ variable, settings }: { variable: Lookup; settings: Settings }, name: string): string {
  const url = required(variable, name).replace(/\/+$/, '');
  requireEncryption(name, url, settings);
  if (/^https?:\/\/[^\s/?#]+[^\s?#]*$/i.test(url)) return url;
  return refuseCheck(
    name,
    'is not an address',
    'Write it as https://host/path, with no query. A key goes in subscription_key or backend_key.',
  );
}

export function extraHeaders(variable: Lookup): Header[] {
  return (variable('extra_headers')?.split(/\s*\n\s*/) ?? []).map((line): Header => {
    const [, name, value = ''] = /^([\w!#$%&'*+.^`|~-]+):\s*(.*)$/.exec(line) ?? [];
    if (name && name.toLowerCase() !== 'authorization') return [name, value];
    const remedy = 'Write one "Name: value" a line, and leave Authorization to the scenarios.';
    return refuseCheck('extra_headers', 'has a line that cannot be used', remedy);
  });
}
