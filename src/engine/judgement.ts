import type { Finding, Fix, Layer, Result, SkipCause, Verdict } from '../result/result.ts';
import type { Call } from './draft.ts';

/** A verdict with its reason. No reason quotes a response, since that may echo a secret. */
export interface Judgement {
  verdict: Verdict;
  reason: string;
  unconfirmed: string[];
  finding?: Finding;
  skipCause?: SkipCause;
  fix?: Fix;
  /** Whether the caller got past authorisation, where that is known. */
  letIn?: boolean;
  /** The call that decided it. Default: the check's last own call. */
  call?: Call;
}

/** A result as the engine gives it. Its secrets are not masked yet. `refused` says that its answer is a refusal. */
export type CheckResult = Omit<Result, 'curl'> & { refused?: true };

export function pass(reason: string, ...unconfirmed: string[]): Judgement {
  return { verdict: 'pass', reason, unconfirmed };
}

/** A pass that leaves these things unshown too. Any other judgement stays as it is. */
export function doubted(judgement: Judgement, ...doubts: (string | false | undefined)[]): Judgement {
  if (judgement.verdict !== 'pass') return judgement;
  return { ...judgement, unconfirmed: [...judgement.unconfirmed, ...doubts.flatMap((doubt) => doubt || [])] };
}

export function skipped(skipCause: SkipCause, reason: string): Judgement {
  return { verdict: 'skipped', reason, unconfirmed: [], skipCause };
}

export function fail(cause: string, title: string, layer: Layer, remedy: string, fix?: Fix): Judgement {
  const finding = { cause, title, layer, remedy };
  return { verdict: 'fail', reason: `${title} ${remedy}`, unconfirmed: [], finding, fix };
}

/** A failure that does not bear out its scenario's consequence, with what it means instead. */
export function meaning(consequence: string, failure: Judgement): Judgement {
  return { ...failure, finding: failure.finding && { ...failure.finding, consequence } };
}

export function inconclusive(cause: string, title: string, layer: Layer, remedy: string, fix?: Fix): Judgement {
  return { ...fail(cause, title, layer, remedy, fix), verdict: 'inconclusive' };
}

/** Thrown to end a check early. */
export class Halt {
  readonly judgement: Judgement;
  constructor(judgement: Judgement) {
    this.judgement = judgement;
  }
}

/** Ends a check that the tester's own set-up keeps from being sent. */
export function notSent(cause: string, why: string, remedy: string, fix?: Fix): never {
  throw new Halt(inconclusive(cause, `Not sent: ${why}.`, 'setup', remedy, fix));
}

export function skip(cause: SkipCause, reason: string): never {
  throw new Halt(skipped(cause, reason));
}

/** The work's result, or the judgement with which it ended early. */
export async function orHalted<Value>(work: () => Promise<Value>): Promise<Value | Judgement> {
  try {
    return await work();
  } catch (thrown) {
    if (thrown instanceof Halt) return thrown.judgement;
    throw thrown;
  }
}

/** The work's result, or undefined where it would have ended the check. */
export async function unlessHalted<Value>(work: () => Promise<Value>): Promise<Value | undefined> {
  let value: Value | undefined;
  await orHalted(async () => {
    value = await work();
  });
  return value;
}

/** One judgement for several variants of a check: the worst one, with those that could not be judged named after it. */
export function worstOf(variants: Judgement[]): Judgement {
  const having = (verdict: Verdict): Judgement[] => variants.filter((variant) => variant.verdict === verdict);
  const [worst] = [...having('fail'), ...having('inconclusive')];
  if (worst) return worst;
  const reasonOf = (list: Judgement[]): string => [...new Set(list.map(({ reason }) => reason))].join(' ');
  const [passes, skips] = [having('pass'), having('skipped').filter(({ skipCause }) => skipCause !== 'no-case')];
  const [first] = passes;
  if (!first) {
    const telling = skips.find(({ skipCause }) => skipCause !== 'shared') ?? skips[0] ?? variants[0];
    return skipped(
      telling?.skipCause ?? 'no-case',
      reasonOf(skips) || reasonOf(variants) || 'There is nothing to try.',
    );
  }
  return {
    ...first,
    reason: reasonOf(passes) + (skips.length > 0 ? ` Not tried: ${reasonOf(skips)}` : ''),
    unconfirmed: [...new Set(passes.flatMap(({ unconfirmed }) => unconfirmed))],
  };
}
