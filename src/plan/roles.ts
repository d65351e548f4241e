import type { Config, OperationConfig } from '../config/schema.ts';
import type { Operation } from '../description/api.ts';
import { isDefaultRole, isPentestRole, withoutAddress } from '../engine/identity/claims.ts';
import type { Permissions } from '../requests/callable.ts';
import { distinct } from '../text/lists.ts';
import { withUpperMethod } from './operation-config.ts';

/** An operation's roles: the config's for it, the config's for its method, `x-roles`, then its security scopes. */
export function permissionsOf(operation: Operation, own: OperationConfig, config: Config): Permissions {
  if (own.access && own.access !== 'roles') return { access: own.access };
  // The config's `login` says that this operation is called with the key, and with no token yet.
  if (!own.access && config.login && withUpperMethod(config.login.request) === operation.name)
    return { access: 'key-only' };
  const { accepted, pentest, byMethod = {} } = readableRoles(config);
  const readable = readableRole(config);
  const forMethod = Object.entries(byMethod).find(([method]) => method.toUpperCase() === operation.method)?.[1];
  const declared = (own.roles ?? forMethod ?? operation.roles)?.map(readable);
  if (declared?.length)
    return { roles: declared.filter((role) => !isPentestRole(role, pentest)).map((role) => [role]) };

  const givesAccess = (role: string): boolean =>
    role !== '' &&
    role !== '.default' &&
    !isPentestRole(role, pentest) &&
    (accepted?.includes(role) ?? !isDefaultRole(role));
  const named = (scope: string): string =>
    accepted?.includes(readable(scope)) ? readable(scope) : readable(withoutAddress(scope));
  const sets = operation.scopes
    .map((scopes) => distinct(scopes.map(named)).filter(givesAccess))
    .filter((set) => set.length > 0);
  if (sets.length === 0) return {};
  return accepted ? { roles: sets } : { roles: sets, rolesAreScopes: true };
}

/** The columns of the role matrix. */
export function acceptedRoles(permissions: Permissions[], config: Config): string[] {
  const roles = readableRoles(config);
  const all = roles.accepted ?? permissions.flatMap((one) => one.roles?.flat() ?? []).sort();
  return distinct(all).filter((role) => !isPentestRole(role, roles.pentest));
}

/** Gives the name that the config's `roles.names` has for a role, or else the role as it is. */
function readableRole({ roles }: Config): (role: string) => string {
  const names = Object.entries(roles?.names ?? {});
  return (role) => names.find(([, held]) => held === role)?.[0] ?? role;
}

/** The config's `roles`, whether they were written by their readable names or as tokens hold them. */
export function readableRoles(config: Config): NonNullable<Config['roles']> {
  const { roles = {} } = config;
  if (!roles.names) return roles;
  const readable = readableRole(config);
  return { ...roles, accepted: roles.accepted?.map(readable), pentest: roles.pentest && readable(roles.pentest) };
}
