import { fail, type Judgement, pass } from '../judgement.ts';
import { hasOwnWording, holdsMessage, layoutOf, passesThrough } from './body-comparison.ts';
import { hasSign, passedAuthorisation, refusesKey } from './classifiers.ts';
import type { Deciding, Evidence } from './evidence.ts';
import { acceptsDirectCalls, fromBackend, inGatewaysWords, isBackendsAnswer, provesAccess } from './questions.ts';

/** Who refused. `alike` is a refusal that either layer could have written. */
type Author = 'gateway' | 'backend' | 'alike' | 'unknown';

/** The status is right, but a backend that checks the key or the token again hides a gateway that does not. */
export function* confirmGatewayRefused(evidence: Evidence): Deciding<Judgement> {
  const { api, spec, check, answer } = evidence;
  const isAboutKey = spec.credential !== 'right';
  // A config that expects 403 for a token may mean that only the backend checks roles.
  const mayBeByDesign = !isAboutKey && check.configured === true && answer.status === 403;
  if (!isAboutKey && !mayBeByDesign && api.message !== undefined && !holdsMessage(answer.body, api.message)) {
    const title = `The refusal of ${spec.subject} lacks the gateway's message, so the gateway seems to have let it through.`;
    return fail('let-through:message', title, 'gateway', `${spec.remedy} Check the config's gateway.message too.`);
  }

  const author = yield* authorOf(evidence);
  const inOwnWords = isAboutKey
    ? refusesKey(answer, api.vendor)
    : hasSign(answer, 'badToken', api.vendor) || inGatewaysWords(evidence, Object.values(evidence.known.gatewaySays));
  if (author === 'gateway' || (author === 'unknown' && inOwnWords)) {
    return { ...pass(`The gateway refused ${spec.subject} (${answer.status}).`), gatewaysOwn: 'shown' };
  }
  if (author === 'backend' && !mayBeByDesign) {
    const title = `The gateway let through ${spec.subject}: the refusal is the backend's.`;
    return fail('let-through:backend-refused', title, 'gateway', spec.remedy);
  }
  const doubt = `The refusal was not shown to be the gateway's. ${wayToShow(evidence, author)}`;
  return {
    ...pass(`The API refused ${spec.subject} (${answer.status}).`, doubt),
    gatewaysOwn: author === 'unknown' ? 'presumed' : undefined,
  };
}

function wayToShow({ canCallDirectly, spec, form }: Evidence, author: Author): string {
  if (author !== 'unknown') return "The backend gives the same answer: see the gateway's log.";
  const words = spec.credential === 'right' ? 'gateway.message' : 'gateway.vendor';
  if (!canCallDirectly) return `Set backend_key, or the config's ${words}.`;
  return `The direct call for comparison ${form === 'read' || form === 'own' ? 'failed' : 'could not tell'}. Set the config's ${words}.`;
}

/** Sends the same key and token straight to the backend. If that answers otherwise, the refusal was the gateway's. */
function* authorOf(evidence: Evidence): Deciding<Author> {
  const { operation, spec } = evidence;
  const direct = fromBackend(yield 'direct');
  if (!direct) return 'unknown';
  if (passedAuthorisation(direct, operation)) return (yield* provesAccess(evidence, direct)) ? 'gateway' : 'unknown';

  const works =
    (yield* acceptsDirectCalls(evidence)) ||
    (spec.credential !== 'right' && passedAuthorisation(yield 'authorisedDirectWithKey', operation));
  if (!works) return 'unknown';
  if (!(yield* isBackendsAnswer(evidence, direct))) return 'gateway';
  return (yield* gatewayWritesOtherwise(evidence)) ? 'backend' : 'alike';
}

/** Two layers may simply word their refusals alike. That is ruled out where the gateway is known to sound different. */
function* gatewayWritesOtherwise({ answer, api, known, spec }: Evidence): Deciding<boolean> {
  const isAboutToken = spec.credential === 'right';
  const { key, token } = known.gatewaySays;
  if (isAboutToken && token !== undefined) return !passesThrough(token, answer.body);
  if (isAboutToken && api.vendor && answer.status === 403 && !hasSign(answer, 'badToken', api.vendor)) return true;
  if (!hasOwnWording(answer.body)) return false;
  const other = key ?? (yield 'anonymous')?.answer.body;
  return other !== undefined && layoutOf(other) !== layoutOf(answer.body);
}
