import { asObject, isObject, type Json } from '../../../text/json.ts';
import { ANY_TAG, furtherEntries, holdsRecords, keysOf, recordId, showsTag } from '../../answers/ids.ts';
import { obstacleIn } from '../../answers/obstacles.ts';
import { isSuccess } from '../../answers/status.ts';
import type { Subject } from '../../controls/controls.ts';
import { isClosed, outranks, ownershipUnknown, sharedBy, type Users } from '../../controls/users.ts';
import { atGateway, type Call, type Draft, OUTSIDER, type OwnRecord } from '../../draft.ts';
import { fail, type Judgement, pass, skipped } from '../../judgement.ts';
import type { Resource } from '../../metadata.ts';
import { OWN_REQUEST, type Probe } from '../../probe.ts';
import { atFound, isComplete } from '../../records/aim.ts';
import { createRecord } from '../../records/creating.ts';
import { identifiersOf, namesAny } from '../../records/finding.ts';
import { eventually, isEntryOf, type Listing, readPages, viewOf } from '../../records/reading.ts';
import { perform } from '../../records/writing.ts';
import { ownerSlots, ownersValues } from './named-owner.ts';
import { hasOwnValues } from './trials.ts';

// The other user's list must not hold the owner's records: as it is, in the owner's tenant, or with a filter that names the owner.

const OWNER_FIELD = /^(owner|user|author|creator|created_?by|tenant|org(ani[sz]ation)?)(_?id)?$/i;
const OPEN_FLAG = /^(is_?)?(system|public|global|shared|built_?in)$/i;

interface Lists {
  probe: Probe;
  users: Users;
  /** What the owner's list holds, and those of the run's records that it was seen to show. */
  owners: Json[];
  records: OwnRecord[];
  isClosed?: boolean;
}

