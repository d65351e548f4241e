import type { Context, OwnRecord } from '../context.ts';
import type { Answer } from '../host.ts';
import {
  etagOf,
  infrastructureError,
  isEmpty,
  isNotFound,
  isRedirect,
  isRefusal,
  isSuccess,
  rejectsRequest,
  showsAbsence,
} from '../judge/classifiers.ts';
import type { Endpoint, Resource } from '../metadata.ts';
import { ANY_TAG } from '../prepare/fill.ts';
import { fillPath } from '../prepare/url.ts';
import type { ResourceState } from '../state.ts';
import { dataCall, listed } from './data-calls.ts';
import { candidatesOf } from './ids.ts';
import { isSomeoneElses, showsTag } from './proof.ts';

type Addressed = Pick<OwnRecord, 'resource' | 'values'>;

export function stateOf({ host: { state } }: Context, { key }: Resource): ResourceState {
  state.resources[key] ??= {};
  return state.resources[key];
}

export function addressOf({ resource: { remove }, values }: Addressed): string {
  return remove ? remove.basePath + fillPath(remove.path, values) : values.join('/');
}

/** Nothing is created that the run has no way to remove. */
export async function isRemovable(context: Context, resource: Resource): Promise<boolean> {
  if (!resource.remove) return false;
  const state = stateOf(context, resource);
  const works = state.creatable ?? (await removalWorks(context, resource, resource.remove));
  // Another check may have found out otherwise in the meantime.
  state.creatable ??= works;
  return state.creatable;
}

/** Tries the removal on a made-up id, where there is one that a read does not find. */
async function removalWorks(context: Context, { trial, read }: Resource, remove: Endpoint): Promise<boolean> {
  if (!trial) return true;
  const absence = read && trial.read ? (await dataCall(context, { ...read, path: trial.read }, []))?.answer : undefined;
  // Something answers to any id, so a trial could remove it. Nor could a read show which record an id names.
  if (absence && isSuccess(absence) && !isEmpty(absence)) return false;
  const endpoint = { ...remove, path: trial.remove };
  const answer = (await dataCall(context, endpoint, []))?.answer;
  if (!answer || infrastructureError(answer, 'gateway', context.api.vendor)) return false;
  if (isSuccess(answer) && !(absence && showsAbsence(absence))) {
    context.log.mayHaveChanged =
      'A delete of a made-up id was accepted, and no read showed that id to be absent, so data may have changed.';
  }
  // Some backends crash on an id that they do not know, and some answer 403 for it, to a read as well.
  if (answer.status === 403) return absence?.status === 403 && (await isRefusedOnlyForId(context, endpoint, answer));
  // A backend may reject the made-up id. Where the removal has a body, it may as well be that which it rejects.
  if (rejectsRequest(answer)) return remove.body === undefined;
  if (answer.status !== 404) return isSuccess(answer) || answer.status === 500;
  // A gateway that does not know the route also answers 404, but then it refuses nothing there.
  const anonymous = (await dataCall(context, { ...endpoint, access: 'key-only' }, []))?.answer;
  return (
    remove.access === 'public' ||
    remove.access === 'key-only' ||
    (anonymous !== undefined && (isRefusal(anonymous) || anonymous.status === 400))
  );
}

/** A quota or an IP rule answers 403 as well, but also to a call with no token. */
async function isRefusedOnlyForId(context: Context, endpoint: Endpoint, answer: Answer): Promise<boolean> {
  const anonymous = (await dataCall(context, { ...endpoint, access: 'key-only' }, []))?.answer;
  return anonymous !== undefined && anonymous.status !== answer.status;
}

/** Takes a record as the run's own, to be removed after the check. */
export function track({ host, log, operation }: Context, record: OwnRecord): void {
  log.records.push(record);
  const leftover = {
    operation: operation.name,
    resource: addressOf(record),
    reason: 'The run ended before it could be removed.',
  };
  host.emit({ kind: 'left', leftover, final: false });
}

