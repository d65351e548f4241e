import { parse } from 'yaml';
import { drive } from './drive.ts';
import { unsafeAdvice } from './oracle/advice.ts';
import { breachesOf } from './oracle/oracle.ts';
import { descriptionOf } from './world/description.ts';
import { configOf, merged, selectionOf, variablesOf } from './world/setup.ts';
import { makeWorld } from './world/world.ts';

/** What a block of advice adds to a config. A part that is all comments adds nothing. */
const pastedFrom = (block) =>
  Object.fromEntries(Object.entries(parse(block ?? '') ?? {}).filter(([, part]) => part !== null));

async function runOn(world, pasted, without) {
  const config = merged(configOf(world), pasted);
  const setup = { description: descriptionOf(world), config, variables: variablesOf(world), ...selectionOf(world) };
  try {
    const { results, leftovers, objected, advice } = await drive(world, { ...setup, without });
    const block = advice();
    return { world, config, results, leftovers, objected, block, toPaste: pastedFrom(block), error: world.error };
  } catch (error) {
    return { world, config, results: [], leftovers: [], objected: [], error };
  }
}

const crashOf = ({ error }, invariant) => ({
  invariant,
  kind: error.message.split('\n')[0].slice(0, 100),
  detail: error.stack,
});

/**
 * Runs the product on the world of these traits, and again with its advice pasted, if it gave any.
 * `without` names a rule of the safety gate to switch off.
 */
export async function examine({ seed, traits }, without) {
  const first = await runOn(makeWorld(traits, seed), {}, without);
  if (first.error) return { runs: [first], breaches: [crashOf(first, 'a run ends with results')] };
  const breaches = breachesOf(first);
  if (Object.keys(first.toPaste).length === 0) return { runs: [first], breaches };

  const second = await runOn(makeWorld(traits, seed), first.toPaste, without);
  const more = second.error ? [crashOf(second, 'advice is a valid config')] : unsafeAdvice(first, second, first.block);
  return {
    runs: [first, second],
    breaches: [...breaches, ...more.map((breach) => ({ ...breach, isAfterAdvice: true }))],
  };
}
