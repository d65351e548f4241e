import { buildCall, type Call, completeCall, exchangeOf, makeCall } from './calls/call.ts';
import {
  decide,
  fillCaches,
  forwardedKey,
  recalledControls,
  requireAbsence,
  validCredentials,
} from './calls/controls.ts';
import { finishPeerCall, type OwnersRecord, preparePeerCall } from './calls/peer.ts';
import { pace } from './calls/send.ts';
import { finishServerFields, prepareServerFields } from './calls/server-fields.ts';
import { type CheckInput, type CheckLog, type Context, newLog } from './context.ts';
import type { Answer, Host } from './host.ts';
import { isServed } from './judge/classifiers.ts';
import type { Evidence } from './judge/evidence.ts';
import { judgeCheck } from './judge/judge.ts';
import { needsWellFormedBody } from './judge/refusal.ts';
import type { Attempt } from './judge/server-fields.ts';
import { type CheckResult, type Judgement, judgementOf, notSent, skip } from './judgement.ts';
import { nextState } from './learning.ts';
import type { ScenarioSpec } from './metadata.ts';
import { type Credentials, compose, hasSubscriptionKey } from './prepare/compose.ts';
import { expectedText } from './prepare/expected.ts';
import { formsOf, isMeantHarmless, needsAbsence } from './prepare/forms.ts';
import { authorizationOf, type CheckedBearer, lacking, needsToken, scenarioBearer } from './prepare/tokens.ts';
import { excuseOf, runsSuccess } from './selection.ts';
import { holdsBackendCredential } from './settings.ts';
import type { Observation, OperationState } from './state.ts';
import { cleanUp } from './test-data/removal.ts';

// One check, from its plan to its verdict. It has two halves, because in Postman the host sends the request between them.

/** A check whose request is ready to be sent. */
export interface Prepared {
  call: Call;
  log: CheckLog;
  /** What is known of its token. */
  token: Pick<CheckedBearer, 'unconfirmed' | 'sharesRole'> & { expires?: number; opaque?: boolean };
  ownersRecord?: OwnersRecord;
  attempts?: Attempt[];
}

export interface Finished {
  result: CheckResult;
  /** What the operation's next check starts from. */
  known: OperationState;
}

/** For a host that can send the request itself. */
export async function runCheck(host: Host, input: CheckInput): Promise<Finished> {
  const step = await prepareCheck(host, input);
  return 'result' in step ? step : finishCheck(host, input, step, await host.send(step.call.request));
}

/** Checks the set-up, gets the token and the test data, and builds the request. One that could prove nothing is not sent. */
export async function prepareCheck(host: Host, input: CheckInput): Promise<Prepared | Finished> {
  const context = contextOf(host, input, newLog());
  try {
    const prepared = await prepare(context);
    const { check, operation, known } = input;
    // A control has made this very call, and the backend accepted it. It is not made again.
    const made =
      known.accepted && check.scenario === operation.success?.scenario ? known.controls.authorised : undefined;
    if (made) return await conclude(context, prepared, made);
    if (
      isMeantHarmless(prepared.call.form) &&
      (known.accepted === 'unauthorised' || (known.accepted && check.allowed))
    ) {
      notSent(
        'accepted-before',
        'the backend has accepted this write already, although it was meant to change nothing',
        "See the operation's other results.",
      );
    }
    await pace(context);
    return prepared;
  } catch (thrown) {
    return finish(context, judgementOf(thrown));
  }
}

/** Makes the controls, judges the answer, and removes the test data. */
export async function finishCheck(
  host: Host,
  input: CheckInput,
  prepared: Prepared,
  answer: Answer,
): Promise<Finished> {
  const context = contextOf(host, input, prepared.log);
  const { form, values, guessed, request } = prepared.call;
  let seen: Observation = { form, values, guessed, request, answer };
  try {
    seen = await completeCall(context, prepared.call, answer);
    return await conclude(context, prepared, seen);
  } catch (thrown) {
    return finish(context, judgementOf(thrown), seen);
  }
}

/** The result of a check that was never started. */
export function unsentResult({ api, operation, check }: Omit<CheckInput, 'known'>, judgement: Judgement): CheckResult {
  const { verdict, reason, unconfirmed, finding, fix, outcome = 'unknown' } = judgement;
  const expected = expectedText(api.specs[check.scenario] as ScenarioSpec, check, operation);
  return {
    operation: operation.name,
    scenario: check.scenario,
    verdict,
    status: null,
    reason,
    unconfirmed,
    expected,
    finding,
    fix,
    outcome,
  };
}

function contextOf(host: Host, { api, operation, check, known }: CheckInput, log: CheckLog): Context {
  const spec = api.specs[check.scenario] as ScenarioSpec;
  const { settings } = host;
  return { api, operation, check, known, host, spec, log, settings };
}

