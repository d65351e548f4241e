import { complaintsIn } from '../answers/comparison.ts';
import {
  isNotFound,
  isServed,
  isSuccess,
  namesPart,
  rejectsBody,
  rejectsRequest,
  wireStatus,
} from '../answers/status.ts';
import { type Call, guessedNames, type Id, idsOf, isHarmless, isOnOwnRecords, VALID } from '../draft.ts';
import { fail, inconclusive, type Judgement, pass } from '../judgement.ts';
import type { Expectation } from '../metadata.ts';
import type { Probe } from '../probe.ts';
import { howToWrite } from '../records/aim.ts';
import type { Subject } from './controls.ts';

// A caller who should be let in got past authorisation. Was the call served as it should be?

export function isListed(expect: Expectation, { answer }: Call): boolean {
  // An outcome in the body counts as its status, so that listing 200 does not accept every error.
  return Array.isArray(expect) && expect.includes(isSuccess(answer) ? wireStatus(answer) : answer.status);
}

/** A role's identity may have no record of its own, and be kept only from someone else's. */
export function namesAnothers({ draft }: Call): boolean {
  const { identity } = draft.caller;
  const isAnothers = ({ origin, record, slot }: Id): boolean =>
    !slot.part && origin !== 'made-up' && (origin === 'given' || (record?.creator ?? draft.valuesOf) !== identity);
  return identity !== VALID && idsOf(draft).some(isAnothers);
}

export function letLook(subject: string): Judgement {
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

export function noRealValue(names: string[], title = 'Nothing has the id that was guessed (404).'): Judgement {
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
  const how = statusOnWire ? `${statusOnWire}, and ${status} in the body` : status;
  return fail(`unexpected:${status}`, `The API answered ${what} with ${how}.`, 'backend', remedy);
}