export async function tryLists(probe: Probe, users: Users, scenario: Subject & { id: string }): Promise<Judgement[]> {
  const { operation, host } = probe;
  const { owner, other } = users;
  const { lists = [], parameters = [], search } = operation;
  if (operation.write || parameters.some(({ part, given }) => !part && !given)) return [];
  const ownership =
    operation.ownership ??
    lists.find((resource) => isClosed(resource.ownership, users))?.ownership ??
    lists[0]?.ownership;
  if (isClosed(ownership, users) === false) return [sharedBy(ownership)];
  const draftOf = (user: string): Promise<Draft> =>
    atFound(probe, { caller: atGateway(user), standing: 'allowed', actor: user }, { viewer: user });
  let [ownersDraft, theirs] = [await draftOf(owner), await draftOf(other)];
  // A list that must be told whose records to show is tried by that id.
  if (!isComplete(ownersDraft) || ownersDraft.ids.some((id) => id?.origin === 'found')) return [];

  const created: OwnRecord[] = [];
  for (const resource of host.settings.writes === 'none'
    ? []
    : lists.filter((one) => isClosed(operation.ownership ?? one.ownership, users) !== false))
    created.push(
      ...[await createRecord(probe, resource, ownersDraft.path.slice(0, resource.depth), owner)].filter(
        (one) => one !== undefined,
      ),
    );
  // Every tag starts alike, so one search finds all of the run's records.
  const searched = search ? [{ name: search.name, value: created.length > 0 ? 'gfv' : 'e' }] : [];
  const query = [...(search?.optional ? [] : searched), ...(operation.paging?.size ? [operation.paging.size] : [])];
  [ownersDraft, theirs] = [ownersDraft, theirs].map((draft) => ({ ...draft, query, withoutOptional: true })) as [
    Draft,
    Draft,
  ];
  const holds = (entries: Json[], record: OwnRecord): boolean =>
    entries.some((entry) =>
      record.tagged.length > 0
        ? showsTag(JSON.stringify(entry), record.tag)
        : lists.length === 1 && isEntryOf(record)(entry),
    );
  const listOf = async (draft: Draft, purpose: string): Promise<Listing & { call: Call }> => {
    const call = await perform(probe, draft, purpose);
    const isEnough = (entries: Json[]): boolean =>
      created.length > 0 && created.every((record) => holds(entries, record));
    const listing = (await readPages(probe, call.draft, isEnough, call.answer)) as Listing;
    const more = isSuccess(call.answer) ? furtherEntries(call.answer) : [];
    return { ...listing, entries: more.length > 0 ? [...(listing.entries ?? []), ...more] : listing.entries, call };
  };
  let owners = await listOf(ownersDraft, "The owner's list");
  const [first] = created;
  const lookAgain = async (): Promise<true | undefined> => {
    owners = await listOf(ownersDraft, "The owner's list");
    return (first && holds(owners.entries ?? [], first)) || undefined;
  };
  if (first && owners.entries && !holds(owners.entries, first)) await eventually(probe, first.resource, lookAgain, 2);
  const entries = owners.entries?.filter(isObject) ?? [];
  if (!isSuccess(owners.answer))
    return [
      obstacleIn(owners.answer, 'gateway') ?? skipped('lacking', `The owner's own call got ${owners.answer.status}.`),
    ];
  if (lists.length === 0 && !holdsRecords(owners.answer, entries, ownership !== undefined))
    return [skipped('no-case', 'Its answer is no list of records.')];
  if (entries.length === 0)
    return [
      skipped(
        'lacking',
        `The owner's list is empty. Give the owner a record${host.settings.writes === 'none' ? ', or set writes to own' : ''}.`,
      ),
    ];

  const asks: [how: string, draft: Draft][] = [['', theirs]];
  if (search?.optional) asks.push([' when it searches', { ...theirs, query: [...query, ...searched] }]);
  if (hasOwnValues(probe, other)) asks.push([" when it names the owner's tenant", { ...theirs, valuesOf: owner }]);
  for (const slot of ownerSlots(probe, users)) {
    const sample = JSON.stringify(entries.find((entry) => first && holds([entry], first)) ?? entries[0]);
    for (const value of await ownersValues(probe, slot, users, sample))
      asks.push([
        ` when it names the owner in ${slot.name}`,
        {
          ...theirs,
          ids: theirs.ids.with(operation.slots?.indexOf(slot) ?? 0, {
            value: encodeURIComponent(value),
            origin: 'found',
            slot,
          }),
        },
      ]);
  }
  const context: Lists = {
    probe,
    users,
    owners: entries,
    records: created.filter((record) => holds(entries, record)),
    isClosed: isClosed(ownership, users),
  };
  const judgements: Judgement[] = [];
  let usual: Json[] = [];
  for (const [how, draft] of asks) {
    const listing = await listOf({ ...draft, isTrial: true }, OWN_REQUEST);
    const { call, answer, pages, isWhole } = listing;
    const seen = listing.entries ?? [];
    const leaked = created.filter((record) => holds(seen, record));
    // What the plain list holds anyway, a filter has not given away.
    const leak =
      how === ''
        ? await leakIn(context, seen, leaked)
        : (leaked.length > 0 ||
            overlapOf(context, seen).some((entry) => !usual.some(isSame(context, entry))) ||
            undefined) &&
          'shown';
    if (how === '') usual = seen;
    if (leak === 'unknown') return [{ ...ownershipUnknown(operation.ownershipKey), call }];
    if (leak && outranks(probe, users.identities.other, users.identities.owner))
      return [skipped('lacking', `The ${other} holds a role that the owner lacks, so it may see more by design.`)];
    if (leak === 'shown') {
      if (
        how !== '' &&
        context.isClosed === undefined &&
        !(await isRefusedById(context, leaked, overlapOf(context, seen)))
      )
        return [{ ...ownershipUnknown(operation.ownershipKey), call }];
      const title = `The list of ${other === OUTSIDER ? 'a user of another tenant' : 'one user'} (${other}) holds the owner's records${how}.`;
      return [
        {
          ...fail(
            `${scenario.id}:list`,
            title,
            'backend',
            "Check that the query is limited to the caller's own records, whatever the request names.",
          ),
          call,
        },
      ];
    }
    const obstacle = obstacleIn(answer, 'gateway', probe.api.vendor);
    if (obstacle || leak === 'unsure' || (how === '' && !isSuccess(answer)))
      return [
        skipped(
          'lacking',
          obstacle?.reason ??
            (leak
              ? `Nothing shows which records are the ${other}'s own. Set the identity owner to an ordinary user.`
              : `The ${other} gets ${answer.status} for its own list.`),
        ),
      ];
    const read = `${pages} page${pages === 1 ? '' : 's'}`;
    judgements.push(
      isWhole
        ? { ...pass(`The ${other}'s list lacks the owner's records${how} (${read}).`), call }
        : skipped(
            'lacking',
            `The first ${read} of the ${other}'s list lack the owner's records${how}, and the rest were not read.`,
          ),
    );
  }
  return judgements.some(({ verdict }) => verdict !== 'pass')
    ? judgements.filter(({ verdict }) => verdict !== 'pass')
    : judgements;
}

