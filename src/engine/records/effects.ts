import { headerOf } from '../../result/headers.ts';
import { asObject, type Json } from '../../text/json.ts';
import { fieldOf } from '../answers/comparison.ts';
import { recordIdIn } from '../answers/creation.ts';
import { candidatesOf, entriesOf, recordId, recordsIn, showsTag } from '../answers/ids.ts';
import { isPage, isServed, isUnclear } from '../answers/status.ts';
import { type Answer, type Call, type Id, idsOf, type OwnRecord, VALID } from '../draft.ts';
import type { Resource } from '../metadata.ts';
import type { Probe } from '../probe.ts';
import { addressAt, noteChange, noteLeft, track } from './leftovers.ts';
import { presenceAt } from './made-up.ts';
import { eventually, isEntryOf, read, readList, stateOf } from './reading.ts';

// What a write did besides what it was sent for: the copy that an action made, and all that a write did which was
// meant to change nothing.

const ACCEPTED = 'A write that was meant to change nothing was accepted';
const UNCLEAR = 'A write got no clear answer';

/** The run's own records that a write may change. */
export function targetsOf({ draft }: Pick<Call, 'draft'>): OwnRecord[] {
  return idsOf(draft).flatMap(({ record, slot }) => (record && !slot.part ? record : []));
}

/** Those that it is about. An update leaves the parents in its path alone, and a removal is about one record. */
export function subjectsOf(call: Pick<Call, 'draft'>): OwnRecord[] {
  const { endpoint, path } = call.draft;
  const targets = targetsOf(call);
  const isParent = (record: OwnRecord): boolean => path.slice(0, -1).some((id) => id.record === record);
  if (endpoint.write?.effect === 'action') return targets;
  const isUpdate = endpoint.write?.effect === 'update';
  return targets.filter((record) => record === targets.at(-1) || (isUpdate && !isParent(record)));
}

/** A site's start page answers every path that it does not know, and does nothing. */
export function wasCarriedOut({ operation }: Probe, { answer }: Call): boolean {
  return isServed(answer, operation) && !(isPage(answer) && !operation.servesPages);
}

/** Whether a write may have been carried out although its answer does not say so. */
export function mayHaveActed({ host: { settings } }: Probe, { answer, draft: { caller } }: Call): boolean {
  // A private backend, or one that wants a certificate, refuses by giving no answer.
  const refusesInSilence =
    settings.backendUnreachable || (settings.backendCredential === 'certificate' && caller.credential !== 'right');
  return isUnclear(answer) && !(answer.status === 0 && caller.target === 'backend' && refusesInSilence);
}

function addressOfCall(probe: Probe, { draft }: Call): string {
  return addressAt(probe, draft.endpoint, draft.path, draft.valuesOf ?? draft.caller.identity);
}

/** After an action on the run's own record: tracks the copies that show its tag, and lists what else it says it made. */
export async function afterAction(probe: Probe, call: Call): Promise<OwnRecord | undefined> {
  const { answer, draft } = call;
  const original = targetsOf(call).at(-1);
  if (!original) return undefined;
  const { resource } = original;
  const wasServed = wasCarriedOut(probe, call);
  const isCopying = draft.endpoint.write?.leaves === 'copy';
  const known = (value: string | undefined): boolean =>
    probe.log.records.some(({ path }) => path.at(-1)?.value === value);
  const named = wasServed ? idNamedIn(answer, resource) : undefined;
  const isNamedNew =
    named !== undefined &&
    !recordsIn(answer.body).some((one) => probe.log.records.some((record) => isEntryOf(record)(one))) &&
    !known(named);

  const isCopy = (entry: Json | undefined): boolean =>
    Object.values(asObject(entry)).some((value) => typeof value === 'string' && showsTag(value, original.tag)) &&
    !probe.log.records.some((record) => record.resource.key === resource.key && isEntryOf(record)(entry as Json));
  const parents = original.path.slice(0, -1);
  const pathTo = (value: string): Id[] => [...parents, { value, origin: 'found', slot: { in: 'path', name: 'id' } }];
  const look = async (): Promise<string[] | undefined> => {
    const shown = isNamedNew && resource.read ? await read(probe, resource.read, pathTo(named), original) : undefined;
    if (named && recordsIn(shown?.body).some(isCopy)) return [named];
    const listing = await readList(
      probe,
      resource.list,
      parents,
      original,
      (all) => !(isCopying || isNamedNew) || all.some(isCopy),
    );
    const values = listing?.entries?.filter(isCopy).flatMap((entry) => candidatesOf(entry, resource.id)[0] ?? []);
    return values?.length ? values : undefined;
  };
  // Only a create that is known to make new records shows that a record with the tag is the run's.
  const copies = stateOf(probe, resource).makesNew
    ? await eventually(probe, resource, look, isCopying && wasServed ? 3 : 0)
    : undefined;
  const tracked = copies?.map((value) =>
    track(probe, { ...original, path: pathTo(value), id: value, writes: undefined, removed: undefined }),
  );
  const mayHaveMade = wasServed
    ? isCopying || answer.status === 201 || (isNamedNew && answer.status !== 202)
    : isCopying && mayHaveActed(probe, call) && !stateOf(probe, resource).listsNew;
  if (!tracked && mayHaveMade) {
    const what = `${isNamedNew ? `id ${named}, ` : ''}tag ${original.tag}`;
    noteLeft(
      probe,
      `${addressOfCall(probe, call)} (${what})`,
      'This call may have made something that the run has no way to remove.',
    );
  }
  return tracked?.[0];
}

