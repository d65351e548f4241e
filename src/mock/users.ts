import { randomUUID } from 'node:crypto';
import { TENANTS } from './accounts.ts';
import type { Fault } from './faults.ts';
import type { Incoming, Reply } from './http.ts';
import type { Match } from './routes.ts';
import { search } from './search.ts';
import type { Caller } from './verify.ts';

export type User = { id: string } & Record<string, unknown>;

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const CHANGEABLE: Record<string, RegExp> = {
  displayName: /^.{1,100}$/,
  email: /^[^@\s]+@[^@\s]+$/,
  department: /^.{1,50}$/,
  mentorUserId: UUID,
};
const SET_AT_CREATION = { ...CHANGEABLE, ownerId: /^.{1,100}$/ };

export function seedUsers(): Map<string, User> {
  const users = ['Sales', 'Support', 'Finance', 'Sales', 'Research', 'Sales'].map((department, index) => {
    const ownerId = [undefined, 'owner', 'peer', undefined, undefined, 'outsider'][index];
    return {
      id: `3f2b8c1e-5d4a-4b6f-9a70-00000000000${index + 1}`,
      displayName: `Example User ${index + 1}`,
      email: `user${index + 1}@example.com`,
      department,
      role: 'member',
      ownerId,
      tenantId: ownerId === 'outsider' ? TENANTS.second : TENANTS.home,
    };
  });
  return new Map(users.map((user) => [user.id, user]));
}

export function problem(status: number, detail: string): Reply {
  return { status, headers: { 'content-type': 'application/problem+json' }, body: { status, detail } };
}

/** A person reaches only their own users. An application, which has no `person`, reaches all of its tenant's. */
export function usersApi(
  users: Map<string, User>,
  { person, tenant }: Caller,
  has: (fault: Fault) => boolean,
): Record<Match['operation'], (request: Incoming, id: string) => Reply> {
  const validates = !has('backend-no-validation');
  const isInTenant = ({ tenantId }: User): boolean => tenantId === tenant;
  const isOwn = (user: User): boolean => isInTenant(user) && (person === undefined || user.ownerId === person);

  function withUser(id: string, act: (user: User) => Reply): Reply {
    if (!UUID.test(id)) return problem(400, 'The id is not a UUID.');
    const user = users.get(id);
    if (user && !isInTenant(user) && person && has('backend-no-tenant-check')) return act(user);
    if (!user || !isInTenant(user)) return problem(404, 'There is no such user.');
    if (isOwn(user) || has('backend-no-owner-check')) return act(user);
    if (has('backend-refuses-too-late')) act(user);
    return problem(403, 'Someone else owns this user.');
  }

  function withFields({ body }: Incoming, isNew: boolean, act: (fields: Record<string, unknown>) => Reply): Reply {
    const sent = objectOf(body) ?? (validates ? undefined : {});
    if (!sent) return problem(400, 'The body is not a JSON object.');
    // Only the service sets a user's role.
    const { role, ...fields } = sent;
    const patterns: typeof CHANGEABLE = isNew ? SET_AT_CREATION : CHANGEABLE;
    const wrong = [...(isNew ? ['displayName', 'email'] : []), ...Object.keys(fields)].find(
      (name) =>
        !Object.hasOwn(patterns, name) || typeof fields[name] !== 'string' || !patterns[name]?.test(fields[name]),
    );
    if (validates && wrong !== undefined) return problem(400, `The field ${wrong} is missing, unknown or invalid.`);
    const mentor = users.get(String(fields.mentorUserId));
    if (validates && fields.mentorUserId && !(mentor && isInTenant(mentor)))
      return problem(400, 'There is no such mentor.');
    if (mentor && !isOwn(mentor) && !has('backend-trusts-body-id'))
      return problem(403, 'Someone else owns this mentor.');
    return act(has('backend-writable-role') && role !== undefined ? sent : fields);
  }

  function save(user: User, reply: Omit<Reply, 'body'>): Reply {
    const others = [...users.values()].filter(({ id, tenantId }) => id !== user.id && tenantId === user.tenantId);
    if (validates && others.some(({ email }) => email === user.email))
      return problem(409, 'Another user has that email address.');
    users.set(user.id, user);
    return { ...reply, body: user };
  }

  function isListed(user: User, query: URLSearchParams): boolean {
    const [ownerId, userId] = [query.get('ownerId'), query.get('userId')];
    if ((ownerId && user.ownerId !== ownerId) || (userId && user.id !== userId)) return false;
    if (!isInTenant(user)) return person !== undefined && has('backend-lists-other-tenants');
    if (isOwn(user) || has('backend-lists-other-owners')) return true;
    return Boolean((ownerId && has('backend-trusts-owner-filter')) || (userId && has('backend-trusts-query-id')));
  }

  return {
    searchUsers: ({ url: { searchParams: query } }) => {
      const page = search(
        [...users.values()].filter((user) => isListed(user, query)),
        query,
      );
      return typeof page === 'string' ? problem(400, page) : { status: 200, body: page };
    },
    createUser: (request) =>
      withFields(request, true, (fields) => {
        const id = randomUUID();
        // An application may create a user for a person. A person's users are their own, whomever they name.
        const ownerId = has('backend-writable-owner') ? (fields.ownerId ?? person) : (person ?? fields.ownerId);
        return save(
          { role: 'member', ...fields, id, ownerId, tenantId: tenant },
          { status: 201, headers: { location: `/users/v2/${id}` } },
        );
      }),
    getUser: (_, id) => withUser(id, (user) => ({ status: 200, body: user })),
    updateUser: (request, id) =>
      withFields(request, false, (fields) => withUser(id, (user) => save({ ...user, ...fields, id }, { status: 200 }))),
    deleteUser: (_, id) =>
      withUser(id, () => {
        users.delete(id);
        return { status: 204 };
      }),
  };
}

function objectOf(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return value?.constructor === Object ? (value as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}