function isSame({ probe }: Lists, entry: Json): (other: Json) => boolean {
  const hints = probe.operation.lists?.[0]?.id ?? { fields: [] };
  // Ids may count by tenant, so the same id is not enough.
  const textOf = (one: Json): string =>
    JSON.stringify(
      Object.values(asObject(one)).filter((value) => typeof value === 'string' && !/^\d{4}-\d\d-\d\d/.test(value)),
    );
  return (other) => recordId(other, hints) === recordId(entry, hints) && textOf(other) === textOf(entry);
}

/** The entries that both lists hold, apart from other checks' records, which come and go. */
function overlapOf(lists: Lists, seen: Json[]): Json[] {
  const texts = new Set(seen.map((entry) => JSON.stringify(entry)));
  return lists.owners.filter(
    (entry) =>
      !ANY_TAG.test(JSON.stringify(entry)) &&
      (texts.has(JSON.stringify(entry)) || seen.slice(0, 200).some(isSame(lists, entry))),
  );
}

/** Whether the other user's plain list shows what it must not. `unsure` is where the owner may simply see more. */
async function leakIn(
  lists: Lists,
  seen: Json[],
  leaked: OwnRecord[],
): Promise<'shown' | 'unknown' | 'unsure' | undefined> {
  const { probe, users, owners, records } = lists;
  const { other, identities } = users;
  const own = [
    ...(await identifiersOf(probe, other)),
    ...(other === OUTSIDER ? [identities.other.claims?.tenant, probe.host.variable(`${other}_tenant`)] : []),
  ].filter((one) => one !== undefined);
  // A record that names the other user, that has no owner, or that says it is for all, is explained.
  const isExplained = (entry: Json): boolean =>
    namesAny(entry, own) ||
    Object.entries(asObject(entry)).some(
      ([name, value]) => (OWNER_FIELD.test(name) && value === null) || (OPEN_FLAG.test(name) && value === true),
    );
  const overlap = overlapOf(lists, seen).filter((entry) => !isExplained(entry));
  if (leaked.length === 0 && (overlap.length === 0 || (records.length > 0 && !lists.isClosed))) return undefined;
  if (!lists.isClosed && (await isRefusedById(lists, leaked, overlap))) return 'shown';
  const isFiltered =
    leaked.length === 0 &&
    owners.some((entry) => !ANY_TAG.test(JSON.stringify(entry)) && !seen.some(isSame(lists, entry)));
  if (!lists.isClosed) return isFiltered ? undefined : 'unknown';
  const namesOwner = await identifiersOf(probe, users.owner);
  if (leaked.length > 0 || overlap.some((entry) => namesAny(entry, namesOwner))) return 'shown';
  // An admin's list holds the other user's records too.
  const mayBeAdmin =
    outranks(probe, identities.owner, identities.other) ||
    ((isFiltered || records.length > 0) &&
      seen.every((entry) => ANY_TAG.test(JSON.stringify(entry)) || owners.some(isSame(lists, entry))));
  return mayBeAdmin ? (isFiltered || records.length > 0 ? undefined : 'unsure') : 'shown';
}

/** A record that the other user is refused by its id, while the owner reads it, is not that user's to see. */
async function isRefusedById({ probe, users }: Lists, leaked: OwnRecord[], overlap: Json[]): Promise<boolean> {
  const resource = probe.operation.lists?.[0] as Resource | undefined;
  const parents = (probe.operation.parameters ?? [])
    .slice(0, resource?.depth)
    .map((slot) => ({ value: slot.value, origin: 'given', slot }) as const);
  const found = overlap.slice(0, 5).flatMap((entry) => {
    const [value] = (resource && keysOf(entry, resource)[0]) ?? [];
    return value === undefined
      ? []
      : ({
          resource,
          path: [...parents, { value, origin: 'found', slot: { in: 'path', name: 'id' } }],
          viewer: users.owner,
        } as OwnRecord);
  });
  for (const record of [...leaked, ...found].filter((one) => one.resource.read)) {
    if (
      (await viewOf(probe, { ...record, viewer: users.other, valuesOf: users.other })) === null &&
      (await viewOf(probe, record))
    )
      return true;
  }
  return false;
}
