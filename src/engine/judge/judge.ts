import { inconclusive, type Judgement, pass, skipped } from '../judgement.ts';
import type { ScenarioSpec } from '../metadata.ts';
import { judgeAllowed } from './allowed.ts';
import { infrastructureError, isRefusal, isSuccess } from './classifiers.ts';
import { dependsOnValidCall, downgrade, downgradeUniformError, NO_SUCCESS, type ValidCall } from './downgrade.ts';
import type { Deciding, Evidence } from './evidence.ts';
import { judgeRefusal } from './refusal.ts';
import { judgeNoAnswer } from './transport.ts';

/** Turns a check's answer into its verdict, and asks for the controls that this takes. */
export function* judgeCheck(evidence: Evidence): Deciding<Judgement> {
  const { answer, check, operation, known } = evidence;
  if (check.scenario === operation.success?.scenario) {
    return downgradeUniformError(yield* judgeAnswer(evidence), answer.status, known.gatewayStatuses);
  }
  // The valid call goes first, so that a harmless write which the backend accepts is accepted through the gateway.
  const early = !check.allowed && !isSuccess(answer) && !infrastructureError(answer, evidence.spec.target);
  const valid = early ? yield* validCall(evidence) : undefined;
  const judgement = yield* judgeAnswer(evidence);
  if (!dependsOnValidCall(judgement, answer.status, check)) return judgement;
  if (!evidence.runsSuccess) {
    return judgement.verdict === 'pass'
      ? { ...judgement, unconfirmed: [NO_SUCCESS, ...judgement.unconfirmed] }
      : judgement;
  }
  const shown = valid ?? (yield* validCall(evidence));
  return shown ? downgrade(judgement, answer.status, check, shown) : judgement;
}

function* judgeAnswer(evidence: Evidence): Deciding<Judgement> {
  const { answer, api, check, spec, settings } = evidence;
  if (answer.status === 0) return yield* judgeNoAnswer(evidence);

  // An IP rule or a demand for a certificate is in the way, unless it is the very credential under test.
  const error = infrastructureError(answer, spec.target, api.vendor);
  const wanted = { key: '', ip: 'ip-rule', certificate: 'certificate-wanted' }[settings.backendCredential];
  const isTheCredential = spec.target === 'backend' && spec.credential !== 'right' && error?.finding?.cause === wanted;
  if (isTheCredential && wanted === 'ip-rule')
    return { ...pass("The backend's IP rule refused the direct call."), outcome: 'refused' };
  if (error && !isTheCredential) return error;

  if (isRefusal(answer) && evidence.expiredInFlight) {
    return inconclusive(
      'expired-in-flight',
      'The token expired during the call.',
      'setup',
      'Supply a fresh token, or a client.',
    );
  }
  if (check.expect === 'unknown') {
    return skipped(
      `It got ${answer.status}. The operation's roles are not known: list them in the config to have this judged.`,
    );
  }
  return yield* check.allowed ? judgeAllowed(evidence) : judgeRefusal(evidence);
}

/** Judges the `authorised` control as the operation's `success` would be. Undefined where it is not made. */
function* validCall(evidence: Evidence): Deciding<ValidCall | undefined> {
  const { operation, api, known, form } = evidence;
  if (!operation.success || !evidence.runsSuccess || form === 'valid') return undefined;
  const control = yield 'authorised';
  if (!control) return { status: null };
  const { outcome, finding } = yield* judgeAnswer({
    ...evidence,
    answer: control.answer,
    form: control.form,
    guessed: control.guessed,
    check: operation.success,
    spec: api.specs[operation.success.scenario] as ScenarioSpec,
    // This check's own refusal shows that the gateway knows the route.
    known:
      evidence.spec.target === 'gateway'
        ? { ...known, gatewayStatuses: [...known.gatewayStatuses, evidence.answer.status] }
        : known,
    expiredInFlight: false,
    directControl: 'authorisedDirect',
  });
  return { outcome, finding, status: control.answer.status };
}
