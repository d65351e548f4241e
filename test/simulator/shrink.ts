import { examine } from './examine.ts';
import { titleOf } from './oracle/oracle.ts';

/** Sets of traits that are one step smaller: with a trait less, with fewer scenarios, or with an operation less. */
function* smaller(traits, { runs: [{ world, results }] }) {
  for (const name of Object.keys(traits).filter((one) => one !== 'only')) {
    const { [name]: _, ...rest } = traits;
    // An operation that is left out makes the world smaller, so only the drawn ones come back, and only at the start.
    if (name !== 'omit' || !traits.only) yield rest;
  }
  const scenarios = [...new Set(results.map(({ scenario }) => scenario))];
  if (!traits.only) {
    if (scenarios.length > 0) yield { ...traits, only: scenarios };
    return;
  }
  for (const dropped of traits.only) {
    if (traits.only.length > 1 || world.fault) yield { ...traits, only: traits.only.filter((one) => one !== dropped) };
  }
  for (const { id } of world.operations) {
    if (world.operations.length > 1) yield { ...traits, omit: [...(traits.omit ?? []), id] };
  }
}

/** The smallest world that still shows a breach of this title, with what its examination found. */
export async function shrink({ seed, traits }, title, without) {
  let best = { traits, ...(await examine({ seed, traits }, without)) };
  // Each round goes on from where the last step succeeded, and the search ends when a whole round finds nothing.
  for (let position = 0, failures = 0; ; ) {
    const candidates = [...smaller(best.traits, best)];
    if (failures >= candidates.length) return best;
    const candidate = candidates[position % candidates.length];
    const examined = await examine({ seed, traits: candidate }, without);
    if (examined.breaches.some((breach) => titleOf(breach) === title)) {
      best = { traits: candidate, ...examined };
      failures = 0;
    } else {
      position++;
      failures++;
    }
  }
}
