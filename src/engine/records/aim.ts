import { fieldOf, isSameValue } from '../answers/comparison.ts';
import { atGateway, type Caller, type Draft, type Id, VALID } from '../draft.ts';
import { notSent, skip } from '../judgement.ts';
import type { IdSlot, JsonFields, Write } from '../metadata.ts';
import { isHarmlessForm, objection, type Probe } from '../probe.ts';
import { createDraft, createPath, createRecord, idsFor, ownId, plannedId } from './creating.ts';
import { targetsOf } from './effects.ts';
import { describedId, type Finder, findFor, findPath } from './finding.ts';
import { lookAtMadeUp, madeUpId, madeUpPath } from './made-up.ts';
import { viewOf } from './reading.ts';

// Chooses the ids and the body of a call to the operation under test. The drafts are offered to the gate in order,
// the most telling first, and the first that it lets out is taken.

export interface Aim extends Pick<Draft, 'caller' | 'standing'> {
  /** Whose records it should name. Default: the authorised caller's. */
  actor?: string;
}

/** The most telling draft that is safe. It ends the check if there is none. */
export async function aim(probe: Probe, wanted: Aim): Promise<Draft> {
  if (!probe.operation.write) return atExisting(probe, wanted);
  const own = await atOwn(probe, wanted);
  if (own) return own;
  const example = atExample(probe, wanted);
  return objection(probe, example) ? harmless(probe, wanted) : example;
}

function draftOf(
  { operation }: Probe,
  { caller, standing, actor }: Aim,
  path: Id[],
  ids: Draft['ids'],
  body: Draft['body'],
): Draft {
  return { endpoint: operation, caller, standing, path, ids, body, valuesOf: actor };
}

function required({ slots = [] }: Probe['operation'], idOf: (slot: IdSlot) => Id): Draft['ids'] {
  return slots.map((slot) => (slot.optional ? undefined : idOf(slot)));
}

export function atExample(probe: Probe, wanted: Aim): Draft {
  const { operation } = probe;
  return draftOf(
    probe,
    wanted,
    (operation.parameters ?? []).map(describedId),
    required(operation, describedId),
    'example',
  );
}

/** A read of records that were found. */
export async function atFound(probe: Probe, wanted: Aim, finder: Finder): Promise<Draft> {
  const { parameters = [], slots = [] } = probe.operation;
  const path = await findPath(probe, parameters, finder);
  const ids: Draft['ids'] = [];
  for (const slot of slots) {
    const [found] = slot.optional || slot.given ? [] : await findFor(probe, slot, path, finder);
    ids.push(slot.optional ? undefined : (found ?? describedId(slot)));
  }
  return draftOf(probe, wanted, path, ids, 'example');
}

export function isComplete({ path, ids }: Draft): boolean {
  return [...path, ...ids].every((id) => id?.origin !== 'example' || id.slot.part === 'scope');
}

/** A record that exists has more to show than a new one, so the run creates one for a read only where it finds none. */
async function atExisting(probe: Probe, wanted: Aim): Promise<Draft> {
  const { actor = VALID } = wanted;
  const found = await atFound(probe, wanted, { viewer: actor });
  // Another worker's record that carries no tag could be found, and then be removed under this check.
  const mayVanish = found.path.some(({ origin }, index) => {
    const create = probe.operation.parameters?.[index]?.resource?.create;
    return origin === 'found' && create !== undefined && !create.write?.tagged;
  });
  if (isComplete(found) && !mayVanish) return found;
  const own = await atOwn(probe, wanted, true);
  if (own || isComplete(found) || actor === VALID) return own ?? found;
  return { ...(await atExisting(probe, { ...wanted, actor: VALID })), valuesOf: VALID };
}

