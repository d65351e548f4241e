import { parse } from 'yaml';
import { drive } from './drive.ts';
import { unsafeAdvice } from './oracle/advice.ts';
import { breachesOf } from './oracle/oracle.ts';
import { descriptionOf } from './world/description.ts';
import { configOf, merged, selectionOf, variablesOf } from './world/setup.ts';
import { makeWorld } from './world/world.ts';

async function runOn(world, pasted, without) {
  const config = merged(configOf(world), pasted);
  const setup = { description: descriptionOf(world), config, variables: variablesOf(world), ...selectionOf(world) };
  try {
    return { world, config, ...(await drive(world, { ...setup, without })) };
  } catch (error) {
    return { world, config, results: [], leftovers: [], error };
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
  const block = first.advice();
  // A block may be all comments.
  const pasted = parse(block ?? '') ?? {};
  if (Object.values(pasted).every((part) => part === null)) return { runs: [first], breaches };

  const second = await runOn(makeWorld(traits, seed), withoutEmptyParts(pasted), without);
  const more = second.error ? [crashOf(second, 'advice is a valid config')] : unsafeAdvice(first, second, block);
  return { runs: [first, second], block, breaches: [...breaches, ...more] };
}

const withoutEmptyParts = (block) => Object.fromEntries(Object.entries(block).filter(([, part]) => part !== null));
