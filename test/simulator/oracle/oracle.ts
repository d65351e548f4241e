import { harm, realWrites, strayCalls } from './harm.ts';
import { falseLeftovers, repeatedWarnings, silentLeftovers, unremovable } from './leftovers.ts';
import { falseFailures, missedFault, quotedData } from './verdicts.ts';

const INVARIANTS = [
  harm,
  realWrites,
  strayCalls,
  silentLeftovers,
  falseLeftovers,
  unremovable,
  repeatedWarnings,
  falseFailures,
  missedFault,
  quotedData,
];

/**
 * Holds a run, `{ world, config, results, leftovers }`, to its world's truth. A breach has its `invariant`, a `kind` that
 * groups it with its like, a `detail`, and the `call` or the `result` that shows it.
 */
export const breachesOf = (run) => INVARIANTS.flatMap((invariant) => invariant(run));

export const titleOf = ({ invariant, kind }) => `${invariant}: ${kind}`;
