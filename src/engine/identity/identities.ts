import type { Header } from '../../result/result.ts';
import { type Caller, NOBODY, VALID } from '../draft.ts';
import type { Host } from '../host.ts';
import { Halt, inconclusive, notSent } from '../judgement.ts';
import type { ApiMetadata, Endpoint, TokenPlace } from '../metadata.ts';
import type { Session } from '../state.ts';
import { type Claims, readClaims } from './claims.ts';
import { isConfigured, isSendable } from './grants.ts';
import { signIn } from './sign-in.ts';
import { type Flaw, flawOfAuthorised, mayCall, roleIdentity } from './token-rules.ts';

// Who a caller is: its token, what the token says, and the headers that carry it.

export interface Identity extends Pick<Session, 'token' | 'headers'> {
  name: string;
  /** Undefined for an opaque token. */
  claims?: Claims;
}

interface Setting {
  host: Host;
  api: ApiMetadata;
}

/** Reading claims takes longer than the rest of a check, so each identity's last ones are kept. */
const lastRead = new WeakMap<ApiMetadata, Map<string, Identity>>();

/** A ready token is often pasted with its scheme. */
export function bareToken(text: string | undefined): string | undefined {
  return text?.replace(/^Bearer\s+/i, '');
}

/** `spent` is a token of the identity's whose session has ended. */
export async function identityOf({ host, api }: Setting, name: string, spent?: string): Promise<Identity> {
  const { token, headers } = await sessionOf({ host, api }, name, spent);
  const known = lastRead.get(api) ?? new Map<string, Identity>();
  const last = known.get(name);
  if (last?.token === token) return last;
  const identity = { name, token, headers, claims: readClaims(token, host.base64.decode, api.roles) };
  lastRead.set(api, known.set(name, identity));
  return identity;
}

/** The identity's ready token, or else one that it signs in for. A refusal is remembered too, so it is asked once. */
async function sessionOf({ host, api }: Setting, name: string, spent?: string): Promise<Omit<Session, 'renewAt'>> {
  const ready = bareToken(host.variable(`${name}_token`));
  if (ready !== undefined)
    return isSendable(ready)
      ? { token: ready }
      : notSent(`token:${name}`, `${name}_token is not a token`, 'Paste the token alone.');
  let grant = host.state.grants[name];
  if (!grant || ('token' in grant && (grant.renewAt < host.now() || grant.token === spent))) {
    const usesRunner = host.runner && isConfigured(name, host.variable);
    grant = await ((usesRunner && host.runner?.grantOf(name, grant?.token)) || signIn(host, api, name, grant));
    host.state.grants[name] = grant;
  }
  if ('token' in grant) return grant;
  throw new Halt(inconclusive(`token:${name}`, `Not sent. ${grant.problem}`, 'setup', grant.remedy, grant.fix));
}

export function needsToken({ access }: Pick<Endpoint, 'access'>): boolean {
  return access !== 'public' && access !== 'key-only';
}

/** The identity that stands in for `valid` where that is missing or lacks the role: one whose role opens the endpoint alone. */
function standInFor({ variable }: Host, { roles = [] }: Endpoint): string | undefined {
  return roles
    .flatMap((set) => (set.length === 1 ? set.map(roleIdentity) : []))
    .find((name) => isConfigured(name, variable));
}

export function hasAuthorisedCaller(host: Host, endpoint: Endpoint): boolean {
  return !needsToken(endpoint) || isConfigured(VALID, host.variable) || standInFor(host, endpoint) !== undefined;
}

export async function authorisedIdentity(setting: Setting, endpoint: Endpoint): Promise<Identity> {
  const { host, api } = setting;
  const standard = { roles: api.roles, endpoint, now: host.now() };
  const standIn = standInFor(host, endpoint);
  const valid = standIn && !isConfigured(VALID, host.variable) ? undefined : await identityOf(setting, VALID);
  const identity =
    valid && (!standIn || mayCall(valid.claims, standard)) ? valid : await identityOf(setting, standIn ?? VALID);
  refuseFlawed(identity, identity.claims && flawOfAuthorised(identity.claims, standard));
  return identity;
}

export function refuseFlawed({ name }: Identity, found: Flaw | undefined): void {
  if (found) notSent(`identity:${name}:${found.flaw}`, `the ${name} token ${found.flaw}`, found.remedy);
}

/** Whether a caller's request has a token. The authorised caller goes without where the operation needs none. */
export function carriesToken({ identity, target, tamper }: Caller, endpoint: Pick<Endpoint, 'access'>): boolean {
  // Behind a public route the backend may still want a token, which the gateway then supplies.
  return (
    identity !== NOBODY && (identity !== VALID || tamper !== undefined || target === 'backend' || needsToken(endpoint))
  );
}

export async function identityFor(setting: Setting, caller: Caller, endpoint: Endpoint): Promise<Identity | undefined> {
  if (!carriesToken(caller, endpoint)) return undefined;
  if (caller.identity !== VALID) return identityOf(setting, caller.identity);
  const canDoWithout = !needsToken(endpoint) && !caller.tamper && !isConfigured(VALID, setting.host.variable);
  return canDoWithout ? undefined : authorisedIdentity(setting, endpoint);
}

/** The header that carries a token. */
export function tokenHeader(place: TokenPlace, token: string, tamper?: Caller['tamper']): Header {
  const value = (tamper === 'scheme' ? 'Basic ' : place.prefix) + token;
  return place.in === 'cookie' ? ['Cookie', `${place.name}=${value}`] : [place.name, value];
}

export function isSignedJwt(token: string): boolean {
  return token.split('.').length === 3;
}

/** All the headers of an identity, with its token tampered with in the one way that a scenario asks for. */
export function headersOf(place: TokenPlace, { token, headers = [] }: Identity, tamper?: Caller['tamper']): Header[] {
  if (!tamper || tamper === 'scheme') return [tokenHeader(place, token, tamper), ...headers];
  const [header, payload, signature = ''] = token.split('.');
  const tampered = {
    // The header is {"alg":"none","typ":"JWT"}.
    unsigned: `eyJhbGciOiJub25lIiwidHlwIjoiSldUIn0.${payload}.`,
    // It has the real one's length, and shares nothing with it: a report may show it.
    signature: `${header}.${payload}.${'A'.padEnd(signature.length - 1, 'forged')}A`,
  };
  return [tokenHeader(place, tampered[tamper]), ...headers];
}
