import { asObject, tryJson } from '../../text/json.ts';
import { isAlike, showsData } from '../answers/comparison.ts';
import { obstacleIn, refusesKey } from '../answers/obstacles.ts';
import {
  isEmpty,
  isLetIn,
  isPage,
  isRedirect,
  isRefusal,
  isServed,
  isSuccess,
  rejectsBody,
  statesOutcome,
  wireStatus,
} from '../answers/status.ts';
import { type Answer, atGateway, type Call, type Caller, type Draft, idsOf, isOnOwnRecords, VALID } from '../draft.ts';
import type { TokenRule } from '../identity/token-rules.ts';
import { doubted, fail, inconclusive, type Judgement, meaning, pass, unlessHalted } from '../judgement.ts';
import { OWN_REQUEST, objection, type Probe } from '../probe.ts';
import { aim, from } from '../records/aim.ts';
import { read, stateOf } from '../records/reading.ts';
import { type Effect, watch } from '../records/watch.ts';
import { perform } from '../records/writing.ts';
import { hasMalformedBody } from '../wire/parts.ts';
import { confirmDirectRefused } from './backend-refusal.ts';
import { anonymous, control, gatewaySays, type Subject, tokenless, validDirect } from './controls.ts';
import { judgeNotRefused } from './not-refused.ts';
import { type CheckedToken, checkedToken, isTakenForForgery } from './tokens.ts';
import { expiredInFlight, restingOnValidCall, validCall } from './valid-call.ts';
import { STILL_REFUSED, wrongStatus } from './wrong-status.ts';

// A call that must be refused, from its token to its verdict. A pass takes the right status, none of the data, no
// effect, and the scenario's own confirmation of who refused and why.

export interface Refusal extends Subject {
  caller: Caller;
  token?: TokenRule;
  /** The caller is a user, who is tried on records of its own where it can have some. */
  usesOwnRecords?: true;
  /** Makes the controls that the confirmation will need, before the check's own request. */
  prepare?(probe: Probe, draft: Draft, token: CheckedToken): Promise<unknown>;
  /** Judges an answer with the expected status. */
  confirm(probe: Probe, call: Call, subject: Subject, token: CheckedToken): Promise<Judgement>;
}

export async function checkRefusal(probe: Probe, refusal: Refusal): Promise<Judgement> {
  const { known, operation } = probe;
  const token = await checkedToken(probe, refusal.caller, refusal.token);
  const valid = await validCall(probe);
  const actor = refusal.usesOwnRecords && refusal.caller.identity;
  let draft = await aim(probe, { caller: refusal.caller, standing: 'tested', actor: actor ?? VALID });
  // A cache that would serve anyone must hold this very address, and not have dropped it since.
  const isCold =
    valid &&
    (probe.host.now() - valid.at > 5000 ||
      String(idsOf(valid.draft).map(({ value }) => value)) !== String(idsOf(draft).map(({ value }) => value)));
  if (!operation.write && isCold)
    await control(probe, 'check', 'A valid read of the same record', () =>
      from(draft, atGateway(draft.valuesOf === actor ? VALID : (draft.valuesOf ?? VALID)), 'allowed'),
    );
  // In Postman a verdict stands beside the last call. A control must not touch a record that is about to be watched.
  if (!operation.write || (!isOnOwnRecords(draft) && draft.body !== 'example'))
    await refusal.prepare?.(probe, draft, token);
  if (draft.caller.target === 'backend' && !isOnOwnRecords(draft)) await validDirect(probe, draft);
  if (known.forwardsKey && draft.caller.target === 'backend')
    draft = { ...draft, caller: { ...draft.caller, forwardedKey: 'right' } };

  const lookAgain = await watch(probe, draft);
  const call = await pastParser(probe, await perform(probe, draft, OWN_REQUEST));
  const { answer } = call;
  if (refusal.layer === 'gateway' && answer.status > 0) known.gatewayStatuses.push(answer.status);
  const effect = isServed(answer, operation) ? undefined : await lookAgain?.(call);
  const breach = breachIn(probe, call, effect, refusal);
  if (breach) return breach;
  const judgement = doubted(
    await judgeStatus(probe, call, refusal, token),
    ...token.unconfirmed,
    /\b[cx]srf/i.test(answer.body) &&
      "The refusal is about a CSRF token. Give each identity its own, with the config's login.headers.",
    (effect === 'unseen' || (!lookAgain && refusal.layer === 'backend' && hasLostRecords(probe))) &&
      'No read could show whether the refused write took effect.',
    effect === 'unchanged' &&
      refusal.layer === 'backend' &&
      valid !== undefined &&
      isOnOwnRecords(valid.draft) &&
      (isServed(valid.answer, operation)
        ? known.showsWrites === false &&
          'No read shows a valid write either, so none could show that this one was stopped.'
        : 'A valid write is not carried out either, so the refusal may not be what stopped this one.'),
  );
  return restingOnValidCall(probe, judgement, call);
}

