import type { Json } from '../../text/json.ts';
import { fieldOf, isSameValue } from '../answers/comparison.ts';
import { keysOf, showsTag } from '../answers/ids.ts';
import { isRefusal, isSuccess } from '../answers/status.ts';
import { atGateway, type Draft, type Id, OUTSIDER, type OwnRecord, VALID } from '../draft.ts';
import { unlessHalted } from '../judgement.ts';
import type { Endpoint, IdSlot, JsonFields, Resource } from '../metadata.ts';
import { objection, type Probe } from '../probe.ts';
import { fillText, newTag } from '../wire/fill.ts';
import { decoded } from '../wire/url.ts';
import { describedId, findFor, identifiersOf } from './finding.ts';
import { madeUpId } from './made-up.ts';
import { readList, stateOf, viewOf } from './reading.ts';
import { isRemovable } from './removal.ts';
import { madeBy, perform } from './writing.ts';

// Creates the run's own records, with the parents and the references that they need.

/** Stands for a record that is yet to be created, to ask the gate beforehand. */
export function plannedId(slot: IdSlot): Id {
  const canCreate = slot.resource?.create !== undefined && slot.part !== 'scope';
  if (canCreate) return { value: '1', origin: 'own', slot };
  return slot.in === 'path' || slot.part || !slot.absent
    ? describedId(slot)
    : { value: slot.absent, origin: 'made-up', slot };
}

/** Ids for a path, of records made for this check. The config's ids serve only for parents that cannot be created. */
export async function createPath(
  probe: Probe,
  slots: IdSlot[],
  actor: string,
  mustOwn = false,
): Promise<Id[] | undefined> {
  // A child in the config belongs to the parent in the config.
  const lastGiven = slots.findLastIndex((slot) => slot.given && !slot.part && plannedId(slot).origin !== 'own');
  const path: Id[] = [];
  for (const [index, slot] of slots.entries()) {
    const isLast = !slots.slice(index + 1).some(({ part }) => !part);
    // Whether anything may be written below a parent that is not the run's own is for the gate to say.
    if (slot.part || (slot.given && index <= lastGiven) || (!isLast && !slot.resource?.create)) {
      path.push(describedId(slot));
      continue;
    }
    const create = (identity: string): Promise<OwnRecord | undefined> | undefined =>
      slot.resource && createRecord(probe, slot.resource, path, identity);
    const record = (await create(actor)) ?? (actor === VALID || (mustOwn && isLast) ? undefined : await create(VALID));
    if (!record && !(slot.given && !isLast)) return undefined;
    path.push(record ? ownId(record, slot) : describedId(slot));
  }
  return path;
}

export function ownId(record: OwnRecord, slot: IdSlot): Id {
  const id = record.path.at(-1) as Id;
  return { ...id, value: slot.takesId ? record.id : id.value, slot };
}

/** The ids outside a write's path. A write may change what it refers to, such as a product's stock, so the run's own come first. */
export async function idsFor(
  probe: Probe,
  endpoint: Endpoint,
  path: Id[],
  actor: string,
  isUnused?: (id: Id) => boolean,
): Promise<Draft['ids']> {
  const ids: Draft['ids'] = [];
  for (const slot of endpoint.slots ?? []) {
    const { resource, part } = slot;
    const parents = path.slice(0, resource?.depth ?? 0);
    if (slot.optional || (part && slot.given) || part === 'scope') {
      ids.push(slot.optional ? undefined : describedId(slot));
      continue;
    }
    const [self] = slot.names === 'owner' ? await identifiersOf(probe, actor) : [];
    if (self && !resource) {
      ids.push({ value: encodeURIComponent(self), origin: 'found', slot });
      continue;
    }
    // An update that leaves a reference as it is cannot move its record.
    const kept = part && path.at(-1)?.record?.references.find((id) => id.slot.name === slot.name);
    if (kept && endpoint.write?.effect === 'update') {
      ids.push({ ...kept, slot });
      continue;
    }
    // Two slots of one resource, such as the ends of a transfer, need two records.
    const isFree = (record: OwnRecord): boolean => ![...path, ...ids].some((id) => id?.record === record);
    const earlier =
      part &&
      probe.log.records.find(
        (one) => one.resource.key === resource?.key && one.creator === actor && !one.removed && isFree(one),
      );
    const record =
      earlier || (resource && slot.names !== 'owner' ? await createRecord(probe, resource, parents, actor) : undefined);
    const found = !record && part && resource ? await findFor(probe, slot, parents, { viewer: actor }) : [];
    const existing =
      found.find(({ value }) => decoded(value) === self) ?? found.find((id) => isUnused?.(id) ?? true) ?? found[0];
    ids.push(
      (record && ownId(record, slot)) ?? existing ?? (await madeUpId(probe, slot, parents)) ?? describedId(slot),
    );
  }
  return ids;
}