async function prepare(context: Context): Promise<Prepared> {
  const { operation, check, spec, settings, log } = context;
  refuseUnsendable(context);
  const bearer =
    spec.token && (spec.token.identity || spec.token.tamper || needsToken(operation))
      ? await scenarioBearer(context, spec.token)
      : undefined;
  const credentials: Credentials = {
    target: spec.target,
    credential: spec.credential,
    authorization: bearer
      ? authorizationOf(bearer.token, spec.token?.tamper)
      : spec.token && (await validCredentials(context, spec.target)).authorization,
    forwardedKey: forwardedKey(context),
  };
  const token = {
    unconfirmed: bearer?.unconfirmed ?? [],
    sharesRole: bearer?.sharesRole,
    expires: spec.token?.defect === 'expired' ? undefined : bearer?.claims?.expires,
    opaque: bearer && !bearer.claims,
  };
  if (spec.confirm === 'record-withheld' && bearer)
    return { ...(await preparePeerCall(context, bearer, credentials)), log, token };
  if (spec.confirm === 'field-ignored') return { ...(await prepareServerFields(context, credentials)), log, token };

  // An identity that should be let in works on records of its own, since it may be refused another's.
  const actor = check.allowed || check.expect === 'unknown' ? spec.token?.identity : undefined;
  const forms = formsOf(operation, spec, settings.writes);
  const call = await buildCall(context, forms, {
    credentials,
    authorised: check.allowed === true,
    actor,
    invalidBody: spec.invalidBody,
  });
  if (!call || (call.form === 'refusal-only' && (check.allowed || check.expect === 'unknown')))
    return noHarmlessForm(context);
  if (needsAbsence(operation, call.form)) await requireAbsence(context);
  if (call.form === 'read' && !check.allowed && runsSuccess(context)) await fillCaches(context, call);
  return { call, log, token };
}

function refuseUnsendable(context: Context): void {
  const { host, api, operation, check, spec, settings } = context;
  const excuse = excuseOf(check, host.environments, host.now());
  if (excuse) skip(excuse);
  if (spec.target === 'gateway' && spec.credential !== 'right' && !hasSubscriptionKey(api, host)) {
    skip("The config's gateway.vendor has no subscription key, and subscription_key is not set.");
  }
  if (spec.target === 'backend' && spec.credential === 'right' && !holdsBackendCredential(host, settings)) {
    lacking(
      context,
      "this needs the backend's right credential",
      'Set backend_url, and backend_key or, in "gatefive run", backend_certificate.',
    );
  }
  // Composed once without content, so that a missing variable stops the check before anything is fetched or created.
  compose(context, operation, { values: [], query: [], headers: [] }, spec);
}

function noHarmlessForm({ operation, settings }: Context): never {
  const own =
    operation.write?.ownable && settings.writes === 'none'
      ? 'Set writes=own.'
      : "writes=own needs a record that the run can create: see the config's resources.";
  const remedy = `${own} Or, for this operation in the config, set "send: refusals" or "changesNothing: true", or add a waiver. Or set writes to any where that is safe.`;
  return notSent('no-harmless-form', 'this write has no harmless form, and no resource of its own', remedy, {
    kind: 'send-refusals',
  });
}

async function conclude(
  context: Context,
  prepared: Prepared,
  first: Observation & { created?: string[] },
): Promise<Finished> {
  const { operation, log } = context;
  const { ownersRecord, attempts } = prepared;
  let { call } = prepared;
  let seen = first;
  if (ownersRecord) return finish(context, await finishPeerCall(context, call, ownersRecord, seen.answer), seen);
  if (attempts)
    return finish(context, await finishServerFields(context, call, attempts, seen.answer, first.created), seen);

  for (const body of operation.write?.wellFormed ?? []) {
    if (!(await decide(context, call, needsWellFormedBody(evidenceOf(context, prepared, seen))))) break;
    await requireAbsence(context);
    log.controls.push({
      purpose: 'The same call with a body that was turned away before any check',
      ...exchangeOf(seen),
    });
    call = (await buildCall(context, ['well-formed'], {
      ...call,
      record: call,
      edit: (parts) => ({ ...parts, body }),
    })) as Call;
    seen = await makeCall(context, call);
  }
  const judgement = await decide(context, call, judgeCheck(evidenceOf(context, prepared, seen)));
  if (judgement.verdict !== 'pass') return finish(context, judgement, seen);
  return finish(
    context,
    { ...judgement, unconfirmed: [...prepared.token.unconfirmed, ...judgement.unconfirmed] },
    seen,
  );
}

function evidenceOf(context: Context, { token }: Prepared, { answer, form, guessed, values }: Observation): Evidence {
  const { host, api, operation, check, known, spec, settings } = context;
  const isReal = ({ name, absent }: { name: string; absent?: string }, index: number): boolean =>
    absent !== undefined &&
    values[index] !== absent &&
    (form === 'read' || form === 'valid' || !guessed.includes(name));
  return {
    api,
    operation,
    check,
    known,
    spec,
    settings,
    answer,
    form,
    guessed,
    namesRecord: operation.parameters?.some(isReal),
    canCallDirectly: holdsBackendCredential(host, settings),
    runsSuccess: runsSuccess(context),
    opaqueToken: token.opaque,
    sharesRole: token.sharesRole,
    expiredInFlight: (token.expires ?? Infinity) <= host.now(),
    directControl: check.allowed && spec.token?.identity === undefined ? 'authorisedDirect' : 'direct',
  };
}

async function finish(context: Context, judgement: Judgement, seen?: Observation): Promise<Finished> {
  const { operation, check, spec, log, known } = context;
  await cleanUp(context).catch(() => {});
  // A control of an earlier check is shown again where it carries the verdict.
  const needsRecalled = judgement.verdict !== 'pass' || spec.confirm === 'backend-refused-call';
  const controls = [...(needsRecalled ? recalledControls(context) : []), ...log.controls];
  const wasAcceptedBefore =
    seen !== undefined && seen === known.controls.authorised && isServed(seen.answer, operation);
  const result = Object.assign(unsentResult(context, judgement), {
    status: seen?.answer.status || null,
    expected: expectedText(spec, check, operation, seen?.form),
    mayHaveChanged: wasAcceptedBefore
      ? 'This write was meant to change nothing and was accepted, so data may have changed.'
      : log.mayHaveChanged,
    exchange: seen && exchangeOf(seen),
    controls: controls.length > 0 ? controls : undefined,
  });
  return { result, known: nextState(context, judgement, seen) };
}
