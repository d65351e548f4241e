import { isAlike } from '../answers/comparison.ts';
import { mayBeIpFilter } from '../answers/obstacles.ts';
import { isLetIn, isServed, rejectsBody, rejectsRequest, wireStatus } from '../answers/status.ts';
import { type Call, idsOf } from '../draft.ts';
import { doubted, fail, inconclusive, type Judgement, meaning, pass } from '../judgement.ts';
import type { Probe } from '../probe.ts';
import { howToWrite } from '../records/aim.ts';
import { failedDirectCall } from './advice.ts';
import {
  absent,
  canCallDirectly,
  direct,
  fromBackend,
  inGatewaysWords,
  isBackendsAnswer,
  readsAbsent,
  type Subject,
  validDirect,
  wentAstray,
} from './controls.ts';
import { provesAccess } from './gateway-refusal.ts';
import { GATEWAY_AGAIN, isGatewayAgain, routeIsUnknown } from './in-the-way.ts';

// The status is the expected one. Did the backend give it, and for the right reason?

const NOT_REACHED = "The backend's own check cannot be tested through the gateway.";

/** A direct call's refusal counts if the same call, with everything right, is let in. */
export async function confirmDirectRefused(
  probe: Probe,
  call: Call,
  { subject }: Subject,
  how = `(${wireStatus(call.answer)})`,
): Promise<Judgement> {
  const { host, operation, known } = probe;
  const reason = `The backend refused ${subject} ${how}.`;
  if (!canCallDirectly(probe)) {
    const notes = {
      key: 'The backend was not shown to accept the right key. Set backend_key.',
      certificate:
        'The backend was not shown to accept the right certificate. Set backend_certificate and backend_certificate_key, and use "gatefive run".',
      ip: "Nothing in the refusal shows that an IP rule gave it. Check the backend's log.",
    };
    return pass(reason, notes[host.settings.backendCredential]);
  }
  const valid = await validDirect(probe, call.draft);
  if (await isGatewayAgain(probe, call.draft)) return GATEWAY_AGAIN;
  const pathSeemsWrong = valid?.answer.status === 404 && (known.backendLacksRoute || (await wentAstray(probe, valid)));
  if (valid && (pathSeemsWrong || !isLetIn(valid, operation))) return failedDirectCall(probe, valid);
  if (valid && (await provesAccess(probe, call, valid))) return pass(reason);
  return pass(reason, `The backend was not shown to accept the right credential. ${howToWrite(probe)}`);
}

