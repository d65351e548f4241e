import { asObject, asText, isObject, type Json, tryJson } from '../../text/json.ts';
import type { ApiMetadata } from '../metadata.ts';

export interface Claims {
  issuer?: string;
  subject?: string;
  audiences: string[];
  /** In milliseconds since 1970. */
  expires?: number;
  notBefore?: number;
  /** Roles, permissions, groups and scopes alike. */
  roles: string[];
  tenant?: string;
  /** All by which a record or a header may name the caller: its ids, and then its names. */
  identifiers: string[];
}

/** Where Entra ID, Keycloak, Auth0, Cognito, Okta and ASP.NET Core keep permissions. */
export const USUAL_CLAIMS = [
  'roles',
  'realm_access.roles',
  'resource_access.*.roles',
  'permissions',
  'cognito:groups',
  'scp',
  'scope',
  'role',
  'http://schemas.microsoft.com/ws/2008/06/identity/claims/role',
];

const ID_CLAIM = /^(sub|oid|id|uid|user_?id|nameid|.*\/nameidentifier)$/i;
const NAME_CLAIM = /^(email|upn|unique_name|(preferred_|cognito:)?user_?name)$/i;
const TENANT_CLAIM = /(^|[/:])(tid|(tenant|org|organi[sz]ation)(_?id)?)$/i;

/** What OpenID Connect, Keycloak and Cognito put in every token. */
const ISSUERS_DEFAULT =
  /^(openid|profile|email|address|phone|offline_access|uma_authorization|uma_protection|default-roles-.*|view-profile|manage-account(-links)?|aws\.cognito\.signin\.user\.admin)$/;

export function isDefaultRole(role: string): boolean {
  return ISSUERS_DEFAULT.test(role);
}

export function isPentestRole(role: string, configured: string | undefined): boolean {
  return configured === undefined ? /\.pentest$/i.test(role) : role === configured;
}

/** A scope without the API's address that Entra ID and Cognito put before it. */
export function withoutAddress(scope: string): string {
  return scope.replace(/^[a-z]+:\/\/.*\//i, '');
}

/** A JWT's claims, unverified. Undefined for a token that is not a readable JWT. */
export function readClaims(
  token: string,
  decode: (base64: string) => string,
  { claims: names = USUAL_CLAIMS, names: readable = {} }: ApiMetadata['roles'] = {},
): Claims | undefined {
  const parts = token.split('.');
  const payload = parts.length === 3 ? tryJson(decode(parts[1] ?? '')) : undefined;
  if (!isObject(payload)) return undefined;
  const { iss, sub, oid, id, aud, exp, nbf } = payload;
  const valuesOf = (claim: RegExp): string[] =>
    Object.keys(payload).flatMap((name) => (claim.test(name) && asText(payload[name])) || []);
  // A claim of exactly that name beats a dotted path.
  const roles = names.flatMap((name) =>
    (payload[name] === undefined ? valuesAt(payload, name.split('.')) : [payload[name]]).flatMap((claim) =>
      rolesIn(claim, name),
    ),
  );
  return {
    issuer: typeof iss === 'string' ? iss : undefined,
    // Entra ID gives one user another `sub` in each client.
    subject: (oid ?? sub ?? id)?.toString(),
    audiences: [aud ?? []].flat().map(String),
    expires: exp === undefined ? undefined : Number(exp) * 1000,
    notBefore: nbf === undefined ? undefined : Number(nbf) * 1000,
    roles: [...new Set([...roles, ...roles.map(withoutAddress)])]
      .filter(Boolean)
      .map((role) => (Object.hasOwn(readable, role) ? String(readable[role]) : role)),
    tenant: valuesOf(TENANT_CLAIM)[0],
    identifiers: [...new Set([...valuesOf(ID_CLAIM), ...valuesOf(NAME_CLAIM)])],
  };
}

/** `*` stands for every key. A key may itself hold dots, as a client's name does. */
function valuesAt(node: Json | undefined, path: string[]): Json[] {
  if (path.length === 0) return node === undefined ? [] : [node];
  const object = asObject(node);
  if (path[0] === '*') return Object.values(object).flatMap((child) => valuesAt(child, path.slice(1)));
  return path.flatMap((_, index) => {
    const key = path.slice(0, index + 1).join('.');
    return Object.hasOwn(object, key) ? valuesAt(object[key], path.slice(index + 1)) : [];
  });
}

/** A list holds one role an entry. A text holds several, with commas or, except in `roles`, spaces between them. */
function rolesIn(claim: Json | undefined, name: string): string[] {
  if (isObject(claim)) return Object.keys(claim);
  const separator = Array.isArray(claim) || /roles?$/.test(name) ? /,/ : /[, ]/;
  return [claim ?? []].flat().flatMap((entry) =>
    String(entry)
      .split(separator)
      .map((role) => role.trim()),
  );
}
