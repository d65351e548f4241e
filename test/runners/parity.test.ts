import { expect, test } from 'vitest';
import { generate } from '../../src/index.ts';
import { DATA_FAULTS, EXTENDED_FAULTS } from '../checks/users.ts';
import { bookings, idempotent, queued, readOnly, versioned } from '../sites/ids.ts';
import { backendChecksKey, backendChecksToken, cached, openTo, outage, redirecting } from '../sites/layered.ts';
import { castIds, dropsFilter, namedLikeIds, takesAnything, upserts } from '../sites/lenient.ts';
import { startSite } from '../sites/on-sockets.ts';
import { accounts, folders, NOT_YOURS, orders } from '../sites/owned.ts';
import { joined } from '../sites/stack.ts';
import { ROLE, tokenFor } from '../sites/tokens.ts';
import { wordFor } from '../sites/verdicts.ts';
import { USERS_CONFIG } from '../support/files.ts';
import { runCollection } from '../support/newman.ts';
import { runWith } from '../support/runs.ts';
import { mockStack } from '../support/servers.ts';

// The direct runner, the Newman runner and stock Newman must agree, check by check. Other tests say what is right.

/** `start` gives a fresh API each time: its `config`, its `variables` and its `data`, which must stay as it is. */
async function expectAgreement(start, selection) {
  const on = async (runOn) => {
    const { config, variables, data } = await start();
    const before = structuredClone(data);
    const verdicts = await runOn(variables, { config, ...selection });
    expect.soft(data).toEqual(before);
    return verdicts;
  };
  const inRunner = (runner) => async (variables, options) => {
    const { results } = await runWith(variables, { ...options, runner, workers: 1 });
    return results.map((result) => ({
      ...result,
      verdict: wordFor(result),
      cause: result.finding?.cause ?? result.skipCause,
    }));
  };
  const inStock = async (variables, options) =>
    (await runCollection((await generate(options)).collection, variables)).tests;
  const [direct, newman, stock] = await Promise.all([inRunner('direct'), inRunner('newman'), inStock].map(on));
  const lineOf = ({ operation, scenario, verdict }) => `${operation} ${scenario} ${verdict}`;
  const withCause = (result) => `${lineOf(result)} ${result.cause}`;
  expect(newman.map(withCause)).toEqual(direct.map(withCause));
  expect(stock.map(lineOf)).toEqual(direct.map(lineOf));
  // Stock Newman has only a test's name, or its error, in which to say what was left in doubt.
  expect(
    direct
      .filter(({ unconfirmed }, index) => !unconfirmed.every((doubt) => stock[index].text.includes(doubt)))
      .map(lineOf),
  ).toEqual([]);
  return new Set(direct.map(({ verdict }) => verdict));
}

const onSites = (sites, more) => async () => {
  const site = joined(sites());
  const { configFile, variables } = await startSite(site);
  return { config: configFile, variables: { ...variables, ...more }, data: site.data };
};

const onMock = (faults, more) => async () => {
  const { variables, users } = await mockStack({ faults });
  return { config: USERS_CONFIG, variables: { ...variables, ...more }, data: users };
};

test('on which layer answered', async () => {
  const sites = () => ({
    token: backendChecksToken(),
    key: backendChecksKey(),
    cache: cached(1),
    redirect: redirecting(),
    outage: outage(),
    public: openTo('public'),
    members: openTo('signed-in'),
    cast: castIds(),
  });
  expect((await expectAgreement(onSites(sites))).size).toBe(5);
});

test('on test data and owners', async () => {
  const sites = () => ({
    any: takesAnything(),
    upsert: upserts(),
    bulk: dropsFilter(),
    named: namedLikeIds(),
    encoded: readOnly(['/tags', '/tags/{name}'], { '/tags': [{ name: 'R&D #1' }], '/tags/R&D #1': { name: 'R&D #1' } }),
    shop: bookings('product_id', 'products'),
    keyed: idempotent(),
    versioned: versioned({ documented: false }),
    queued: queued(),
    hidden: orders({ guards: { DELETE: (act) => act() && NOT_YOURS } }),
    nested: folders(['user']),
    priced: accounts({ PUT: ['role'] }),
  });
  const operations = [
    ...['any', 'encoded'].map((prefix) => `* /${prefix}/**`),
    ...['upsert', 'shop', 'keyed', 'queued'].map((prefix) => `POST /${prefix}/**`),
    ...['bulk', 'named', 'hidden'].map((prefix) => `DELETE /${prefix}/**`),
    ...['versioned', 'priced'].map((prefix) => `PUT /${prefix}/**`),
    'GET /hidden/orders/*',
    'GET /nested/**/files/*',
  ];
  const start = onSites(sites, { writes: 'own', peer_token: tokenFor('peer', ROLE) });
  const verdicts = await expectAgreement(start, {
    scenarios: ['success', 'other-owner', 'read-only-field'],
    operations,
  });
  expect(verdicts.size).toBe(5);
});

test('on what stands in the way, and on a secret that is wrong', async () => {
  const faults = ['firewall:searchUsers', 'login-redirect:createUser', 'quota:getUser', 'backend-stopped:updateUser'];
  const verdicts = await expectAgreement(onMock(faults, { pentest_client_secret: 'not-the-secret' }));
  expect(verdicts).toEqual(new Set(['pass', 'unconfirmed', 'fail', 'inconclusive']));
});

test('on every extended scenario, with the faults that they find on one operation', async () => {
  const faults = Object.keys({ ...EXTENDED_FAULTS, ...DATA_FAULTS }).map((fault) => `${fault}:updateUser`);
  const selection = { extended: true, operations: ['getUser', 'updateUser'] };
  expect([...(await expectAgreement(onMock(faults, { writes: 'own' }), selection))]).toEqual(
    expect.arrayContaining(['pass', 'fail']),
  );
});