export function untrack({ host, log }: Context, record: OwnRecord): void {
  log.records = log.records.filter((other) => other !== record);
  host.emit({ kind: 'removed', resource: addressOf(record) });
}

/** Lists a record as left behind. No more of its kind are created. */
export function reportLeftover(context: Context, record: Addressed, reason: string, note = ''): void {
  stateOf(context, record.resource).creatable = false;
  context.host.emit({
    kind: 'left',
    leftover: { operation: context.operation.name, resource: addressOf(record) + note, reason },
    final: true,
  });
}

/** Removes what the check created, children first. */
export async function cleanUp(context: Context): Promise<void> {
  for (const record of [...context.log.records].reverse()) {
    const problem = await remove(context, record);
    if (problem) reportLeftover(context, record, problem);
    else untrack(context, record);
  }
  context.log.records = [];
}

/** Gives the reason, if the record is not removed. */
async function remove(context: Context, record: OwnRecord): Promise<string | undefined> {
  const { resource, identity } = record;
  const read = resource.read && (await dataCall(context, resource.read, record.values, identity))?.answer;
  if (read && isNotFound(read)) return mayBeRenamed(record) ? removeRenamed(context, record) : undefined;
  if (read && isRedirect(read) && mayBeRenamed(record)) return removeRenamed(context, record);
  // The check may have removed it, and the backend given its id to another record.
  if (
    read &&
    isSuccess(read) &&
    isSomeoneElses(read.body, record) &&
    !context.log.tags.some((tag) => showsTag(read.body, tag))
  ) {
    if (ANY_TAG.test(read.body) && !record.written) return undefined;
    if (!record.written) return 'Its address no longer shows its tag, so it was not removed.';
  }
  return sendRemoval(context, record, record.values, etagOf(read) ?? record.etag);
}

/** A write that changes a name moves a record whose path takes that name. */
function mayBeRenamed({ written, values, tag }: OwnRecord): boolean {
  return written === true && showsTag(values.at(-1) ?? '', tag);
}

async function removeRenamed(context: Context, record: OwnRecord): Promise<string | undefined> {
  const { resource, values, identity } = record;
  const isOurs = (text: string): boolean => context.log.tags.some((tag) => showsTag(text, tag));
  const entries = (await listed(context, resource.list, values.slice(0, -1), identity)) ?? [];
  const name = entries.flatMap((entry) => candidatesOf(entry, resource.id).slice(0, 3)).find(isOurs);
  if (name === undefined) return 'The check may have renamed it, and it was not found again.';
  return sendRemoval(context, record, [...values.slice(0, -1), name]);
}

async function sendRemoval(
  context: Context,
  record: OwnRecord,
  values: string[],
  etag?: string,
): Promise<string | undefined> {
  const endpoint = record.resource.remove as Endpoint;
  const attempt = async (conditional: boolean): Promise<Answer | undefined> =>
    (await dataCall(context, endpoint, values, record.identity, { etag: conditional ? etag : undefined }))?.answer;
  let answer = await attempt(endpoint.ifMatch === true);
  if (answer && (answer.status === 428 || answer.status === 429 || answer.status >= 500)) {
    answer = await attempt(answer.status === 428 || endpoint.ifMatch === true);
  }
  if (answer && (isSuccess(answer) || (await isGone(context, { ...record, values }, answer)))) return undefined;
  return `Its removal got ${answer?.status || 'no answer'}.`;
}

async function isGone(context: Context, record: OwnRecord, removal: Answer): Promise<boolean> {
  const { resource, values, identity } = record;
  if (resource.read) {
    const read = await dataCall(context, resource.read, values, identity);
    return read !== undefined && isNotFound(read.answer);
  }
  // A list may be one page of many, so its silence is not enough. Nor is a 404, which a wrong address gets too.
  if (!isNotFound(removal)) return false;
  const entries = await listed(context, resource.list, values.slice(0, -1), identity);
  if (!entries) return false;
  const id = values.at(-1) ?? '';
  return !entries.some((entry) => candidatesOf(entry, resource.id).slice(0, 3).includes(id));
}
