import type { Answer } from '../host.ts';
import { inconclusive, type Judgement } from '../judgement.ts';
import type { Target } from '../metadata.ts';
import type { Observation } from '../state.ts';
import { holdsMessage, isSentence, passesThrough, repeatsGateway } from './body-comparison.ts';
import {
  infrastructureError,
  isPage,
  isRefusal,
  passedAuthorisation,
  rejectsBody,
  unknownRoute,
} from './classifiers.ts';
import type { Deciding, Evidence } from './evidence.ts';

// The questions that several judges put to a control.

/** What it would take for this operation to get a real write. */
export function howToWrite({ operation, settings }: Evidence): string {
  if (!operation.write?.ownable) {
    return 'It has no resource that the run can own, which takes a create and a delete for what it changes or makes. In the config, name its resources or mark it changesNothing. Or set writes to any, where that is safe.';
  }
  return settings.writes === 'none'
    ? 'Set writes to own.'
    : "The run could not own a resource for it: see the config's resources and body.";
}

export function gatewaySays({ known }: Evidence): string[] {
  return [...Object.values(known.gatewaySays), ...known.gatewayMaySay];
}

/** Whether a refusal has the config's message or a sentence of the gateway's. A short message could be anyone's. */
export function inGatewaysWords(evidence: Evidence, refusals = gatewaySays(evidence)): boolean {
  const { answer, api } = evidence;
  const hasMessage = api.message !== undefined && isSentence(api.message) && holdsMessage(answer.body, api.message);
  return hasMessage || repeatsGateway(answer.body, refusals);
}

/** A control's observation, unless something other than the backend answered it. */
export function fromBackend(control: Observation | undefined): Observation | undefined {
  return control && !infrastructureError(control.answer, 'backend') ? control : undefined;
}

/** Whether the answer through the gateway is the one that the backend gave to a direct call. */
export function* isBackendsAnswer(evidence: Evidence, direct: Observation): Deciding<boolean> {
  const { answer } = evidence;
  if (direct.answer.status !== answer.status) return false;
  const own = gatewaySays(evidence);
  if (passesThrough(answer.body, direct.answer.body, own)) return true;
  // A trace id made of letters shows only when the call is repeated.
  const again = evidence.directControl === 'direct' ? (yield 'directAgain')?.answer : undefined;
  return again?.status === answer.status && passesThrough(answer.body, direct.answer.body, own, again.body);
}

/**
 * Whether a direct call that passed authorisation was really asked for its credentials. Some backends parse a body
 * first and answer 422 to anyone, and a wrong path answers 404 to anyone.
 */
export function* provesAccess(evidence: Evidence, direct: Observation): Deciding<boolean> {
  const { answer } = direct;
  const parsedFirst = direct.form === 'harmless' && evidence.form !== 'harmless' && rejectsBody(answer);
  if (parsedFirst && evidence.form === 'well-formed') return false;
  if (!parsedFirst && (answer.status !== 404 || evidence.spec.target === 'backend')) return true;
  const anonymous = yield 'anonymousDirect';
  return anonymous !== undefined && isRefusal(anonymous.answer);
}

/** Whether the backend, called directly, lets a valid call in. If not, its other direct answers mean nothing. */
export function* acceptsDirectCalls(evidence: Evidence): Deciding<boolean> {
  return passedAuthorisation(yield 'authorisedDirect', evidence.operation);
}

/**
 * A 404 comes either from past the checks, or from a target that does not know the route. A target that turns away
 * a call with no credentials knows it. Gives the judgement for an unknown route, if it is one.
 */
export function* routeIsUnknown(evidence: Evidence, target: Target): Deciding<Judgement | undefined> {
  const { answer, api, known, operation, guessed } = evidence;
  if (target === 'gateway' && known.gatewayStatuses.some((status) => status === 401 || status === 403))
    return undefined;
  // Nothing refuses anyone on a public route, so this control cannot tell.
  if (target === 'gateway' && operation.access === 'public' && guessed.length > 0) return undefined;
  const anonymous = (yield target === 'gateway' ? 'anonymous' : 'anonymousDirect')?.answer;
  if (!anonymous) return undefined;
  const error = infrastructureError(anonymous, target, api.vendor);
  if (error) return target === 'gateway' ? error : undefined;
  const knowsRoute = isRefusal(anonymous) || anonymous.status < 400 || (rejectsBody(anonymous) && !rejectsBody(answer));
  return knowsRoute ? undefined : unknownRoute(target);
}

/** Whether a caller with no credentials gets the very same answer through the gateway. */
export function* isGivenToEveryone({ answer }: Evidence): Deciding<boolean> {
  const anonymous = (yield 'anonymous')?.answer;
  return (
    anonymous?.status === answer.status && passesThrough(answer.body.slice(0, 4000), anonymous.body.slice(0, 4000))
  );
}

/** A firewall, or a site that serves its start page on every path, may answer 200 before the gateway sees anything. */
export function* pageInFront(evidence: Evidence): Deciding<Judgement | undefined> {
  const { answer, operation, spec } = evidence;
  const isSuspect =
    spec.target === 'gateway' && isPage(answer) && !operation.servesPages && operation.access !== 'public';
  return isSuspect && (yield* isGivenToEveryone(evidence)) ? somethingInFront(answer) : undefined;
}

export function somethingInFront(answer: Answer): Judgement {
  const what = isPage(answer) ? 'A web page' : 'The same refusal';
  const title = `${what} answered (${answer.status}) whatever the credentials, most likely from a firewall or an IP rule before the API.`;
  const remedy =
    "Check base_url and subscription_key, and let the tester's address or an extra header through the firewall.";
  return inconclusive('firewall', title, 'network', remedy);
}

export function failedControl({ operation, settings }: Evidence, { answer }: Observation): Judgement {
  const error = infrastructureError(answer, 'backend')?.finding;
  const got = answer.status || (answer.error?.code ?? 'no answer');
  const title = `The control, sent to the backend with its right credential, got ${got}.`;
  if (answer.status === 404) {
    const { basePath, backendPath } = operation;
    const keepsBase = basePath !== '' && backendPath === undefined;
    const remedy = `Check backend_url, and the config's backendPath or backend.rewrite.${keepsBase ? ` The backend is called without ${basePath}, unless a rewrite keeps it.` : ''}`;
    const fix = { kind: 'setting' as const, path: ['backend', 'rewrite'], value: { [basePath]: basePath } };
    return inconclusive('failed-control', title, 'setup', remedy, keepsBase ? fix : undefined);
  }
  if (settings.backendCredential === 'certificate') {
    return inconclusive(
      'failed-control',
      title,
      'setup',
      'Check backend_certificate, and the backend path in the config.',
    );
  }
  const remedy = "Check backend_key and the config's backend.keyHeader, and that the backend accepts the token.";
  return inconclusive(
    'failed-control',
    title,
    error?.layer ?? 'setup',
    error ? `${error.title} ${error.remedy}` : remedy,
  );
}
