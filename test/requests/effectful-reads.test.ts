import { expect, test } from 'vitest';
import { mayHaveEffects } from '../../src/requests/effectful-reads.ts';

test.each([
  ['GET /admin/runners/registration-token', 'adminGetToken', 'Get a global actions runner registration token', true],
  ['GET /users/{id}/delete', undefined, undefined, true],
  ['GET /api-key/rotate', undefined, undefined, true],
  ['GET /logout', undefined, undefined, true],
  ['GET /auth/sign-out', 'get-auth-sign-out', undefined, true],
  ['GET /session', undefined, 'Logs the current user out', true],
  ['GET /auth.revoke', 'auth_revoke', undefined, true],
  ['GET /jobs/{id}:cancel', undefined, undefined, true],
  ['GET /cache', 'flushCacheUsingGET', undefined, true],
  ['GET /library/scan', undefined, 'Starts a library scan.', true],
  ['HEAD /password/reset/{token}', undefined, undefined, true],
  ['GET /notes/{id}/publish', undefined, undefined, true],
  ['GET /notes/{id}/mark-as-read', undefined, undefined, true],
  ['GET /notes/{id}/done', undefined, 'Complete a note', true],
  ['GET /notes/{id}/x', 'noteDelete', undefined, true],
  ['GET /admin/recalculatePrices', undefined, undefined, true],
  ['GET /publish-settings', undefined, undefined, false],
  ['GET /repos/{id}/archive', undefined, 'Archive of a repository', false],
  ['GET /notes/{id}/change-log', undefined, 'Change log', false],
  ['GET /notes', undefined, 'Complete notes', false],
  ['POST /logout', undefined, undefined, false],
  ['GET /triggers', undefined, undefined, false],
  ['GET /trigger/{id}', undefined, 'Get a trigger', false],
  ['GET /reset/status', undefined, undefined, false],
  ['GET /runs/{id}', undefined, 'Run details are returned, or get an error', false],
  ['GET /songs/{id}/mix', 'GetInstantMix', 'Creates an instant playlist', false],
  ['GET /jobs', 'triggerList', undefined, false],
  ['GET /users/{name}/tokens', 'userGetTokens', "List the user's access tokens", false],
])('%s (%s, %s): %s', (name, id, summary, wanted) => {
  const [method, path] = name.split(' ');
  expect(mayHaveEffects({ method, path, id, summary, parameters: [] })).toBe(wanted);
});
