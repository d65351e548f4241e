import { fail, inconclusive, type Judgement, pass } from '../judgement.ts';
import { isMeantHarmless } from '../prepare/forms.ts';
import { VENDORS } from '../vendors/vendors.ts';
import {
  gatewayError,
  isNotFound,
  isPage,
  isRedirect,
  isRefusal,
  isServed,
  mayBeIpFilter,
  passedAuthorisation,
  refusesKey,
  rejectsBody,
  rejectsRequest,
  vendorOf,
} from './classifiers.ts';
import type { Deciding, Evidence } from './evidence.ts';
import {
  fromBackend,
  howToWrite,
  isBackendsAnswer,
  isGivenToEveryone,
  pageInFront,
  routeIsUnknown,
  somethingInFront,
} from './questions.ts';

/** Judges a call that must pass authorisation. */
export function* judgeAllowed(evidence: Evidence): Deciding<Judgement> {
  const { answer, check, operation, spec, form } = evidence;
  const { status } = answer;
  const isListed = Array.isArray(check.expect) && check.expect.includes(status);
  if (isRefusal(answer)) return { ...(yield* judgeRefused(evidence)), outcome: 'refused' };
  if (isRedirect(answer) && !isListed && !isServed(answer, operation)) {
    const title = `The gateway redirected ${spec.subject} (${status}), which the description does not document.`;
    return fail('redirect', title, 'gateway', 'Check base_url, and that no login page stands before the API.');
  }
  const obstructed = yield* obstruction(evidence);
  if (obstructed) return obstructed;
  const judgement = spec.invalidBody
    ? judgeInvalidBody(evidence, isListed)
    : isMeantHarmless(form)
      ? judgeHarmless(evidence, isListed)
      : judgeReal(evidence, isListed);
  return { ...judgement, outcome: isListed || passedAuthorisation(evidence, operation) ? 'allowed' : 'unknown' };
}

/** Whether something answered in the backend's place. */
function* obstruction(evidence: Evidence): Deciding<Judgement | undefined> {
  const { answer, operation } = evidence;
  if (answer.status === 404 || answer.status === 405) return yield* routeIsUnknown(evidence, 'gateway');
  if (answer.status < 500) return yield* pageInFront(evidence);
  const direct = yield evidence.directControl;
  // A backend that is down, or that serves the same call, did not write this error.
  const isDown = direct?.answer.error?.connected === false;
  return isDown || passedAuthorisation(direct, operation) ? gatewayError(answer.status) : undefined;
}

function* judgeRefused(evidence: Evidence): Deciding<Judgement> {
  const { answer, api, spec } = evidence;
  const subject = spec.invalidBody ? 'a valid token' : spec.subject;
  const keyRefused = `The gateway refused the subscription key of ${subject}.`;
  if (refusesKey(answer, api.vendor)) {
    return fail('key-refused', keyRefused, 'gateway', "Check subscription_key, and the config's gateway.keyHeader.");
  }
  const vendor = api.vendor ? undefined : vendorOf(answer, ['badKey']);
  if (vendor) {
    const remedy = `The words are those of ${VENDORS[vendor].title}: set "gateway.vendor: ${vendor}" in the config, and check subscription_key.`;
    return fail('key-refused', keyRefused, 'gateway', remedy, {
      kind: 'setting',
      path: ['gateway', 'vendor'],
      value: vendor,
    });
  }
  if (answer.status === 403) return yield* judgeForbidden(evidence, subject);
  const places = api.keys.gateway.map(({ name }) => name).join(' and ');
  const key = places ? `subscription_key, which was sent as ${places} (the config's gateway.keyHeader), ` : '';
  if (evidence.opaqueToken) {
    const remedy = `Check ${key}the token. A ready one, such as valid_token, beats the client: it must be whole and current.`;
    return fail('refused:opaque', `The API refused ${subject} (401), whose token is not a JWT.`, 'setup', remedy);
  }
  const remedy = `Check ${key}the token's audience and roles, and the credential that the gateway gives the backend.`;
  return fail('refused:401', `The API refused ${subject} (401).`, 'gateway', remedy);
}

