// The mock's credentials. They open nothing but the mock, and environments/local repeats them.

export const AUDIENCE = 'api://userservice';
export const KEY_HEADER = 'Apim-Subscription-Key';
export const SUBSCRIPTION_KEY = 'local-subscription-key';
export const BACKEND_KEY = 'local-backend-key';

export const READ = 'Users.Read.All';
export const WRITE = 'Users.Write.All';
export const DELETE = 'Users.Delete.All';
export const PENTEST = 'Userservice.Pentest';
export const USERS_ROLES = [READ, WRITE, DELETE];

interface Client {
  roles?: string[];
  /** A person's token reaches only the users whom that person manages. An application's reaches all. */
  person?: true;
  audience?: string;
  /** In seconds. Null for a token with no expiry. */
  lifetime?: number | null;
}

export const CLIENTS: Record<string, Client> = {
  valid: { roles: USERS_ROLES },
  no_role: {},
  pentest: { roles: [PENTEST] },
  expired: { roles: USERS_ROLES, lifetime: -3600 },
  no_expiry: { roles: USERS_ROLES, lifetime: null },
  wrong_audience: { roles: USERS_ROLES, audience: 'api://another-service' },
  role_users_read_all: { roles: [READ] },
  role_users_write_all: { roles: [WRITE] },
  role_users_delete_all: { roles: [DELETE] },
  owner: { roles: USERS_ROLES, person: true },
  peer: { roles: USERS_ROLES, person: true },
};

export function secretOf(client: string): string {
  return `local-secret-of-${client}`;
}