/** A valid create, or undefined if nobody was shown able to remove what `creator` makes, or it may overwrite a record. */
export async function createDraft(
  probe: Probe,
  resource: Resource,
  endpoint: Endpoint,
  parents: Id[],
  actor: string,
  creator = actor,
): Promise<Draft | undefined> {
  const $unique = newTag(probe.host);
  const name =
    resource.newName && fillText({ host: probe.host, identity: actor, generated: { $unique } }, resource.newName);
  if (name) probe.log.tags.push($unique);
  const path: Id[] = name ? [...parents, { value: name, origin: 'own', slot: { in: 'path', name: 'name' } }] : parents;
  const planned: Draft = {
    endpoint,
    caller: atGateway(actor),
    standing: 'allowed',
    path,
    ids: (endpoint.slots ?? []).map((slot) => (slot.optional ? undefined : plannedId(slot))),
    body: 'valid',
    creates: resource,
  };
  if (objection(probe, planned)) return undefined;
  const canRemove =
    (await isRemovable(probe, resource, parents, creator)) || (await isLeftToValid(probe, resource, parents, creator));
  const creates = canRemove ? resource : undefined;
  if (objection(probe, { ...planned, creates })) return undefined;

  // Until it is known to make new records, a create may replace the record that has the same product, or the same kind.
  const isUnknown = !stateOf(probe, resource).makesNew && !name;
  const entries =
    (isUnknown && (await readList(probe, resource.list, parents, { viewer: actor }, () => false))?.entries) || [];
  const isUsed = (field: string, value: string): boolean =>
    entries.some((entry) => isSameValue(value, fieldOf(entry, field)));
  const ids = await idsFor(probe, endpoint, path, actor, ({ slot, value }) => !isUsed(slot.name, decoded(value)));
  const fields = unusedChoices(endpoint, isUsed);
  const draft = { ...planned, creates, ids, fields };
  return mayOverwrite(draft, entries) ? undefined : draft;
}

/**
 * Whether the authorised caller can remove what another identity creates. That a record can be read by all does not show
 * it. Either users may change one another's records, or the authorised caller sees more than they do, as an admin does.
 */
async function isLeftToValid(probe: Probe, resource: Resource, parents: Id[], identity: string): Promise<boolean> {
  const { leftToValid } = stateOf(probe, resource);
  if (identity === VALID || identity === OUTSIDER || !(await isRemovable(probe, resource, parents, VALID)))
    return false;
  const isShown = async (): Promise<boolean> => {
    const { update, create = probe.operation } = resource;
    const record = await createRecord(probe, { ...resource, create }, parents, VALID);
    if (!record) return false;
    const ids = update ? await idsFor(probe, update, record.path, VALID) : [];
    const draft = { caller: atGateway(identity), standing: 'allowed', path: record.path, ids, body: 'valid' } as const;
    const changed =
      update && (await unlessHalted(() => perform(probe, { ...draft, endpoint: update, valuesOf: VALID })));
    // Some backends answer 200 to an update that found no record of the caller's.
    if (
      changed &&
      isSuccess(changed.answer) &&
      showsTag((await viewOf(probe, record)) ?? changed.answer.body, changed.tag)
    )
      return true;
    const [theirs] = (await readList(probe, resource.list, parents, { viewer: identity }))?.entries ?? [];
    const [value] = keysOf(theirs, resource)[0] ?? [];
    if (value === undefined || (await viewOf(probe, { ...record, viewer: identity })) !== null) return false;
    const found: OwnRecord = {
      ...record,
      path: [...parents, { value, origin: 'found', slot: { in: 'path', name: 'id' } }],
    };
    return Boolean((await viewOf(probe, { ...found, viewer: identity })) && (await viewOf(probe, found)));
  };
  leftToValid[identity] ??= await isShown();
  return leftToValid[identity];
}

/** A state is left as it is, since a record in another one may not be removable. */
function unusedChoices({ write }: Endpoint, isUsed: (field: string, value: string) => boolean): JsonFields {
  const unused = Object.entries(write?.choices ?? {}).flatMap(([field, values]) => {
    const value = isUsed(field, write?.fields?.[field] ?? '') ? values.find((one) => !isUsed(field, one)) : undefined;
    return value === undefined || /stat(e|us)|^(true|false)$/i.test(`${field}`) || /^(true|false)$/.test(value)
      ? []
      : [[field, value]];
  });
  return Object.fromEntries(unused);
}

/** Whether a record that exists has all that a create would send besides free text, so that it could be taken for that record. */
function mayOverwrite({ endpoint: { write }, ids, fields }: Draft, entries: Json[]): boolean {
  const values = Object.entries({ ...write?.fields, ...fields }).flatMap(([name, text]) => {
    const id = ids[Number(/\{\{\$id(\d+)/.exec(text)?.[1])];
    return id
      ? [{ name, text: id.origin === 'found' ? decoded(id.value) : text }]
      : text.includes('{{')
        ? []
        : [{ name, text }];
  });
  const isLabelled =
    (write?.tagged ?? []).length > 0 ||
    (write?.altered ?? []).some((name) => !ids.some((id) => id?.slot.name === name));
  if (values.length === 0 || (isLabelled && !write?.overwrites)) return false;
  const matches =
    (entry: Json) =>
    ({ name, text }: (typeof values)[0]): boolean =>
      isSameValue(text, fieldOf(entry, name));
  return entries.some((entry) => (write?.overwrites ? values.some(matches(entry)) : values.every(matches(entry))));
}

/** Creates a record that is removed after the check. `references` are the ids that it should hold, where it can. */
export async function createRecord(
  probe: Probe,
  resource: Resource,
  parents: Id[],
  actor: string,
  references: Id[] = [],
): Promise<OwnRecord | undefined> {
  const { create } = resource;
  const attempt = `${resource.key} ${actor}`;
  if (!create || probe.known.uncreatable.includes(attempt)) return undefined;
  const record = await unlessHalted(async () => {
    const draft = await createDraft(probe, resource, create, parents, actor);
    const ids = create.slots?.map((slot, index) => {
      const wanted = references.find(({ record }) => record && record.resource.key === slot.resource?.key);
      return wanted?.record ? ownId(wanted.record, slot) : draft?.ids[index];
    });
    const call = draft && (await perform(probe, { ...draft, ids: ids ?? [] }));
    const made = call && (await madeBy(probe, call));
    if (call && !made && !isRefusal(call.answer)) probe.known.wasRejected = true;
    return made;
  });
  if (!record) probe.known.uncreatable.push(attempt);
  return record;
}