/** A 403 may be a firewall's, or about the record, before it is about the caller's role. */
function* judgeForbidden(evidence: Evidence, subject: string): Deciding<Judgement> {
  const { answer, operation, spec, guessed } = evidence;
  if (operation.access !== 'public' && (yield* isGivenToEveryone(evidence))) return somethingInFront(answer);
  const direct = fromBackend(yield evidence.directControl);
  const isBackends = direct !== undefined && (yield* isBackendsAnswer(evidence, direct));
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
  if (passedAuthorisation(direct, operation) && direct?.form === evidence.form && !rejectsBody(direct.answer)) {
    const title = `The gateway's answer to ${subject} is 403, although the backend lets the same token in.`;
    return fail(
      'refused:403:gateway',
      title,
      'gateway',
      "Check the gateway's policies, and the credential that it gives the backend.",
    );
  }
  if (isMeantHarmless(evidence.form) && guessed.length > 0 && (yield 'absenceRead')?.answer.status === 403) {
    const title =
      'The API answers 403 for the made-up id, to a read as well, so the harmless form cannot show that the caller is let in.';
    return inconclusive(
      'absent-id-forbidden',
      title,
      'setup',
      `${howToWrite(evidence)} Check the identity's roles too.`,
    );
  }
  // A role's identity may have no record of its own, and be refused only someone else's.
  if (
    spec.confirm === 'either-refused-role' &&
    evidence.namesRecord &&
    passedAuthorisation(yield 'absent', operation)
  ) {
    const doubt =
      "It was refused a record that is not its own. Give the role's identity a record, or set writes to own.";
    return pass(`The API let ${subject} look for a record.`, doubt);
  }
  if (evidence.form === 'read' && guessed.length > 0 && (yield 'absent')?.answer.status !== 403) {
    return noRealValue(guessed, "The example's id names a record that the caller may not see (403).");
  }
  const remedy =
    'Check which role the operation requires, that the identity holds it, and that the feature is switched on.';
  return fail('refused:403', `The ${isBackends ? 'backend' : 'API'} refused ${subject} (403).`, 'backend', remedy);
}

function judgeHarmless(evidence: Evidence, isListed: boolean): Judgement {
  const { answer, operation, guessed } = evidence;
  const { status } = answer;
  const isAccepted = isServed(answer, operation);
  if (isAccepted && !operation.write?.harmlessById) {
    const title = `The backend accepted a body that cannot be parsed (${status}), although its description requires one.`;
    return fail(
      'harmless-accepted',
      title,
      'backend',
      'Check that it reads and validates its input, and what it stored.',
    );
  }
  if (!isAccepted && !isListed && !rejectsRequest(answer) && !(isNotFound(answer) && guessed.length > 0)) {
    if (status === 404) return noRealValue((operation.parameters ?? []).map(({ name }) => name));
    if (status === 500 && operation.write?.wellFormed && guessed.length === 0) {
      const title = 'The backend answered a body that cannot be parsed with 500, so the harmless form shows nothing.';
      return inconclusive('crashed-on-harmless', title, 'backend', `Have it answer 400. ${howToWrite(evidence)}`);
    }
    return unexpected(
      evidence,
      `It must answer a made-up id with 404, and a body that cannot be parsed with 400. ${evidence.spec.remedy}`,
    );
  }
  const doubt = `No real write was shown. ${howToWrite(evidence)}`;
  return evidence.known.parsesFirst && rejectsBody(answer)
    ? pass(
        `The backend rejected the harmless form (${status}), as it does before any check.`,
        `The caller was not shown to be let in. ${doubt}`,
      )
    : pass(`The harmless form passed authorisation (${status}).`, doubt);
}

function judgeInvalidBody(evidence: Evidence, isListed: boolean): Judgement {
  const { answer, form, guessed, spec, operation } = evidence;
  const notShown = `The body was not shown to be validated. ${howToWrite(evidence)}`;
  if (form === 'harmless' && operation.write?.wellFormed && rejectsBody(answer))
    return pass(`The backend rejected a body that cannot be parsed (${answer.status}).`, notShown);
  if (isListed) return pass(`The backend rejected ${spec.subject} (${answer.status}).`);
  if (guessed.length > 0 && (isNotFound(answer) || (isServed(answer, operation) && operation.write?.harmlessById))) {
    return pass(`The backend looked for the made-up id first (${answer.status}).`, notShown);
  }
  if (!isServed(answer, operation)) return unexpected(evidence, spec.remedy);
  return fail('accepted', `The backend accepted ${spec.subject} (${answer.status}).`, 'backend', spec.remedy);
}

function judgeReal(evidence: Evidence, isListed: boolean): Judgement {
  const { answer, check, guessed, operation, spec, form } = evidence;
  if (isListed || (check.expect === 'success' && isServed(answer, operation))) {
    return pass(`The backend served ${spec.subject} (${answer.status}).`);
  }
  if (answer.status === 404 && guessed.length > 0) return noRealValue(guessed);
  const altered = form === 'own' ? operation.own?.altered : undefined;
  if (altered && (rejectsRequest(answer) || answer.status === 404)) {
    const doubt = `No real write was shown: the backend may have rejected the values that were made up for ${altered.join(', ')}. Give them under the operation's body in the config.`;
    return pass(`The write passed authorisation (${answer.status}).`, doubt);
  }
  const isAboutValues = answer.status >= 400 && answer.status < 500;
  const judgement = unexpected(
    evidence,
    isAboutValues
      ? "Give values that it accepts under the operation's parameters and body in the config."
      : spec.remedy,
  );
  return isAboutValues && guessed.length > 0 ? { ...judgement, fix: { kind: 'parameter', names: guessed } } : judgement;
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

function unexpected({ answer: { status }, spec, form }: Evidence, remedy: string): Judgement {
  const subject = form === 'harmless' ? `the harmless form of ${spec.subject}` : spec.subject;
  return fail(`unexpected:${status}`, `The API answered ${subject} with ${status}.`, 'backend', remedy);
}
