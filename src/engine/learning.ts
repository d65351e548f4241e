import type { Context } from './context.ts';
import { isSuccess, passedAuthorisation } from './judge/classifiers.ts';
import type { Judgement } from './judgement.ts';
import type { ControlName, Observation, OperationState } from './state.ts';

/** The controls that do not depend on a check's own credentials. */
const SHARED: ControlName[] = [
  'authorised',
  'authorisedDirect',
  'authorisedDirectWithKey',
  'authorisedAbsent',
  'anonymous',
  'anonymousDirect',
  'absenceRead',
];

/** Everything that one check passes on to the next of its operation. */
export function nextState(
  { known, log, spec, operation }: Pick<Context, 'known' | 'log' | 'spec' | 'operation'>,
  judgement: Judgement,
  seen: Observation | undefined,
): OperationState {
  const { observed } = log;
  const controls = { ...known.controls };
  for (const name of SHARED) {
    const observation = observed[name];
    if (observation && observation !== controls[name]) controls[name] = shortened(observation);
  }
  // A valid token that the backend let in, with a wrong subscription key or with the right one, is a valid direct call.
  const isAboutKey = spec.target === 'gateway' && spec.credential !== 'right';
  const valid =
    isAboutKey &&
    [observed.direct, observed.authorisedDirectWithKey].find((one) => passedAuthorisation(one ?? undefined, operation));
  if (valid) controls.authorisedDirect = shortened(valid);

  const isGateways = seen !== undefined && seen.answer.status > 0 && spec.layer === 'gateway';
  const body = seen?.answer.body.slice(0, 4000) ?? '';
  const said = judgement.gatewaysOwn === 'shown' && { [isAboutKey ? 'key' : 'token']: body };
  const lacksRoute =
    spec.confirm === 'backend-refused-role' &&
    judgement.outcome === 'refused' &&
    observed.direct?.answer.status === 404;
  return {
    controls,
    gatewaySays: { ...said, ...known.gatewaySays },
    gatewayMaySay:
      judgement.gatewaysOwn === 'presumed' ? [...known.gatewayMaySay, body].slice(0, 2) : known.gatewayMaySay,
    gatewayStatuses: isGateways ? [...known.gatewayStatuses, seen.answer.status] : known.gatewayStatuses,
    backendLacksRoute: lacksRoute || known.backendLacksRoute,
    parsesFirst: (seen?.form === 'well-formed' && judgement.outcome === 'refused') || known.parsesFirst,
    accepted: log.accepted ?? known.accepted,
    cannotCreate: log.cannotCreate ?? known.cannotCreate,
  };
}

/** A later check gets only what a judge reads, since an answer may be megabytes long. */
function shortened({ form, values, guessed, request, answer }: Observation): Observation {
  const isData = isSuccess(answer) && /^\s*[[{]/.test(answer.body) && answer.body.length > 200;
  const body = isData ? '{"served":true}' : answer.body.slice(0, 4000);
  return { form, values, guessed, request, answer: { ...answer, body }, isCut: body !== answer.body };
}
