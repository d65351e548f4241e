import type { Config, OperationConfig } from '../config/schema.ts';
import type { Operation } from '../description/api.ts';
import { isDefaultRole, isPentestRole, withoutAddress } from '../engine/prepare/claims.ts';
import type { Permissions } from '../requests/callable.ts';
import { distinct } from '../text/lists.ts';

/** An operation's roles: the config's for it, the config's for its method, `x-roles`, then its security scopes. */
export function permissionsOf(operation: Operation, own: OperationConfig, config: Config): Permissions {
  if (own.access && own.access !== 'roles') return { access: own.access };
  const { accepted, pentest, byMethod = {} } = config.roles ?? {};
  const forMethod = Object.entries(byMethod).find(([method]) => method.toUpperCase() === operation.method)?.[1];
  const declared = own.roles ?? forMethod ?? operation.roles;
  if (declared?.length)
    return { roles: declared.filter((role) => !isPentestRole(role, pentest)).map((role) => [role]) };

  const givesAccess = (role: string): boolean =>
    role !== '' &&
    role !== '.default' &&
    !isPentestRole(role, pentest) &&
    (accepted?.includes(role) ?? !isDefaultRole(role));
  const named = (scope: string): string => (accepted?.includes(scope) ? scope : withoutAddress(scope));
  const sets = operation.scopes
    .map((scopes) => distinct(scopes.map(named)).filter(givesAccess))
    .filter((set) => set.length > 0);
  if (sets.length === 0) return {};
  return accepted ? { roles: sets } : { roles: sets, rolesAreScopes: true };
}

/** The columns of the role matrix. */
export function acceptedRoles(permissions: Permissions[], { roles }: Config): string[] {
  const all = roles?.accepted ?? permissions.flatMap((one) => one.roles?.flat() ?? []).sort();
  return distinct(all).filter((role) => !isPentestRole(role, roles?.pentest));
}
