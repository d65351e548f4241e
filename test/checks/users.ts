import { loadPlan } from '../../src/plan/load.ts';
import { buildCollection } from '../../src/postman/collection.ts';
import { USERS_CONFIG } from '../support/files.ts';

export const OPERATIONS = {
  searchUsers: 'GET /users/v2',
  createUser: 'POST /users/v2',
  getUser: 'GET /users/v2/{id}',
  updateUser: 'PATCH /users/v2/{id}',
  deleteUser: 'DELETE /users/v2/{id}',
};

/** The faults that the five scenarios miss, each with the extended scenarios that fail on createUser. */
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
};

/** The faults of owners and read-only fields, each with the checks that fail under writes=own. */
export const OWNER_FAULTS = {
  'backend-no-owner-check': ['other-owner getUser', 'other-owner updateUser', 'other-owner deleteUser'],
  'backend-refuses-too-late': ['other-owner updateUser', 'other-owner deleteUser'],
  'backend-writable-role': ['read-only-field createUser', 'read-only-field updateUser'],
};

/** The collection with the scripts as they were last built. */
export async function currentCollection(options = {}) {
  return buildCollection(await loadPlan({ config: USERS_CONFIG, ...options }));
}
