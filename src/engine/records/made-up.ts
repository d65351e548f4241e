import { differences } from '../answers/comparison.ts';
import { ANY_TAG, candidatesOf, isUuid, shapedLike, showsTag } from '../answers/ids.ts';
import { isEmpty, isNotFound, isSuccess } from '../answers/status.ts';
import { type Draft, type Id, NOBODY, type OwnRecord, VALID } from '../draft.ts';
import type { Endpoint, IdSlot } from '../metadata.ts';
import type { Probe } from '../probe.ts';
import { fillPath } from '../wire/url.ts';
import { describedId } from './finding.ts';
import { addressAt } from './leftovers.ts';
import { read, readList, viewOf } from './reading.ts';

// Ids that name nothing, and the reads that show it.

/** Undefined where the slot's values are too few for one to be sure to name nothing. */
export async function madeUpId(probe: Probe, slot: IdSlot, parents: Id[]): Promise<Id | undefined> {
  const { absent, resource } = slot;
  if (absent === undefined || slot.part === 'scope') return undefined;
  if (!slot.shapeless || !resource?.list) return { value: absent, origin: 'made-up', slot };
  const { shapes } = probe.host.state;
  if (!shapes.has(resource.key)) {
    const [entry] = (await readList(probe, resource.list, parents, { viewer: VALID }))?.entries ?? [];
    shapes.set(resource.key, candidatesOf(entry, resource.id)[0] ?? '');
  }
  return { value: shapedLike(shapes.get(resource.key) ?? '', absent), origin: 'made-up', slot };
}

/** A path whose last record is made up, and so are the parents that the config does not give. */
export async function madeUpPath(probe: Probe, slots: IdSlot[]): Promise<Id[]> {
  const last = slots.findLast(({ part }) => !part);
  const path: Id[] = [];
  for (const slot of slots) {
    const isMadeUp = !slot.given || slot === last;
    path.push((isMadeUp && (await madeUpId(probe, slot, path))) || describedId(slot));
  }
  return path;
}

/** Notes on each made-up id what a read of it shows. A backend that reads ids loosely may find a record there. */
export async function lookAtMadeUp(probe: Probe, slots: IdSlot[], path: Id[], readAt?: Endpoint): Promise<void> {
  for (const [index, id] of path.entries()) {
    if (id.origin !== 'made-up') continue;
    id.shown = await presenceAt(probe, slots[index]?.resource?.read, path.slice(0, index + 1));
    const isLast = !path.slice(index + 1).some(({ origin }) => origin === 'made-up');
    // A route below the record may pay no heed to its id.
    const below = isLast && id.shown !== 'present' ? await presenceAt(probe, readAt, path) : undefined;
    id.shown = below === 'present' || wasMadeBefore(probe, path, index) ? 'present' : (id.shown ?? below);
  }
}

/** A lenient backend may have created a record at this id for an earlier check, where no read shows that. */
function wasMadeBefore(probe: Probe, path: Id[], index: number): boolean {
  const { operation, host, known } = probe;
  // The write that made it may go there again. The gate lets only callers who must be refused do so.
  if (known.accepted && operation.write?.createsAtId && index === path.length - 1) return false;
  const upToId = operation.path.slice(0, operation.path.indexOf(`{${index}}`) + `{${index}}`.length);
  return host.state.presence.get(addressAt(probe, { ...operation, path: upToId }, path, VALID)) === 'present';
}

/** What a read finds at an address. `again` is for after a write to it. */
export async function presenceAt(
  probe: Probe,
  reader: Endpoint | undefined,
  path: Id[],
  again = false,
): Promise<Id['shown']> {
  if (!reader) return undefined;
  const { presence } = probe.host.state;
  const address =
    (reader.basePath ?? '') +
    fillPath(
      reader.path,
      path.map(({ value }) => value),
    );
  if (!again && presence.has(address)) return presence.get(address);
  const answer = await read(probe, reader, path, { viewer: VALID });
  if (!answer) return undefined;
  // Some backends answer 403 for what does not exist.
  if (isNotFound(answer) || answer.status === 403) presence.set(address, 'absent');
  else if (isSuccess(answer)) presence.set(address, isEmpty(answer) && answer.status !== 204 ? 'empty' : 'present');
  return presence.get(address);
}

/** Ids may count by user or by tenant. Notes on the run's own ids where they name another record for the draft's caller. */
export async function asCallerSees(probe: Probe, draft: Draft): Promise<Draft> {
  const { identity, tamper } = draft.caller;
  const seen = async (id: Id): Promise<Id> => {
    const { record, slot, value } = id;
    const isStranger = record && !slot.part && !tamper && ![NOBODY, record.creator, record.viewer].includes(identity);
    if (!isStranger || isUuid(value) || ANY_TAG.test(value)) return id;
    const path = slot.in === 'path' ? draft.path.slice(0, draft.path.indexOf(id) + 1) : record.path;
    const theirs = { ...record, path, viewer: identity, valuesOf: draft.valuesOf ?? identity };
    const { namesAnother } = probe.log;
    const key = [record.resource.key, identity, theirs.valuesOf, ...path.map((one) => one.value)].join(' ');
    if (!namesAnother.has(key)) namesAnother.set(key, await showsAnother(probe, theirs, record));
    return namesAnother.get(key) ? { ...id, shown: 'present' } : id;
  };
  const [path, ids]: [Id[], Draft['ids']] = [[], []];
  for (const id of draft.path) path.push(await seen(id));
  for (const id of draft.ids) ids.push(id && (await seen(id)));
  return { ...draft, path, ids };
}

async function showsAnother(probe: Probe, theirs: OwnRecord, record: OwnRecord): Promise<boolean> {
  const view = await viewOf(probe, theirs);
  if (!view || probe.log.tags.some((tag) => showsTag(view, tag))) return false;
  return record.tagged.length > 0 || differences(view, (await viewOf(probe, record)) ?? '').length > 0;
}
