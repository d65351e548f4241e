import type { Json } from '../../text/json.ts';
import { differences, fieldOf } from '../answers/comparison.ts';
import { isSomeoneElses } from '../answers/creation.ts';
import { ANY_TAG, candidatesOf, recordId, recordsIn, showsTag } from '../answers/ids.ts';
import { obstacleIn } from '../answers/obstacles.ts';
import { isNotFound, isRefusal, isSuccess, rejectsRequest } from '../answers/status.ts';
import { type Answer, atGateway, type Draft, type Id, NOBODY, type OwnRecord, VALID } from '../draft.ts';
import { authorisedIdentity, identityFor, identityOf, needsToken } from '../identity/identities.ts';
import { mayCall } from '../identity/token-rules.ts';
import { unlessHalted } from '../judgement.ts';
import type { Endpoint, Resource } from '../metadata.ts';
import { objection, type Probe, sendDraft } from '../probe.ts';
import { noteNested } from './effects.ts';
import { addressOf, noteChange, noteGone, noteLeft } from './leftovers.ts';
import { madeUpId, presenceAt } from './made-up.ts';
import { eventually, listedView, patienceAfter, read, readList, stateOf, viewOf } from './reading.ts';
import { sendWithEtag } from './writing.ts';

// Removes the run's records, and looks whether they are gone. Nothing is created before that is shown to be possible.

function removalDraft(endpoint: Endpoint, path: Id[], identity: string, valuesOf: string): Draft {
  const ids = (endpoint.slots ?? []).map((slot): Id | undefined =>
    slot.optional ? undefined : { value: slot.absent ?? slot.value, origin: slot.absent ? 'made-up' : 'example', slot },
  );
  return { endpoint, caller: atGateway(identity), standing: 'allowed', path, ids, body: 'valid', valuesOf };
}

/** Whether an identity was shown able to remove what it creates below these parents. */
export async function isRemovable(probe: Probe, resource: Resource, parents: Id[], identity: string): Promise<boolean> {
  const { remove } = resource;
  const state = stateOf(probe, resource);
  const own: Id = { value: '1', origin: 'own', slot: { in: 'path', name: 'id' } };
  if (!remove || state.closed || objection(probe, removalDraft(remove, [...parents, own], VALID, identity)))
    return false;
  if (state.removable[identity] !== undefined) return state.removable[identity];
  // A backend that looks for the record first answers 404 to a caller who may not remove it, too.
  if (remove.roles && !remove.rolesAreScopes && !(await mayCallAs(probe, remove, identity))) return false;
  const trial = await tryRemoval(probe, resource, parents, identity);
  // An outage says nothing, so the next check asks again.
  if (trial === 'unanswered') return false;
  state.removable[identity] =
    trial === 'works' || (trial === 'unclear' && (await holdsRoleFor(probe, remove, identity)));
  return state.removable[identity];
}

async function mayCallAs(probe: Probe, endpoint: Endpoint, identity: string): Promise<boolean> {
  const held = await unlessHalted(() => identityFor(probe, atGateway(identity), endpoint));
  return held !== undefined && mayCall(held.claims, { roles: probe.api.roles, endpoint });
}

/** By the operation's roles, or else by holding all that the authorised caller does. */
async function holdsRoleFor(probe: Probe, endpoint: Endpoint, identity: string): Promise<boolean> {
  if (identity === VALID) return true;
  const { claims } = await identityOf(probe, identity);
  const valid = endpoint.roles ? claims : (await unlessHalted(() => authorisedIdentity(probe, endpoint)))?.claims;
  return claims !== undefined && (valid?.roles.every((role) => claims.roles.includes(role)) ?? false);
}

