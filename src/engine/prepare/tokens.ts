import { send } from '../calls/send.ts';
import type { Context } from '../context.ts';
import { Halt, inconclusive, notSent, skip, unlessHalted } from '../judgement.ts';
import type { Endpoint, TokenSpec } from '../metadata.ts';
import { missing } from '../settings.ts';
import { type Claims, readClaims } from './claims.ts';
import { isConfigured, isSendable, readGrant, tokenRequest } from './grants.ts';
import { type Flaw, flawOf, flawOfAuthorised, mayCall, roleIdentity, rolesOfEveryone } from './token-rules.ts';

// Gets the tokens that a check and its controls carry.

/** The identity whose token is meant to open every operation. */
export const VALID = 'valid';

export interface Bearer {
  identity: string;
  token: string;
  /** Undefined for an opaque token. */
  claims?: Claims;
}

export interface CheckedBearer extends Bearer {
  /** What could not be checked of it. */
  unconfirmed: string[];
  /** It shares a role with the valid token that was taken to give no access. */
  sharesRole?: true;
}

/** Reading claims takes longer than the rest of a check, so each identity's last ones are kept. */
const lastRead = new Map<string, Bearer & { names?: string[] }>();

/** A ready token is often pasted with its scheme. */
export function bareToken(text: string | undefined): string | undefined {
  return text?.replace(/^Bearer\s+/i, '');
}

export async function bearerOf(context: Context, identity: string): Promise<Bearer> {
  const token = await tokenOf(context, identity);
  const names = context.api.roles.claims;
  const last = lastRead.get(identity);
  if (last?.token === token && last.names === names) return last;
  const bearer = { identity, token, claims: readClaims(token, context.host.base64.decode, names), names };
  lastRead.set(identity, bearer);
  return bearer;
}

/** The identity's ready token, or else one from the issuer. A refusal is remembered too, so it is asked once. */
async function tokenOf(context: Context, identity: string): Promise<string> {
  const { host } = context;
  const ready = bareToken(host.variable(`${identity}_token`));
  if (ready !== undefined) {
    return isSendable(ready)
      ? ready
      : notSent(`token:${identity}`, `${identity}_token is not a token`, 'Paste the token alone.');
  }
  let grant = host.runner?.tokenProblems[identity] ?? host.state.grants[identity];
  if (!grant || ('token' in grant && grant.renewAt < host.now())) {
    const request = tokenRequest(identity, host, grant);
    if ('missing' in request) missing(request.missing);
    grant = readGrant(identity, await send(context, request), host, grant);
    host.state.grants[identity] = grant;
  }
  if ('token' in grant) return grant.token;
  throw new Halt(inconclusive(`token:${identity}`, `Not sent. ${grant.problem}`, 'setup', grant.remedy));
}

/** The identities that can stand in for `valid`: one for each role that opens the endpoint alone. */
export function standInsFor({ roles = [] }: Pick<Endpoint, 'roles'>): string[] {
  return roles.flatMap((set) => (set.length === 1 ? set.map(roleIdentity) : []));
}

export function needsToken({ access }: Pick<Endpoint, 'access'>): boolean {
  return access !== 'public' && access !== 'key-only';
}

/** `valid`, or the single-role identity that stands in for it where it is missing or lacks the role. */
export async function authorisedBearer(context: Context, endpoint: Endpoint): Promise<Bearer> {
  const { host, api } = context;
  const standard = { roles: api.roles, endpoint, now: host.now() };
  const standIn = standInsFor(endpoint).find((identity) => isConfigured(identity, host.variable));
  const valid = standIn && !isConfigured(VALID, host.variable) ? undefined : await bearerOf(context, VALID);
  const bearer =
    valid && (!standIn || mayCall(valid.claims, standard)) ? valid : await bearerOf(context, standIn ?? VALID);
  refuseFlawed(bearer, bearer.claims && flawOfAuthorised(bearer.claims, standard));
  return bearer;
}

/** The scenario's token, once its claims show that it differs from a valid one in just the intended way. */
export async function scenarioBearer(context: Context, spec: TokenSpec): Promise<CheckedBearer> {
  const { host, api, operation } = context;
  const { identity } = spec;
  if (identity === undefined) return { ...(await authorisedBearer(context, operation)), unconfirmed: [] };
  if (spec.optional && !isConfigured(identity, host.variable)) {
    lacking(
      context,
      `the identity ${identity} is not configured`,
      `Set ${identity}_token, or ${identity}_client_id and ${identity}_client_secret.`,
    );
  }
  const bearer = await bearerOf(context, identity);
  const valid = (await unlessHalted(() => authorisedBearer(context, operation)))?.claims;
  const { claims } = bearer;
  if (!claims) {
    if (valid && spec.holds !== 'any') {
      refuseFlawed(bearer, {
        flaw: 'is not a JWT, while the valid one is',
        remedy: 'Supply a token from the same issuer.',
      });
    }
    const doubt = `The ${identity} token is opaque, so its claims were not checked. Use a JWT.`;
    return { ...bearer, unconfirmed: spec.holds === 'any' ? [] : [doubt] };
  }
  const standard = { roles: api.roles, endpoint: operation, now: host.now(), valid };
  const unconfirmed =
    valid || spec.holds === 'any'
      ? []
      : [`The ${identity} token was not compared with a valid one. Supply the valid identity.`];
  if (!flawOf(spec, claims, standard)) return { ...bearer, unconfirmed };
  const everyones = valid && rolesOfEveryone(valid, [claims, ...(await claimsOfUnauthorised(context))]);
  refuseFlawed(bearer, flawOf(spec, claims, { ...standard, everyones }));
  return { ...bearer, unconfirmed, sharesRole: true };
}

/** The claims of the identities that must have no access. */
async function claimsOfUnauthorised(context: Context): Promise<Claims[]> {
  const all: Claims[] = [];
  for (const { token: { identity, holds } = {} } of Object.values(context.api.specs)) {
    if (identity === undefined || (holds !== 'no-role' && holds !== 'pentest-role')) continue;
    const claims = (await unlessHalted(() => bearerOf(context, identity)))?.claims;
    if (claims) all.push(claims);
  }
  return all;
}

/** Skips an optional scenario that lacks something. One that the user asked for by name is inconclusive. */
export function lacking({ check, settings }: Context, what: string, remedy: string): never {
  if (check.named || (settings.scenarios?.includes(check.scenario) ?? false)) notSent(`lacking:${what}`, what, remedy);
  return skip(`${what.replace(/^./, (first) => first.toUpperCase())}. ${remedy}`);
}

function refuseFlawed({ identity }: Bearer, found: Flaw | undefined): void {
  if (found) notSent(`identity:${identity}:${found.flaw}`, `the ${identity} token ${found.flaw}`, found.remedy);
}

/** The Authorization header for a token, tampered with in the one way that the scenario asks for. */
export function authorizationOf(token: string, tamper?: TokenSpec['tamper']): string {
  if (!tamper) return `Bearer ${token}`;
  if (tamper === 'scheme') return `Basic ${token}`;
  const [header, payload, signature, ...rest] = token.split('.');
  if (signature === undefined || rest.length > 0) {
    notSent('opaque-token', 'the valid token is not a signed JWT', 'Supply one, or waive this scenario.');
  }
  // The header is {"alg":"none","typ":"JWT"}.
  if (tamper === 'unsigned') return `Bearer eyJhbGciOiJub25lIiwidHlwIjoiSldUIn0.${payload}.`;
  // It has the real one's length, and shares nothing with it: a report may show it.
  return `Bearer ${header}.${payload}.${'A'.padEnd(signature.length - 1, 'forged')}A`;
}