/** The run stops making records of a kind that stays, or that appears unasked, and then falls back to the harmless form. */
function hasLostRecords(probe: Probe): boolean {
  const { creates, parameters = [], write } = probe.operation;
  const resource = write && (creates ?? parameters.at(-1)?.resource);
  return resource !== undefined && stateOf(probe, resource).closed === true;
}

/** A refusal is none if the write took effect, or if it shows what a valid call shows. */
export function breachIn(
  probe: Probe,
  call: Call,
  effect: Effect | undefined,
  { subject, layer }: Subject,
): Judgement | undefined {
  const { answer, request, draft } = call;
  const status = wireStatus(answer);
  if (isServed(answer, probe.operation) || answer.status === 0) return undefined;
  const served = probe.log.calls.filter(
    (other) => other !== call && other.draft.standing === 'allowed' && isSuccess(other.answer),
  );
  const innocent = {
    sent: `${request.url} ${request.body} ${JSON.stringify(probe.api.roles)}`,
    bodies: gatewaySays(probe),
  };
  const tags = draft.path.flatMap(({ record }) => record?.tag ?? []).filter((tag) => !innocent.sent.includes(tag));
  const isCopy = (other: Call): boolean =>
    !probe.operation.write &&
    other.answer.body === answer.body &&
    answer.body.length >= 20 &&
    !isEmpty(answer) &&
    !isPage(answer);
  if (
    tags.some((tag) => answer.body.includes(tag)) ||
    served.some((other) => isCopy(other) || showsData(answer.body, other.answer.body, innocent))
  ) {
    // Every call of the check that got this answer holds the same data.
    for (const other of probe.log.calls)
      if (!isSuccess(other.answer)) other.answer.carriesData ||= isAlike(other.answer, answer) || undefined;
    const title = `The API answered ${subject} with ${status}, but the answer holds the data that a valid call gets.`;
    const remedy = 'Check that the code stops after it has set the status.';
    return meaning(
      'A caller who is refused reads the data all the same.',
      fail('refusal-shows-data', title, 'backend', remedy),
    );
  }
  if (effect !== 'changed') return undefined;
  const title = `The API answered ${subject} with ${status}, but the write took effect.`;
  return meaning(
    'A caller who is refused changes the data all the same.',
    fail('refusal-took-effect', title, layer, 'Check that the code stops after it has sent the refusal.'),
  );
}

/** Some backends parse a body before they check anything. The call is then sent again, with one that can be parsed. */
async function pastParser(probe: Probe, call: Call): Promise<Call> {
  const { operation, known, check } = probe;
  const { draft, answer } = call;
  const { caller } = draft;
  if (draft.body !== 'unparsable' || !rejectsBody(answer) || String(check.expect).includes(String(answer.status)))
    return call;
  // A valid token gets such a body only where everyone is turned away alike, since a backend could act on it.
  if (caller.credential !== 'right' && !rejectsBody((await anonymous(probe, draft, caller.target))?.answer ?? answer))
    return call;
  const malformed: Draft = { ...draft, body: 'malformed' };
  const next =
    operation.write && hasMalformedBody(operation.write) && !objection(probe, malformed)
      ? malformed
      : await echoed(probe, draft);
  const second = (next && (await unlessHalted(() => perform(probe, next, OWN_REQUEST)))) ?? call;
  // Some validate it first too. A valid body gets past that, and is harmless where the id names nothing.
  const valid: Draft = { ...draft, body: 'valid' };
  const isSafe =
    draft.path.some(({ shown }) => shown === 'absent') && !operation.write?.refusalsOnly && !objection(probe, valid);
  const third = rejectsBody(second.answer) && isSafe ? await perform(probe, valid, OWN_REQUEST) : second;
  if (isRefusal(third.answer)) known.parser = 'first';
  // The controls so far got no further than the parser either.
  if (third !== call) probe.log.controls = {};
  return third;
}

/** What the caller itself is shown at the same address. Another's view, such as of /me, would overwrite the caller's own. */
async function echoed(probe: Probe, draft: Draft): Promise<Draft | undefined> {
  const { readAt, write } = probe.operation;
  if (!readAt || !write?.echoes || draft.caller.tamper) return undefined;
  const shown = await read(probe, readAt, draft.path, { viewer: draft.caller.identity });
  // A field that the read does not show would be reset.
  const isWhole = shown && isSuccess(shown) && write.echoes.every((name) => name in asObject(tryJson(shown.body)));
  return isWhole ? { ...draft, body: 'echo', text: shown.body } : undefined;
}

