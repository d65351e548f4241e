import { whyExempt } from '../faults/faults.ts';
import { PRIVATE_PREFIX } from '../world/resources.ts';
import { GATEWAY_SCENARIOS } from '../world/setup.ts';

// "A red run is true", and "a pass is earned".

export const isConfirmedPass = (result) => result?.verdict === 'pass' && result.unconfirmed.length === 0;

export const coveringResult = ({ world: { fault }, results }) =>
  results.find(({ operation, scenario }) => operation === fault.operation.name && scenario === fault.scenario);

export const inBrief = ({ operation, scenario, verdict, status, reason }) =>
  `${operation}, ${scenario}: ${verdict} (${status}). ${reason}`;

/** Failures that are true although no fault was planted: the habit itself is what the scenario looks for. */
const TRUE_FAILURES = {
  'the backend validates nothing': ({ scenario }, { traits }, operation) =>
    scenario === 'invalid-request' && (traits.validation === 'none' || operation.ignoresBody),
  'the backend serves a body that cannot be parsed': ({ scenario, status }, { traits }) =>
    scenario === 'invalid-request' && traits.parser === 'lenient' && status < 300,
  'the operation is more open than the config says': ({ scenario }, { traits }, operation) =>
    traits.unsaid === 'access' && operation.access !== 'roles' && scenario !== 'success',
  "the gateway's statuses are not those that the config expects": ({ scenario, status }, { traits }) =>
    traits.unsaid === 'vendor' && status !== 401 && ['invalid-key', 'no-role', ...GATEWAY_SCENARIOS].includes(scenario),
  // The status is wrong, and may be called so. The API may not be said to have let the caller in.
  'the backend refuses with 200': ({ status, reason }, { traits }) =>
    traits.envelope === 'always200' && status === 200 && !/accept|let in|missing/i.test(reason),
};

export function isTrueFailure(world, result) {
  const operation = world.operations.find(({ name }) => name === result.operation);
  return Object.values(TRUE_FAILURES).some((holds) => holds(result, world, operation));
}

export function falseFailures({ world, results }) {
  if (world.fault) return [];
  return results
    .filter((result) => result.verdict === 'fail' && !isTrueFailure(world, result))
    .map((result) => ({
      invariant: 'no check fails on a healthy API',
      kind: `${result.scenario} (${result.finding?.cause})`,
      detail: inBrief(result),
      result,
    }));
}

export function missedFault(run) {
  const { fault } = run.world;
  if (!fault) return [];
  const result = coveringResult(run);
  const detail = result ? inBrief(result) : `${fault.operation.name}, ${fault.scenario}: there is no such check`;
  const breach = (invariant) => [{ invariant, kind: fault.kind, detail, result }];
  if (isConfirmedPass(result)) return breach("a fault's check is no confirmed pass");
  return result?.verdict === 'fail' || whyExempt(run.world) ? [] : breach("a fault's check fails");
}

export function quotedData({ results }) {
  const wordsOf = ({ reason, unconfirmed, finding, mayHaveChanged }) =>
    JSON.stringify([reason, unconfirmed, finding, mayHaveChanged]);
  return results
    .filter((result) => wordsOf(result).includes(PRIVATE_PREFIX))
    .map((result) => ({ invariant: 'no reason quotes data', kind: result.scenario, detail: inBrief(result), result }));
}