/** Tries the removal on a made-up id. A backend that answers 403 for what does not exist leaves it `unclear`. */
async function tryRemoval(
  probe: Probe,
  resource: Resource,
  parents: Id[],
  identity: string,
): Promise<'works' | 'unclear' | 'fails' | 'unanswered'> {
  const remove = resource.remove as Endpoint;
  const id = await madeUpId(
    probe,
    { in: 'path', name: 'id', value: '', absent: resource.absent, shapeless: resource.shapeless, resource },
    parents,
  );
  if (!id) return 'unclear';
  const path = [...parents, id];
  id.shown = await presenceAt(probe, resource.read, path);
  const answerTo = async (caller: string): Promise<Answer | undefined> => {
    const draft = removalDraft(remove, path, caller, identity);
    return (
      await unlessHalted(() => sendDraft(probe, { ...draft, standing: caller === NOBODY ? 'control' : 'allowed' }))
    )?.answer;
  };
  const answer = await answerTo(identity);
  if (!answer) return 'fails';
  if (obstacleIn(answer, 'gateway', probe.api.vendor)) return 'unanswered';
  if (isSuccess(answer) && !id.shown)
    noteChange(probe, 'A delete of a made-up id was accepted, and no read showed that id to be absent');
  // A backend may reject the made-up id. Where the removal has a body, it may as well be that which it rejects.
  if (rejectsRequest(answer)) return remove.body === undefined ? 'works' : 'fails';
  // Some backends crash on an id that they do not know.
  if (isSuccess(answer) || answer.status === 500) return 'works';
  if (answer.status !== 404 && answer.status !== 403) return 'fails';
  // A gateway that does not know the route answers 404 too, and a quota or an IP rule 403, but also to a call with no token.
  const anonymous = needsToken(remove) ? await answerTo(NOBODY) : undefined;
  if (answer.status === 404) return !anonymous || isRefusal(anonymous) || anonymous.status === 400 ? 'works' : 'fails';
  const hidesAbsence = resource.read && (await read(probe, resource.read, path, { viewer: identity }))?.status === 403;
  return hidesAbsence && anonymous?.status !== 403 ? 'unclear' : 'fails';
}

/** Finds out what the check's writes made, and removes it all, children first. What stays is listed. */
export async function cleanUp(probe: Probe): Promise<void> {
  const { log } = probe;
  for (const aftermath of log.aftermaths.values()) await unlessHalted(aftermath);
  const stayed = new Map<OwnRecord, Problem>();
  const tryToRemove = async (record: OwnRecord): Promise<void> => {
    const address = addressOf(probe, record);
    const problem = await remove(probe, record);
    if (problem) stayed.set(record, problem);
    else stayed.delete(record);
    if (!problem || address !== addressOf(probe, record)) noteGone(probe, address);
  };
  for (const record of log.records.toReversed()) await tryToRemove(record);
  // An older record may have come to depend on a newer one, and have kept it from going.
  for (const [record, { isRefused }] of [...stayed])
    if (isRefused && record !== log.records[0]) await tryToRemove(record);
  await noteNested(probe);
  for (const [address, record] of log.unproven) if (await wentWithParent(probe, record)) noteGone(probe, address);
  for (const [record, { reason, isLasting }] of stayed) {
    if (await wentWithParent(probe, record)) {
      noteGone(probe, addressOf(probe, record));
      continue;
    }
    noteLeft(probe, addressOf(probe, record), reason);
    // What a broken check let another caller create says nothing of the run's own records.
    const state = stateOf(probe, record.resource);
    if (isLasting && (state.removable[record.creator] || state.leftToValid[record.creator])) state.closed = true;
  }
}

async function wentWithParent(probe: Probe, record: OwnRecord): Promise<boolean> {
  const hasOwnParent = [...record.path.slice(0, -1), ...record.references].some(({ origin }) => origin === 'own');
  return hasOwnParent && !record.mayBeHidden && (await viewOf(probe, record)) === null;
}

/** Why a record is not shown to be gone. After a lasting problem, no more of its kind are created. */
interface Problem {
  reason: string;
  isLasting?: true;
  isRefused?: true;
}

type View = string | null | undefined;