/** A valid call to records that are created for it. With `mustOwn`, the last of them is the actor's and no one else's. */
export async function atOwn(probe: Probe, wanted: Aim, mustOwn = false): Promise<Draft | undefined> {
  const { operation, host } = probe;
  const { parameters = [], write, creates } = operation;
  const { actor = VALID } = wanted;
  const parents = creates?.newName && write?.effect === 'create' ? parameters.slice(0, -1) : parameters;
  const planned = {
    ...draftOf(probe, wanted, parents.map(plannedId), required(operation, plannedId), 'valid'),
    creates,
  };
  if (write ? !canOwn(planned) || objection(probe, planned) : host.settings.writes === 'none') return undefined;
  const path = await createPath(probe, parents, actor, mustOwn);
  if (!path) return undefined;
  if (!write) return readOfOwn(probe, wanted, path, actor);
  const made =
    creates && write.effect === 'create'
      ? await createDraft(probe, creates, operation, path, actor, wanted.standing === 'allowed' ? actor : VALID)
      : draftOf(probe, wanted, path, await idsFor(probe, operation, path, actor), 'valid');
  const draft = made && { ...made, caller: wanted.caller, standing: wanted.standing, valuesOf: actor };
  // An identity that can create nothing is tried on the authorised caller's records.
  if (draft && !canOwn(draft) && !draft.creates && !mustOwn && actor !== VALID)
    draft.ids = await idsFor(probe, operation, path, VALID);
  if (!draft || !canOwn(draft) || objection(probe, draft)) return undefined;
  return write.effect === 'update' ? withChange(probe, draft, write) : draft;
}

function canOwn({ endpoint, path, ids, creates }: Draft): boolean {
  if (endpoint.write?.effect === 'create') return creates?.remove !== undefined;
  return [...path, ...ids].some((id) => id?.origin === 'own' && !id.slot.part);
}

/** Whether `writes=own` could make this write a real one. */
export function isOwnable(probe: Probe): boolean {
  const { operation } = probe;
  const { parameters = [], creates } = operation;
  const wanted = { caller: atGateway(VALID), standing: 'allowed' } as const;
  const path = (creates?.newName && operation.write?.effect === 'create' ? parameters.slice(0, -1) : parameters).map(
    plannedId,
  );
  const planned = { ...draftOf(probe, wanted, path, required(operation, plannedId), 'valid'), creates };
  const endpoint = { ...operation, write: operation.write && { ...operation.write, refusalsOnly: undefined } };
  return canOwn(planned) && !objection(probe, { ...planned, endpoint }, 'own');
}

async function readOfOwn(probe: Probe, wanted: Aim, path: Id[], actor: string): Promise<Draft | undefined> {
  const ids: Draft['ids'] = [];
  for (const slot of probe.operation.slots ?? []) {
    const { resource } = slot;
    const isCreated = resource && !slot.optional && slot.part !== 'scope';
    const record = isCreated ? await createRecord(probe, resource, path.slice(0, resource.depth), actor) : undefined;
    ids.push(slot.optional ? undefined : record ? ownId(record, slot) : describedId(slot));
  }
  const draft = draftOf(probe, wanted, path, ids, 'example');
  return isComplete(draft) && [...path, ...ids].some((id) => id?.record) ? draft : undefined;
}

/** An update that writes what is stored already would look like none. A tag differs by itself. */
async function withChange(probe: Probe, draft: Draft, { tagged, choices }: Write): Promise<Draft> {
  const record = targetsOf({ draft }).at(-1);
  const view = record && choices && !tagged ? await viewOf(probe, record) : undefined;
  if (!view) return draft;
  const fields: JsonFields = {};
  for (const [name, values] of Object.entries(choices ?? {})) {
    const value = values.find((one) => !isSameValue(one, fieldOf(view, name)));
    if (value !== undefined && Object.keys(fields).length === 0) fields[name] = value;
  }
  return { ...draft, fields };
}

