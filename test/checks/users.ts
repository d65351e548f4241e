export const OPERATIONS = {
  searchUsers: 'GET /users/v2',
  createUser: 'POST /users/v2',
  getUser: 'GET /users/v2/{id}',
  updateUser: 'PATCH /users/v2/{id}',
  deleteUser: 'DELETE /users/v2/{id}',
};

const ALL = Object.keys(OPERATIONS);
const [READS, WRITES] = [
  ['searchUsers', 'getUser'],
  ['createUser', 'updateUser', 'deleteUser'],
];
const BY_ID = ['getUser', 'updateUser', 'deleteUser'];

/** The faults that one operation shows, each with the extended scenarios that fail on createUser. */
export const EXTENDED_FAULTS = {
  'gateway-open-product': ['missing-key'],
  'gateway-optional-token': ['missing-token'],
  'gateway-any-scheme': ['wrong-scheme'],
  'gateway-accepts-unsigned': ['unsigned-token'],
  'gateway-no-signature-check': ['forged-token'],
  'gateway-no-expiry-check': ['expired-token'],
  'gateway-optional-expiry': ['no-expiry-token'],
  'gateway-no-audience-check': ['wrong-audience'],
  'backend-optional-credential': ['backend-missing-credential'],
  'backend-no-signature-check': ['backend-invalid-token'],
  'backend-no-validation': ['invalid-request'],
  'backend-any-role': ['role:Users.Read.All', 'role:Users.Delete.All'],
  'gateway-no-issuer-check': ['wrong-issuer'],
  'backend-optional-token': ['backend-missing-token'],
  'gateway-any-origin': ['cors'],
};

/** The faults that differ by operation, each with its scenario and the operations on which that fails under writes=own. */
export const DATA_FAULTS = {
  'backend-no-owner-check': ['other-owner', BY_ID],
  'backend-refuses-too-late': ['other-owner', ['updateUser', 'deleteUser']],
  'backend-writable-role': ['read-only-field', ['createUser', 'updateUser']],
  'backend-no-tenant-check': ['other-tenant', BY_ID],
  'backend-lists-other-owners': ['other-owner', ['searchUsers']],
  'backend-lists-other-tenants': ['other-tenant', ['searchUsers']],
  'backend-trusts-owner-filter': ['other-owner', ['searchUsers']],
  'backend-trusts-query-id': ['other-owner', ['searchUsers']],
  'backend-trusts-body-id': ['other-owner', ['createUser', 'updateUser']],
  'backend-writable-owner': ['other-owner', ['createUser']],
  'backend-trusts-identity-header': ['claimed-identity', READS],
  'unchecked-spelling': ['path-spelling', ALL],
  'unchecked-head': ['other-method', READS],
  // For the others, the carrying method would be a write that is not safe to send, or would drop the body.
  'unchecked-override': ['other-method', ['updateUser', 'deleteUser']],
  'unchecked-v1': ['older-version', ALL],
  'backend-refusal-acts': ['pentest-only', WRITES],
  'backend-refusal-leaks': ['pentest-only', READS],
};