function isOurs({ log }: Probe, text: string): boolean {
  return log.tags.some((tag) => showsTag(text, tag));
}

async function remove(probe: Probe, record: OwnRecord): Promise<Problem | undefined> {
  const state = stateOf(probe, record.resource);
  let view = record.removed ? await viewAfterRemoval(probe, record) : await viewAfterWrites(probe, record);
  const last = record.writes?.at(-1);
  const remover = last?.caller.identity ?? VALID;
  const isStranger = remover !== record.creator && (last?.standing !== 'allowed' || /^(peer|outsider)$/.test(remover));
  // Many backends serve the removal of what the caller cannot see. Another could by now have been given its id.
  if (record.removed && view === undefined && isStranger)
    return { reason: "Another user's removal was served, and no read shows whether it is gone." };
  if (record.removed && typeof view !== 'string') return undefined;
  // The check may have removed it, and the backend given its id to another record.
  const mayHaveLostTag =
    record.writes && !record.removed && state.makesNew && probe.operation.write?.effect === 'update';
  if (typeof view === 'string' && !isOurs(probe, view) && isSomeoneElses(view, record) && !mayHaveLostTag)
    return record.removed || ANY_TAG.test(view)
      ? undefined
      : { reason: 'Its address no longer shows its tag, so it was not removed.', isLasting: true };

  // A first removal may only move a record to a bin, so one that still shows the run's tag gets a second.
  for (let round = record.removed ? 1 : 0; round < (state.marksOnly ? 1 : 2); round++) {
    record.removed = undefined;
    const answer = await sendRemoval(probe, record);
    const wasServed =
      answer !== undefined && isSuccess(answer) && !/"(deleted|removed|success)":\s*false/.test(answer.body);
    const seen = await viewAfterRemoval(probe, record, wasServed ? view : null);
    // No read shows a hidden record, but the answer to a removal that only moved it to a bin does.
    const after = seen === null && record.mayBeHidden && wasServed && isOurs(probe, answer.body) ? answer.body : seen;
    if (after === null && (view === null || answer?.status === 410) && !wasServed && record.mayBeHidden)
      return { reason: 'An action hid it from reads, and its removal did not find it.' };
    // A list may be one page of many, and a wrong address gets a 404 too, so neither is enough by itself.
    if (after === null && (wasServed || record.resource.read || (answer && isNotFound(answer)))) return undefined;
    if (after === undefined && wasServed) return undefined;
    if (!wasServed || typeof after !== 'string') {
      if (round > 0 && (await goesInTime(probe, record))) return undefined;
      return {
        reason: `Its removal got ${answer?.status || 'no answer'}, and it was not seen to go.`,
        isLasting: true,
        isRefused: true,
      };
    }
    const changes = differences(view ?? '', after);
    const keepsText = record.tagged.every((field) => fieldOf(view, field) === fieldOf(after, field));
    const isSame = isOurs(probe, after) || (mayHaveLostTag && keepsText && changes.length <= 2);
    if (!isSame && isSomeoneElses(after, record)) return undefined;
    const isUntouched = round === 0 && changes.length === 0 && (await listedView(probe, record)) !== null;
    if (isUntouched || !isSame)
      return (await goesInTime(probe, record, answer))
        ? undefined
        : { reason: 'Its removal was served, and it is still there.', isLasting: isUntouched || undefined };
    view = after;
  }
  if (!state.marksOnly && !record.mayBeHidden && (await goesInTime(probe, record))) return undefined;
  state.marksOnly = true;
  return { reason: 'Its removal only marks it: a read still shows it.' };
}

/** A removal may be queued, and reads may lag behind it. */
async function goesInTime(probe: Probe, record: OwnRecord, answer?: Answer): Promise<boolean> {
  const isGone = async (): Promise<true | undefined> => (await viewOf(probe, record)) === null || undefined;
  return (await eventually(probe, record.resource, isGone, answer ? patienceAfter(answer) : 5)) === true;
}