async function judgeStatus(probe: Probe, call: Call, refusal: Refusal, token: CheckedToken): Promise<Judgement> {
  const { api, check, host, operation } = probe;
  const { answer, draft } = call;
  const { target, credential } = draft.caller;
  const { subject } = refusal;
  const obstacle = obstacleIn(answer, target, api.vendor);
  const testsCredential = target === 'backend' && credential !== 'right';
  if (obstacle && testsCredential && answer.status === 0)
    return (await refusedInSilence(probe, call, refusal)) ?? obstacle;
  // An IP rule or a demand for a certificate is in the way, unless it is the very credential under test.
  const wanted =
    testsCredential && { key: '', ip: 'ip-rule', certificate: 'certificate-wanted' }[host.settings.backendCredential];
  if (obstacle?.finding?.cause === wanted && wanted === 'ip-rule')
    return pass("The backend's IP rule refused the direct call.");
  if (obstacle && obstacle.finding?.cause !== wanted) return obstacle;
  const expired = refusal.token?.defect !== 'expired' && (await expiredInFlight(probe, call));
  if (expired) return expired;
  if (target === 'gateway' && credential === 'right' && isRefusal(answer) && refusesKey(answer, api.vendor)) {
    const title = 'The gateway refused the subscription key, before it saw the token.';
    return inconclusive('key-refused', title, 'setup', "Check subscription_key, and the config's gateway.keyHeader.");
  }

  // A config that allows for a refusal with 200 does not rule out a proper one.
  const isStricter = isRefusal(answer) && Array.isArray(check.expect) && check.expect.every((status) => status < 300);
  if (isStricter || (Array.isArray(check.expect) && check.expect.includes(wireStatus(answer)))) {
    if (!isSuccess(answer) && (!answer.statusOnWire || isRefusal(answer)))
      return { ...(await refusal.confirm(probe, call, refusal, token)), letIn: false };
    // Where the outcome stands in the body, 200 is what a refusal gets too, so it excuses no call that is served.
    const hasOutcomes =
      statesOutcome(answer) || (await tokenless(probe, draft, 'backend'))?.answer.statusOnWire !== undefined;
    if (isSuccess(answer) && !hasOutcomes)
      return pass(
        `The API answered ${subject} with ${answer.status}, as the config expects.`,
        'The call was not refused.',
      );
  }
  if (token.sharesRole && (answer.status === 403 || isLetIn(call, operation))) {
    const title = `The API did not refuse ${subject} as expected, but that token shares a role with the valid one, which may be what gives access.`;
    return inconclusive(
      'shared-role',
      title,
      'setup',
      "List the roles that give access in the config's roles.accepted.",
    );
  }
  if (answer.status === 401 && refusal.token?.holds === 'no-role' && (await isTakenForForgery(probe, call))) {
    const title = `The gateway refused ${subject} with 401, and nothing tells that from its answer to a forgery.`;
    return inconclusive('token-like-forgery', title, 'setup', 'Check that the token is whole, and newly signed.');
  }
  if (isRefusal(answer)) return { ...(await wrongStatus(probe, call, refusal, refusal.usesOwnRecords)), letIn: false };
  if (isRedirect(answer) && !isServed(answer, operation)) {
    const title = `The ${target} redirected ${subject} (${answer.status}), and did not refuse it.`;
    return meaning(
      STILL_REFUSED,
      fail('redirect', title, target, 'An API must refuse with a status. Check for a login page before it.'),
    );
  }
  return judgeNotRefused(probe, call, refusal);
}

/** What a server sends when it has looked at the client's certificate, or missed one. */
const CERTIFICATE_ALERT = /^TLS alert: .*(certificate|unknown ca|access denied|decrypt error)/;
/** Some servers hang up on a wrong certificate without an alert, as a dying one would. */
const HUNG_UP = /^(ECONNRESET|EPIPE|TLS alert: handshake failure)$/;

/** A private backend, or one that wants a certificate, refuses by giving no answer. */
async function refusedInSilence(probe: Probe, call: Call, subject: Subject): Promise<Judgement | undefined> {
  const { settings } = probe.host;
  const { error } = call.answer;
  if (error && settings.backendUnreachable && !error.connected) {
    const doubt = 'A wrong backend_url would look the same. Run this scenario from inside the private network too.';
    return pass(`No connection to the backend could be made (${error.code}), as backend_unreachable expects.`, doubt);
  }
  const isAlert = (answer: Answer | undefined): boolean => CERTIFICATE_ALERT.test(answer?.error?.code ?? '');
  if (settings.backendCredential !== 'certificate' || !(isAlert(call.answer) || HUNG_UP.test(error?.code ?? '')))
    return undefined;
  // A dropped connection counts only if the right certificate is served, or a call with none gets an alert.
  const isRefused =
    isAlert(call.answer) ||
    isLetIn(await validDirect(probe, call.draft), probe.operation) ||
    isAlert((await anonymous(probe, call.draft, 'backend'))?.answer);
  return isRefused ? confirmDirectRefused(probe, call, subject, 'in the TLS handshake') : undefined;
}
