import { headerOf } from '../../result/headers.ts';
import type { Json } from '../../text/json.ts';
import {
  addressCandidates,
  type Created,
  isSomeoneElses,
  otherIdsIn,
  readShowsRecord,
  recordIdIn,
  twinShows,
  unreadableId,
} from '../answers/creation.ts';
import { recordId, showsTag } from '../answers/ids.ts';
import { isEmpty, isNotFound, isPage, isSuccess, isUnclear } from '../answers/status.ts';
import { type Call, type Id, type OwnRecord, VALID } from '../draft.ts';
import { unlessHalted } from '../judgement.ts';
import type { Resource } from '../metadata.ts';
import { type Probe, sendDraft } from '../probe.ts';
import { addressAt, addressOf, noteChange, noteLeft, track } from './leftovers.ts';
import { eventually, patienceAfter, read, readList, stateOf, type Viewer } from './reading.ts';

// After a create: finds the record, and takes it as the run's own only if it is new and its address is shown to be its
// own. A create may return a record that existed, whatever its status, and a path may take a name where we see an id.

interface Located {
  record: OwnRecord;
  showsTag: boolean;
  /** Only the create's answer tells of it. */
  isUnseen?: boolean;
}

export function parentsOf({ draft }: Pick<Call, 'draft'>, resource: Resource): Id[] {
  return resource.newName ? draft.path.slice(0, -1) : draft.path;
}

/** What finds a record whose id is not known. */
export function taggedAddress(probe: Probe, { draft, tag }: Pick<Call, 'draft' | 'tag'>): string {
  return `${addressAt(probe, draft.endpoint, draft.path, draft.valuesOf ?? draft.caller.identity)}/? (tag ${tag})`;
}

/** Those who may see what a call created: its caller, the user in whose records it worked, and the authorised caller. */
export function viewersOf({ draft }: Pick<Call, 'draft'>): (Viewer & { references: Id[] })[] {
  const { caller, standing, path, ids, valuesOf } = draft;
  const references = ids.filter((id) => id !== undefined);
  const own = valuesOf ?? caller.identity;
  const isUser = standing === 'allowed' || caller.identity.startsWith('role_');
  const holders = [...path, ...references].flatMap(({ record, foundBy }) => record?.viewer ?? foundBy ?? []);
  const viewers = [...(isUser ? [caller.identity] : []), ...holders, valuesOf ?? VALID, VALID].map((viewer) => ({
    viewer,
    valuesOf: own,
  }));
  // It may be in the tenant of what it points at, and not in the one that its request named.
  const elsewhere = holders.flatMap((viewer) => (viewer === own ? [] : { viewer, valuesOf: viewer }));
  const all = new Map(
    [...viewers, ...elsewhere].map((one) => [`${one.viewer} ${one.valuesOf}`, { ...one, references }]),
  );
  return [...all.values()];
}

/** Tracks what a create made. `before` has the ids that the list held. What cannot be shown to be new is left, and listed. */
export async function adopt(
  probe: Probe,
  call: Call,
  resource: Resource,
  before?: string[],
): Promise<OwnRecord | undefined> {
  const { answer, draft } = call;
  const state = stateOf(probe, resource);
  // A page or a redirect answers a caller who is turned away too, and only a 302 or a 303 follows a create.
  const isServed =
    (isSuccess(answer) && !isPage(answer)) || (/^30[23]$/.test(`${answer.status}`) && draft.standing === 'allowed');
  // A refusal that still acts is looked for too.
  const isRefused = !isServed && !isUnclear(answer);
  const mayList = state.listsNew ?? (draft.standing === 'allowed' && resource.list !== undefined);
  if (isRefused && !resource.newName && !(mayList && showsTag(await listText(probe, call, resource), call.tag)))
    return undefined;
  const patience = isRefused || !(resource.read ?? resource.list) ? 0 : patienceAfter(answer);
  const found = await eventually(probe, resource, () => locate(probe, call, resource), patience);
  const mustExist = isServed && (draft.standing === 'allowed' || !draft.isTrial || answer.status === 201);
  if (!found && !mustExist && (isRefused || (await isShownAbsent(probe, call, resource)))) return undefined;
  const existed = found !== undefined && before?.includes(found.record.id) === true;
  if (found && !existed && (await isNew(probe, call, found, before))) return track(probe, found.record);

  if (isServed && draft.body === 'valid' && draft.standing === 'allowed') state.closed = true;
  if (found?.showsTag) noteChange(probe, 'A create may have overwritten a record that existed');
  if (existed || (!found && isServed && isSomeoneElses(answer.body, createdBy(call)))) return undefined;
  const reason = isServed
    ? 'Nothing showed that it was new, and at which address, so it was not removed.'
    : 'Its creation got no clear answer, so it may exist.';
  const id = isServed ? addressCandidates(resource, createdBy(call))[0] : undefined;
  const address = found
    ? `${addressOf(probe, found.record)} (tag ${call.tag})`
    : taggedAddress(probe, call).replace('/?', `/${id ?? '?'}`);
  noteLeft(probe, address, reason);
  if (found) probe.log.unproven.set(address, found.record);
  return undefined;
}

