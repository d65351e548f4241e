import { describe, expect, test } from 'vitest';
import { planOf, runSite } from '../sites/in-memory.ts';
import { report } from '../sites/layered.ts';
import { notes } from '../sites/notes.ts';
import { orders } from '../sites/owned.ts';
import { isWrite, LACKS_ROLE, lineOf, NOT_FOUND, noRoleCheck, reply } from '../sites/stack.ts';
import { ROLE, tokenFor } from '../sites/tokens.ts';
import { byScenario, outcomeOf, resultOf, verdictsOf } from '../sites/verdicts.ts';

const CUSTOMER = { id: 4, name: 'Ann Example', terms: { creditLimit: 900 } };
const serving = (body, status = 200) => report({ serve: () => reply(status, body) });
const ON_REPORT = { operations: ['GET /report'] };
const DEBUG = { request: 'GET /debug/config', as: 'valid', expect: [401, 403, 404] };
const READER = { role_reader_token: tokenFor('reader', ROLE) };

/** Runs one check, named `mine`, and nothing else. */
const runOwn = (site, check, variables, config) =>
  runSite(site, variables, { config: { checks: { mine: check }, ...config }, scenarios: ['check:mine'] });

test.each([
  ['by default a valid call must be served', report(), ON_REPORT, 'pass'],
  ['and fails if it is not', serving({}, 500), ON_REPORT, 'fail unexpected:500'],
  ['expect is met', report(), { ...ON_REPORT, as: 'pentest', expect: 403 }, 'pass'],
  [
    'expect is missed',
    report({ backend: noRoleCheck }),
    { ...ON_REPORT, as: 'pentest', expect: 403 },
    'fail unexpected:200',
  ],
  ['nobody is refused', report(), { ...ON_REPORT, as: 'nobody', expect: [401, 403] }, 'pass'],
  [
    'its identity is not configured',
    report(),
    { ...ON_REPORT, as: 'auditor' },
    expect.stringMatching(/^inconclusive missing:auditor_token/),
  ],
  [
    'an absent field is absent',
    serving({ id: 4 }),
    { ...ON_REPORT, as: 'role_reader', absent: ['creditLimit'] },
    'pass',
  ],
  ['an absent field is nested', serving([CUSTOMER]), { ...ON_REPORT, absent: ['creditLimit'] }, 'fail field-shown'],
  [
    'an absent field stands in a text',
    serving('creditLimit=900'),
    { ...ON_REPORT, absent: ['creditLimit'] },
    'fail field-shown',
  ],
  [
    'an empty list could not have held it',
    serving({ items: [] }),
    { ...ON_REPORT, absent: ['creditLimit'] },
    'unconfirmed',
  ],
  ['a present field is there', serving(CUSTOMER), { ...ON_REPORT, present: ['creditLimit'] }, 'pass'],
  ['a present field is lacking', serving({ id: 4 }), { ...ON_REPORT, present: ['creditLimit'] }, 'fail field-lacking'],
  ['there is no record to hold it', serving([]), { ...ON_REPORT, present: ['creditLimit'] }, 'inconclusive no-record'],
  ['an undescribed path is gone', report({ serve: () => NOT_FOUND }), DEBUG, 'pass'],
  ['an undescribed path is served', report(), DEBUG, 'fail unexpected:200'],
  ['a firewall or an outage answers', serving('', 503), DEBUG, 'inconclusive unavailable'],
  [
    'the refusal carries the data',
    report({
      serve: () => reply(200, CUSTOMER),
      backend: (request, serve) => (request.user === 'owner' ? serve(request) : reply(403, CUSTOMER)),
    }),
    { ...ON_REPORT, as: 'pentest', expect: 403, headers: { 'X-View': 'full' } },
    'fail refusal-shows-data',
  ],
])('a check where %s', async (_, site, check, outcome) => {
  expect((await runOwn(site, check, READER)).results.map(outcomeOf)).toEqual([outcome]);
});

