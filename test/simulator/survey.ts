import { examine } from './examine.ts';
import { whyExempt } from './faults/faults.ts';
import { exceptionFor } from './oracle/harm.ts';
import { titleOf } from './oracle/oracle.ts';
import { coveringResult } from './oracle/verdicts.ts';
import { drawTraits } from './traits.ts';

// Examines many worlds, and counts.

export const worldOf = (seed) => ({ seed, traits: drawTraits(seed) });

/** What one world adds to the counts. It is plain data, since it may come from another thread. */
export async function summaryOf(seed, without) {
  const { runs, breaches } = await examine(worldOf(seed), without);
  const [run] = runs;
  const { fault, store } = run.world;
  const excused = store.journal.filter(({ row }) => !row.madeBy).map((entry) => exceptionFor(entry, run));
  return {
    seed,
    runs: runs.length,
    calls: runs.reduce((sum, { world }) => sum + world.calls.length, 0),
    verdicts: run.results.map(({ verdict }) => verdict),
    breaches: [...new Set(breaches.map(titleOf))],
    objected: runs.flatMap(({ objected }) => objected),
    exceptions: [...new Set(excused.filter(Boolean))],
    fault: fault && {
      kind: fault.kind,
      isDue: !whyExempt(run.world),
      isFound: coveringResult(run)?.verdict === 'fail',
    },
  };
}

/** The seeds that have each value, in the order of the values. */
export function seedsBy(summaries, valuesOf) {
  const seeds = new Map();
  for (const summary of summaries) {
    for (const value of valuesOf(summary)) {
      if (!seeds.has(value)) seeds.set(value, []);
      seeds.get(value).push(summary.seed);
    }
  }
  return [...seeds].sort(([one], [other]) => (one < other ? -1 : 1));
}

export const column = (value) => String(value).padStart(8);

function faultLines(summaries) {
  const faults = summaries.map(({ fault }) => fault).filter(Boolean);
  const line = (name, some) => {
    const due = some.filter(({ isDue }) => isDue);
    const counts = [some, some.filter(({ isFound }) => isFound), due, due.filter(({ isFound }) => isFound)];
    return `${counts.map(({ length }) => column(length)).join('')}  ${name}`;
  };
  const kinds = [...new Set(faults.map(({ kind }) => kind))].sort();
  return [
    'Faults. One is due where it can be shown without harm, and must then be found.',
    ['planted', 'found', 'due', 'found'].map(column).join(''),
    ...kinds.map((kind) =>
      line(
        kind,
        faults.filter((fault) => fault.kind === kind),
      ),
    ),
    line('in all', faults),
  ];
}

export function countsOf(summaries) {
  const sum = (name) => summaries.reduce((total, summary) => total + summary[name], 0);
  const grouped = (name) =>
    seedsBy(summaries, (summary) => summary[name]).map(
      ([value, seeds]) => `${column(seeds.length)}  ${value} (seed ${seeds[0]})`,
    );
  const verdicts = seedsBy(summaries, (summary) => summary.verdicts).map(
    ([verdict, { length }]) => `${length} ${verdict}`,
  );
  const breaching = summaries.filter(({ breaches }) => breaches.length > 0).length;
  return [
    ...faultLines(summaries),
    '',
    'Worlds in which data changed under a named exception',
    ...grouped('exceptions'),
    '',
    ...(breaching > 0 ? ['Worlds by breach', ...grouped('breaches'), ''] : []),
    `${summaries.length} worlds, ${sum('runs')} runs, ${sum('calls')} calls. Checks: ${verdicts.join(', ')}.`,
    `${breaching} worlds breach.`,
  ].join('\n');
}
