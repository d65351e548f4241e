import { expect, test } from 'vitest';
import { loadScope } from '../../src/run/scope.ts';
import { runWarnings } from '../../src/run/warnings.ts';
import { USERS_CONFIG, usersConfig } from '../support/files.ts';

test.each([
  ['allow_http', false],
  ['outsider_token', false],
  ['wrong_issuer_client_id', false],
  ['outsider_requester_id', false],
  ['role_reader_requester_id', false],
  ['tenant', false],
  ['allow_https', true],
  ['outsider_tokn', true],
  ['valid_tenant', true],
  ['valid_usernme', true],
  ['outsider_token_url', false],
])('the variable %s gets a warning: %s', async (name, warns) => {
  const options = { config: USERS_CONFIG, env: { name: 'test', values: { [name]: 'true' } } };
  const { plan, environment } = await loadScope(options);
  expect(runWarnings(plan, environment, options)).toEqual(warns ? [expect.stringContaining(name)] : []);
});

test('a waiver that has expired gets a warning', async () => {
  const options = {
    config: usersConfig({ waivers: [{ reason: 'Known.', until: '2020-01-01' }] }),
    env: { name: 'test', values: {} },
  };
  const { plan, environment } = await loadScope(options);
  expect(runWarnings(plan, environment, options)).toEqual([expect.stringContaining('2020-01-01')]);
});
