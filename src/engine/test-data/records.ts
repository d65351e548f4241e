import type { Json } from '../../text/json.ts';
import type { Context, OwnRecord } from '../context.ts';
import { etagOf, isSuccess } from '../judge/classifiers.ts';
import type { Endpoint, OwnBody, Resource } from '../metadata.ts';
import { fillText, type Generated, newTag } from '../prepare/fill.ts';
import { excuseOf } from '../selection.ts';
import { dataCall, listed } from './data-calls.ts';
import { findIds } from './discovery.ts';
import { identityOf } from './ids.ts';
import {
  addressCandidates,
  type Created,
  identityIn,
  isSomeoneElses,
  readShowsRecord,
  showsTag,
  twinShows,
  unreadableId,
} from './proof.ts';
import { isRemovable, reportLeftover, stateOf, track } from './removal.ts';

// Creates the run's own records. Only what is shown to be new, at an address that is shown to be its own, is tracked.

/** How long a record may take to appear after a 202. */
const LONGEST_WAIT = 10_000;

export interface Creation extends Omit<Created, 'tagged'> {
  resource: Resource;
  /** The create, which may be sent once more. */
  endpoint: Endpoint;
  parents: string[];
  identity?: string;
  /** The ids that the list held before. */
  before?: string[];
  /** It had another body than the run usually sends, so what is known of the usual create does not hold for it. */
  unusual?: boolean;
}

interface ParentsWanted {
  actor?: string;
  /** A write takes the config's ids only for parents that cannot be created. A read always takes them. */
  forWrite?: boolean;
  /** The last record must be the actor's. */
  mustOwn?: boolean;
}

/** Ids for the operation's path, of records made for this check. */
export async function createParents(
  context: Context,
  { actor, forWrite, mustOwn }: ParentsWanted,
): Promise<string[] | undefined> {
  const { operation, known, log, host } = context;
  const { parameters = [] } = operation;
  if (!parameters.every(({ configured, resource }) => configured || resource?.create)) return undefined;
  if (actor === undefined && parameters.length > 0 && (known.cannotCreate || log.cannotCreate)) return undefined;
  // A child in the config belongs to the parent in the config.
  const lastGiven = parameters.findLastIndex(
    ({ configured, resource }) => configured && !(forWrite && resource?.create),
  );
  const values: string[] = [];
  for (const [index, { value, configured, resource }] of parameters.entries()) {
    const isLast = index === parameters.length - 1;
    if (configured && index <= lastGiven) {
      if (mustOwn && isLast) return undefined;
      values.push(fillText(host, value, {}, encodeURIComponent));
      continue;
    }
    const created = resource && (await createRecord(context, resource, values, actor, mustOwn && isLast));
    if (!created) {
      if (actor === undefined) log.cannotCreate = true;
      return undefined;
    }
    values.push(created.at(-1) as string);
  }
  return values;
}

/** Creates a record that is removed after the check, and gives its parents' ids and its own. */
export async function createRecord(
  context: Context,
  resource: Resource,
  parents: string[],
  identity?: string,
  exactly?: boolean,
): Promise<string[] | undefined> {
  const endpoint = resource.create;
  const { host } = context;
  if (!endpoint || excuseOf(endpoint, host.environments, host.now()) || !(await isRemovable(context, resource)))
    return undefined;
  const generated = await generatedValues(context, endpoint.own, parents, identity);
  const before = await idsBefore(context, resource, parents, identity);
  const made = await dataCall(context, endpoint, parents, identity, { generated, exactly });
  if (!made) return undefined;
  const { answer, request } = made;
  return trackIfNew(context, {
    resource,
    endpoint,
    parents: [...parents],
    identity: made.identity,
    tag: generated.$unique,
    before,
    answer,
    sent: request.body,
  });
}

/** A new tag, the path's ids, and an id that exists for each record that a body refers to. */
export async function generatedValues(
  context: Context,
  own: OwnBody | undefined,
  values: string[],
  identity?: string,
): Promise<Generated & { $unique: string }> {
  const generated: Generated = {};
  if (own) for (const [index, value] of values.entries()) generated[`$path${index}`] = decodeURIComponent(value);
  for (const [index, { resource, fallback }] of (own?.references ?? []).entries()) {
    // A write may change what it refers to, such as a product's stock, so a record of the run's own comes first.
    const created =
      context.log.records.find((record) => record.resource.key === resource.key)?.values ??
      (await createRecord(context, resource, [], identity));
    const id = created?.at(-1) ?? (await findIds(context, resource, [], identity)).keys[0]?.[0];
    generated[`$reference${index}`] = id === undefined ? fallback : decodeURIComponent(id);
  }
  return { ...generated, $unique: newTag(context.host) };
}

/** What the list holds before a create. It is not asked once the create is known to make new records. */
export async function idsBefore(
  context: Context,
  resource: Resource,
  parents: string[],
  identity?: string,
): Promise<string[] | undefined> {
  if (stateOf(context, resource).makesNew) return undefined;
  return (await listed(context, resource.list, parents, identity))?.flatMap(
    (entry) => identityOf(entry, resource.id) ?? [],
  );
}

