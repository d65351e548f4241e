import { expect, test } from 'vitest';
import { GATE_RULES } from './drive.ts';
import { explain } from './explain.ts';
import { seedsBy, summaryOf, worldOf } from './survey.ts';

// The product in drawn worlds. `npm run simulate` does the same in many more.

const WORLDS = 400;
const MOST_WORLDS_FOR_A_RULE = 2000;

test(`${WORLDS} worlds show no breach`, async () => {
  const summaries = [];
  for (let seed = 1; seed <= WORLDS; seed++) summaries.push(await summaryOf(seed));
  const breaches = seedsBy(summaries, (summary) => summary.breaches);
  const [title, [seed] = []] = breaches[0] ?? [];
  const first = title && (await explain(worldOf(seed), title));
  expect(
    breaches.map(([title, seeds]) => `${title} (seed ${seeds[0]})`),
    first,
  ).toEqual([]);
  expect(summaries.filter(({ fault }) => fault?.isFound).length).toBeGreaterThan(WORLDS / 5);
});

async function firstBreachWithout(rule) {
  for (let seed = 1; seed <= MOST_WORLDS_FOR_A_RULE; seed++) {
    const { breaches } = await summaryOf(seed, rule);
    const usual = breaches.length > 0 && (await summaryOf(seed)).breaches;
    if (breaches.some((title) => !usual.includes(title))) return seed;
  }
  return undefined;
}

test.each(GATE_RULES)("without the gate's rule %s, a world breaches", async (rule) => {
  expect(await firstBreachWithout(rule)).toBeDefined();
});
