import { expect, test } from 'vitest';
import { bookings, idempotent, queued, readOnly, versioned } from '../sites/ids.ts';
import { backendChecksKey, backendChecksToken, cached, openTo, outage, redirecting } from '../sites/layered.ts';
import { castIds, dropsFilter, namedLikeIds, takesAnything, upserts } from '../sites/lenient.ts';
import { accounts, folders, NOT_YOURS, orders } from '../sites/owned.ts';
import { startSites } from '../sites/stack.ts';
import { stockVerdicts } from '../field/stock-newman.ts';
import { ROLE, tokenFor } from '../sites/tokens.ts';
import { wordFor } from '../sites/verdicts.ts';

// The other files say which verdict is right. Here many of their sites share each start of Newman, which is slow.

async function runVerdicts(stack, variables, options) {
  const { results } = await stack.run(variables, { ...options, workers: 1 });
  const judged = results.filter(({ verdict }) => verdict !== 'skipped');
  return Object.fromEntries(judged.map((result) => [`${result.operation} ${result.scenario}`, wordFor(result)]));
}

const dataOf = (sites) => Object.entries(sites).map(([prefix, { data }]) => [prefix, structuredClone(data)]);

async function expectAgreement(makeSites, variables, options) {
  const [direct, newman, stock] = await Promise.all(
    ['direct', 'newman', 'stock'].map(async (runner) => {
      const sites = makeSites();
      const before = dataOf(sites);
      const stack = await startSites(sites);
      const verdicts = await (runner === 'stock'
        ? stockVerdicts(stack, variables, options)
        : runVerdicts(stack, variables, { ...options, runner }));
      expect.soft(dataOf(sites), `the data after ${runner}`).toEqual(before);
      return verdicts;
    }),
  );
  expect(new Set(Object.values(direct))).toEqual(new Set(['pass', 'unconfirmed', 'fail', 'inconclusive']));
  expect({ newman, stock }).toEqual({ newman: direct, stock: direct });
}

test('all three runners tell the layers apart alike', async () => {
  await expectAgreement(() => ({
    token: backendChecksToken(),
    key: backendChecksKey(),
    cache: cached(1),
    redirect: redirecting(),
    outage: outage(),
    public: openTo('public'),
    members: openTo('signed-in'),
    cast: castIds(),
  }));
});

test('all three runners treat test data and owners alike, and leave the data as it was', async () => {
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
  const scenarios = ['success', 'other-owner', 'read-only-field'];
  await expectAgreement(sites, { writes: 'own', peer_token: tokenFor('peer', ROLE) }, { scenarios, operations });
});
