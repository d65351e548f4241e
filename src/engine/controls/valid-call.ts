import { complaintsIn } from '../answers/comparison.ts';
import { gatewayError, mayBeIpFilter, obstacleIn, refusesKey, vendorOf } from '../answers/obstacles.ts';
import {
  isLetIn,
  isNotFound,
  isPage,
  isRedirect,
  isRefusal,
  isServed,
  namesPart,
  rejectsBody,
  rejectsRequest,
  wireStatus,
} from '../answers/status.ts';
import { VENDORS } from '../answers/vendors/vendors.ts';
import { atGateway, type Call, guessedNames, type Id, idsOf, isHarmless, isOnOwnRecords, VALID } from '../draft.ts';
import { hasAuthorisedCaller, identityFor } from '../identity/identities.ts';
import { doubted, fail, inconclusive, type Judgement, orHalted, pass, unlessHalted } from '../judgement.ts';
import type { Expectation } from '../metadata.ts';
import { type Probe, VALID_AT_GATEWAY } from '../probe.ts';
import { aim, harmless, howToWrite } from '../records/aim.ts';
import { watch } from '../records/watch.ts';
import { perform } from '../records/writing.ts';
import { runsSuccess } from '../selection.ts';
import {
  absent,
  direct,
  fromBackend,
  isBackendsAnswer,
  madeValidCall,
  readsAbsent,
  type Subject,
  validDirect,
} from './controls.ts';
import { isGivenToEveryone, pageInFront, routeIsUnknown, somethingInFront } from './in-the-way.ts';

// Is a caller who should be let in, let in? `success` asks that for its own sake, and every refusal rests on it.

export const VALID_CALL: Subject = {
  subject: 'a valid call',
  layer: 'backend',
  remedy: "Check the backend's log for this request.",
};

/** The operation's valid call, made and judged once. It also fills any cache that would serve the wrong caller. */
export async function validCall(probe: Probe): Promise<Call | undefined> {
  const { operation, host, known, log } = probe;
  if (!known.valid && runsSuccess(operation, host) && hasAuthorisedCaller(host, operation)) {
    known.valid = await orHalted(async () => {
      const wanted = { caller: atGateway(VALID), standing: 'allowed' } as const;
      const best = await aim(probe, wanted);
      // A real write to what exists could use up the record that `success` needs.
      const draft =
        (operation.write && best.body === 'example' && (await unlessHalted(() => harmless(probe, wanted)))) || best;
      const lookAgain = await watch(probe, draft);
      const call = await perform(probe, draft, VALID_AT_GATEWAY);
      known.controls[VALID_AT_GATEWAY] = call;
      if (lookAgain && isServed(call.answer, operation)) known.showsWrites = (await lookAgain(call)) === 'changed';
      return judgeAllowed(probe, call, VALID_CALL, operation.success?.expect ?? 'success');
    });
  }
  const call = madeValidCall(probe);
  if (call && !log.calls.includes(call)) log.calls.push(call);
  return call;
}

/** If an operation's valid call was not let in, its refusals prove nothing. A caller who got in stays a failure. */
export function restingOnValidCall(probe: Probe, judgement: Judgement, { answer }: Call): Judgement {
  const { valid } = probe.known;
  if (valid?.letIn) return judgement;
  if (!valid || valid.verdict === 'skipped' || valid.finding?.cause === 'accepted-before') {
    const how = valid
      ? 'No caller who may be let in can be sent to it safely.'
      : 'Run its success scenario too, with the valid identity.';
    return doubted(judgement, `The operation was not shown to serve a valid call. ${how}`);
  }
  // An error that a valid call gets too is no fault of this scenario. Any other is.
  const getsTheSame = answer.status >= 400 && answer.status === madeValidCall(probe)?.answer.status;
  if (
    judgement.verdict !== 'pass' &&
    !(judgement.verdict === 'fail' && (judgement.letIn === false || (getsTheSame && !answer.carriesData)))
  )
    return judgement;
  const title = "The operation's valid call was not shown to pass authorisation, so this answer proves nothing.";
  return inconclusive(
    'no-success',
    title,
    valid.finding?.layer ?? 'setup',
    'Fix what its success scenario reports first.',
  );
}

export function isListed(expect: Expectation, { answer }: Call): boolean {
  // An outcome in the body counts as its status, so that listing 200 does not accept every error.
  return Array.isArray(expect) && expect.includes(answer.status);
}

