import { GatefiveError } from '../errors.ts';
import { didYouMean } from '../text/nearest.ts';

export const FAULTS = {
  'gateway-no-key-check': 'the gateway takes any subscription key',
  'gateway-no-role-check': 'the gateway ignores the roles claim',
  'gateway-blocks-pentest': "the gateway's policy omits the pentest role",
  'gateway-answers-403': 'the gateway itself forbids the pentest role',
  'gateway-leaves-key-to-backend': 'only the backend checks the subscription key',
  'gateway-leaves-role-to-backend': 'only the backend refuses a token with no role, with 401',
  'cache-before-checks': 'a cache before the gateway serves anyone what it has seen',
  'cache-before-backend': "a cache behind the gateway's checks serves any role",
  'backend-no-role-check': 'the backend ignores the roles claim',
  'backend-no-credential-check': 'the backend ignores its own credential',
  'backend-no-validation': 'the backend stores any body',
  firewall: "a firewall's page answers before the gateway",
  'gateway-500': 'the gateway answers 500 for a backend that it cannot reach',
  'missing-route': 'the gateway does not know the route',
  quota: "the subscription's quota is used up",
  'rate-limit': 'the gateway allows 10 calls a second',
  'ip-filter': "the gateway forbids the caller's address",
  'login-redirect': 'the gateway redirects to a login page',
  'everything-401': 'the gateway refuses every token',
  'backend-down': 'the backend drops every connection',
  'backend-hangs': 'the backend does the work and never answers',
  'backend-stopped': "the platform's page for a stopped app answers",
  'gateway-open-product': 'a call with no key gets in',
  'gateway-optional-token': 'a call with no token gets in',
  'gateway-any-scheme': 'the gateway ignores the scheme',
  'gateway-accepts-unsigned': 'the gateway accepts "alg: none"',
  'gateway-no-signature-check': 'the gateway accepts any signature',
  'gateway-no-expiry-check': 'the gateway accepts expired tokens',
  'gateway-optional-expiry': 'the gateway accepts tokens with no expiry',
  'gateway-no-audience-check': 'the gateway ignores the audience',
  'backend-optional-credential': 'the backend checks only a key that is sent',
  'backend-no-signature-check': 'the backend accepts any signature',
  'backend-any-role': 'any users role may do anything',
  'backend-no-owner-check': "one person may reach another's users",
  'backend-refuses-too-late': "a write to another's user takes effect before it is refused",
  'backend-writable-role': "the caller can set a user's role",
  'backend-no-tenant-check': 'a person of another tenant may reach any user by id',
  'backend-lists-other-owners': "a person's search shows the users of the whole tenant",
  'backend-lists-other-tenants': "a person's search shows the users of other tenants",
  'backend-trusts-owner-filter': "?ownerId= replaces the search's own filter",
  'backend-trusts-query-id': "?userId= finds another person's user",
  'backend-trusts-body-id': "mentorUserId may name another person's user",
  'backend-writable-owner': 'a person can create a user for another, with ownerId',
  'backend-trusts-identity-header': 'X-User-Id and X-Tenant-Id overrule the token',
  'unchecked-spelling': 'a path that is spelt otherwise is served with no token',
  'unchecked-head': 'HEAD is served as GET, with no token',
  'unchecked-override': 'a method override is obeyed after the checks',
  'unchecked-v1': '/users/v1 is served with no token',
  'gateway-no-issuer-check': "the gateway accepts any tenant's tokens",
  'backend-optional-token': 'the backend checks only a token that is sent',
  'gateway-any-origin': 'the gateway allows every origin, with credentials',
  'backend-refusal-acts': 'a write that is refused for its role takes effect',
  'backend-refusal-leaks': 'a read that is refused for its role carries the data',
} as const;

export type Fault = keyof typeof FAULTS;

/** Whether a fault is on for an operation. */
export type HasFault = (fault: Fault, operation: string) => boolean;

/** Each entry is a fault's name, for all operations, or `name:operationId`. */
export function readFaults(entries: string[], operations: string[]): HasFault {
  for (const [name = '', operation] of entries.map((entry) => entry.split(/:(.*)/))) {
    if (!Object.hasOwn(FAULTS, name)) {
      const remedy = `${didYouMean(name, Object.keys(FAULTS))}"gatefive mock --help" lists the faults.`;
      throw new GatefiveError('usage', `unknown fault "${name}"`, { remedy });
    }
    if (operation !== undefined && !operations.includes(operation)) {
      throw new GatefiveError('usage', `the mock has no operation "${operation}"`, {
        remedy: `It has ${operations.join(', ')}.`,
      });
    }
  }
  return (fault, operation) => entries.includes(fault) || entries.includes(`${fault}:${operation}`);
}