/** After the clean-up: lists the records that the check's creates made of their nested objects, and that have stayed. */
export async function noteNested(probe: Probe): Promise<void> {
  const { records, tags } = probe.log;
  for (const record of new Map(records.map((one) => [one.resource.key, one])).values()) {
    const parents = record.path.slice(0, -1);
    for (const list of record.resource.alsoFills ?? []) {
      for (const entry of (await readList(probe, list, parents, record, () => false))?.entries ?? []) {
        const tag = tags.find((one) => showsTag(JSON.stringify(entry), one));
        const address = `${addressAt(probe, list, parents, record.valuesOf)}/${recordId(entry, { fields: [] }) ?? '?'}`;
        if (tag) noteLeft(probe, `${address} (tag ${tag})`, 'A create made it of an object in its body.');
      }
    }
  }
}

/** The ids in a resource's list, to compare before and after a create. Undefined where the list is not read whole. */
export async function listedIds(
  probe: Probe,
  resource: Resource | undefined,
  parents: Id[],
  viewer: string,
): Promise<string[] | undefined> {
  const entries = (await readList(probe, resource?.list, parents, { viewer }))?.entries;
  return entries && idsIn(entries, resource);
}

function idsIn(entries: Json[], resource: Resource | undefined): string[] {
  return entries.flatMap((entry) => (resource && recordId(entry, resource.id)) ?? []);
}

/** The id that an answer gives, in its body or at the end of its Location. */
function idNamedIn(answer: Answer, resource: Resource | undefined): string | undefined {
  return recordIdIn(answer.body, resource) ?? /[^/]+$/.exec(headerOf(answer, 'location') ?? '')?.[0];
}

/** After a write that is not to the run's own records. */
export async function afterOtherWrite(probe: Probe, call: Call): Promise<void> {
  const { known } = probe;
  const { draft } = call;
  const wasServed = wasCarriedOut(probe, call);
  if (draft.body === 'example') {
    if (wasServed || mayHaveActed(probe, call)) noteChange(probe, wasServed ? 'A real write was accepted' : UNCLEAR);
    return;
  }
  const write = draft.endpoint.write;
  const madeUp = draft.path.findLast(({ origin }) => origin === 'made-up');
  const isCreate = write?.effect === 'create' && !madeUp?.shown && !(madeUp && write.createsAtId);
  if (!wasServed && !mayHaveActed(probe, call) && !(isCreate && known.accepted)) return;
  const changed = isCreate
    ? await afterCreate(probe, call, wasServed)
    : await afterChange(probe, call, wasServed, madeUp);
  if (changed) noteChange(probe, wasServed ? ACCEPTED : UNCLEAR);
  if (changed && wasServed)
    known.accepted = draft.standing === 'allowed' && known.accepted !== 'refused' ? 'allowed' : 'refused';
}

