import { asObject, type Json } from '../../text/json.ts';
import { ANY_TAG, keysOf } from '../answers/ids.ts';
import { obstacleIn } from '../answers/obstacles.ts';
import { isEmpty, isNotFound, isServed } from '../answers/status.ts';
import type { Id } from '../draft.ts';
import { identityOf } from '../identity/identities.ts';
import { unlessHalted } from '../judgement.ts';
import type { Endpoint, IdSlot, Resource } from '../metadata.ts';
import type { Probe } from '../probe.ts';
import { runsSuccess } from '../selection.ts';
import { decoded } from '../wire/url.ts';
import { read, readList } from './reading.ts';

// Finds ids that exist: takes candidates from a list, and tries a few of them with a read.

/** How many of a list's entries are looked at, how many of the first one's values, and how many reads that may take. */
const [ENTRIES, VALUES, READS] = [3, 4, 6];
/** Only the latest findings are kept, so that memory does not grow with the API. */
const KEPT = 60;

/** Whose records are wanted. With `rival`, those that this other identity does not see come first. */
export interface Finder {
  viewer: string;
  rival?: string;
}

/** The config's value of a slot, or else its example. */
export function describedId(slot: IdSlot): Id {
  return { value: slot.value, origin: slot.given ? 'given' : 'example', slot };
}

/** Ids for a path, of records that exist. Where none is found, a slot keeps its example. */
export async function findPath(probe: Probe, slots: IdSlot[], finder: Finder, path: Id[] = []): Promise<Id[]> {
  const [slot, next] = slots.slice(path.length);
  if (!slot) return path;
  const isFirstPart = !slot.given && next?.resource?.firstPart !== undefined && !next.given;
  const resource = isFirstPart ? next.resource : slot.resource && { ...slot.resource, firstPart: undefined };
  // The config's id beats a search, unless the search is for a record of one user.
  const isSearched = !slot.given || (finder.rival !== undefined && !slot.part && resource?.list !== undefined);
  let first: Id[] | undefined;
  // A parent may have no children, so the next one is tried.
  for (const key of resource && isSearched ? await findIds(probe, resource, path, finder) : []) {
    const ids = key.map((id, index) => ({ ...id, slot: slots[path.length + index] as IdSlot }));
    const whole = await findPath(probe, slots, finder, [...path, ...ids]);
    const below = whole.slice(path.length + ids.length);
    first ??= whole;
    if (below.some(({ origin, slot }) => origin === 'example' && !slot.part)) continue;
    // A child that was found below an id shows that id to be right.
    if (below[0]?.origin === 'found') for (const id of ids) id.unverified = undefined;
    return whole;
  }
  if (first) return first;
  const [self] = slot.given ? [] : await ownUserId(probe, slot, finder);
  return findPath(probe, slots, finder, [...path, self ?? describedId(slot)]);
}

/** Where one user is to be kept from another, and no list shows the users, the token says who each is. */
async function ownUserId(probe: Probe, slot: IdSlot, { viewer, rival }: Finder): Promise<Id[]> {
  if (slot.names !== 'owner' || !rival) return [];
  const all = await identifiersOf(probe, viewer);
  const isNumber = /^\d+$/.test(slot.absent ?? '') && !slot.shapeless;
  const value = /name$/i.test(slot.name) ? all.at(-1) : all.find((one) => !isNumber || /^\d+$/.test(one));
  return value ? [{ value: encodeURIComponent(value), origin: 'found', slot, foundBy: viewer, unverified: true }] : [];
}

/** A few ids of records that exist, for a slot outside the path. */
export async function findFor(probe: Probe, slot: IdSlot, path: Id[], finder: Finder): Promise<Id[]> {
  const { resource, takesId } = slot;
  if (!resource) return ownUserId(probe, slot, finder);
  const byId = { key: `${resource.key} id`, id: { fields: ['id'], certain: true }, read: undefined } as const;
  const keys = await findIds(
    probe,
    { ...resource, ...(takesId && byId) } as Resource,
    path.slice(0, resource.depth),
    finder,
  );
  return keys.length > 0 ? keys.map(([id]) => ({ ...(id as Id), slot })) : ownUserId(probe, slot, finder);
}

/** The keys of a few records of a resource. What was found once serves every operation on it. */
export async function findIds(probe: Probe, resource: Resource, parents: Id[], finder: Finder): Promise<Id[][]> {
  const { found } = probe.host.state;
  const reader = resource.read ?? ownRead(probe, resource, parents);
  const isTried = reader !== undefined;
  const name = [
    resource.key,
    resource.firstPart && 2,
    isTried || resource.depth,
    finder.viewer,
    finder.rival,
    ...parents.map(({ value }) => value),
  ].join(' ');
  const keys = found.get(name) ?? search(probe, resource, parents, finder, reader);
  found.delete(name);
  found.set(name, keys);
  if (found.size > KEPT) found.delete(found.keys().next().value as string);
  // A search that met an outage is made again.
  const isSure = (await keys).some(([id]) => !id?.unverified);
  if (!isSure && probe.log.last && obstacleIn(probe.log.last.answer, 'gateway')) found.delete(name);
  return keys;
}