/** Judges a call that must be let in. `judgeOutcome` says what becomes of one that is. */
export async function judgeAllowed(
  probe: Probe,
  call: Call,
  subject: Subject,
  expect: Expectation,
  judgeOutcome = judgeServed,
): Promise<Judgement> {
  const { operation, api } = probe;
  const { answer } = call;
  const obstacle = obstacleIn(answer, 'gateway', api.vendor) ?? (await expiredInFlight(probe, call));
  if (obstacle) return obstacle;
  if (isRefusal(answer)) return { ...(await judgeRefused(probe, call, subject)), letIn: false };
  if (isRedirect(answer) && !isListed(expect, call) && !isServed(answer, operation)) {
    const title = `The gateway redirected ${subject.subject} (${answer.status}), which the description does not document.`;
    return fail('redirect', title, 'gateway', 'Check base_url, and that no login page stands before the API.');
  }
  const obstructed = await obstruction(probe, call);
  if (obstructed) return obstructed;
  const judgement = judgeOutcome(probe, call, subject, expect);
  return {
    ...judgement,
    letIn: isListed(expect, call) || isLetIn(call, operation) || judgement.verdict === 'pass' || undefined,
  };
}

export async function expiredInFlight(probe: Probe, { answer, draft }: Call): Promise<Judgement | undefined> {
  const identity = isRefusal(answer)
    ? await unlessHalted(() => identityFor(probe, draft.caller, draft.endpoint))
    : undefined;
  if ((identity?.claims?.expires ?? Infinity) > probe.host.now()) return undefined;
  return inconclusive(
    'expired-in-flight',
    'The token expired during the call.',
    'setup',
    'Supply a fresh token, or a client.',
  );
}

function sameCallDirectly(probe: Probe, { draft }: Call): Promise<Call | undefined> {
  return draft.caller.identity === VALID ? validDirect(probe, draft) : direct(probe, draft);
}

/** Whether something answered in the backend's place. */
async function obstruction(probe: Probe, call: Call): Promise<Judgement | undefined> {
  const { status } = call.answer;
  if (status === 404 || status === 405) return routeIsUnknown(probe, call, 'gateway');
  if (status < 500) return pageInFront(probe, call);
  const directCall = await sameCallDirectly(probe, call);
  // A backend that is down, or that serves the same call, did not write this error.
  return directCall?.answer.error?.connected === false || isLetIn(directCall, probe.operation)
    ? gatewayError(status)
    : undefined;
}

async function judgeRefused(probe: Probe, call: Call, { subject }: Subject): Promise<Judgement> {
  const { api } = probe;
  const { answer, draft } = call;
  const keyRefused = `The gateway refused the subscription key of ${subject}.`;
  if (refusesKey(answer, api.vendor))
    return fail('key-refused', keyRefused, 'gateway', "Check subscription_key, and the config's gateway.keyHeader.");
  const vendor = api.vendor ? undefined : vendorOf(answer, ['badKey']);
  if (vendor) {
    const remedy = `The words are those of ${VENDORS[vendor].title}: set "gateway.vendor: ${vendor}" in the config, and check subscription_key.`;
    return fail('key-refused', keyRefused, 'gateway', remedy, {
      kind: 'setting',
      path: ['gateway', 'vendor'],
      value: vendor,
    });
  }
  if (answer.status === 403) return judgeForbidden(probe, call, subject);
  const title = `The API refused ${subject} (401)`;
  if (api.signIn?.token && probe.host.state.usedTokens.size === 0) {
    const remedy = 'The description has the token in another place than Authorization: set token in the config.';
    return fail('refused:401', `${title}.`, 'setup', remedy, {
      kind: 'setting',
      path: ['token'],
      value: api.signIn.token,
    });
  }
  const places = api.keys.gateway.map(({ name }) => name).join(' and ');
  const key = places ? `subscription_key, which was sent as ${places} (the config's gateway.keyHeader), ` : '';
  const identity = await identityFor(probe, draft.caller, draft.endpoint);
  if (identity && !identity.claims) {
    const remedy = `Check ${key}the token. A ready one, such as valid_token, beats the client: it must be whole and current.`;
    return fail('refused:opaque', `${title}, whose token is not a JWT.`, 'setup', remedy);
  }
  const remedy = `Check ${key}the token's audience and roles, and the credential that the gateway gives the backend.`;
  return fail('refused:401', `${title}.`, 'gateway', remedy);
}

