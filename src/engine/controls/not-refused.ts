import { gatewayError, unknownRoute } from '../answers/obstacles.ts';
import { isLetIn, isRedirect, isServed, rejectsBody } from '../answers/status.ts';
import { passesThrough } from '../answers/wording.ts';
import { type Call, guessedNames, isHarmless, isOnOwnRecords } from '../draft.ts';
import { fail, inconclusive, type Judgement, meaning, pass } from '../judgement.ts';
import type { Probe } from '../probe.ts';
import { howToWrite } from '../records/aim.ts';
import { isEmptyBatch } from '../records/effects.ts';
import { accessShown } from './advice.ts';
import {
  anonymous,
  direct,
  fromBackend,
  madeValidCall,
  type Subject,
  tokenless,
  validDirect,
  wentAstray,
} from './controls.ts';
import { GATEWAY_AGAIN, isGatewayAgain, pageInFront, routeIsUnknown } from './in-the-way.ts';
import { wouldHaveRefused } from './order-of-checks.ts';

// A call that must be refused was not. Was it let through, or did it never meet the check?

export async function judgeNotRefused(probe: Probe, call: Call, refusal: Subject): Promise<Judgement> {
  const { operation } = probe;
  const { answer } = call;
  const { subject } = refusal;
  const obstructed =
    (await pageInFront(probe, call)) ??
    (await missedRoute(probe, call, refusal)) ??
    (await failedOnTheWay(probe, call, refusal));
  if (obstructed) return obstructed;
  if (isLetIn(call, operation)) return letThrough(probe, call, refusal);
  const early = tripsParser(call) ? await answeredBeforeCheck(probe, call, refusal) : undefined;
  if (early) return early;
  const title = `The API answered ${subject} with ${answer.status}, and did not refuse it.`;
  return meaning(
    'The call got to code that it should not reach, or the check itself is broken.',
    fail(`unexpected:${answer.status}`, title, refusal.layer, refusal.remedy),
  );
}

/** Some parsers crash on a body that they cannot read, where others reject it. */
function tripsParser({ answer, draft }: Call): boolean {
  return draft.body === 'unparsable' && (rejectsBody(answer) || answer.status === 500);
}

/** The title says only what was seen: a 400 or a 404 may also come before the check. */
async function letThrough(probe: Probe, call: Call, refusal: Subject): Promise<Judgement> {
  const { answer, draft } = call;
  const { layer, subject, remedy } = refusal;
  if (draft.caller.target === 'backend' && (await isGatewayAgain(probe, draft))) return GATEWAY_AGAIN;
  const didNothing = !isServed(answer, probe.operation) || (isEmptyBatch(call) && !probe.known.accepted);
  const early = didNothing ? await answeredBeforeCheck(probe, call, refusal) : undefined;
  if (early) return early;
  const [excuse, fix] = await accessShown(probe, call);
  if (isServed(answer, probe.operation)) {
    const title = `The ${layer} ${layer === 'gateway' ? 'let through' : 'accepted'} ${subject}.`;
    return {
      ...fail(isRedirect(answer) ? 'redirect' : 'let-through', title, layer, remedy + excuse, fix),
      letIn: true,
    };
  }
  const first =
    answer.status === 404 ? 'looks for the record before it validates the caller' : 'validates the request first';
  const title = `The ${layer} did not refuse ${subject}, which got ${answer.status}: it makes no such check, or it ${first}.`;
  const toTell = isHarmless(call) ? ` Only a real write tells the two apart. ${howToWrite(probe)}` : '';
  return { ...fail('let-through:rejected', title, layer, remedy + toTell + excuse, fix), letIn: true };
}

/** The judgement of a harmless write that is shown to be turned away before the check under test. */
async function answeredBeforeCheck(probe: Probe, call: Call, refusal: Subject): Promise<Judgement | undefined> {
  const { answer, draft } = call;
  const { caller } = draft;
  const { subject } = refusal;
  // A config that expects 403 for a token with no role says that only the backend checks roles.
  const isLeftToBackend =
    caller.identity === 'no_role' && probe.check.configured && String(probe.check.expect).includes('403');
  const layer = isLeftToBackend ? 'backend' : refusal.layer;
  const isMistaken =
    isHarmless(call) ||
    (answer.status === 404 && guessedNames(draft).length > 0) ||
    (isOnOwnRecords(draft) && rejectsBody(answer) && madeValidCall(probe)?.answer.status === answer.status);
  if (!isMistaken) return undefined;
  if (tripsParser(call)) {
    // No other body was safe to send. A backend that asks for a token first has shown that it parses after its checks.
    const other = await (layer === 'backend' && caller.credential === 'right'
      ? tokenless(probe, draft, 'backend')
      : anonymous(probe, draft, caller.target));
    if (!other || tripsParser(other))
      return pass(
        `The API rejected the body of ${subject} (${answer.status}).`,
        `A body that cannot be parsed may be rejected before any check, and no other is safe to send. ${howToWrite(probe)}`,
      );
  }
  if (layer !== 'backend' || caller.target !== 'gateway') return undefined;
  if (!isEmptyBatch(call) && (await wouldHaveRefused(probe, call))) return undefined;
  const title = `The backend answered ${subject} with ${answer.status}: it makes no role check, or makes it only after it has looked at the request.`;
  const how = probe.operation.write ? howToWrite(probe) : "Give a value that exists under the config's parameters.";
  return inconclusive('checks-late', title, 'backend', `Only a real call shows whether the role is checked. ${how}`);
}

/** A 404, or a 400 to a valid request, may mean that the call never met the check. */
export async function missedRoute(probe: Probe, call: Call, { layer }: Subject): Promise<Judgement | undefined> {
  const { answer, draft } = call;
  const { target } = draft.caller;
  const notFound = answer.status === 404 || answer.status === 405;
  if (!notFound && (answer.status !== 400 || isHarmless(call))) return undefined;
  const unknown = await routeIsUnknown(probe, call, target);
  if (unknown || !notFound || layer === 'gateway') return unknown;

  // A layer that checks credentials before it routes refuses on every path, so its 404 needs a closer look.
  if (target === 'backend') {
    const valid = await validDirect(probe, draft);
    const hasRoute = valid
      ? isLetIn(valid, probe.operation) && !(await wentAstray(probe, valid))
      : guessedNames({ ...draft, ids: [] }).length > 0;
    return hasRoute ? undefined : unknownRoute('backend');
  }
  if ((await direct(probe, draft))?.answer.status !== 403) return routeIsUnknown(probe, call, 'backend');
  // The backend refuses this token. So the 404 is the gateway's, unless the gateway calls with a token of its own.
  const valid = await validDirect(probe, draft);
  const isBackends = valid?.answer.status === answer.status && passesThrough(answer.body, valid.answer.body);
  return isBackends && isLetIn(valid, probe.operation) ? undefined : unknownRoute('gateway');
}

/** A 5xx through the gateway is not the backend's if the backend refuses the same call properly. */
async function failedOnTheWay(
  probe: Probe,
  { answer, draft }: Call,
  { layer }: Subject,
): Promise<Judgement | undefined> {
  if (answer.status < 500 || draft.caller.target !== 'gateway' || layer !== 'backend') return undefined;
  return fromBackend(await direct(probe, draft))?.answer.status === 403 ? gatewayError(answer.status) : undefined;
}
