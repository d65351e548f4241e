import type { Header, Writes } from '../result/result.ts';
import type { Host, Lookup } from './host.ts';
import { notSent } from './judgement.ts';

/** The variables that say how to run. */
export interface Settings {
  writes: Writes;
  backendCredential: 'key' | 'certificate' | 'ip';
  backendUnreachable: boolean;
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
  return notSent(`missing:${names}`, `the environment lacks ${names}`, 'Set it, and run again.');
}

/** A variable that holds an address, without a final slash. */
export function addressIn(variable: Lookup, name: string): string {
  const url = required(variable, name).replace(/\/+$/, '');
  if (/^https?:\/\/[^\s/?#]+[^\s?#]*$/i.test(url)) return url;
  return refuseCheck(name, 'is not an address', 'Write it as https://host/path.');
}

export function extraHeaders(variable: Lookup): Header[] {
  return (variable('extra_headers')?.split(/\s*\n\s*/) ?? []).map((line): Header => {
    const [, name, value = ''] = /^([\w!#$%&'*+.^`|~-]+):\s*(.*)$/.exec(line) ?? [];
    if (name && name.toLowerCase() !== 'authorization') return [name, value];
    const remedy = 'Write one "Name: value" a line, and leave Authorization to the scenarios.';
    return refuseCheck('extra_headers', 'has a line that cannot be used', remedy);
  });
}

export function reachesBackend({ variable }: Host, { backendUnreachable }: Settings): boolean {
  return variable('backend_url') !== undefined && !backendUnreachable;
}

/** Whether a direct call can carry the backend's right credential. */
export function holdsBackendCredential(host: Host, settings: Settings): boolean {
  if (!reachesBackend(host, settings)) return false;
  if (settings.backendCredential === 'key') return host.variable('backend_key') !== undefined;
  return settings.backendCredential === 'certificate' && host.runner?.hasCertificate === true;
}
