import { isAlike } from '../answers/comparison.ts';
import { obstacleIn, unknownRoute } from '../answers/obstacles.ts';
import { isPage, isRefusal, rejectsBody } from '../answers/status.ts';
import { hasOwnWording, passesThrough } from '../answers/wording.ts';
import { type Answer, type Call, type Draft, guessedNames } from '../draft.ts';
import { inconclusive, type Judgement } from '../judgement.ts';
import type { Target } from '../metadata.ts';
import type { Probe } from '../probe.ts';
import { anonymous } from './controls.ts';

// Did the call get to the layer under test, or did something else answer?

/**
 * A 404 comes either from past the checks, or from a target that does not know the route. A target that turns away
 * a call with no credentials knows it. Gives the judgement for an unknown route, if it is one.
 */
export async function routeIsUnknown(
  probe: Probe,
  { answer, draft }: Call,
  target: Target,
): Promise<Judgement | undefined> {
  const { api, known, operation } = probe;
  if (target === 'gateway' && known.gatewayStatuses.some((status) => status === 401 || status === 403))
    return undefined;
  // Nothing refuses anyone on a public route, so this control cannot tell.
  if (target === 'gateway' && operation.access === 'public' && guessedNames(draft).length > 0) return undefined;
  const anyones = (await anonymous(probe, draft, target))?.answer;
  if (!anyones) return undefined;
  const obstacle = obstacleIn(anyones, target, api.vendor);
  if (obstacle) return target === 'gateway' ? obstacle : undefined;
  const knowsRoute = isRefusal(anyones) || anyones.status < 400 || (rejectsBody(anyones) && !rejectsBody(answer));
  return knowsRoute ? undefined : unknownRoute(target);
}

/** Whether a caller with no credentials gets the very same answer through the gateway. */
export async function isGivenToEveryone(probe: Probe, { answer, draft }: Call): Promise<boolean> {
  const anyones = (await anonymous(probe, draft, 'gateway'))?.answer;
  return anyones?.status === answer.status && passesThrough(answer.body.slice(0, 4000), anyones.body.slice(0, 4000));
}

/** A firewall, or a site that serves its start page on every path, may answer 200 before the gateway sees anything. */
export async function pageInFront(probe: Probe, call: Call): Promise<Judgement | undefined> {
  const { servesPages, access } = probe.operation;
  const isSuspect =
    call.draft.caller.target === 'gateway' && isPage(call.answer) && !servesPages && access !== 'public';
  return isSuspect && (await isGivenToEveryone(probe, call)) ? somethingInFront(call.answer) : undefined;
}

export function somethingInFront(answer: Answer): Judgement {
  const what = isPage(answer) ? 'A web page' : 'The same refusal';
  const title = `${what} answered (${answer.status}) whatever the credentials, most likely from a firewall or an IP rule before the API.`;
  const remedy =
    "Check base_url and subscription_key, and let the tester's address or an extra header through the firewall.";
  return inconclusive('firewall', title, 'network', remedy);
}

export const GATEWAY_AGAIN = inconclusive(
  'backend-is-gateway',
  'backend_url leads to the gateway, so no call gets to the backend directly.',
  'setup',
  "Set backend_url to the backend's own address.",
);

export function hasOneAddress({ host: { variable } }: Probe): boolean {
  const plain = (name: string): string | undefined =>
    variable(name)
      ?.toLowerCase()
      .replace('//localhost', '//127.0.0.1')
      .replace(/(:80|:443)?\/*$/, '');
  return plain('backend_url') !== undefined && plain('backend_url') === plain('base_url');
}

/** Whether `backend_url` is the gateway under another name: a stranger is then turned away from both in the same words. */
export async function isGatewayAgain(probe: Probe, draft: Draft): Promise<boolean> {
  if (hasOneAddress(probe)) return true;
  // The backend wanted the subscription key, as only a gateway usually does.
  if (!probe.known.forwardsKey) return false;
  const [one, other] = [
    (await anonymous(probe, draft, 'gateway'))?.answer,
    (await anonymous(probe, draft, 'backend'))?.answer,
  ];
  return one !== undefined && other !== undefined && isRefusal(one) && isAlike(one, other) && hasOwnWording(one.body);
}
