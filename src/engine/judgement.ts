import type { Finding, Fix, Layer, Result, Verdict } from '../result/result.ts';

/** How far a request got: `allowed` is past authorisation, whatever the API then said. */
export type Outcome = 'refused' | 'allowed' | 'unknown';

/** A verdict with its reason. No reason quotes a response, since that may echo a secret. */
export interface Judgement {
  verdict: Verdict;
  reason: string;
  unconfirmed: string[];
  finding?: Finding;
  fix?: Fix;
  outcome?: Outcome;
  /** Whether a refusal is the gateway's own, so that its words can be recognised later. */
  gatewaysOwn?: 'shown' | 'presumed';
}

/** A result as the engine gives it. Its secrets are not masked yet. */
export interface CheckResult extends Omit<Result, 'curl'> {
  outcome: Outcome;
}

export function pass(reason: string, ...unconfirmed: string[]): Judgement {
  return { verdict: 'pass', reason, unconfirmed };
}

export function skipped(reason: string): Judgement {
  return { verdict: 'skipped', reason, unconfirmed: [] };
}

export function fail(cause: string, title: string, layer: Layer, remedy: string, fix?: Fix): Judgement {
  return {
    verdict: 'fail',
    reason: `${title} ${remedy}`,
    unconfirmed: [],
    finding: { cause, title, layer, remedy },
    fix,
  };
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

export function skip(reason: string): never {
  throw new Halt(skipped(reason));
}

/** The judgement of a check that ended with a throw. */
export function judgementOf(thrown: unknown): Judgement {
  if (thrown instanceof Halt) return thrown.judgement;
  const title = `The check's script failed (${(thrown as Error | undefined)?.name}).`;
  return inconclusive(
    'script-error',
    title,
    'setup',
    'Generate the collection again. If it still fails, report a bug.',
  );
}

/** The work's result, or undefined where it would have ended the check. */
export async function unlessHalted<Value>(work: () => Promise<Value>): Promise<Value | undefined> {
  try {
    return await work();
  } catch (thrown) {
    if (thrown instanceof Halt) return undefined;
    throw thrown;
  }
}
