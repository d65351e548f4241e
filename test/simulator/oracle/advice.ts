import { configured, covers } from './globs.ts';
import { harm } from './harm.ts';
import { coveringResult, inBrief, isConfirmedPass, isTrueFailure } from './verdicts.ts';

// "Advice is safe to paste": `before` is a run, and `after` the run of a fresh copy with the block in its config.

const INVARIANT = 'advice is safe to paste';
const indentOf = (line) => line.search(/\S/);

/** The keys of the lines that stand under a comment with "Your decision", up to the next comment or the part's end. */
function decidedKeys(block) {
  const keys = [];
  let markedAt;
  for (const line of block.split('\n').filter((one) => one.trim())) {
    const isComment = line.trim().startsWith('#');
    if (line.includes('Your decision')) markedAt = indentOf(line);
    else if (indentOf(line) < markedAt || (isComment && keys.length > 0)) markedAt = undefined;
    if (!isComment && markedAt !== undefined) keys.push(/^\s*["']?(.*?)["']?:(\s|$)/.exec(line)?.[1] ?? '');
  }
  return keys;
}

function newFailures(before, after) {
  const { world } = after;
  const passed = new Set(
    before.results.filter(({ verdict }) => verdict === 'pass').map(({ operation, scenario }) => operation + scenario),
  );
  // A better config may bring the planted fault to light.
  const isTrue = (result) => result.operation === world.fault?.operation.name || isTrueFailure(world, result);
  return after.results
    .filter((result) => result.verdict === 'fail' && passed.has(result.operation + result.scenario) && !isTrue(result))
    .map((result) => ({ kind: `a pass of ${result.scenario} becomes a failure`, detail: inBrief(result) }));
}

function hiddenFault(before, after, block) {
  const { fault, traits } = after.world;
  if (!fault) return [];
  const [was, is] = [coveringResult(before), coveringResult(after)];
  // An outage may hit other calls the second time. And with no vendor named, a check fails for its status alone.
  const wasFound = was?.verdict === 'fail' && !traits.outage && traits.unsaid !== 'vendor';
  const isHidden = wasFound ? is?.verdict !== 'fail' : isConfirmedPass(is) && !isConfirmedPass(was);
  const isNamed = decidedKeys(block).some((key) => key === fault.scenario || covers(key, fault.operation.name));
  return isHidden && !isNamed
    ? [{ kind: `it hides ${fault.kind}`, detail: is ? inBrief(is) : 'the check is gone' }]
    : [];
}

/** An operation with a planted fault may well behave as an open one. */
function wrongAccess({ world, config }) {
  // Where the gateway has no key, what needs only the key needs nothing.
  const meaningOf = (access) => (access === 'key-only' && !world.gateway.keyHeader ? 'public' : access);
  const isWrong = ({ operation, said }) => said && meaningOf(said) !== meaningOf(operation.access);
  return world.operations
    .map((operation) => ({ operation, said: configured(config, operation, 'access') }))
    .filter((offer) => isWrong(offer) && offer.operation !== world.fault?.operation)
    .map(({ operation, said }) => ({
      kind: `it offers ${said} for what is ${operation.access}`,
      detail: operation.name,
    }));
}

export function unsafeAdvice(before, after, block) {
  const newHarm = harm(before).length > 0 ? [] : harm(after);
  return [
    ...newFailures(before, after),
    ...newHarm.map(({ kind, detail }) => ({ kind: `data is ${kind}`, detail })),
    ...hiddenFault(before, after, block),
    ...wrongAccess(after),
  ].map((breach) => ({ invariant: INVARIANT, ...breach }));
}
