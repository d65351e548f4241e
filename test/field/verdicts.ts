// Ways to read a report.

export const wordFor = ({ verdict, unconfirmed }) => (unconfirmed.length > 0 ? 'unconfirmed' : verdict);

/** By operation, without its prefix: the word for one scenario's result. */
export function verdictsOf({ results }, scenario) {
  const chosen = results.filter((result) => result.scenario === scenario);
  return Object.fromEntries(chosen.map((result) => [result.operation.replace('/api', ''), wordFor(result)]));
}

/** By scenario: the word for its result, in a run of one operation. */
export function byScenario({ results }) {
  return Object.fromEntries(results.map((result) => [result.scenario, wordFor(result)]));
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
  return results.find((one) => one.scenario === scenario && one.operation.replace('/api', '').startsWith(operation));
}
