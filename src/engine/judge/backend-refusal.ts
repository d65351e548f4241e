import { fail, inconclusive, type Judgement, pass } from '../judgement.ts';
import { isServed, mayBeIpFilter, passedAuthorisation, rejectsBody, rejectsRequest } from './classifiers.ts';
import type { Deciding, Evidence } from './evidence.ts';
import {
  failedControl,
  fromBackend,
  inGatewaysWords,
  isBackendsAnswer,
  provesAccess,
  routeIsUnknown,
} from './questions.ts';

// The status is the expected one. These find out whether the backend gave it, and for the right reason.

function noControl({ settings, operation }: Evidence): string {
  const couldOwn = settings.writes === 'none' && operation.write?.ownable;
  return `No harmless control can show more.${couldOwn ? ' Set writes to own.' : ''}`;
}

/** A direct call's refusal counts if the same call, with everything right, passes authorisation. */
export function* confirmBackendRefusedCall(evidence: Evidence, reason: string): Deciding<Judgement> {
  const { settings, operation, known } = evidence;
  if (!evidence.canCallDirectly) {
    const notes = {
      key: 'The backend was not shown to accept the right key. Set backend_key.',
      certificate:
        'The backend was not shown to accept the right certificate. Set backend_certificate and backend_certificate_key, and use "gatefive run".',
      ip: "Nothing in the refusal shows that an IP rule gave it. Check the backend's log.",
    };
    return pass(reason, notes[settings.backendCredential]);
  }
  const valid = yield 'authorisedDirect';
  const pathSeemsWrong = valid?.answer.status === 404 && known.backendLacksRoute;
  if (valid && (pathSeemsWrong || !passedAuthorisation(valid, operation))) return failedControl(evidence, valid);
  if (valid && (yield* provesAccess(evidence, valid))) return pass(reason);
  return pass(reason, `The backend was not shown to accept the right credential. ${noControl(evidence)}`);
}

/** The pentest token's 403 must be the backend's, and must be about its role. */
export function* confirmBackendRefusedRole(evidence: Evidence): Deciding<Judgement> {
  const judgement = yield* confirmLayer(evidence);
  return judgement.verdict === 'pass' ? yield* doubtIfAboutOwner(evidence, judgement) : judgement;
}

/** The role matrix asks who may do what, and not which layer says so. */
export function* confirmEitherRefusedRole(evidence: Evidence): Deciding<Judgement> {
  return yield* doubtIfAboutOwner(
    evidence,
    pass(`The API refused ${evidence.spec.subject} (${evidence.answer.status}).`),
  );
}

function* confirmLayer(evidence: Evidence): Deciding<Judgement> {
  const { answer, spec, operation, settings } = evidence;
  const doubt = (how: string): Judgement =>
    pass(`The call was refused (${answer.status}).`, `The ${answer.status} was not shown to be the backend's. ${how}`);
  const gatewayRefused = (): Judgement | undefined => {
    const remedy = "Let the pentest role through the gateway's policies.";
    // A config that expects 401 here says that the gateway is meant to refuse the role.
    if (answer.status === 401) return doubt(remedy);
    const title = `The gateway refused ${spec.subject} itself, so the backend's check was not reached.`;
    return inGatewaysWords(evidence) ? fail('gateway-answered', title, 'gateway', remedy) : undefined;
  };
  if (!evidence.canCallDirectly) {
    const how = {
      key: 'Set backend_key.',
      certificate: 'Set backend_certificate, and use "gatefive run".',
      ip: "Check the backend's log.",
    };
    return gatewayRefused() ?? doubt(how[settings.backendCredential]);
  }

  const direct = yield 'direct';
  if (!direct) return gatewayRefused() ?? doubt(noControl(evidence));
  if (isServed(direct.answer, operation) || rejectsRequest(direct.answer)) {
    if (!(yield* provesAccess(evidence, direct))) return gatewayRefused() ?? doubt(noControl(evidence));
    // A parser may come before the role check, so this blames no backend. But the 403 to the same request was not its own.
    if (direct.form === 'harmless' && operation.write?.wellFormed && rejectsBody(direct.answer))
      return gatewayRefused() ?? notTheBackends(evidence);
    const title = isServed(direct.answer, operation)
      ? `The backend accepted ${spec.subject} when called directly: only the gateway refuses it.`
      : `Called directly, the backend answered ${spec.subject} with ${direct.answer.status}: it checks no role, or validates the request first.`;
    return fail('let-through:direct', title, 'backend', spec.remedy);
  }
  if (direct.answer.status === 429) return gatewayRefused() ?? failedControl(evidence, direct);
  const comparable = fromBackend(direct) && (mayBeIpFilter(direct.answer) || !mayBeIpFilter(answer));
  if (comparable && (yield* isBackendsAnswer(evidence, direct)))
    return pass(`The backend refused ${spec.subject} (${answer.status}).`);

  const refusedByGateway = gatewayRefused();
  if (refusedByGateway) return refusedByGateway;
  // A wrong key or path for the backend also makes the two differ, and the backend's own scenario reports that.
  const valid = fromBackend(direct) && (yield 'authorisedDirect');
  const notFound = direct.answer.status === 404;
  if (
    !valid ||
    !passedAuthorisation(valid, operation) ||
    !(yield* provesAccess(evidence, valid)) ||
    (notFound && (yield* routeIsUnknown(evidence, 'backend')))
  ) {
    return doubt('The direct call for comparison failed: see invalid-backend-credential.');
  }
  if (notFound && valid.answer.status === 404) {
    const title = `Called directly, the backend answered 404 to ${spec.subject} and to a valid one alike.`;
    const remedy =
      "Check the config's backendPath or backend.rewrite. If it is right, the gateway gave the refusal: set writes to own to see.";
    return inconclusive('direct-not-found', title, 'setup', remedy, failedControl(evidence, valid).fix);
  }
  return notTheBackends(evidence);
}

function notTheBackends({ answer, spec }: Evidence): Judgement {
  return inconclusive(
    'not-the-backends',
    `The ${answer.status} differs from the backend's own answer to ${spec.subject}, so the gateway seems to have given it.`,
    'gateway',
    "Check for a policy that answers this role itself, or that replaces the backend's errors.",
  );
}

/**
 * "Not your order" is a 403 too. A role check refuses this caller even for an id that names nothing,
 * while it lets the authorised caller find out that there is nothing.
 */
function* doubtIfAboutOwner({ namesRecord, answer }: Evidence, judgement: Judgement): Deciding<Judgement> {
  if (!namesRecord || answer.status === 401) return judgement;
  const absent = yield 'absent';
  const authorised = absent?.answer.status === answer.status ? yield 'authorisedAbsent' : undefined;
  if (authorised && authorised.answer.status !== answer.status) return judgement;
  const doubt = `The ${answer.status} may be about who owns the record, and not about the role: an id that names nothing did not tell the two apart. Check that the backend asks for the role first.`;
  return { ...judgement, unconfirmed: [...judgement.unconfirmed, doubt] };
}
