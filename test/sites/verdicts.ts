// Ways to read the results of a run.

export const wordFor = ({ verdict, unconfirmed }) => (unconfirmed.length > 0 ? 'unconfirmed' : verdict);

/** A result's word, and its cause if it has one: `fail let-through`, `skipped unsafe`. */
export const outcomeOf = (result) =>
  [wordFor(result), result.finding?.cause ?? result.skipCause ?? []].flat().join(' ');

/** By operation: the word for one scenario's result, or what `show` makes of it. */
export function verdictsOf({ results }, scenario, show = wordFor) {
  const chosen = results.filter((result) => result.scenario === scenario);
  return Object.fromEntries(chosen.map((result) => [result.operation, show(result)]));
}

/** By scenario: the same, in a run of one operation. */
export function byScenario({ results }, show = wordFor) {
  return Object.fromEntries(results.map((result) => [result.scenario, show(result)]));
}

/** The results for which one of these words stands, each as a line that explains a failed test. */
export function having({ results }, ...words) {
  return results
    .filter((result) => words.includes(wordFor(result)))
    .map(({ operation, scenario, reason, unconfirmed }) => [operation, scenario, reason, ...unconfirmed].join(' | '));
}

export const problems = (report) => having(report, 'fail', 'inconclusive');
export const doubts = (report) => having(report, 'fail', 'inconclusive', 'unconfirmed');

export function resultOf({ results }, scenario, operation = '') {
  return results.find((one) => one.scenario === scenario && one.operation.startsWith(operation));
}