/** Tracks what a create made, if it is evidently new, and gives its ids. Anything else is left alone. */
export async function trackIfNew(context: Context, creation: Creation): Promise<string[] | undefined> {
  const { resource, answer, parents, before } = creation;
  const created = { ...creation, tagged: creation.endpoint.own?.tagged ?? [] };
  const mayExist = answer.status < 400 || answer.status === 500 || answer.status === 502 || answer.status === 504;
  if (!mayExist || answer.error?.connected === false) return undefined;
  const found = await locate(context, created);
  const existed = found !== undefined && before?.includes(found.id) === true;
  if (found && !existed && (await isNew(context, created, found))) {
    track(context, found.record);
    return found.record.values;
  }
  stateOf(context, resource).creatable = false;
  if (found?.showsTag)
    context.log.mayHaveChanged = 'A create may have overwritten a record that existed, so data may have changed.';
  if (existed || (!found && isSuccess(answer) && isSomeoneElses(answer.body, created))) return undefined;
  const reason = isSuccess(answer)
    ? 'Nothing showed that it was new, and at which address, so it was not removed.'
    : 'Its creation got no clear answer, so it may exist.';
  // The tag also keeps two records of unknown id apart in the report.
  reportLeftover(
    context,
    { resource, values: found?.record.values ?? [...parents, '?'] },
    reason,
    ` (tag ${creation.tag})`,
  );
  return undefined;
}

interface Located {
  record: OwnRecord;
  /** The record's own id, which a rename does not change. */
  id: string;
  showsTag: boolean;
}

/** After a 202 the record may take a while to appear. */
async function locate(context: Context, created: Creation & Created): Promise<Located | undefined> {
  let found = await locateNow(context, created);
  const canLook = created.resource.read ?? created.resource.list;
  for (
    let waited = 0, wait = 100;
    !found && canLook && created.answer.status === 202 && waited < LONGEST_WAIT;
    wait = Math.min(wait * 2, 1000)
  ) {
    await context.host.sleep(wait);
    waited += wait;
    found = await locateNow(context, created);
  }
  return found;
}

async function locateNow(context: Context, created: Creation & Created): Promise<Located | undefined> {
  const { resource, parents, identity, tag, tagged } = created;
  const located = (value: string, text: string, etag?: string): Located => ({
    record: { resource, values: [...parents, value], identity, tag, tagged, etag },
    id: identityIn(text, resource) ?? value,
    showsTag: showsTag(text, tag),
  });
  const tried = new Set<string>();
  const byRead = async (read: Endpoint, entry?: Json): Promise<Located | undefined> => {
    for (const value of addressCandidates(resource, created, entry).slice(0, 4)) {
      const answer = tried.has(value)
        ? undefined
        : (await dataCall(context, read, [...parents, value], identity))?.answer;
      tried.add(value);
      if (answer && readShowsRecord(answer, value, resource, created))
        return located(value, answer.body, etagOf(answer));
    }
    return undefined;
  };

  const direct = resource.read && (await byRead(resource.read));
  if (direct) return direct;
  const entries = await listed(context, resource.list, parents, identity);
  const entry = entries?.find((one) => showsTag(JSON.stringify(one), tag));
  if (resource.read) return entry === undefined ? undefined : byRead(resource.read, entry);
  // With 202, an id in the answer may be a job's.
  if (entry === undefined && created.answer.status === 202) return undefined;
  const text = entry === undefined ? created.answer.body : JSON.stringify(entry);
  const isOurs = (one: Json): boolean => one === entry || identityOf(one, resource.id) === identityIn(text, resource);
  const value = unreadableId(resource, created, entry, entries?.filter((one) => !isOurs(one)) ?? []);
  return value === undefined ? undefined : located(value, text);
}

async function isNew(context: Context, created: Creation & Created, first: Located): Promise<boolean> {
  const { resource, endpoint, parents, identity, answer, before } = created;
  const state = stateOf(context, resource);
  if (state.makesNew && !created.unusual) return true;
  // A create with no clear answer is not sent again. Its record is new if the list did not hold it before.
  if (!isSuccess(answer)) return before !== undefined && first.showsTag;

  const generated = await generatedValues(context, endpoint.own, parents, identity);
  const made = await dataCall(context, endpoint, parents, identity, { generated });
  if (!made) return false;
  const twin = { ...created, tag: generated.$unique, answer: made.answer, sent: made.request.body };
  const second = isSuccess(made.answer) ? await locate(context, twin) : undefined;
  const isAnother =
    second !== undefined &&
    second.id !== first.id &&
    !before?.includes(second.id) &&
    (await isStillThere(context, created, first));
  if (isAnother) track(context, second.record);
  else if (!second && (made.answer.status < 300 || made.answer.status >= 500)) {
    reportLeftover(
      context,
      { resource, values: [...parents, '?'] },
      'A second create, sent as a control, may have made it.',
      ` (tag ${twin.tag})`,
    );
  }
  const shown = twinShows(answer, made.answer, isAnother);
  if (shown === 'always-new' && !created.unusual) state.makesNew = true;
  // A second create that is answered with the first record has put its own tag there.
  if (shown === 'new') context.log.tags.push(twin.tag);
  return shown !== 'unproven';
}

/** An upsert that renames its record gives two addresses as well, but the first is then gone. */
async function isStillThere(context: Context, created: Creation & Created, { record }: Located): Promise<boolean> {
  const value = record.values.at(-1) as string;
  if (!showsTag(value, created.tag) || !(created.resource.read ?? created.resource.list)) return true;
  const { read, list } = created.resource;
  if (read)
    return showsTag((await dataCall(context, read, record.values, created.identity))?.answer.body ?? '', created.tag);
  return (
    (await listed(context, list, created.parents, created.identity))?.some((entry) =>
      showsTag(JSON.stringify(entry), created.tag),
    ) ?? false
  );
}
