import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { ROOT } from '../support/files.ts';
import { runWith } from '../support/runs.ts';
import { recordingServer } from '../support/servers.ts';
import { arrivals, VARIABLES } from './arrivals.ts';

// Each folder of test/cases holds a description, and in expect.json the requests that must arrive.

const CASES = join(ROOT, 'test/cases');
const ajv = new Ajv2020({ strict: false });

function meets({ method, url, headers, body }, wanted) {
  const [path, search = ''] = url.split(/\?(.*)/);
  const query = new URLSearchParams(search);
  const each = (patterns, read) =>
    Object.entries(patterns ?? {}).every(([name, pattern]) => new RegExp(pattern).test(read(name)));
  return (
    method === wanted.method &&
    new RegExp(wanted.path).test(path) &&
    each(wanted.query, (name) => query.getAll(name).join('\n')) &&
    each(wanted.headers, (name) => headers[name] ?? '') &&
    !wanted.absentQuery?.some((name) => query.has(name)) &&
    new RegExp(wanted.bodyText ?? '').test(body) &&
    (!wanted.bodySchema || ajv.validate(wanted.bodySchema, JSON.parse(body)))
  );
}

/** A request without what names the client or the server, and without the values that are new each time. */
function comparable({ method, url, bytes, headers: { host, 'user-agent': _, 'postman-token': __, ...headers } }) {
  // undici gives a method that it does not know no length for a body that it does not have.
  if (method === 'PURGE') delete headers['content-length'];
  const steady = (text) => text.replace(/gfv[a-z]{5}|[\da-f]{8}-[\da-f-]{27}/g, 'new');
  return {
    method,
    url: steady(url),
    headers: JSON.parse(steady(JSON.stringify(headers))),
    body: steady(bytes.toString('latin1')),
  };
}

test.each(readdirSync(CASES))(
  '%s arrives as it must from stock Newman, and the same from the direct runner',
  async (name) => {
    const wanted = JSON.parse(readFileSync(join(CASES, name, 'expect.json'), 'utf8'));
    const file = readdirSync(join(CASES, name)).find((one) => one.startsWith('openapi.'));
    const options = { description: join(CASES, name, file) };
    const { collection, requests, warnings } = await arrivals(options);
    expect(collection.item).toHaveLength(wanted.operations);
    const unmet = wanted.requests.filter((one) => !requests.some((request) => meets(request, one)));
    expect(unmet, JSON.stringify(requests.map(({ bytes, ...request }) => request))).toEqual([]);
    expect(warnings).toEqual([]);

    const server = await recordingServer();
    await runWith({ ...VARIABLES, base_url: server.url }, { ...options, workers: 1 });
    expect(server.requests.map(comparable)).toEqual(requests.map(comparable));
  },
);
