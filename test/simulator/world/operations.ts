import { actionOperations } from './actions.ts';
import { otherIdOperations } from './other-ids.ts';
import { recordOperations } from './records.ts';
import { parameter, TEXT, UUID } from './schemas.ts';
import { singletonOperations, statusOperation } from './singletons.ts';

// Puts a world's operations together, with their paths and who may call them.

/** A parameter of every operation that names no record. The config gives its value. */
const SCOPES = {
  locale: { prefix: '/{locale}', parameter: parameter('locale', 'path', { ...TEXT, example: 'en' }), value: 'en' },
  version: { prefix: '/v{version}', parameter: parameter('version', 'path', { ...TEXT, example: '1' }), value: '1' },
  tenantPath: { prefix: '/tenants/{tenantId}', parameter: parameter('tenantId', 'path', UUID), isTenant: true },
  tenantHeader: { parameter: parameter('X-Tenant-Id', 'header', UUID), isTenant: true },
  tenantQuery: { parameter: parameter('tenantId', 'query', UUID), isTenant: true },
};

export const MAJOR = 3;

/** The server's base path, what every operation's own path starts with, and the backend's base path. */
export function layoutOf(traits) {
  const rewrite = traits.rewrite ?? (traits.unsaid === 'rewrite' ? 'sameBase' : undefined);
  const scope = SCOPES[traits.scope];
  const base = { api: '/api', versionInServer: `/api/v${MAJOR}` }[traits.base] ?? (rewrite ? '/api' : '');
  return {
    base,
    prefix: (traits.base === 'versionInPath' ? `/v${MAJOR}` : '') + (scope?.prefix ?? ''),
    backendBase: { sameBase: base, internal: '/internal' }[rewrite] ?? '',
    scope,
  };
}

/** The roles that may use each method. No identity has the role `purger`, which an opaque token would not show. */
export function rolesByMethod({ roles, opaque }) {
  const writers = roles ? ['manager', 'writer'] : ['manager'];
  return {
    GET: roles ? [...writers, 'reader'] : writers,
    POST: writers,
    PUT: writers,
    PATCH: writers,
    DELETE: roles === 'nobodyDeletes' && !opaque ? ['purger'] : ['manager'],
  };
}

/** Makes some operations need less than a role: the caller's own profile, a shared resource's reads, or a status. */
function openSome(traits, operations, { main }, scope) {
  const access = traits.open ?? (traits.unsaid === 'access' ? 'public' : undefined);
  if (!access) return;
  const isCommon = ['shared', 'blog'].includes(main.ownership) && !scope?.isTenant;
  const personal = operations.filter((operation) => operation.isPersonal);
  let opened = operations.filter(({ id }) => traits.openReads && isCommon && ['main.list', 'main.read'].includes(id));
  if (access === 'signed-in' && personal.length > 0) opened = personal;
  if (opened.length === 0) {
    opened = [statusOperation()];
    operations.push(...opened);
  }
  for (const operation of opened) operation.access = access;
}

export function operationsOf({ traits, resources, layout: { base, prefix, scope }, spellPath }) {
  const present = Object.values(resources).filter(Boolean);
  const operations = [
    ...present.flatMap((resource) => recordOperations(traits, resource, resources)),
    ...actionOperations(traits, resources),
    ...otherIdOperations(traits, resources),
    ...singletonOperations(traits),
  ];
  openSome(traits, operations, resources, scope);
  const roles = rolesByMethod(traits);
  return operations
    .filter(({ id }) => !traits.omit?.includes(id))
    .map((operation) => {
      const path = prefix + operation.path;
      const named = present.filter((resource) => path.includes(`/${resource.plural}/{${resource.parameter}}`));
      return {
        writes: operation.method !== 'GET',
        access: 'roles',
        status: 200,
        parameters: [],
        ...operation,
        path,
        describedPath: spellPath(path),
        name: `${operation.method} ${base}${spellPath(path)}`,
        roles: roles[operation.method],
        /** The resources whose ids the path has, and those that the backend looks up. */
        named,
        inPath: operation.ignoresPath ? [] : named,
      };
    });
}
