// The limit for the direct runner: the calls that a run made, sent again with undici at the same concurrency.
import { readFileSync } from 'node:fs';
import { Pool } from 'undici';

const { origin, calls, lanes } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const pool = new Pool(origin, { connections: lanes });
const waiting = calls.values();
await Promise.all(
  Array.from({ length: lanes }, async () => {
    for (const { method, path, headers } of waiting) {
      const { connection, 'content-length': length, ...rest } = headers;
      const body = Number(length) > 0 ? 'x'.repeat(length) : undefined;
      await (await pool.request({ method, path, headers: rest, body })).body.text();
    }
  }),
);
await pool.close();
