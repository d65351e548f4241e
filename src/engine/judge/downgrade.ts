import type { Finding } from '../../result/result.ts';
import { type CheckResult, inconclusive, type Judgement, type Outcome } from '../judgement.ts';
import type { CheckMetadata } from '../metadata.ts';

// If an operation's valid call never passed authorisation, its refusals prove nothing, so they become inconclusive.

/** How the valid call went. */
export interface ValidCall {
  outcome?: Outcome;
  status: number | null;
  finding?: Finding;
}

export const NO_SUCCESS = 'The operation was not shown to serve a valid call. Run its success scenario too.';

/** Whether a judgement would fall if the valid call had not passed. A call that was let through stays a failure. */
export function dependsOnValidCall(
  { verdict, outcome }: Judgement,
  status: number | null,
  check: CheckMetadata,
): boolean {
  return verdict === 'pass' ? !check.allowed : verdict === 'fail' && (outcome === 'refused' || (status ?? 0) >= 400);
}

export function downgrade(
  judgement: Judgement,
  status: number | null,
  check: CheckMetadata,
  valid: ValidCall,
): Judgement {
  if (valid.outcome === 'allowed' || !dependsOnValidCall(judgement, status, check)) return judgement;
  // An error that a valid call gets too is no fault of this scenario. Any other is.
  if (judgement.verdict === 'fail' && judgement.outcome !== 'refused' && status !== valid.status) return judgement;
  const title = "The operation's valid call was not shown to pass authorisation, so this answer proves nothing.";
  const downgraded = inconclusive(
    'no-success',
    title,
    valid.finding?.layer ?? 'setup',
    'Fix what its success scenario reports first.',
  );
  return { ...downgraded, outcome: judgement.outcome };
}

/** A gateway that gives one error whatever the credentials has refused nothing and served nothing. */
export function downgradeUniformError(success: Judgement, status: number, gatewayStatuses: number[]): Judgement {
  const isUniform = gatewayStatuses.length > 0 && gatewayStatuses.every((other) => other === status);
  if (success.verdict !== 'fail' || success.outcome === 'refused' || status < 400 || !isUniform) return success;
  const title = `The gateway answered ${status} whatever the credentials: it refused nothing and served nothing.`;
  return inconclusive(
    'uniform-error',
    title,
    'gateway',
    "Check base_url, the operation's required parameters, and the gateway's log.",
  );
}

/**
 * The same rule for a finished operation, by its `success` itself. This covers a real write under `writes=any`,
 * which no refusal repeats as its control.
 */
export function downgradeOperation(
  results: CheckResult[],
  checks: CheckMetadata[],
  success: CheckMetadata | undefined,
): CheckResult[] {
  const valid = results.find(({ scenario }) => scenario === success?.scenario);
  if (!valid || valid.verdict === 'skipped' || valid.outcome === 'allowed') return results;
  return results.map((result, index) => {
    const judgement =
      result === valid ? result : downgrade(result, result.status, checks[index] as CheckMetadata, valid);
    return judgement === result ? result : { ...result, ...judgement, outcome: result.outcome };
  });
}
