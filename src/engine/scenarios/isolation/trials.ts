import { isClosed, type Users } from '../../controls/users.ts';
import { atGateway, type Draft, type Id } from '../../draft.ts';
import { inconclusive, type Judgement, skipped } from '../../judgement.ts';
import type { IdSlot, Ownership } from '../../metadata.ts';
import type { Probe } from '../../probe.ts';
import { atFound, atOwn, from, isComplete, isOwnable } from '../../records/aim.ts';
import { createRecord, ownId } from '../../records/creating.ts';
import { findFor } from '../../records/finding.ts';
import { isRemovable } from '../../records/removal.ts';

// The calls with which one user names another's records: each place for an id in turn, while the others stay its own.

export type Source = 'own' | 'found';

export interface Place {
  /** Ends the sentence "One user read another's record...". */
  how: string;
  ownership?: Ownership;
  ownershipKey?: string;
  /** Where it stands, if not in the path. */
  slot?: IdSlot;
  /** It is the path as the owner would call it, which a user who sets `peer` has asked about. */
  isPlain?: true;
  /** A sound backend may pay no heed to it, so only a change to the owner's record counts. */
  mayBeIgnored?: true;
  /** Makes the trial, or says why that cannot be done. Undefined where there is no such call. */
  trial(source: Source): Promise<Trial | Judgement | undefined>;
}

export interface Trial {
  draft: Draft;
  /** The owner's ids in it. */
  named: Id[];
  /** The same call as the owner would make it, and the other user's call on records of its own. */
  owners?: Draft;
  own(): Promise<Draft | undefined>;
}

/** Whether a text has a variable for which the other user has a value of its own, such as its tenant. */
function differsFor({ host }: Probe, other: string, text: string): boolean {
  return Array.from(text.matchAll(/\{\{([^{}\s$]+)\}\}/g)).some(
    ([, name = '']) => ![undefined, host.variable(name)].includes(host.variable(`${other}_${name}`)),
  );
}

export function hasOwnValues(probe: Probe, other: string): boolean {
  const { parameters, query, headers, body } = probe.operation;
  return differsFor(probe, other, JSON.stringify([parameters?.map(({ value }) => value), query, headers, body]));
}

/** A user's call on records of its own. */
export async function callOf(probe: Probe, user: string, rival: string, source: Source): Promise<Draft | undefined> {
  const wanted = { caller: atGateway(user), standing: 'allowed', actor: user } as const;
  if (source === 'own') return atOwn(probe, wanted, true);
  const draft = await atFound(probe, wanted, { viewer: user, rival });
  return isComplete(draft) ? draft : undefined;
}