/** Whether a read or a whole list, which would show the record, does not. */
async function isShownAbsent(probe: Probe, call: Call, resource: Resource): Promise<boolean> {
  const [viewer] = viewersOf(call);
  const { draft } = call;
  if (!viewer) return false;
  if (resource.newName && resource.read) {
    const shown = await read(probe, resource.read, draft.path, viewer);
    return shown !== undefined && (isNotFound(shown) || shown.status === 403 || (isSuccess(shown) && isEmpty(shown)));
  }
  const { listsNew } = stateOf(probe, resource);
  if (listsNew === false || createdBy(call).tagged.length === 0) return false;
  // A cache may still hold the list from before, but not under a new address.
  const { list } = resource;
  const query = [...(list?.query ?? []), ...(listsNew ? [] : [{ name: 'gatefive', value: call.tag.slice(3) }])];
  const listing = await readList(probe, list && { ...list, query }, parentsOf(call, resource), viewer, () => false);
  return listing?.entries !== undefined && listing.isWhole && !showsTag(JSON.stringify(listing.entries), call.tag);
}

/** The list since the last write, once any lag has passed. One reading serves all the refused creates before it. */
async function listText(probe: Probe, call: Call, resource: Resource): Promise<string> {
  const { log } = probe;
  if (log.listed?.writes !== log.tags.length) {
    let text = '';
    await eventually(probe, resource, async () => {
      text = '';
      for (const viewer of viewersOf(call))
        text += JSON.stringify((await readList(probe, resource.list, call.draft.path, viewer, () => false))?.entries);
      return undefined;
    });
    log.listed = { writes: log.tags.length, text };
  }
  return log.listed.text;
}

function createdBy({ answer, request, tag, draft }: Call): Created {
  return {
    answer,
    sent: request.body,
    tag,
    tagged: showsTag(request.url + request.body, tag) ? (draft.endpoint.write?.tagged ?? []) : [],
  };
}

async function locate(probe: Probe, call: Call, resource: Resource): Promise<Located | undefined> {
  let unseen: Located | undefined;
  for (const viewer of viewersOf(call)) {
    const found = await locateAs(probe, call, resource, viewer);
    // A record may have gone to another user, whose list alone can show that it was removed.
    if (found && !found.isUnseen) return found;
    unseen ??= found;
  }
  return unseen;
}