describe('what a check sends', () => {
  test('is a real id, to each operation that it names', async () => {
    const run = await runOwn(notes(), { operations: ['get /notes**'], present: ['title'] });
    expect(verdictsOf(run, 'check:mine', ({ exchange }) => exchange.request.url)).toEqual({
      'GET /notes': 'https://gateway.test/notes',
      'GET /notes/{id}': 'https://gateway.test/notes/7',
    });
  });

  test('has its parameters and headers, which no other scenario gets', async () => {
    const mine = {
      operations: ['GET /notes/*'],
      parameters: { id: 9, debug: '{{level}}' },
      headers: { 'X-View': 'full' },
      expect: 404,
    };
    const { calls } = await runSite(
      notes(),
      { level: 'a b' },
      { config: { checks: { mine } }, operations: ['GET /notes/*'] },
    );
    const marked = calls.filter(({ url, headers }) => url.includes('debug') || headers['x-view']);
    expect(marked.map((call) => [lineOf(call), call.headers['x-view']])).toEqual([
      ['GET /notes/9?debug=a%20b', 'full'],
    ]);
  });

  test('goes straight to the backend with to: backend, and needs its key', async () => {
    const check = { ...ON_REPORT, to: 'backend', as: 'nobody', expect: 401 };
    const run = await runOwn(report(), check);
    expect(run.results).toMatchObject([
      { verdict: 'pass', exchange: { request: { url: 'https://backend.test/report' } } },
    ]);
    expect((await runOwn(report(), check, { backend_key: undefined })).results).toMatchObject([
      { verdict: 'inconclusive' },
    ]);
  });

  test.each([
    ['none', 'skipped unsafe', 0],
    ['own', 'pass', 1],
  ])("has its body only in a write to the run's own record (writes=%s)", async (writes, outcome, count) => {
    const site = notes();
    const run = await runOwn(site, { operations: ['PUT /notes/*'], body: { pinned: 'yes' } }, { writes });
    expect([run.results.map(outcomeOf), site.data]).toEqual([[outcome], notes().data]);
    expect(run.calls.filter(({ json }) => json?.pinned === 'yes')).toHaveLength(count);
  });

  test('is no write to a record that exists, whatever its parameters name', async () => {
    const site = { ...notes(), backend: noRoleCheck };
    const check = { operations: ['DELETE /notes/*'], parameters: { id: 7 }, as: 'pentest', expect: 403 };
    for (const writes of ['none', 'own']) await runOwn(site, check, { writes });
    expect(site.data).toEqual(notes().data);
  });

  test('is no undescribed write that has no harmless form', async () => {
    const run = await runOwn(report(), { request: 'POST /debug/reset', as: 'pentest', expect: 404 }, { writes: 'own' });
    expect([run.results.map(outcomeOf), run.calls.filter(isWrite)]).toEqual([['inconclusive no-harmless-form'], []]);
  });

  test('fails where the write that it forbids is refused, and takes effect', async () => {
    const backend = (request, serve) => (request.user === 'owner' ? serve(request) : serve(request) && LACKS_ROLE);
    const check = { operations: ['DELETE /notes/*'], as: 'pentest', expect: 403 };
    const { results } = await runOwn({ ...notes(), backend }, check, { writes: 'own' });
    expect(results.map(outcomeOf)).toEqual(['fail refusal-took-effect']);
  });
});

test('checks run without --extended, and an undescribed request is an operation with no other scenario', async () => {
  const { results } = await runSite(report(), {}, { config: { checks: { mine: ON_REPORT, gone: DEBUG } } });
  expect(results.slice(5).map(({ operation, scenario }) => `${operation} ${scenario}`)).toEqual([
    'GET /report check:mine',
    'GET /debug/config check:gone',
  ]);
});

test('a waiver covers a check', async () => {
  const waivers = [{ operations: ['GET /debug/*'], scenarios: ['check:*'], reason: 'Known.' }];
  const run = await runOwn(report(), DEBUG, {}, { waivers });
  expect([run.results.map(outcomeOf), run.calls]).toEqual([['skipped waived'], []]);
});

test.each([
  ['a name that cannot be a scenario', { 'my check': ON_REPORT }, 'checks.my check'],
  ['neither operations nor request', { mine: { as: 'valid' } }, 'checks.mine'],
  ['both', { mine: { ...ON_REPORT, request: 'GET /a' } }, 'checks.mine'],
  ['a request that is no method and path', { mine: { request: 'debug' } }, 'checks.mine.request'],
  [
    'a role in place of its identity',
    { mine: { ...ON_REPORT, as: 'Users.Read' } },
    'checks.mine.as',
    'role_users_read',
  ],
  ['a misspelt identity', { mine: { ...ON_REPORT, as: 'pentset' } }, 'checks.mine.as', '"pentest"'],
  ['a misspelt operation', { mine: { operations: ['GET /reprot'] } }, 'checks.mine.operations', '"GET /report"'],
  ['a misspelt parameter', { mine: { ...ON_REPORT, parameters: { yaer: 1 } } }, 'checks.mine.parameters', '"year"'],
  ['a misspelt key', { mine: { ...ON_REPORT, absnet: ['a'] } }, 'checks.mine', '"absent"'],
  ['an unknown target', { mine: { ...ON_REPORT, to: 'issuer' } }, 'checks.mine.to'],
  ['a field that is absent and present', { mine: { ...ON_REPORT, absent: ['a'], present: ['a'] } }, 'checks.mine'],
])('a check with %s is an error at its place', async (_, checks, place, nearest = '') => {
  const site = report({}, { parameters: [{ name: 'year', in: 'query' }] });
  await expect(planOf(site, { config: { checks } })).rejects.toMatchObject({
    code: 'config',
    place,
    remedy: expect.stringContaining(nearest),
  });
});

describe('require', () => {
  const PEER = { peer_token: tokenFor('peer', ROLE) };
  const requiring = (variables, config, operation = 'GET /orders/*') =>
    runSite(orders(), variables, { config: { require: ['other-owner'], ...config }, operations: [operation] });

  test('selects its scenarios, and no other extended one', async () => {
    expect(Object.entries(byScenario(await requiring(PEER))).slice(5)).toEqual([['other-owner', 'pass']]);
  });

  test.each([
    ['a missing identity', {}, {}, undefined, 'inconclusive required'],
    ['a write that needs writes=own', PEER, {}, 'DELETE **', 'inconclusive required'],
    ['a waiver', {}, { waivers: [{ scenarios: ['other-owner'], reason: 'Later.' }] }, undefined, 'skipped waived'],
    ['shared records', PEER, { operations: { '* /orders/**': { ownership: 'shared' } } }, undefined, 'skipped shared'],
  ])('lets only the config excuse a skip: %s', async (_, variables, config, operation, outcome) => {
    expect(outcomeOf(resultOf(await requiring(variables, config, operation), 'other-owner'))).toBe(outcome);
  });

  test('that matches no scenario is an error', async () => {
    await expect(requiring({}, { require: ['other-onwer'] })).rejects.toMatchObject({
      code: 'config',
      place: 'require',
    });
  });
});
