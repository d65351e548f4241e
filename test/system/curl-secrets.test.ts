import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { usersConfig } from '../support/files.ts';
import { runWith } from '../support/runs.ts';
import { mockStack, recordingServer } from '../support/servers.ts';

test('a curl command sends what the run sent, with its secrets from the shell', async () => {
  const api = await recordingServer(() => ({ status: 401 }));
  const mock = await mockStack();
  const secrets = {
    subscription_key: "a+b/c='$(x)",
    valid_token: await mock.issuer.sign({ roles: ['Users.Write.All'] }),
  };
  const config = usersConfig({
    gateway: { keyQuery: 'key' },
    operations: { createUser: { body: { displayName: "it's `$HOME` !" } } },
  });
  const options = { config, operations: ['createUser'], scenarios: ['success', 'unsigned-token', 'forged-token'] };
  const { results } = await runWith({ ...secrets, base_url: api.url, writes: 'any' }, options);
  const essence = ({ method, url, headers, body }) => [method, decodeURIComponent(url), headers.authorization, body];
  // The second call is the control that the two refusals share.
  const sent = api.requests.splice(0).map(essence).toSpliced(1, 1);

  const env = {
    PATH: process.env.PATH,
    GATEFIVE_SUBSCRIPTION_KEY: secrets.subscription_key,
    GATEFIVE_VALID_TOKEN: secrets.valid_token,
  };
  for (const { curl } of results) await promisify(execFile)('sh', ['-c', curl], { env });
  expect(sent).toHaveLength(3);
  expect(api.requests.map(essence)).toEqual(sent);
});
