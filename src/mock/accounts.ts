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

/** The API serves the first two. Their issuer signs for every tenant with one key, as Entra ID does. */
export const TENANTS = {
  home: '7a1d0c52-90be-4c37-8e41-000000000001',
  second: '7a1d0c52-90be-4c37-8e41-000000000002',
  stranger: '7a1d0c52-90be-4c37-8e41-000000000003',
};

/** The one site whose pages may call the API with a visitor's credentials. */
export const OWN_SITE = 'https://app.example.com';

interface Client {
  roles?: string[];
  /** A person's token reaches only that person's own users. An application's reaches all of its tenant's. */
  person?: true;
  tenant?: string;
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
  outsider: { roles: USERS_ROLES, person: true, tenant: TENANTS.second },
  wrong_issuer: { roles: USERS_ROLES, tenant: TENANTS.stranger },
};

export function secretOf(client: string): string {
  return `local-secret-of-${client}`;
}

/** The `iss` of a tenant's tokens. */
export function issuerOf(tenant: string, issuerUrl: string): string {
  return tenant === TENANTS.home ? issuerUrl : `${issuerUrl}/${tenant}`;
}