/** A call with ids that name nothing. For a write, a read has looked at them. */
export async function atNothing(probe: Probe, wanted: Aim): Promise<Draft> {
  const { parameters = [], slots = [], write, readAt } = probe.operation;
  const path = await madeUpPath(probe, parameters);
  if (write) await lookAtMadeUp(probe, parameters, path, readAt);
  const ids: Draft['ids'] = [];
  for (const slot of slots)
    ids.push(
      slot.optional
        ? undefined
        : ((await madeUpId(probe, slot, path.slice(0, slot.resource?.depth))) ?? describedId(slot)),
    );
  // Many backends answer a broken multipart body with 500, so that is sent only where no id makes the write harmless.
  const draft = draftOf(probe, wanted, path, ids, write ? 'valid' : 'example');
  const isUnparsable = write?.syntax && (write.syntax !== 'multipart' || !isHarmlessForm(probe, draft));
  return isUnparsable ? { ...draft, body: 'unparsable' } : draft;
}

/** A write that changes nothing. It ends the check if the gate lets none out. */
export async function harmless(probe: Probe, wanted: Aim): Promise<Draft> {
  const madeUp = await atNothing(probe, wanted);
  const rule = objection(probe, madeUp, 'none');
  if (!rule) return madeUp;
  const described = { ...madeUp, path: atExample(probe, wanted).path };
  // A backend that has a record at a made-up id reads requests loosely, and the example may name a real parent.
  if (rule.name !== 'made-up-id-exists' && isHarmlessForm(probe, described)) return described;
  if (probe.known.accepted && isHarmlessForm({ ...probe, known: { ...probe.known, accepted: undefined } }, madeUp))
    notSent(
      'accepted-before',
      'the backend has accepted this write already, although it was meant to change nothing',
      "See the operation's other results.",
    );
  // Where the refusals can be sent, the operation is tested as far as is safe.
  const canRefuse =
    wanted.standing !== 'tested' &&
    [madeUp, described].some((draft) => isHarmlessForm(probe, { ...draft, standing: 'tested' }));
  if (canRefuse)
    skip('unsafe', `No caller who may be let in is sent to this write, since ${rule.because}. ${howToWrite(probe)}`);
  if (rule.name === 'made-up-id-exists')
    notSent(rule.name, rule.because, 'Check how the backend reads this id. Set writes to own, or waive the operation.');
  return noHarmlessForm(probe);
}

function noHarmlessForm(probe: Probe): never {
  const { operation, host } = probe;
  const why = /^(GET|HEAD)$/.test(operation.method)
    ? 'this read has an effect, going by its description or the config'
    : 'this write has no harmless form, and no resource of its own';
  const others = 'set "changesNothing: true" for it in the config if it only reads, or add a waiver.';
  if (isOwnable(probe)) {
    const own =
      host.settings.writes === 'none'
        ? 'Set writes=own.'
        : "No record could be created for it: see its resource's create.";
    notSent('no-harmless-form', why, `${own} Or ${others}`);
  }
  const remedy = `writes=own needs a record that the run can create: see the config's resources. Or set "send: refusals" for it, ${others} Or set writes to any where that is safe.`;
  // On an operation that is open to all, a caller who "must be refused" would change data.
  return notSent('no-harmless-form', why, remedy, { kind: operation.mayBeOpen ? 'waiver' : 'send-refusals' });
}

/** What it would take for this operation to get a real write. */
export function howToWrite(probe: Probe): string {
  if (!isOwnable(probe))
    return 'It has no resource that the run can own, which takes a create and a delete for what it changes or makes. In the config, name its resources or mark it changesNothing. Or set writes to any, where that is safe.';
  if (probe.operation.write?.refusalsOnly) return 'The config holds its real writes back: remove its "send: refusals".';
  return probe.host.settings.writes === 'none'
    ? 'Set writes to own.'
    : "The run could not own a resource for it: see the config's resources and body.";
}

/** A draft like another, from another caller. */
export function from(draft: Draft, caller: Caller, standing: Draft['standing']): Draft {
  return { ...draft, caller, standing, valuesOf: draft.valuesOf ?? draft.caller.identity };
}
