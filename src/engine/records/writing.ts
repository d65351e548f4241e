import { complaintsIn } from '../answers/comparison.ts';
import { isServed, rejectsBody } from '../answers/status.ts';
import { type Call, type Draft, isOnOwnRecords, type OwnRecord, VALID } from '../draft.ts';
import type { Write } from '../metadata.ts';
import { isToOperation, objection, type Probe, sendDraft } from '../probe.ts';
import { newTag } from '../wire/fill.ts';
import { adopt, parentsOf, taggedAddress } from './adoption.ts';
import {
  afterAction,
  afterOtherWrite,
  listedIds,
  mayHaveActed,
  subjectsOf,
  targetsOf,
  wasCarriedOut,
} from './effects.ts';
import { noteGone, notePending } from './leftovers.ts';
import { asCallerSees } from './made-up.ts';
import { eventually, stateOf, viewOf } from './reading.ts';

// Sends a request, and keeps the account of what it did. Scenarios send nothing in any other way.

type Addition = Pick<Draft, 'fields' | 'text'>;

/** A made-up value, such as a phone number, may be rejected by chance. */
const TRIES_WITH_NEW_VALUES = 4;

/** Sends a draft. A valid call that is rejected is tried again with what the backend seems to want. */
export async function perform(probe: Probe, draft: Draft, purpose?: string): Promise<Call> {
  const { endpoint } = draft;
  const { write } = endpoint;
  if (!write) return performRead(probe, draft, purpose);
  const name = `${endpoint.method} ${endpoint.basePath}${endpoint.path}`;
  const { additions } = probe.host.state;
  const sendWith = ({ fields, text }: Addition = {}): Promise<Call> =>
    performWrite(probe, { ...draft, text: draft.text ?? text, fields: { ...fields, ...draft.fields } }, purpose);
  let call = await sendWith(additions[name]);
  if (draft.body !== 'valid' || draft.standing !== 'allowed' || draft.isTrial || !isOnOwnRecords(draft)) return call;

  for (const addition of additions[name] || !rejectsBody(call.answer) ? [] : additionsTo(write, call)) {
    call = await sendWith(addition);
    if (rejectsBody(call.answer)) continue;
    additions[name] = addition;
    break;
  }
  const isChancy = /\{\{\$(digits|letters|capitals)/.test(JSON.stringify([write.fields, write.body, additions[name]]));
  for (let tries = 0; isChancy && tries < TRIES_WITH_NEW_VALUES && rejectsBody(call.answer); tries++)
    call = await sendWith(additions[name]);
  return call;
}

/** The optional fields to try: those that the backend complained of, then those with a plain value, then all. */
function additionsTo({ extras = {}, fullerBodies }: Write, { answer }: Call): Addition[] {
  const names = Object.keys(extras);
  const asked = complaintsIn(answer, names);
  const plain = names.filter((name) => asked.includes(name) || !extras[name]?.includes('{{$'));
  return (
    fullerBodies?.map((text) => ({ text })) ??
    [asked, plain, names]
      .filter((some, index, all) => some.length > (all[index - 1]?.length ?? 0))
      .map((some) => ({ fields: Object.fromEntries(some.map((name) => [name, extras[name] as string])) }))
  );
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
  const mayHaveWritten = wasCarriedOut(probe, call) || mayHaveActed(probe, call);
  const targets = endpoint.write?.effect === 'create' ? [] : subjectsOf(call);
  for (const record of targets) record.writes = [...(record.writes ?? []), draft];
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
  const sendWithEtagOf = ({ etag }: Partial<OwnRecord> = {}): Promise<Call> =>
    sendDraft(
      probe,
      etag ? { ...draft, headers: [...(draft.headers ?? []), ['If-Match', etag]] } : draft,
      purpose,
      tag,
    );
  // A refusal would hide a 428, and with it that the write had no chance to act.
  const sendsEtag =
    draft.endpoint.write?.ifMatch ||
    (record && (draft.standing !== 'allowed' || draft.caller.identity !== record.creator));
  if (sendsEtag && record?.writes) await viewOf(probe, record);
  let call = await sendWithEtagOf(sendsEtag ? record : undefined);
  if (call.answer.status === 428 && record?.etag && !sendsEtag) call = await sendWithEtagOf(record);
  if (call.answer.status !== 412 || !record?.etag) return call;
  // The ETag is from before the last write, which reads may lag behind.
  const stale = record.etag;
  await eventually(
    probe,
    record.resource,
    async () => ((await viewOf(probe, record)) && record.etag !== stale) || undefined,
    5,
  );
  return record.etag === stale ? call : sendWithEtagOf(record);
}

/** The record that a write made, once that has been found out. */
export function madeBy({ log }: Probe, call: Call): Promise<OwnRecord | undefined> {
  return log.aftermaths.get(call)?.() ?? Promise.resolve(undefined);
}
