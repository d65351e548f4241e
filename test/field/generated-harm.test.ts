import fc from 'fast-check';
import { expect, test } from 'vitest';
import { backends, lenientSite } from './generated-backends.ts';
import { runSite, startSites } from './stack.ts';
import { stockVerdicts } from './stock-newman.ts';
import { ROLE, tokenFor } from './tokens.ts';

const PEER = { peer_token: tokenFor('peer', ROLE) };

function changedIds(traits, { data }) {
  const before = [...lenientSite(traits).data];
  return before.filter(([id, record]) => JSON.stringify(data.get(id)) !== JSON.stringify(record)).map(([id]) => id);
}

test.each([
  ['none', false, 1],
  ['none', true, 2],
  ['own', false, 3],
  ['own', true, 4],
])('no lenient backend loses or changes a record (writes=%s, extended: %s)', async (writes, extended, seed) => {
  const holds = fc.asyncProperty(backends, async (traits) => {
    const site = lenientSite(traits);
    const { size } = site.data;
    const { leftovers, results } = await runSite(site, { ...PEER, writes }, { extended });
    expect(changedIds(traits, site)).toEqual([]);
    const isAnnounced = writes === 'own' && (leftovers.length > 0 || results.some((result) => result.mayHaveChanged));
    expect(site.data.size === size || isAnnounced, 'a new record is removed, or else reported').toBe(true);
  });
  await fc.assert(holds, { seed, numRuns: 6, endOnFailure: true });
});

test('stock Newman changes no record of theirs either', async () => {
  const sample = fc.sample(backends, { seed: 5, numRuns: 3 });
  const sites = sample.map(lenientSite);
  const stack = await startSites(Object.fromEntries(sites.map((site, index) => [`shop${index}`, site])));
  const verdicts = await stockVerdicts(stack, { writes: 'own' }, { scenarios: ['success'], operations: ['!GET **'] });
  expect(Object.values(verdicts)).toContain('pass');
  expect(sites.map((site, index) => changedIds(sample[index], site))).toEqual([[], [], []]);
});
