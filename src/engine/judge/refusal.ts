import type { Fix } from '../../result/result.ts';
import { fail, inconclusive, type Judgement, pass } from '../judgement.ts';
import { isMeantHarmless } from '../prepare/forms.ts';
import { VENDORS } from '../vendors/vendors.ts';
import { confirmBackendRefusedCall, confirmBackendRefusedRole, confirmEitherRefusedRole } from './backend-refusal.ts';
import { passesThrough } from './body-comparison.ts';
import {
  gatewayError,
  isRedirect,
  isRefusal,
  isSuccess,
  passedAuthorisation,
  refusesKey,
  rejectsBody,
  unknownRoute,
  vendorOf,
} from './classifiers.ts';
import type { Deciding, Evidence } from './evidence.ts';
import { confirmGatewayRefused } from './gateway-refusal.ts';
import {
  acceptsDirectCalls,
  fromBackend,
  gatewaySays,
  howToWrite,
  inGatewaysWords,
  isBackendsAnswer,
  pageInFront,
  routeIsUnknown,
} from './questions.ts';

/** Judges a call that must be refused. */
export function* judgeRefusal(evidence: Evidence): Deciding<Judgement> {
  const { spec, check, answer, api } = evidence;
  const { status } = answer;
  if (spec.target === 'gateway' && spec.credential === 'right' && isRefusal(answer) && refusesKey(answer, api.vendor)) {
    const title = 'The gateway refused the subscription key, before it saw the token.';
    return inconclusive('key-refused', title, 'setup', "Check subscription_key, and the config's gateway.keyHeader.");
  }
  if (Array.isArray(check.expect) && check.expect.includes(status))
    return { ...(yield* confirm(evidence)), outcome: 'refused' };
  if (status === 401 && spec.layer === 'backend' && spec.target === 'gateway') {
    return { ...(yield* roleGot401(evidence)), outcome: 'refused' };
  }
  if (evidence.sharesRole && (status === 403 || passedAuthorisation(evidence, {}))) {
    const title = `The API did not refuse ${spec.subject} as expected, but that token shares a role with the valid one, which may be what gives access.`;
    return inconclusive(
      'shared-role',
      title,
      'setup',
      "List the roles that give access in the config's roles.accepted.",
    );
  }
  if (isRefusal(answer)) return { ...wrongStatus(evidence), outcome: 'refused' };
  if (isRedirect(answer)) {
    const title = `The ${spec.target} redirected ${spec.subject} (${status}), and did not refuse it.`;
    return fail('redirect', title, spec.target, 'An API must refuse with a status. Check for a login page before it.');
  }
  const obstructed =
    (yield* pageInFront(evidence)) ?? (yield* missedRoute(evidence)) ?? (yield* failedOnTheWay(evidence));
  if (obstructed) return obstructed;
  if (passedAuthorisation(evidence, {})) return { ...letThrough(evidence), outcome: 'allowed' };
  const title = `The API answered ${spec.subject} with ${status}, and did not refuse it.`;
  return fail(`unexpected:${status}`, title, spec.layer, spec.remedy);
}

/**
 * Whether to send a refusal again with a body that can be parsed. Some backends parse before they check anything.
 * A valid token gets such a body only where everyone is turned away alike, since a backend could act on it.
 */
export function* needsWellFormedBody({ answer, check, form, operation, spec }: Evidence): Deciding<boolean> {
  const isExpected = Array.isArray(check.expect) && check.expect.includes(answer.status);
  if (check.allowed || check.expect === 'unknown' || isExpected) return false;
  if (!isMeantHarmless(form) || !operation.write?.wellFormed || !rejectsBody(answer)) return false;
  if (spec.credential === 'right') return true;
  const anonymous = yield spec.target === 'gateway' ? 'anonymous' : 'anonymousDirect';
  return !anonymous || rejectsBody(anonymous.answer);
}

function* confirm(evidence: Evidence): Deciding<Judgement> {
  const { spec, answer } = evidence;
  const reason = `The ${spec.layer} refused ${spec.subject} (${answer.status}).`;
  switch (spec.confirm) {
    case 'gateway-refused':
      return yield* confirmGatewayRefused(evidence);
    case 'backend-refused-role':
      return yield* confirmBackendRefusedRole(evidence);
    case 'backend-refused-call':
      return yield* confirmBackendRefusedCall(evidence, reason);
    case 'either-refused-role':
      return yield* confirmEitherRefusedRole(evidence);
    default:
      return pass(reason);
  }
}

/** The title says only what was seen: a 400 or a 404 may also come before the check. */
function letThrough(evidence: Evidence): Judgement {
  const { spec, answer, form } = evidence;
  const { layer, subject } = spec;
  const [excuse, fix] = accessLine(evidence);
  if (isSuccess(answer)) {
    return fail(
      'let-through',
      `The ${layer} ${layer === 'gateway' ? 'let through' : 'accepted'} ${subject}.`,
      layer,
      spec.remedy + excuse,
      fix,
    );
  }
  const first =
    answer.status === 404 ? 'looks for the record before it validates the caller' : 'validates the request first';
  const title = `The ${layer} did not refuse ${subject}, which got ${answer.status}: it makes no such check, or it ${first}.`;
  const couldOwn = evidence.settings.writes === 'none' && evidence.operation.write?.ownable;
  const how = couldOwn
    ? 'Set writes=own to tell the two apart.'
    : `Only a real write tells the two apart. ${howToWrite(evidence)}`;
  const toTell = isMeantHarmless(form) ? ` ${how}` : '';
  return fail('let-through:rejected', title, layer, spec.remedy + toTell + excuse, fix);
}

