import { asObject, isObject, type Json, tryJson } from '../../text/json.ts';

export interface Claims {
  issuer?: string;
  subject?: string;
  audiences: string[];
  /** In milliseconds since 1970. */
  expires?: number;
  notBefore?: number;
  /** Roles, permissions, groups and scopes alike. */
  roles: string[];
}

/** Where Entra ID, Keycloak, Auth0, Cognito and Okta keep permissions. */
export const USUAL_CLAIMS = [
  'roles',
  'realm_access.roles',
  'resource_access.*.roles',
  'permissions',
  'cognito:groups',
  'scp',
  'scope',
];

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
  names = USUAL_CLAIMS,
): Claims | undefined {
  const parts = token.split('.');
  const payload = parts.length === 3 ? tryJson(decode(parts[1] ?? '')) : undefined;
  if (!isObject(payload)) return undefined;
  const { iss, sub, oid, aud, exp, nbf } = payload;
  // A claim of exactly that name beats a dotted path.
  const roles = names.flatMap((name) =>
    (payload[name] === undefined ? valuesAt(payload, name.split('.')) : [payload[name]]).flatMap((claim) =>
      rolesIn(claim, name),
    ),
  );
  return {
    issuer: typeof iss === 'string' ? iss : undefined,
    // Entra ID gives one user another `sub` in each client.
    subject: (oid ?? sub)?.toString(),
    audiences: [aud ?? []].flat().map(String),
    expires: exp === undefined ? undefined : Number(exp) * 1000,
    notBefore: nbf === undefined ? undefined : Number(nbf) * 1000,
    roles: [...new Set([...roles, ...roles.map(withoutAddress)])].filter(Boolean),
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
  const separator = Array.isArray(claim) || name === 'roles' ? /,/ : /[, ]/;
  return [claim ?? []].flat().flatMap((entry) =>
    String(entry)
      .split(separator)
      .map((role) => role.trim()),
  );
}
