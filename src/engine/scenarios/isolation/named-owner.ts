import { fieldOf, isSameValue } from '../../answers/comparison.ts';
import { isSuccess } from '../../answers/status.ts';
import type { Subject } from '../../controls/controls.ts';
import { isClosed, ownershipUnknown, seemsPrivate, sharedBy, type Users } from '../../controls/users.ts';
import { type Draft, type Id, OUTSIDER, type OwnRecord } from '../../draft.ts';
import { fail, type Judgement, pass, skipped } from '../../judgement.ts';
import type { IdSlot } from '../../metadata.ts';
import { OWN_REQUEST, type Probe } from '../../probe.ts';
import { createDraft, createPath } from '../../records/creating.ts';
import { identifiersOf } from '../../records/finding.ts';
import { viewOf } from '../../records/reading.ts';
import { madeBy, perform } from '../../records/writing.ts';

// One user creates a record that names another as its owner, or another's tenant as its own.

/** The slots that say whose a record is, and that this user has no say in. Any id that filters a list may be one. */
export function ownerSlots({ operation }: Probe, { other }: Users): IdSlot[] {
  return (operation.slots ?? []).filter(
    ({ names, given, optional, resource }) =>
      !given && (names ? names === 'owner' || other === OUTSIDER : optional && !resource && !operation.write),
  );
}

/** The values by which the owner may be named in such a field: as its own records have it, and as its token does. */
export async function ownersValues(
  probe: Probe,
  slot: IdSlot,
  { owner, identities }: Users,
  record: string | undefined,
): Promise<string[]> {
  const stored =
    fieldOf(record, slot.name) ?? fieldOf(record, slot.name.replace(/_?id$/i, '')) ?? fieldOf(record, `${slot.name}Id`);
  const claimed =
    slot.names === 'tenant'
      ? [identities.owner.claims?.tenant, probe.host.variable('tenant')]
      : slot.names
        ? await identifiersOf(probe, owner)
        : [];
  const values = [/^["\d]/.test(stored ?? '') ? stored?.replace(/^"|"$/g, '') : undefined, ...claimed.slice(0, 2)];
  return [...new Set(values)].filter(
    (value) => value !== undefined && (!slot.number || /^\d+$/.test(value)),
  ) as string[];
}

export async function tryNamedOwner(
  probe: Probe,
  users: Users,
  scenario: Subject & { id: string },
): Promise<Judgement[]> {
  const { operation, host } = probe;
  const { write, parameters = [] } = operation;
  // A PUT that creates by name is tested as an update elsewhere.
  const last = parameters.at(-1)?.resource;
  const named = write?.createsAtId && last?.newName && last.create?.method === operation.method ? last : undefined;
  const creates = operation.creates ?? named;
  const slots = ownerSlots(probe, users);
  if (slots.length === 0 || !creates) return [];
  const ownership = operation.ownership ?? creates.ownership;
  if (isClosed(ownership, users) === false) return [sharedBy(ownership)];
  if (host.settings.writes === 'none')
    return [skipped('lacking', 'A create that names the owner needs a real write. Set writes to own.')];
  const draftOf = async (user: string): Promise<Draft | undefined> => {
    const parents = await createPath(probe, creates.newName ? parameters.slice(0, -1) : parameters, user, true);
    return (
      parents &&
      write &&
      createDraft(probe, creates, { ...operation, write: { ...write, effect: 'create' } }, parents, user)
    );
  };
  const create = async (user: string, purpose: string): Promise<OwnRecord | undefined> => {
    const draft = await draftOf(user);
    return draft && madeBy(probe, await perform(probe, draft, purpose));
  };
  const owners = await create(users.owner, 'The owner, to see how its records name it');
  const plain = owners && (await create(users.other, `The ${users.other}, without naming the owner`));
  if (!owners || !plain)
    return [
      skipped(
        'unsafe',
        'A create that names the owner was not sent, since the two users could not each create a record that the run can remove.',
      ),
    ];
  const asOwners = (record: OwnRecord): OwnRecord => ({ ...record, viewer: users.owner, valuesOf: users.owner });
  const isOwners = async (record: OwnRecord): Promise<boolean> =>
    (await viewOf(probe, asOwners(record)))?.includes(record.tag) ?? false;
  const [ownersView, plainView, seesAll] = [
    await viewOf(probe, owners),
    await viewOf(probe, plain),
    await isOwners(plain),
  ];

  const judgements: Judgement[] = [];
  for (const slot of slots) {
    const [value] = await ownersValues(probe, slot, users, ownersView ?? undefined);
    const base = value === undefined ? undefined : await draftOf(users.other);
    if (!base || value === undefined || isSameValue(value, fieldOf(plainView, slot.name))) continue;
    // The owner's record is its reference, so that the owner is among those who look for the new one.
    const id: Id = { value: encodeURIComponent(value), origin: 'found', slot, record: owners };
    const call = await perform(
      probe,
      { ...base, ids: base.ids.with(operation.slots?.indexOf(slot) ?? 0, id), isTrial: true },
      OWN_REQUEST,
    );
    const record = await madeBy(probe, call);
    if (!record && isSuccess(call.answer))
      judgements.push(skipped('lacking', `A create that names the owner in ${slot.name} could not be read back.`));
    if (!record && isSuccess(call.answer)) continue;
    // A field that the server fills by itself says whose the record is. One that a caller must fill may only point at someone.
    const isStored =
      record &&
      slot.optional &&
      fieldOf(plainView, slot.name) !== undefined &&
      fieldOf(plainView, slot.name) !== 'null' &&
      isSameValue(value, fieldOf(await viewOf(probe, record), slot.name));
    // So does a message's recipient, who sees it as its sender still does.
    const isHandedOver = async (made: OwnRecord): Promise<boolean> =>
      !seesAll &&
      (await isOwners(made)) &&
      (slot.optional || !(await viewOf(probe, { ...made, viewer: users.other, valuesOf: users.other })));
    if (!record || !(isStored || (await isHandedOver(record)))) {
      judgements.push({ ...pass(`A create that names the owner in ${slot.name} gives the owner no record.`), call });
      continue;
    }
    if (!(isClosed(ownership, users) ?? (await seemsPrivate(probe, owners.path.slice(-1), users, true))))
      return [ownershipUnknown(operation.ownershipKey)];
    const title = `The ${users.other} created a record that belongs to the owner, by naming ${slot.names === 'tenant' ? "the owner's tenant" : 'the owner'} in ${slot.name}.`;
    return [
      {
        ...fail(
          `${scenario.id}:named-owner`,
          title,
          'backend',
          "Check that the backend takes a new record's owner and tenant from the token, and not from the request.",
        ),
        call,
      },
    ];
  }
  return judgements;
}