/** Gives whether data may have changed. */
async function afterChange(probe: Probe, call: Call, wasServed: boolean, madeUp: Id | undefined): Promise<boolean> {
  const { endpoint, path } = call.draft;
  // A backend that crashes on a body which it cannot parse has not got to the data.
  if (!madeUp) return wasServed || call.draft.body !== 'unparsable' || call.answer.status === 0;
  const { effect, createsAtId } = endpoint.write ?? {};
  if (effect === 'create' && !createsAtId && wasServed)
    noteLeft(
      probe,
      `${addressOfCall(probe, call)}/${recordIdIn(call.answer.body, probe.operation.creates) ?? '?'}`,
      'A create below this made-up id was accepted.',
    );
  if (!createsAtId) return wasServed && (madeUp.shown === undefined || effect === 'action' || effect === 'create');
  const reader = probe.operation.parameters?.at(-1)?.resource?.read ?? probe.operation.readAt;
  const shown = (await presenceAt(probe, reader, path, true)) ?? (await absenceInList(probe, call, madeUp));
  // A read may lag, so its word does not outweigh a 201.
  const mayExist =
    shown === 'present' ||
    call.answer.status === 201 ||
    (shown === undefined && (wasServed || call.answer.status !== 500));
  if (!mayExist) return false;
  noteLeft(probe, addressOfCall(probe, call), 'A write to this made-up id may have created it.');
  probe.host.state.presence.set(addressOfCall(probe, call), 'present');
  return true;
}

/** With no read, it takes a whole list that lacks the id, and an answer that shows no record under another. */
async function absenceInList(probe: Probe, { draft, answer }: Call, madeUp: Id): Promise<'absent' | undefined> {
  const resource = probe.operation.parameters?.at(-1)?.resource ?? probe.operation.creates;
  if (recordIdIn(answer.body, resource) !== undefined) return undefined;
  const holdsIt = (entries: Json[]): boolean => JSON.stringify(entries).includes(madeUp.value);
  const listing = await readList(probe, resource?.list, draft.path.slice(0, -1), { viewer: VALID }, holdsIt);
  return listing?.entries && listing.isWhole && !holdsIt(listing.entries) ? 'absent' : undefined;
}

/** A create that also takes a list reads the malformed body, `[]`, as a batch of no records. */
export function isEmptyBatch({ draft, answer }: Call): boolean {
  const isNothing = answer.status === 204 || entriesOf(answer.body)?.length === 0;
  return draft.body === 'malformed' && draft.endpoint.write?.effect === 'create' && isNothing;
}

async function afterCreate(probe: Probe, call: Call, wasServed: boolean): Promise<boolean> {
  const { operation, known } = probe;
  const { answer, draft } = call;
  const resource = operation.creates;
  const before = known.listedBefore;
  const entries = before && (await readList(probe, resource?.list, draft.path, { viewer: VALID }))?.entries;
  const after = entries && idsIn(entries, resource);
  known.listedBefore = after ?? before;
  const named = wasServed ? idNamedIn(answer, resource) : undefined;
  if (named !== undefined) known.blank = answer.body;
  const listed = idsIn(entries?.filter((entry) => !isOthers(probe, call, entry)) ?? [], resource);
  const ids = named !== undefined && !before?.includes(named) ? [named] : listed.filter((id) => !before?.includes(id));
  const madeNothing = wasServed
    ? isEmptyBatch(call) && (after !== undefined || answer.body !== '')
    : !mayHaveActed(probe, call) ||
      after !== undefined ||
      (answer.status !== 0 && answer.status !== 504 && !known.accepted);
  if (ids.length === 0 && madeNothing) return false;
  // Where the path takes a name, the id is not the address.
  const endOf = (id: string): string =>
    !resource?.id.kind && id !== '?' && !headerOf(answer, 'location')?.endsWith(`/${id}`) ? `? (id ${id})` : id;
  for (const id of ids.length > 0 ? ids : ['?'])
    noteLeft(
      probe,
      `${addressOfCall(probe, call)}/${endOf(id)}`,
      'A create whose body could not be used may have made it.',
    );
  return true;
}

/** Others may add to the list meanwhile. Their records have a text of their own, where an unusable body gives none. */
function isOthers({ known }: Probe, { draft }: Call, entry: Json): boolean {
  const [name] = draft.endpoint.write?.tagged ?? [];
  if (!name) return false;
  return /^(null|"")$/.test(fieldOf(known.blank, name) ?? '') && /^"[^"]/.test(fieldOf(entry, name) ?? '');
}