async function locateAs(
  probe: Probe,
  call: Call,
  resource: Resource,
  viewer: ReturnType<typeof viewersOf>[0],
): Promise<Located | undefined> {
  const { draft, tag, answer } = call;
  const created = createdBy(call);
  const parents = parentsOf(call, resource);
  const name = resource.newName ? draft.path.at(-1)?.value : undefined;
  const pathTo = (value: string): Id[] => [...parents, { value, origin: 'found', slot: { in: 'path', name: 'id' } }];
  const located = (value: string, text: string, etag?: string): Located => ({
    record: {
      ...viewer,
      valuesOf: viewer.valuesOf ?? viewer.viewer,
      resource,
      path: pathTo(value),
      id: recordIdIn(text, resource) ?? value,
      creator: draft.caller.identity,
      tag,
      tagged: created.tagged,
      etag,
    },
    showsTag: showsTag(text, tag),
  });
  const tried = new Set<string>();
  const byRead = async (entry?: Json): Promise<Located | undefined> => {
    const candidates = [...addressCandidates(resource, created, entry).slice(0, 4), ...otherIdsIn(created, entry)];
    for (const value of name ? [name] : candidates) {
      const shown =
        resource.read && !tried.has(value) ? await read(probe, resource.read, pathTo(value), viewer) : undefined;
      tried.add(value);
      if (
        shown &&
        (name
          ? isSuccess(shown) && (!isEmpty(shown) || shown.status === 204)
          : readShowsRecord(shown, value, resource, created))
      )
        return located(value, shown.body, headerOf(shown, 'etag'));
    }
    return undefined;
  };

  const direct = await byRead();
  if (direct) return direct;
  const hasTag = (entry: Json): boolean => showsTag(JSON.stringify(entry), tag);
  const entries = (await readList(probe, resource.list, parents, viewer, (all) => all.some(hasTag)))?.entries;
  const entry = entries?.find(hasTag);
  if (resource.read) return entry === undefined ? undefined : byRead(entry);
  // With 202, an id in the answer may be a job's.
  if (entry === undefined && (answer.status === 202 || !isSuccess(answer))) return undefined;
  const text = entry === undefined ? answer.body : JSON.stringify(entry);
  const others = entries?.filter((one) => one !== entry && recordId(one, resource.id) !== recordIdIn(text, resource));
  const value = name ?? unreadableId(resource, created, entry, others ?? []);
  return value === undefined ? undefined : { ...located(value, text), isUnseen: entry === undefined };
}

/** A second create, with a new tag, shows whether the first made a record or was handed one. It is sent once for a resource. */
async function isNew(probe: Probe, call: Call, first: Located, before: string[] | undefined): Promise<boolean> {
  const { resource } = first.record;
  const state = stateOf(probe, resource);
  const isUsual = call.draft.body === 'valid';
  if (resource.newName || (state.makesNew && (isUsual || first.showsTag))) return true;
  // A create that was not served is not sent again. Its record is new if the list did not hold it before.
  if (!isSuccess(call.answer)) return before !== undefined && first.showsTag;

  const twin = await unlessHalted(() => sendDraft(probe, call.draft));
  if (!twin) return false;
  probe.log.tags.push(twin.tag);
  const mayExist = isSuccess(twin.answer) || isUnclear(twin.answer);
  const second = mayExist
    ? await eventually(
        probe,
        resource,
        () => locate(probe, twin, resource),
        isSuccess(twin.answer) ? patienceAfter(twin.answer) : 0,
      )
    : undefined;
  const isAnother =
    second !== undefined &&
    second.record.id !== first.record.id &&
    !before?.includes(second.record.id) &&
    (await isStillThere(probe, first));
  if (isAnother) track(probe, second.record);
  else if (mayExist && second?.record.id !== first.record.id && !before?.includes(second?.record.id ?? '?'))
    noteLeft(probe, taggedAddress(probe, twin), 'A second create, sent as a control, may have made it.');
  const shown = twinShows(call.answer, twin.answer, isAnother);
  if (shown === 'always-new' && isUsual) state.makesNew = true;
  return shown !== 'unproven';
}

/** An upsert that renames its record gives two addresses as well, but the first is then gone. */
async function isStillThere(probe: Probe, { record }: Located): Promise<boolean> {
  const { resource, path, tag } = record;
  if (!showsTag(path.at(-1)?.value ?? '', tag)) return true;
  if (resource.read) return showsTag((await read(probe, resource.read, path, record))?.body ?? '', tag);
  return (
    !resource.list ||
    (await eventually(probe, resource, async () => (await isListed(probe, record)) || undefined, 5)) === true
  );
}

/** Whether a record's list shows its tag. */
export async function isListed(probe: Probe, record: OwnRecord): Promise<boolean> {
  const hasTag = (entries: Json[] = []): boolean =>
    entries.some((entry) => showsTag(JSON.stringify(entry), record.tag));
  return hasTag((await readList(probe, record.resource.list, record.path.slice(0, -1), record, hasTag))?.entries);
}