/** A write may have given the record another name, or handed it to the one who wrote. */
async function viewAfterWrites(probe: Probe, record: OwnRecord): Promise<View> {
  const view = await viewOf(probe, record);
  if (typeof view === 'string' || !record.writes) return view;
  for (const { caller, path, valuesOf } of record.writes.filter(({ standing }) => standing === 'allowed')) {
    const place = path.findIndex((id) => id.record === record);
    const moved = {
      creator: caller.identity,
      viewer: caller.identity,
      valuesOf: valuesOf ?? caller.identity,
      path: place < 0 ? record.path : path.slice(0, place + 1),
    };
    const theirs = caller.identity === record.viewer ? undefined : await viewOf(probe, { ...record, ...moved });
    if (!theirs || !isOurs(probe, theirs)) continue;
    Object.assign(record, moved);
    return theirs;
  }
  return (showsTag(record.path.at(-1)?.value ?? '', record.tag) && (await followRename(probe, record))) || view;
}

/** The record once its removal shows, or as it was if that does not happen in a moment. */
async function viewAfterRemoval(
  probe: Probe,
  record: OwnRecord,
  before?: string | null,
): Promise<string | null | undefined> {
  let view: string | null | undefined;
  const look = async (): Promise<true | undefined> => {
    view = await viewOf(probe, record);
    return (
      typeof view !== 'string' || (typeof before === 'string' && differences(before, view).length > 0) || undefined
    );
  };
  await eventually(
    probe,
    record.resource,
    look,
    typeof before === 'string' && !stateOf(probe, record.resource).marksOnly ? 5 : 0,
  );
  return view;
}

/** A write that changes a name moves a record whose path takes that name. */
async function followRename(probe: Probe, record: OwnRecord): Promise<string | undefined> {
  const { resource, path } = record;
  const isNewName = (value: string): boolean => !probe.log.records.some((other) => other.path.at(-1)?.value === value);
  const isSameRecord = (entry: Json): boolean =>
    record.id === path.at(-1)?.value || recordId(entry, resource.id) === record.id;
  const nameIn = (entries: Json[] = []): string | undefined =>
    entries
      .filter(isSameRecord)
      .flatMap(
        (entry) =>
          candidatesOf(entry, resource.id)
            .slice(0, 3)
            .find((value) => isOurs(probe, value)) ?? [],
      )
      .find(isNewName);
  const listing = await readList(probe, resource.list, path.slice(0, -1), record, (all) => nameIn(all) !== undefined);
  const value =
    nameIn(listing?.entries) ??
    nameIn(probe.log.calls.flatMap(({ answer }) => (isSuccess(answer) ? recordsIn(answer.body) : [])));
  if (value === undefined) return undefined;
  record.path = [...path.slice(0, -1), { ...(path.at(-1) as Id), value }];
  return value;
}

/** The creator may be refused the removal, so the others who see the record try too. */
async function sendRemoval(probe: Probe, record: OwnRecord): Promise<Answer | undefined> {
  const { resource, path, creator, viewer, valuesOf } = record;
  const isDoubtful = (name: string): number => Number(!stateOf(probe, resource).removable[name]);
  let [answer, notFound]: (Answer | undefined)[] = [];
  for (const identity of [...new Set([creator, viewer, VALID])].sort((a, b) => isDoubtful(a) - isDoubtful(b))) {
    const attempt = async (): Promise<Answer | undefined> =>
      (
        await unlessHalted(() =>
          sendWithEtag(probe, removalDraft(resource.remove as Endpoint, path, identity, valuesOf)),
        )
      )?.answer;
    answer = await attempt();
    if (answer && (answer.status === 0 || answer.status >= 500) && typeof (await viewOf(probe, record)) === 'string')
      answer = await attempt();
    if (answer && !isRefusal(answer) && !isNotFound(answer)) return answer;
    if (answer && isNotFound(answer)) notFound = answer;
  }
  return notFound ?? answer;
}
