import type { Json } from '../../text/json.ts';
import type { Context } from '../context.ts';
import { isNotFound, isServed, isSuccess, showsAbsence } from '../judge/classifiers.ts';
import type { Endpoint, PathParameter, Resource } from '../metadata.ts';
import { ANY_TAG, fillText } from '../prepare/fill.ts';
import { runsSuccess } from '../selection.ts';
import type { FoundIds } from '../state.ts';
import { dataCall, listed } from './data-calls.ts';
import { entriesOf, keysOf } from './ids.ts';

// Finds ids that exist: takes candidates from a list, and tries a few of them with a read.

/** How many of a list's entries are looked at, how many of the first one's values, and how many reads that may take. */
const [ENTRIES, VALUES, READS] = [3, 4, 6];
/** Only the latest findings are kept, so that memory does not grow with the API. */
const KEPT = 40;

export interface FoundRecord {
  values: string[];
  /** The parameters for which nothing was found, and that keep their example. */
  guessed: string[];
  /** The parameters whose values come from a list, but were not confirmed by a read. */
  unverified?: string[];
  /** The other user's list lacks this record, or one of its parents. */
  withheld?: FoundIds['withheld'];
}

/** A record for a read, as the identity sees it. With `other`, one that this other identity does not see is preferred. */
export async function findRecord(context: Context, identity?: string, other?: string): Promise<FoundRecord> {
  const { parameters = [] } = context.operation;
  const given = ({ value }: PathParameter): string => fillText(context.host, value, {}, encodeURIComponent);

  async function from(values: string[]): Promise<FoundRecord> {
    const parameter = parameters[values.length];
    if (!parameter) return { values, guessed: [] };
    const next = parameters[values.length + 1];
    const isFirstPart = !parameter.configured && next?.resource?.firstPart !== undefined && !next.configured;
    const resource = isFirstPart
      ? next.resource
      : parameter.resource && { ...parameter.resource, firstPart: undefined };
    // The config's id beats a search, unless the search is for a record of one user.
    const searched = resource && (!parameter.configured || (other !== undefined && resource.list));
    const found = searched ? await findIds(context, resource, values, identity, other) : undefined;
    let first: FoundRecord | undefined;
    // A parent may have no children, so the next one is tried.
    for (const key of found?.keys ?? []) {
      const record = await from([...values, ...key]);
      const isProvedByChild =
        record.guessed.length === 0 && next?.resource !== undefined && !next.configured && !isFirstPart;
      const unverified = [
        ...(found?.unverified && !isProvedByChild ? [parameter.name] : []),
        ...(record.unverified ?? []),
      ];
      const whole = { ...record, unverified, withheld: found?.withheld ?? record.withheld };
      if (record.guessed.length === 0) return whole;
      first ??= whole;
    }
    if (first) return first;
    const record = await from([...values, given(parameter)]);
    // A parameter that takes one of a few words names no record, so its value is as good as any.
    const isReal = parameter.configured || (parameter.absent === undefined && parameter.listed);
    return isReal ? record : { ...record, guessed: [parameter.name, ...record.guessed] };
  }
  return from([]);
}

/** The ids of a few records of a resource. What was found once serves every operation on it. */
export async function findIds(
  context: Context,
  resource: Resource,
  parents: string[],
  identity?: string,
  other?: string,
): Promise<FoundIds> {
  const { found } = context.host.state;
  const name = [resource.key, resource.firstPart ? 2 : 1, identity, other, ...parents].join(' ');
  const known = found[name];
  if (known && !(known.unverified && !resource.read && ownRead(context, resource, parents))) return known;
  const ids = await search(context, resource, parents, identity, other);
  for (const old of Object.keys(found).slice(0, -KEPT)) delete found[old];
  found[name] = ids;
  return ids;
}

async function search(
  context: Context,
  resource: Resource,
  parents: string[],
  identity?: string,
  other?: string,
): Promise<FoundIds> {
  // A list elsewhere, such as a user's favourites, says nothing of who owns a record.
  const lists = [resource.list, ...(other === undefined ? (resource.otherLists ?? []) : [])];
  for (const list of lists) {
    // A tagged entry is another check's, and about to be removed.
    const entries = (await listed(context, list, parents, identity, other !== undefined))?.filter(
      (entry) => !ANY_TAG.test(JSON.stringify(entry)),
    );
    if (!list || !entries?.length) continue;
    const [withheld, unseen] =
      other === undefined ? [] : await withheldFrom(context, resource, list, parents, other, entries);
    const found = await workingKeys(context, resource, parents, (unseen ?? entries).slice(0, ENTRIES), identity);
    if (found.keys.length > 0) return { ...found, withheld };
  }
  return { keys: [] };
}

/** The entries that the other user does not see, if there are any. */
async function withheldFrom(
  context: Context,
  resource: Resource,
  list: Endpoint,
  parents: string[],
  other: string,
  entries: Json[],
): Promise<[FoundIds['withheld'], Json[]] | []> {
  const answer = (await dataCall(context, list, parents, other, { exactly: true, repeatable: true }))?.answer;
  if (answer?.status === 403) return ['refused', entries];
  if (!answer || !(isSuccess(answer) || isNotFound(answer))) return [];
  const keyOf = (entry: Json): string => String(keysOf(entry, resource)[0]);
  const seen = new Set(isSuccess(answer) ? entriesOf(answer.body).map(keyOf) : []);
  const unseen = entries.filter((entry) => !seen.has(keyOf(entry)));
  return unseen.length > 0 ? ['unlisted', unseen] : [];
}

/** The first key that a read finds, and the keys of the same rank in the entries after it. */
async function workingKeys(
  context: Context,
  resource: Resource,
  parents: string[],
  entries: Json[],
  identity?: string,
): Promise<FoundIds> {
  const ranked = entries.map((entry) => keysOf(entry, resource));
  const ofRank = (rank: number, start: number): string[][] =>
    ranked.slice(start).flatMap((keys) => keys.slice(rank, rank + 1));
  const read = resource.read ?? ownRead(context, resource, parents);
  const tries = ranked.flatMap((keys, entry) =>
    keys.slice(0, entry === 0 ? VALUES : 1).map((key, rank) => ({ key, rank, entry })),
  );
  // Without a read, the candidate below which a child is found is the right one.
  const bestGuess: FoundIds = { keys: tries.map(({ key }) => key), unverified: true };
  if (!read) return bestGuess;
  for (const { key, rank, entry } of tries.slice(0, READS)) {
    const answer = (await dataCall(context, read, [...parents, ...key], identity, { repeatable: true }))?.answer;
    const isFound =
      answer &&
      isServed(answer, context.operation) &&
      (read !== resource.read || !showsAbsence(answer) || answer.body === '');
    if (isFound) return { keys: ofRank(rank, entry) };
    // A read that is broken, or closed to this caller, cannot tell a good id from a bad one.
    if (!answer || answer.status === 0 || answer.status === 401 || answer.status > 501) break;
  }
  // No read confirmed a key, so the best guess stands only where the list is the resource's own.
  return resource.otherLists ? { keys: [] } : bestGuess;
}

/** Where a resource has no read, the operation under test can try its last id. */
function ownRead(context: Context, { firstPart }: Resource, parents: string[]): Endpoint | undefined {
  const { operation } = context;
  const count = parents.length + (firstPart ? 2 : 1);
  return !operation.write && runsSuccess(context) && operation.parameters?.length === count ? operation : undefined;
}