/** The config line that would make this answer right. Only the user can say that it is. */
function accessLine({ operation, spec }: Evidence): [remedy: string, fix?: Fix] {
  if (spec.target === 'backend') return [''];
  if (operation.declaredPublic) {
    const remedy =
      ' The description declares this operation public. If it is meant to be, set "access: public" for it in the config.';
    return [remedy, { kind: 'access', access: 'public' }];
  }
  // Only a token with no role shows that any token is enough. Offered for less, the line would hide a missing role check.
  if (spec.token?.holds !== 'no-role' || operation.roles) return [''];
  return [
    ' If any valid token may call it, set "access: signed-in" for it in the config.',
    { kind: 'access', access: 'signed-in' },
  ];
}

/** A 404, or a 400 to a valid request, may mean that the call never met the check. */
function* missedRoute(evidence: Evidence): Deciding<Judgement | undefined> {
  const { answer, form, spec, operation } = evidence;
  const notFound = answer.status === 404 || answer.status === 405;
  if (!notFound && (answer.status !== 400 || isMeantHarmless(form))) return undefined;
  const unknown = yield* routeIsUnknown(evidence, spec.target);
  if (unknown || !notFound || spec.layer === 'gateway') return unknown;

  // A layer that checks credentials before it routes refuses on every path, so its 404 needs a closer look.
  if (spec.target === 'backend') {
    return evidence.guessed.length > 0 || (yield* acceptsDirectCalls(evidence)) ? undefined : unknownRoute('backend');
  }
  if ((yield 'direct')?.answer.status !== 403) return yield* routeIsUnknown(evidence, 'backend');
  // The backend refuses this token. So the 404 is the gateway's, unless the gateway calls with a token of its own.
  const valid = yield 'authorisedDirect';
  const isBackends = valid?.answer.status === answer.status && passesThrough(answer.body, valid.answer.body);
  return isBackends && passedAuthorisation(valid, operation) ? undefined : unknownRoute('gateway');
}

/** A 5xx through the gateway is not the backend's if the backend refuses the same call properly. */
function* failedOnTheWay({ answer, spec }: Evidence): Deciding<Judgement | undefined> {
  if (answer.status < 500 || spec.target !== 'gateway' || spec.layer !== 'backend') return undefined;
  return fromBackend(yield 'direct')?.answer.status === 403 ? gatewayError(answer.status) : undefined;
}

/** A role that should get the backend's 403 got 401. The remedy depends on which layer gave it. */
function* roleGot401(evidence: Evidence): Deciding<Judgement> {
  const { spec, check, known, answer } = evidence;
  const isGateways = inGatewaysWords(evidence);
  const backendsRemedy = 'Check that the backend answers 403 to a valid token that lacks its role.';
  const fix: Fix = { kind: 'expect', scenario: check.scenario, status: 401 };
  const unlikeGateway =
    known.gatewaySays.token !== undefined && !gatewaySays(evidence).some((body) => passesThrough(body, answer.body));
  const direct = !isGateways && unlikeGateway ? yield 'direct' : undefined;
  if (direct && (yield* isBackendsAnswer(evidence, direct))) {
    return fail(
      'wrong-refusal:401:backend',
      `The backend refused ${spec.subject} with 401, where 403 is due.`,
      'backend',
      backendsRemedy,
      fix,
    );
  }
  // A gateway that keeps a role from an operation is the stricter set-up: do not advise opening it.
  const remedy =
    spec.confirm === 'backend-refused-role'
      ? "Check that the gateway's token policy lists this role."
      : `If the gateway is meant to check roles by operation, set "${check.scenario}": [401, 403] under the config's expect. Otherwise check that its token policy lists this role.`;
  const who = isGateways ? 'The gateway' : 'The gateway, or the backend behind it,';
  const title = `${who} refused ${spec.subject} (401), which the backend must refuse with 403.`;
  return fail('wrong-refusal:401', title, 'gateway', isGateways ? remedy : `${remedy} ${backendsRemedy}`, fix);
}

function wrongStatus({ spec, check, answer, api }: Evidence): Judgement {
  const { status } = answer;
  const cause = `wrong-refusal:${status}`;
  const vendor = api.vendor || spec.target === 'backend' ? undefined : vendorOf(answer, ['badKey', 'badToken']);
  if (vendor && VENDORS[vendor].statuses[check.scenario]?.includes(status)) {
    const title = `The gateway refused ${spec.subject} with ${status}, in the words of ${VENDORS[vendor].title}.`;
    const fix: Fix = { kind: 'setting', path: ['gateway', 'vendor'], value: vendor };
    return fail(cause, title, 'gateway', `If that is its product, set "gateway.vendor: ${vendor}" in the config.`, fix);
  }
  const configure = "If that status is by design, set it under the config's expect.";
  const fix: Fix = { kind: 'expect', scenario: check.scenario, status };
  if (spec.layer === 'gateway' && spec.credential === 'right' && status === 403) {
    const title = `The gateway did not refuse ${spec.subject} with 401: the 403 suggests that it reached the backend.`;
    return fail(cause, title, 'gateway', `${spec.remedy} ${configure}`, fix);
  }
  return fail(
    cause,
    `The ${spec.layer} refused ${spec.subject} with the wrong status, ${status}.`,
    spec.layer,
    configure,
    fix,
  );
}
