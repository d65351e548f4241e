import { gatewayError, obstacleIn } from '../answers/obstacles.ts';
import { isLetIn, isRedirect, isRefusal, isServed } from '../answers/status.ts';
import { atGateway, type Call, VALID } from '../draft.ts';
import { hasAuthorisedCaller, identityFor } from '../identity/identities.ts';
import { doubted, fail, inconclusive, type Judgement, orHalted, unlessHalted } from '../judgement.ts';
import type { Expectation } from '../metadata.ts';
import { type Probe, VALID_AT_GATEWAY } from '../probe.ts';
import { aim, harmless } from '../records/aim.ts';
import { watch } from '../records/watch.ts';
import { perform } from '../records/writing.ts';
import { runsSuccess } from '../selection.ts';
import { madeValidCall, type Subject } from './controls.ts';
import { pageInFront, routeIsUnknown } from './in-the-way.ts';
import { isListed, judgeServed } from './served.ts';
import { judgeRefused, sameCallDirectly } from './valid-refused.ts';

// Is a caller who should be let in, let in? `success` asks that for its own sake, and every refusal rests on it.

export const VALID_CALL: Subject = {
  subject: 'a valid call',
  layer: 'backend',
  remedy: "Check the backend's log for this request.",
};

/** The operation's valid call, made and judged once. It also fills any cache that would serve the wrong caller. */
export async function validCall(probe: Probe, isMade = runsSuccess): Promise<Call | undefined> {
  const { operation, host, known, log } = probe;
  if (!known.valid && isMade(operation, host) && hasAuthorisedCaller(host, operation)) {
    known.valid = await orHalted(async () => {
      const wanted = { caller: atGateway(VALID), standing: 'allowed' } as const;
      const best = await aim(probe, wanted);
      // A real write to what exists could use up the record that `success` needs.
      const draft =
        (operation.write && best.body === 'example' && (await unlessHalted(() => harmless(probe, wanted)))) || best;
      const lookAgain = await watch(probe, draft);
      const call = await perform(probe, draft, VALID_AT_GATEWAY);
      known.controls[VALID_AT_GATEWAY] = call;
      if (lookAgain && isServed(call.answer, operation)) known.showsWrites = (await lookAgain(call)) === 'changed';
      return judgeAllowed(probe, call, VALID_CALL, operation.success?.expect ?? 'success');
    });
  }
  const call = madeValidCall(probe);
  if (call && !log.calls.includes(call)) log.calls.push(call);
  return call;
}

/** If an operation's valid call was not let in, its refusals prove nothing. A caller who got in stays a failure. */
export function restingOnValidCall(probe: Probe, judgement: Judgement, { answer }: Call): Judgement {
  const { valid } = probe.known;
  if (valid?.letIn) return judgement;
  if (!valid || valid.verdict === 'skipped' || valid.finding?.cause === 'accepted-before') {
    const how =
      valid || probe.operation.write?.refusalsOnly
        ? 'No caller who may be let in can be sent to it safely.'
        : 'Run its success scenario too, with the valid identity.';
    return doubted(judgement, `The operation was not shown to serve a valid call. ${how}`);
  }
  // An error that a valid call gets too is no fault of this scenario. Any other is.
  const getsTheSame = answer.status >= 400 && answer.status === madeValidCall(probe)?.answer.status;
  if (
    judgement.verdict !== 'pass' &&
    !(judgement.verdict === 'fail' && (judgement.letIn === false || (getsTheSame && !answer.carriesData)))
  )
    return judgement;
  const title = "The operation's valid call was not shown to pass authorisation, so this answer proves nothing.";
  return inconclusive(
    'no-success',
    title,
    valid.finding?.layer ?? 'setup',
    'Fix what its success scenario reports first.',
  );
}

/** Judges a call that must be let in. `judgeOutcome` says what becomes of one that is. */
export async function judgeAllowed(
  probe: Probe,
  call: Call,
  subject: Subject,
  expect: Expectation,
  judgeOutcome = judgeServed,
): Promise<Judgement> {
  const { operation, api } = probe;
  const { answer } = call;
  const obstacle = obstacleIn(answer, 'gateway', api.vendor) ?? (await expiredInFlight(probe, call));
  if (obstacle) return obstacle;
  if (isRefusal(answer)) return { ...(await judgeRefused(probe, call, subject)), letIn: false };
  if (isRedirect(answer) && !isListed(expect, call) && !isServed(answer, operation)) {
    const title = `The gateway redirected ${subject.subject} (${answer.status}), which the description does not document.`;
    return fail('redirect', title, 'gateway', 'Check base_url, and that no login page stands before the API.');
  }
  const obstructed = await obstruction(probe, call);
  if (obstructed) return obstructed;
  const judgement = judgeOutcome(probe, call, subject, expect);
  return {
    ...judgement,
    letIn: isListed(expect, call) || isLetIn(call, operation) || judgement.verdict === 'pass' || undefined,
  };
}

export async function expiredInFlight(probe: Probe, { answer, draft }: Call): Promise<Judgement | undefined> {
  const identity = isRefusal(answer)
    ? await unlessHalted(() => identityFor(probe, draft.caller, draft.endpoint))
    : undefined;
  if ((identity?.claims?.expires ?? Infinity) > probe.host.now()) return undefined;
  return inconclusive(
    'expired-in-flight',
    'The token expired during the call.',
    'setup',
    'Supply a fresh token, or a client.',
  );
}

/** Whether something answered in the backend's place. */
async function obstruction(probe: Probe, call: Call): Promise<Judgement | undefined> {
  const { status } = call.answer;
  if (status === 404 || status === 405) return routeIsUnknown(probe, call, 'gateway');
  if (status < 500) return pageInFront(probe, call);
  const directCall = await sameCallDirectly(probe, call);
  // A backend that is down, or that serves the same call, did not write this error.
  return directCall?.answer.error?.connected === false || isLetIn(directCall, probe.operation)
    ? gatewayError(status)
    : undefined;
}
