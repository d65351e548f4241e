import { expect, onTestFinished, test } from 'vitest';
import { Pool } from '../../src/hosts/newman/pool.ts';
import { recordingServer } from '../support/servers.ts';

test('no job is lost when a thread is replaced while it is at work', async () => {
  const server = await recordingServer();
  const pool = new Pool(1, 2, {}, { milliseconds: 20_000, bytes: 1e6 });
  onTestFinished(() => pool.close());
  const paths = (lane) => [1, 2, 3].map((job) => `/${lane}/${job}`);
  await Promise.all(
    [0, 1].map(async (lane) => {
      for (const path of paths(lane)) {
        const job = { collection: { item: [{ request: server.url + path }] }, variables: {} };
        await pool.run(lane, job, () => {});
      }
    }),
  );
  expect(server.requests.map(({ url }) => url).sort()).toEqual([0, 1].flatMap(paths));
});
