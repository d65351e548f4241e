import { complaintsIn } from '../answers/comparison.ts';
import { isServed, isSuccess, rejectsBody } from '../answers/status.ts';
import { type Call, type Draft, isOnOwnRecords, type OwnRecord, VALID } from '../draft.ts';
import type { JsonFields } from '../metadata.ts';
import { isToOperation, objection, type Probe, sendDraft } from '../probe.ts';
import { newTag } from '../wire/fill.ts';
import { adopt, parentsOf, taggedAddress } from './adoption.ts';
import { afterAction, afterOtherWrite, listedIds, mayHaveActed, targetsOf } from './effects.ts';
import { noteGone, notePending } from './leftovers.ts';
import { asCallerSees } from './made-up.ts';
import { stateOf, viewOf } from './reading.ts';

// Sends a request, and keeps the account of what it did. Scenarios send nothing in any other way.

/** A made-up value, such as a phone number, may be rejected by chance. */
const TRIES_WITH_NEW_VALUES = 4;

/** Sends a draft. A valid call that is rejected is tried again with what the backend seems to want. */
export async function perform(probe: Probe, draft: Draft, purpose?: string): Promise<Call> {
  const { endpoint } = draft;
  const { write } = endpoint;
  if (!write) return performRead(probe, draft, purpose);
  const name = `${endpoint.method} ${endpoint.basePath}${endpoint.path}`;
  const { neededFields } = probe.host.state;
  const sendWith = (fields?: JsonFields): Promise<Call> =>
    performWrite(probe, { ...draft, fields: { ...fields, ...draft.fields } }, purpose);
  let call = await sendWith(neededFields[name]);
  const isPlain = draft.body === 'valid' && draft.standing === 'allowed' && isOnOwnRecords(draft);
  if (!isPlain || !rejectsBody(call.answer)) return call;

  const extras = write.extras ?? {};
  if (!neededFields[name] && Object.keys(extras).length > 0 && !draft.isTrial) {
    const asked = complaintsIn(call.answer, Object.keys(extras));
    const fields =
      asked.length > 0 ? Object.fromEntries(asked.map((field) => [field, extras[field] as string])) : extras;
    call = await sendWith(fields);
    // A backend that names one missing field at a time is given them all.
    const all = rejectsBody(call.answer) && fields !== extras ? extras : fields;
    if (all !== fields) call = await sendWith(all);
    if (!rejectsBody(call.answer)) neededFields[name] = all;
  }
  const isChancy = /\{\{\$(digits|letters|capitals)/.test(
    JSON.stringify([write.fields, write.body, neededFields[name]]),
  );
  for (let tries = 0; isChancy && !draft.isTrial && tries < TRIES_WITH_NEW_VALUES && rejectsBody(call.answer); tries++)
    call = await sendWith(neededFields[name]);
  return call;
}

/** An optional parameter's example may be a placeholder, such as `{"<field>": ...}`. */
async function performRead(probe: Probe, draft: Draft, purpose?: string): Promise<Call> {
  const { known, operation } = probe;
  const { withoutOptional = isToOperation(operation, draft) ? known.withoutOptional : undefined } = draft;
  const call = await sendDraft(probe, { ...draft, withoutOptional }, purpose);
  const isRejected = rejectsBody(call.answer) || call.answer.status === 500 || call.answer.status === 403;
  if (!isRejected || withoutOptional || draft.standing !== 'allowed' || draft.isTrial || !draft.endpoint.optional)
    return call;
  const bare = await sendDraft(probe, { ...draft, withoutOptional: true }, purpose);
  if (isServed(bare.answer, operation)) known.withoutOptional = true;
  return bare;
}

async function performWrite(probe: Probe, draft: Draft, purpose?: string): Promise<Call> {
  const { host, log, operation, known } = probe;
  const { creates, endpoint } = draft;
  const tag = newTag(host);
  const isSafe = objection(probe, draft) === undefined;
  let before: string[] | undefined;
  if (isSafe && creates && !stateOf(probe, creates).makesNew) {
    const viewer = draft.standing === 'allowed' ? draft.caller.identity : VALID;
    before = await listedIds(probe, creates, parentsOf({ draft }, creates), viewer);
  }
  if (
    isSafe &&
    !creates &&
    endpoint.write?.effect === 'create' &&
    draft.body !== 'example' &&
    !draft.path.some(({ origin }) => origin === 'made-up')
  )
    known.listedBefore ??= await listedIds(probe, operation.creates, draft.path, VALID);
  const pending = isSafe && creates ? `${taggedAddress(probe, { draft, tag })}, if it was made` : undefined;
  if (pending) notePending(probe, pending);
  log.tags.push(tag);

  const call = await sendWithEtag(probe, draft, purpose, tag).catch((thrown) => {
    if (pending) noteGone(probe, pending);
    throw thrown;
  });
  const mayHaveWritten = isSuccess(call.answer) || mayHaveActed(probe, call);
  const targets = endpoint.write?.effect === 'create' ? [] : targetsOf(call);
  for (const record of targets) record.written = true;
  if (mayHaveWritten && endpoint.write?.effect === 'remove' && targets.length > 0)
    (targets.at(-1) as OwnRecord).removed = true;
  if (mayHaveWritten && endpoint.write?.leaves === 'hidden') for (const record of targets) record.mayBeHidden = true;

  // The looking is put off until it is needed, so that in Postman a verdict can stand beside this very call.
  let made: Promise<OwnRecord | undefined> | undefined;
  const look = async (): Promise<OwnRecord | undefined> => {
    if (!creates) return endpoint.write?.effect === 'action' ? afterAction(probe, call) : undefined;
    const record = await adopt(probe, call, creates, before);
    if (pending) noteGone(probe, pending);
    return record;
  };
  if (isOnOwnRecords(draft)) log.aftermaths.set(call, () => (made ??= look()));
  else await afterOtherWrite(probe, call);
  return call;
}

/** A backend may want If-Match without saying so in its description. With its 428 it has done nothing yet. */
export async function sendWithEtag(probe: Probe, planned: Draft, purpose?: string, tag?: string): Promise<Call> {
  const draft = await asCallerSees(probe, planned);
  const record = targetsOf({ draft }).at(-1);
  const withEtag = async (): Promise<Draft> => {
    if (record?.written) await viewOf(probe, record);
    return record?.etag ? { ...draft, headers: [...(draft.headers ?? []), ['If-Match', record.etag]] } : draft;
  };
  const documents = draft.endpoint.write?.ifMatch;
  const call = await sendDraft(probe, documents ? await withEtag() : draft, purpose, tag);
  return call.answer.status === 428 && record && !documents ? sendDraft(probe, await withEtag(), purpose, tag) : call;
}

/** The record that a write made, once that has been found out. */
export function madeBy({ log }: Probe, call: Call): Promise<OwnRecord | undefined> {
  return log.aftermaths.get(call)?.() ?? Promise.resolve(undefined);
}
