import { randomUUID } from 'node:crypto';
import type { Fault } from './faults.ts';
import type { Incoming, Reply } from './http.ts';
import type { Match } from './routes.ts';
import { search } from './search.ts';

export type User = { id: string } & Record<string, unknown>;

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const FIELDS: Record<string, RegExp> = {
  displayName: /^.{1,100}$/,
  email: /^[^@\s]+@[^@\s]+$/,
  department: /^.{1,50}$/,
};

export function seedUsers(): Map<string, User> {
  const users = ['Sales', 'Support', 'Finance', 'Sales', 'Research'].map((department, index) => ({
    id: `3f2b8c1e-5d4a-4b6f-9a70-00000000000${index + 1}`,
    displayName: `Example User ${index + 1}`,
    email: `user${index + 1}@example.com`,
    department,
    role: 'member',
    manager: [undefined, 'owner', 'peer'][index],
  }));
  return new Map(users.map((user) => [user.id, user]));
}

export function problem(status: number, detail: string): Reply {
  return { status, headers: { 'content-type': 'application/problem+json' }, body: { status, detail } };
}

/** A person reaches only the users whom they manage. An application, which has no `person`, reaches all. */
export function usersApi(
  users: Map<string, User>,
  person: string | undefined,
  has: (fault: Fault) => boolean,
): Record<Match['operation'], (request: Incoming, id: string) => Reply> {
  const validates = !has('backend-no-validation');
  const isManaged = ({ manager }: User): boolean => person === undefined || manager === person;

  function withUser(id: string, act: (user: User) => Reply): Reply {
    if (!UUID.test(id)) return problem(400, 'The id is not a UUID.');
    const user = users.get(id);
    if (!user) return problem(404, 'There is no such user.');
    if (isManaged(user) || has('backend-no-owner-check')) return act(user);
    if (has('backend-refuses-too-late')) act(user);
    return problem(403, 'Someone else manages this user.');
  }

  function withFields({ body }: Incoming, required: string[], act: (fields: Record<string, unknown>) => Reply): Reply {
    const sent = objectOf(body) ?? (validates ? undefined : {});
    if (!sent) return problem(400, 'The body is not a JSON object.');
    // Only the service sets a user's role.
    const { role, ...fields } = sent;
    const wrong = [...required, ...Object.keys(fields)].find(
      (name) => !Object.hasOwn(FIELDS, name) || typeof fields[name] !== 'string' || !FIELDS[name]?.test(fields[name]),
    );
    if (validates && wrong !== undefined) return problem(400, `The field ${wrong} is missing, unknown or invalid.`);
    return act(has('backend-writable-role') && role !== undefined ? sent : fields);
  }

  function save(user: User, reply: Omit<Reply, 'body'>): Reply {
    const taken = [...users.values()].some(({ id, email }) => email === user.email && id !== user.id);
    if (validates && taken) return problem(409, 'Another user has that email address.');
    users.set(user.id, user);
    return { ...reply, body: user };
  }

  return {
    searchUsers: ({ url }) => {
      const page = search([...users.values()].filter(isManaged), url.searchParams);
      return typeof page === 'string' ? problem(400, page) : { status: 200, body: page };
    },
    createUser: (request) =>
      withFields(request, ['displayName', 'email'], (fields) => {
        const id = randomUUID();
        return save(
          { role: 'member', ...fields, id, manager: person },
          { status: 201, headers: { location: `/users/v2/${id}` } },
        );
      }),
    getUser: (_, id) => withUser(id, (user) => ({ status: 200, body: user })),
    updateUser: (request, id) =>
      withFields(request, [], (fields) => withUser(id, (user) => save({ ...user, ...fields, id }, { status: 200 }))),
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
