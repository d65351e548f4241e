import type { ApiMetadata, Endpoint } from '../metadata.ts';
import { type Claims, isDefaultRole, isPentestRole, USUAL_CLAIMS } from './claims.ts';

// Whether a token is what its scenario claims. A refusal of a token that is wrong in two ways proves nothing.

/** A token differs from a valid one in at most one way, so that only this can be the reason for a refusal. */
export interface TokenRule {
  /** Without its identity the scenario is skipped, where others are inconclusive. */
  optional?: true;
  /** The roles that it must hold, and no other that gives access. Default: an accepted role. */
  holds?: 'no-role' | 'pentest-role' | 'any' | { role: string };
  /** A defect that the issuer gave it. */
  defect?: 'expired' | 'no-expiry' | 'other-audience' | 'other-issuer';
  /** It may be from another issuer, as another tenant's is in Entra ID. */
  anyIssuer?: true;
}

export interface Flaw {
  /** Ends the sentence "The token...". */
  flaw: string;
  remedy: string;
}

/** What a token is measured against. */
export interface Standard {
  roles: ApiMetadata['roles'];
  endpoint: Pick<Endpoint, 'roles' | 'rolesAreScopes' | 'access'>;
  now: number;
  /** The authorised caller's claims. */
  valid?: Claims;
  /** The roles that the issuer seems to give to everyone. */
  everyones?: string[];
}

/** Whether a token's roles open an endpoint. Unknown roles are given the benefit of the doubt. */
export function mayCall(
  claims: Claims | undefined,
  { roles, endpoint }: Pick<Standard, 'roles' | 'endpoint'>,
): boolean {
  const sets = endpoint.access ? undefined : (endpoint.roles ?? roles.accepted?.map((role) => [role]));
  return !claims || !sets?.length || sets.some((set) => set.every((role) => claims.roles.includes(role)));
}

export function flawOfAuthorised(claims: Claims, standard: Standard): Flaw | undefined {
  const { roles, endpoint, now } = standard;
  if (!mayCall(claims, standard) && !endpoint.rolesAreScopes) {
    const sets = endpoint.roles?.map((set) => set.join(' and ')) ?? roles.accepted ?? [];
    const single = endpoint.roles?.find((set) => set.length === 1)?.[0];
    const other = single ? `, or supply the identity ${roleIdentity(single)}` : '';
    return lacks(`the role ${sets.join(' or ')}`, roles, `Assign the role to its client${other}.`);
  }
  const held = claims.roles.filter((role) => !isDefaultRole(role));
  if (held.length > 0 && held.every((role) => isPentestRole(role, roles.pentest))) {
    return { flaw: 'holds only the pentest role', remedy: 'Assign an accepted role to its client.' };
  }
  return flawInTime(claims, now);
}

export function flawOf(spec: TokenRule, claims: Claims, standard: Standard): Flaw | undefined {
  return (
    flawInLifetime(spec, claims, standard) ??
    flawInOrigin(spec, claims, standard.valid) ??
    flawInRoles(spec, claims, standard)
  );
}

export function opensAlone(role: string, roles: Endpoint['roles']): boolean {
  return roles?.some((set) => set.length === 1 && set[0] === role) ?? false;
}

/** The identity that holds one role: `Users.Read.All` gives `role_users_read_all`. */
export function roleIdentity(role: string): string {
  return `role_${role.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '_')}`;
}

function lacks(what: string, { claims = USUAL_CLAIMS }: ApiMetadata['roles'], remedy: string): Flaw {
  return {
    flaw: `lacks ${what}`,
    remedy: `${remedy} The claims that were read are ${claims.join(', ')}; the config's roles.claim names another.`,
  };
}

function flawInTime({ expires = Infinity, notBefore = 0 }: Claims, now: number): Flaw | undefined {
  if (expires <= now) return { flaw: 'has expired', remedy: 'Supply a fresh token, or a client.' };
  // A minute allows for an issuer whose clock is ahead.
  return notBefore > now + 60_000 ? { flaw: 'is not valid yet', remedy: "Check this machine's clock." } : undefined;
}