/** A role's 403 through the gateway must be the backend's. */
export async function confirmBackendRefused(
  probe: Probe,
  call: Call,
  { subject, remedy }: Subject,
): Promise<Judgement> {
  const { operation, host, known } = probe;
  const { answer, draft } = call;
  const status = wireStatus(answer);
  const doubt = (how: string): Judgement =>
    pass(`The call was refused (${status}).`, `The ${status} was not shown to be the backend's. ${how}`);
  const gatewayRefused = (): Judgement | undefined => {
    const advice = "Let the pentest role through the gateway's policies.";
    // A config that expects 401 here says that the gateway is meant to refuse the role.
    if (status === 401) return doubt(advice);
    const title = `The gateway refused ${subject} itself, so the backend's check was not reached.`;
    return inGatewaysWords(probe, answer)
      ? meaning(NOT_REACHED, fail('gateway-answered', title, 'gateway', advice))
      : undefined;
  };
  const notTheBackends = inconclusive(
    'not-the-backends',
    `The ${status} differs from the backend's own answer to ${subject}, so the gateway seems to have given it.`,
    'gateway',
    "Check for a policy that answers this role itself, or that replaces the backend's errors.",
  );
  if (!canCallDirectly(probe)) {
    const how = {
      key: 'Set backend_key.',
      certificate: 'Set backend_certificate, and use "gatefive run".',
      ip: "Check the backend's log.",
    };
    return gatewayRefused() ?? doubt(how[host.settings.backendCredential]);
  }

  const directCall = await direct(probe, draft);
  if (!directCall) return gatewayRefused() ?? doubt(`No harmless control can show more. ${howToWrite(probe)}`);
  if (await isGatewayAgain(probe, draft)) return doubt(GATEWAY_AGAIN.reason);
  const got = directCall.answer;
  if (got.status === 404) known.backendLacksRoute = true;
  if (isServed(got, operation) || rejectsRequest(got)) {
    if (!(await provesAccess(probe, call, directCall)))
      return gatewayRefused() ?? doubt(`No harmless control can show more. ${howToWrite(probe)}`);
    // A parser may come before the role check, so this blames no backend. But the 403 to the same request was not its own.
    if (directCall.draft.body === 'unparsable' && rejectsBody(got)) return gatewayRefused() ?? notTheBackends;
    const title = isServed(got, operation)
      ? `The backend accepted ${subject} when called directly: only the gateway refuses it.`
      : `Called directly, the backend answered ${subject} with ${got.status}: it checks no role, or validates the request first.`;
    return { ...fail('let-through:direct', title, 'backend', remedy), call: directCall };
  }
  if (got.status === 429) return gatewayRefused() ?? failedDirectCall(probe, directCall);
  const isComparable = fromBackend(directCall) && (mayBeIpFilter(got) || !mayBeIpFilter(answer));
  if (isComparable && (await isBackendsAnswer(probe, call, directCall)))
    return pass(`The backend refused ${subject} (${status}).`);

  const refusedByGateway = gatewayRefused();
  if (refusedByGateway) return refusedByGateway;
  // A wrong key or path for the backend also makes the two differ, and the backend's own scenario reports that.
  const valid = fromBackend(directCall) && (await validDirect(probe, draft));
  const works = valid && isLetIn(valid, operation) && (await provesAccess(probe, call, valid));
  if (!works || (got.status === 404 && (await routeIsUnknown(probe, call, 'backend'))))
    return doubt('The direct call for comparison failed: see invalid-backend-credential.');
  if (got.status !== 404 || valid.answer.status !== 404) return notTheBackends;
  const title = `Called directly, the backend answered 404 to ${subject} and to a valid one alike.`;
  const advice =
    "Check the config's backendPath or backend.rewrite. If it is right, the gateway gave the refusal: set writes to own to see.";
  return inconclusive('direct-not-found', title, 'setup', advice, (await failedDirectCall(probe, valid)).fix);
}

/** "Not your order" and "no such order" may be a 403 too. A pass needs a refusal that is about the role. */
export async function aboutRole(probe: Probe, call: Call, judgement: Judgement): Promise<Judgement> {
  const { answer, draft } = call;
  const ids = idsOf(draft).filter(({ slot, origin }) =>
    slot.in === 'path' || !draft.endpoint.write ? !slot.part : slot.part === 'reference' && origin === 'found',
  );
  if (judgement.verdict !== 'pass' || answer.status === 401 || ids.length === 0 || inGatewaysWords(probe, answer))
    return judgement;
  if (ids.some(({ origin }) => origin === 'made-up')) {
    const read = (await readsAbsent(probe, draft))?.answer;
    const doubt = `The ${answer.status} is for a made-up id, and this caller may get the same for any id that names nothing. ${howToWrite(probe)}`;
    return doubted(judgement, (!read || isAlike(read, answer)) && doubt);
  }
  // A caller's own record is not refused for being another's. What it may point at need not be its own for being in its list.
  const isOwn = ids.every(
    ({ origin, record, slot }) =>
      (record?.creator ?? (origin === 'found' && !slot.part && draft.valuesOf)) === draft.caller.identity,
  );
  if (isOwn || ids.every(({ slot, origin }) => origin === 'example' && !('absent' in slot))) return judgement;
  // A role check refuses this caller even for an id that names nothing, while the authorised caller learns that there is nothing.
  const same = await absent(probe, draft, 'same');
  const valid = same?.answer.status === answer.status ? await absent(probe, draft, 'valid') : undefined;
  const doubt = `The ${answer.status} may be about who owns the record, and not about the role: an id that names nothing did not tell the two apart. Check that the backend asks for the role first.`;
  return doubted(judgement, (!valid || valid.answer.status === answer.status) && doubt);
}