/** A 403 may be a firewall's, or about the record, before it is about the caller's role. */
async function judgeForbidden(probe: Probe, call: Call, subject: string): Promise<Judgement> {
  const { operation } = probe;
  const { answer, draft } = call;
  if (operation.access !== 'public' && (await isGivenToEveryone(probe, call))) return somethingInFront(answer);
  const directCall = fromBackend(await sameCallDirectly(probe, call));
  const isBackends = directCall !== undefined && (await isBackendsAnswer(probe, call, directCall));
  if (!isBackends && mayBeIpFilter(answer)) {
    const remedy = "Check the gateway's IP filter, then the roles of the valid identity.";
    return inconclusive('ip-rule', 'A valid call got the bare 403 of an IP filter.', 'network', remedy);
  }
  if (!isBackends && isPage(answer)) {
    const title = 'A valid call got a web page with 403, most likely from a firewall before the API.';
    return inconclusive(
      'firewall',
      title,
      'network',
      "Let the tester's address or an extra header through the firewall.",
    );
  }
  if (
    directCall &&
    isLetIn(directCall, operation) &&
    directCall.answer.status !== 404 &&
    directCall.draft.body === draft.body &&
    isOnOwnRecords(directCall.draft) === isOnOwnRecords(draft) &&
    !rejectsBody(directCall.answer)
  ) {
    const title = `The gateway's answer to ${subject} is 403, although the backend lets the same token in.`;
    return fail(
      'refused:403:gateway',
      title,
      'gateway',
      "Check the gateway's policies, and the credential that it gives the backend.",
    );
  }
  const ids = idsOf(draft);
  if (
    ids.some(({ origin }) => origin === 'made-up') &&
    ((await readsAbsent(probe, draft))?.answer.status ?? 403) === 403
  ) {
    const title =
      'The API answers 403 for the made-up id, as it may for any that names nothing, so the harmless form cannot show that the caller is let in.';
    return inconclusive('absent-id-forbidden', title, 'setup', `${howToWrite(probe)} Check the identity's roles too.`);
  }
  if (namesAnothers(call)) {
    if (isLetIn(await absent(probe, draft, 'same'), operation)) return letLook(subject);
    if (
      (await absent(probe, draft, 'valid'))?.answer.status === 403 ||
      (await readsAbsent(probe, draft))?.answer.status === 403
    )
      return noRealValue(
        [],
        `The API answers 403 for a record that is not the caller's, and ${subject} has none of its own.`,
      );
  }
  const borrowed = ids.filter(
    ({ origin, slot }) => operation.write?.effect === 'create' && origin === 'found' && slot.part === 'reference',
  );
  if (borrowed.length > 0) {
    const names = borrowed.map(({ slot }) => slot.name).join(', ');
    const title = `The API answers 403, and the caller may have no right to the record that was found for ${names}.`;
    return inconclusive(
      'reference-forbidden',
      title,
      'setup',
      "Give one of its own under the operation's body in the config.",
    );
  }
  const guessed = guessedNames(draft);
  if (!operation.write && guessed.length > 0)
    return noRealValue(guessed, "The example's id names a record that the caller may not see, or nothing (403).");
  const remedy =
    'Check which role the operation requires, that the identity holds it, and that the feature is switched on.';
  return fail('refused:403', `The ${isBackends ? 'backend' : 'API'} refused ${subject} (403).`, 'backend', remedy);
}

/** A role's identity may have no record of its own, and be kept only from someone else's. */
function namesAnothers({ draft }: Call): boolean {
  const { identity } = draft.caller;
  const isAnothers = ({ origin, record, slot }: Id): boolean =>
    !slot.part && origin !== 'made-up' && (record?.creator ?? draft.valuesOf) !== identity;
  return identity !== VALID && idsOf(draft).some(isAnothers);
}

function letLook(subject: string): Judgement {
  const doubt =
    "It was kept from a record that is not its own. Give the role's identity a record, or set writes to own.";
  return pass(`The API let ${subject} look for a record.`, doubt);
}