async function search(
  probe: Probe,
  resource: Resource,
  parents: Id[],
  finder: Finder,
  reader?: Endpoint,
): Promise<Id[][]> {
  // A list elsewhere, such as a user's favourites, says nothing of who owns a record.
  for (const list of [resource.list, ...(finder.rival ? [] : (resource.otherLists ?? []))]) {
    // A tagged entry is another check's, and about to be removed.
    const entries = (await readList(probe, list, parents, finder))?.entries?.filter(
      (entry) => !ANY_TAG.test(JSON.stringify(entry)),
    );
    if (!list || !entries?.length) continue;
    const { chosen, withheld } = await unlikeRivals(probe, resource, list, parents, finder, entries);
    const { keys, unverified } = await workingKeys(probe, resource, parents, chosen.slice(0, ENTRIES), finder, reader);
    if (keys.length === 0) continue;
    for (const value of keys.flat()) {
      const field = chosen
        .flatMap((entry) => Object.entries(asObject(entry)))
        .find(([, one]) => one === decoded(value))?.[0];
      if (resource.secret || /token|secret|password/i.test(field ?? ''))
        probe.host.emit({ kind: 'secret', name: 'found_id', value: decoded(value) });
    }
    const slot = { in: 'path', name: resource.id.fields[0] ?? 'id' } as const;
    return keys.map((key) =>
      key.map((value) => ({ value, origin: 'found', slot, foundBy: finder.viewer, unverified, withheld })),
    );
  }
  return [];
}

/** The entries that the rival does not see, or else those that do not name it. */
async function unlikeRivals(
  probe: Probe,
  resource: Resource,
  list: Endpoint,
  parents: Id[],
  { viewer, rival }: Finder,
  entries: Json[],
): Promise<{ chosen: Json[]; withheld?: true }> {
  if (!rival) return { chosen: entries };
  const keyOf = (entry: Json): string => String(keysOf(entry, resource)[0]);
  const isOwners = (all: Json[]): boolean => all.some((entry) => keyOf(entry) === keyOf(entries[0] as Json));
  const theirs = await readList(probe, list, parents, { viewer: rival }, isOwners);
  const isRefused = theirs !== undefined && (theirs.answer.status === 403 || isNotFound(theirs.answer));
  const seen = new Set(theirs?.entries?.map(keyOf));
  const unseen = isRefused || theirs?.entries ? entries.filter((entry) => !seen.has(keyOf(entry))) : [];
  const [own, rivals] = [await identifiersOf(probe, viewer), await identifiersOf(probe, rival)];
  const chosen = (unseen.length > 0 ? unseen : entries)
    .filter((entry) => !namesAny(entry, rivals) || namesAny(entry, own))
    .sort((a, b) => Number(namesAny(b, own)) - Number(namesAny(a, own)));
  return { chosen, withheld: unseen.length > 0 || undefined };
}

/** All by which a record may name a user. */
export async function identifiersOf(probe: Probe, name: string): Promise<string[]> {
  const claimed = (await unlessHalted(() => identityOf(probe, name)))?.claims?.identifiers ?? [];
  return [...new Set([...claimed, probe.host.variable(`${name}_username`) ?? []].flat())];
}

/** Whether a record holds one of these values, other than as its own id or as a measure. */
export function namesAny(entry: Json | undefined, identifiers: string[], field = ''): boolean {
  if (typeof entry !== 'object' || entry === null) {
    const couldBeChance =
      /^\d{1,6}$/.test(String(entry)) && !/owner|user|author|creat|tenant|org|account|member|shared/i.test(field);
    return !couldBeChance && identifiers.includes(String(entry));
  }
  return Object.entries(entry).some(([name, value]) => namesAny(value, identifiers, `${field}.${name}`));
}

/** The first key that a read finds, and the keys of the same rank in the entries after it. */
async function workingKeys(
  probe: Probe,
  resource: Resource,
  parents: Id[],
  entries: Json[],
  finder: Finder,
  reader: Endpoint | undefined,
): Promise<{ keys: string[][]; unverified?: true }> {
  const ranked = entries.map((entry) => keysOf(entry, resource));
  // Outside a path, nothing but a read can tell one value of an entry from another.
  const isLikeliestOnly = !reader && resource.depth !== undefined;
  const tries = ranked.flatMap((keys, entry) =>
    keys.slice(0, entry === 0 && !isLikeliestOnly ? VALUES : 1).map((key, rank) => ({ key, rank, entry })),
  );
  for (const { key, rank, entry } of reader ? tries.slice(0, READS) : []) {
    const ids = key.map((value): Id => ({ value, origin: 'found', slot: { in: 'path', name: '' } }));
    const answer = await read(probe, reader as Endpoint, [...parents, ...ids], finder);
    const isFound =
      answer &&
      isServed(answer, probe.operation) &&
      (reader !== resource.read || !isEmpty(answer) || answer.body === '');
    if (isFound) return { keys: ranked.slice(entry).flatMap((keys) => keys.slice(rank, rank + 1)) };
    // A read that is broken, or closed to this caller, cannot tell a good id from a bad one.
    if (!answer || answer.status === 0 || answer.status === 401 || answer.status > 501) break;
  }
  // Without a read's word, the candidate below which a child is found is the right one. Another's list is too weak for that.
  return { keys: reader && resource.otherLists ? [] : tries.map(({ key }) => key), unverified: true };
}

/** Where a resource has no read, the operation under test can try its last id. */
function ownRead({ operation, host }: Probe, { firstPart, depth }: Resource, parents: Id[]): Endpoint | undefined {
  const isLast = depth === undefined && operation.parameters?.length === parents.length + (firstPart ? 2 : 1);
  return isLast && !operation.write && runsSuccess(operation, host) ? operation : undefined;
}