function flawInLifetime({ defect }: TokenRule, claims: Claims, { valid, now }: Standard): Flaw | undefined {
  const { expires } = claims;
  if (defect === 'expired') {
    return (expires ?? Infinity) > now ? { flaw: 'has not expired', remedy: 'Keep a token until it has.' } : undefined;
  }
  if (defect === 'no-expiry' && expires !== undefined) {
    return { flaw: 'has an expiry', remedy: 'Supply one that was issued without "exp".' };
  }
  if (defect !== 'no-expiry' && expires === undefined && (!valid || valid.expires !== undefined)) {
    return { flaw: 'has no expiry', remedy: 'The gateway would refuse it for that. Supply one with "exp".' };
  }
  return flawInTime(claims, now);
}

function flawInOrigin({ defect, anyIssuer }: TokenRule, claims: Claims, valid: Claims | undefined): Flaw | undefined {
  if (!valid) return undefined;
  if (defect === 'other-issuer' && claims.issuer === valid.issuer)
    return {
      flaw: "is from the valid one's issuer",
      remedy: 'Get one from an issuer or tenant that the API must not trust.',
    };
  if (claims.issuer !== valid.issuer && defect !== 'other-issuer' && !anyIssuer) {
    return { flaw: 'is from another issuer than the valid one', remedy: 'Get both from the same token_url.' };
  }
  // Keycloak adds its own account service to the audiences of every token.
  const apis = ({ audiences }: Claims): string[] => audiences.filter((audience) => audience !== 'account');
  const same = apis(claims).some((one) => apis(valid).includes(one)) || apis(claims).length + apis(valid).length === 0;
  if (defect === 'other-audience') {
    const remedy = "Ask for another API's token, with the identity's own scope or token_parameters.";
    return same ? { flaw: "has the valid one's audience", remedy } : undefined;
  }
  const remedy = 'Ask for the same scope and audience. In Keycloak, give its client an audience mapper.';
  return same ? undefined : { flaw: 'is for another audience than the valid one', remedy };
}

function flawInRoles({ holds }: TokenRule, claims: Claims, standard: Standard): Flaw | undefined {
  const { roles, endpoint, valid, everyones = [] } = standard;
  const isPentest = (role: string): boolean => isPentestRole(role, roles.pentest);
  // Where the config does not list the accepted roles, the valid token's stand for them.
  const assumed = valid?.roles.filter((role) => !isDefaultRole(role) && !everyones.includes(role));
  const accepted = [...(roles.accepted ?? assumed ?? []), ...(endpoint.roles?.flat() ?? [])].filter(
    (role) => !isPentest(role),
  );
  const held = accepted.filter((role) => claims.roles.includes(role));
  const forbid = (role: string | undefined): Flaw | undefined => {
    const remedy =
      "Take its other roles away from the client. If the role gives no access, list those that do in the config's roles.accepted.";
    return role === undefined ? undefined : { flaw: 'holds a role that it must not', remedy };
  };
  if (holds === 'any') return undefined;
  if (holds === 'no-role') return forbid(held[0] ?? claims.roles.find(isPentest));
  if (holds === 'pentest-role') {
    if (claims.roles.some(isPentest)) return forbid(held[0]);
    return lacks('the pentest role', roles, "Assign it to the client, or name it in the config's roles.pentest.");
  }
  if (holds) {
    if (claims.roles.includes(holds.role)) return forbid(held.find((role) => role !== holds.role));
    return lacks(`the role ${holds.role}`, roles, 'Assign it to the client.');
  }
  if (accepted.length === 0 || held.length > 0 || endpoint.rolesAreScopes || endpoint.access) return undefined;
  return lacks('an accepted role', roles, 'The gateway would refuse it for that. Assign one to the client.');
}

/**
 * The roles that every one of the tokens holds: a realm's own default roles, it seems.
 * If the valid token has nothing beyond them, they are what gives it access.
 */
export function rolesOfEveryone(valid: Claims, others: Claims[]): string[] {
  const own = valid.roles.filter((role) => !isDefaultRole(role));
  const common = own.filter((role) => others.every(({ roles }) => roles.includes(role)));
  return common.length < own.length ? common : [];
}