/** Judges an answer from past authorisation. */
export function judgeServed(probe: Probe, call: Call, subject: Subject, expect: Expectation): Judgement {
  if (isHarmless(call)) return judgeHarmless(probe, call, subject, expect);
  const { operation } = probe;
  const { answer, draft } = call;
  const { status } = answer;
  if (isListed(expect, call) || (expect === 'success' && isServed(answer, operation)))
    return pass(`The backend served ${subject.subject} (${status}).`);
  if (status === 404 && namesAnothers(call)) return letLook(subject.subject);
  const guessed = guessedNames(draft);
  const complaints = complaintsOf(probe, call);
  // The run's record is new and its values are made up, so the backend may well turn the write down.
  if (
    operation.write &&
    isOnOwnRecords(draft) &&
    (rejectsRequest(answer) ||
      status === 404 ||
      (status === 500 && idsOf(draft).some(({ origin }) => origin === 'made-up')))
  ) {
    const altered = operation.write.altered?.join(', ');
    const why =
      rejectsBody(answer) || status !== 409
        ? `the values that were made up${altered ? ` for ${altered}` : ''}`
        : 'a record that is new';
    const doubt = `No real write was shown: the backend may have rejected ${why}.${complaints} Give values under the operation's body in the config.`;
    return pass(`The write passed authorisation (${status}).`, doubt);
  }
  if (status === 404 && guessed.length > 0) return noRealValue(guessed);
  if (status === 404 && namesPart(call))
    return noRealValue(
      draft.path.slice(-1).map(({ slot }) => slot.name),
      'The record that was found has no such part (404).',
    );
  if (status < 400 || status >= 500) return unexpected(call, subject, subject.remedy);
  const judgement = unexpected(
    call,
    subject,
    `Give values that it accepts under the operation's parameters and body in the config.${complaints}`,
  );
  return guessed.length > 0 ? { ...judgement, fix: { kind: 'parameter', names: guessed } } : judgement;
}

function complaintsOf({ operation: { write, query = [], parameters = [] } }: Probe, { answer, request }: Call): string {
  const sent = Array.from(request.body?.matchAll(/"([\w.-]{1,60})":/g) ?? [], ([, name = '']) => name);
  const names = [...sent, ...Object.keys(write?.extras ?? {}), ...[...query, ...parameters].map(({ name }) => name)];
  const fields = rejectsBody(answer) ? complaintsIn(answer, [...new Set(names)]) : [];
  return fields.length > 0 ? ` It complained of ${fields.join(', ')}.` : '';
}

function judgeHarmless(probe: Probe, call: Call, subject: Subject, expect: Expectation): Judgement {
  const { operation, known } = probe;
  const { answer, draft } = call;
  const { status } = answer;
  const guessed = guessedNames(draft);
  const doubt = `No real write was shown. ${howToWrite(probe)}`;
  if (known.parser === 'first' && rejectsBody(answer))
    return pass(
      `The backend rejected the harmless form (${status}), as it does before any check.`,
      `The caller was not shown to be let in. ${doubt}`,
    );
  if (
    isServed(answer, operation) &&
    known.accepted &&
    (operation.write?.effect === 'create' || operation.write?.createsAtId)
  ) {
    const title = `The backend accepted a body that cannot be parsed (${status}), so this write has no harmless form.`;
    return inconclusive(
      'harmless-accepted',
      title,
      'backend',
      `Have it answer 400, and see what it stored. ${howToWrite(probe)}`,
    );
  }
  if (
    isServed(answer, operation) ||
    isListed(expect, call) ||
    rejectsRequest(answer) ||
    (isNotFound(answer) && guessed.length > 0)
  )
    return pass(`The harmless form passed authorisation (${status}).`, doubt);
  if (status === 404) return noRealValue((operation.parameters ?? []).map(({ name }) => name));
  if (status === 500 && draft.body === 'unparsable') {
    const title = 'The backend answered a body that cannot be parsed with 500, so the harmless form shows nothing.';
    return inconclusive('crashed-on-harmless', title, 'backend', `Have it answer 400. ${howToWrite(probe)}`);
  }
  return unexpected(
    call,
    subject,
    `It must answer a made-up id with 404, and a body that cannot be parsed with 400. ${subject.remedy}`,
  );
}

function noRealValue(names: string[], title = 'Nothing has the id that was guessed (404).'): Judgement {
  const remedy =
    "Give a value that exists under the config's parameters, or let the run create the record (writes=own).";
  return inconclusive(
    'guessed-id',
    title,
    'setup',
    remedy,
    names.length > 0 ? { kind: 'parameter', names } : undefined,
  );
}

export function unexpected(call: Call, { subject }: Subject, remedy: string): Judgement {
  const { status, statusOnWire } = call.answer;
  const what = isHarmless(call) ? `the harmless form of ${subject}` : subject;
  const how = statusOnWire ? `${wireStatus(call.answer)}, and an error (${status}) in the body` : status;
  return fail(`unexpected:${status}`, `The API answered ${what} with ${how}.`, 'backend', remedy);
}