export function placesOf(probe: Probe, users: Users): Place[] {
  const { operation } = probe;
  const { owner, other } = users;
  const { parameters = [], slots = [], write, lists = [] } = operation;
  // The name under which a record is created is nobody's yet.
  const records = (operation.creates?.newName ? parameters.slice(0, -1) : parameters).filter(({ part }) => !part);
  // Below a user, the records that are listed say whose they are. That all may see a user's profile does not open them.
  const listed = lists.find((resource) => isClosed(resource.ownership, users))?.ownership;
  const inherited =
    (records.at(-1)?.names && listed) || records.findLast(({ resource }) => resource?.ownership)?.resource?.ownership;
  // That a resource may be read by all does not open its writes.
  const ownership = operation.ownership ?? (write && !isClosed(inherited, users) ? undefined : inherited);
  const path = { ownership, ownershipKey: operation.ownershipKey };
  const own = async (source: Source): Promise<Draft | undefined> =>
    write
      ? callOf(probe, other, owner, 'own')
      : (source === 'own' && (await callOf(probe, other, owner, 'own'))) || callOf(probe, other, owner, 'found');

  /** An empty list would show nothing, whoever may read it. */
  const withChild = async (draft: Draft, named: Id[]): Promise<void> => {
    for (const resource of named.some(({ record }) => record) ? lists.slice(0, 1) : [])
      await createRecord(probe, resource, draft.path.slice(0, resource.depth), owner, named);
  };
  const inPath =
    (valuesOf: string, start = 0) =>
    async (source: Source): Promise<Trial | Judgement | undefined> => {
      const owners = await callOf(probe, owner, other, source);
      if (!owners) return noRecord(probe);
      const named = owners.path.filter(
        ({ slot, value }, index) =>
          records.includes(slot as IdSlot) &&
          index >= start &&
          !differsFor(probe, other, valuesOf === other ? value : ''),
      );
      // With its own values, `/orgs/{org}` is the other user's own address.
      if (valuesOf === other && named.length === 0) return undefined;
      if (
        source === 'found' &&
        named.length > 0 &&
        !named.some(({ origin }) => origin === 'found') &&
        !isClosed(ownership, users)
      )
        return noRecord(probe);
      await withChild(owners, named);
      const mine = start > 0 || owners.ids.some((id) => id && id.slot.part !== 'scope') ? await own(source) : undefined;
      const parents = start > 0 ? mine?.path.slice(0, start) : [];
      if (!parents || (start > 0 && parents.every(({ value }, index) => value === owners.path[index]?.value)))
        return undefined;
      // What it creates may end up on either side, so both must be able to remove it.
      const mayKeep = owners.creates ?? (write?.createsAtId ? named.at(-1)?.record?.resource : undefined);
      if (mayKeep && named.length === 0 && !(await isRemovable(probe, mayKeep, owners.path, other)))
        return cannotCreate(other);
      const draft = {
        ...from(owners, atGateway(other), 'allowed'),
        path: [...parents, ...owners.path.slice(start)],
        ids: mine?.ids ?? owners.ids,
        valuesOf,
      };
      return { draft, named, owners, own: () => own(source) };
    };
  const inSlot =
    (slot: IdSlot, index: number) =>
    async (source: Source): Promise<Trial | Judgement> => {
      const { resource } = slot;
      const wanted = { caller: atGateway(owner), standing: 'allowed', actor: owner } as const;
      const owners =
        records.length > 0 || !write
          ? ((await callOf(probe, owner, other, records.length > 0 ? source : 'found')) ??
            (await atFound(probe, wanted, { viewer: owner })))
          : undefined;
      const mine =
        (await own(source)) ??
        (write || records.length > 0
          ? undefined
          : owners && { ...from(owners, atGateway(other), 'allowed'), valuesOf: other });
      if (!mine)
        return write
          ? probe.host.settings.writes === 'none'
            ? noRecord(probe)
            : cannotCreate(other)
          : skipped('lacking', `The ${other} has no record of its own to call this on.`);
      const parents = (owners ?? mine).path.slice(0, resource?.depth);
      const record =
        source === 'own' && resource && !slot.names && probe.host.settings.writes !== 'none'
          ? await createRecord(probe, resource, parents, owner)
          : undefined;
      const [found] = source === 'found' ? await findFor(probe, slot, parents, { viewer: owner, rival: other }) : [];
      const id = record ? ownId(record, slot) : found;
      if (!id)
        return skipped('lacking', `The owner has no record for ${slot.name}${write ? ' that the run created' : ''}.`);
      // The new record may belong to whoever owns what it points at.
      if (found && mine.creates && !(await isRemovable(probe, mine.creates, mine.path, owner)))
        return cannotCreate(owner);
      const withId = (draft: Draft): Draft => ({ ...draft, ids: draft.ids.with(index, id) });
      if (owners) await withChild(owners, [id]);
      return {
        draft: withId(mine),
        named: [id],
        owners: owners && withId(owners),
        own: async () =>
          write ? own(source) : mine.ids[index] === owners?.ids[index] && !slot.optional ? undefined : mine,
      };
    };

  // A backend may check the record in the path, and then save the one that the body names.
  const [repeated, text = ''] =
    Object.entries({ ...write?.extras, ...write?.fields }).find(([, one]) =>
      one.includes(`{{$path${parameters.length - 1}}}`),
    ) ?? [];
  const inBody = async (): Promise<Trial | Judgement> => {
    const [owners, mine] = [await callOf(probe, owner, other, 'own'), await own('own')];
    const last = owners?.path.at(-1);
    if (!last?.record || !mine || !repeated) return cannotCreate(other);
    const id: Id = { ...last, slot: { in: 'body', name: repeated } };
    const fields = { ...mine.fields, [repeated]: text.replace(/path\d+/, `id${mine.ids.length}`) };
    return { draft: { ...mine, ids: [...mine.ids, id], fields }, named: [id], owners, own: () => own('own') };
  };

  const isTenants = hasOwnValues(probe, other);
  const places: (Place | false)[] = [
    records.length > 0 && { ...path, how: 'by its id in the path', isPlain: true, trial: inPath(owner) },
    records.length > 0 && isTenants && { ...path, how: 'by naming it in their own tenant', trial: inPath(other) },
    records.length === 0 &&
      isTenants &&
      lists.length === 0 && {
        ...path,
        ownership: operation.ownership ?? 'tenant',
        how: "by naming the owner's tenant",
        trial: inPath(owner),
      },
    repeated !== undefined &&
      write?.effect === 'update' && {
        ...path,
        how: `by its id in the body field ${repeated}`,
        mayBeIgnored: true,
        trial: inBody,
      },
    // A backend may check the parent's owner, and then take any child's id.
    ...records.slice(1).map(
      (slot) =>
        slot.resource !== undefined &&
        !slot.resource.firstPart && {
          ...path,
          how: 'by naming it below a parent of their own',
          trial: inPath(other, parameters.indexOf(slot)),
        },
    ),
    ...slots.map((slot, index) => {
      const { resource, part, names } = slot;
      const how = `by its id in the ${slot.in} ${slot.in === 'body' ? 'field' : 'parameter'} ${slot.name}`;
      // An optional one is tried with the list that it filters, and one in a write by a create that names the owner.
      const namesUser = names === 'owner' && !write && !slot.optional && !slot.given;
      const { ownership, ownershipKey } = namesUser
        ? { ...path, ownership: operation.ownership ?? listed }
        : (resource ?? {});
      const isTried = namesUser || (resource !== undefined && part !== 'scope' && !names);
      return isTried && { how, slot, ownership, ownershipKey, trial: inSlot(slot, index) };
    }),
  ];
  return places.filter((place) => place !== false);
}

function cannotCreate(other: string): Judgement {
  return skipped('unsafe', `The ${other} could not create a record of its own that the run can remove.`);
}

function noRecord(probe: Probe): Judgement {
  const { operation, host } = probe;
  if (!operation.write)
    return skipped(
      'lacking',
      `No record of the owner's was found. Give the owner one${host.settings.writes === 'none' ? ', or set writes to own' : ''}.`,
    );
  if (!isOwnable(probe) || operation.write.refusalsOnly)
    return skipped(
      'unsafe',
      'Another user writes only to records that the run creates, and this write cannot be aimed at one.',
    );
  if (host.settings.writes === 'none')
    return skipped('lacking', 'Another user writes only to records that the run creates. Set writes to own.');
  if (!probe.known.wasRejected)
    return skipped(
      'lacking',
      'The owner may not create or remove such records. If all users share them, set "ownership: shared".',
    );
  const remedy =
    "See what the success scenario reports for its resource's create, and give values under that operation's body in the config.";
  return inconclusive(
    'no-own-record',
    "The owner's record could not be created, so no other user could be tried on it.",
    'setup',
    remedy,
  );
}
