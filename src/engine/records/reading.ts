import { headerOf } from '../../result/headers.ts';
import { asObject, asText, type Json, tryJson } from '../../text/json.ts';
import { ANY_TAG, candidatesOf, entriesOf, sameField } from '../answers/ids.ts';
import { obstacleIn } from '../answers/obstacles.ts';
import { isEmpty, isNotFound, isSuccess } from '../answers/status.ts';
import { type Answer, atGateway, type Draft, type Id, type OwnRecord } from '../draft.ts';
import { unlessHalted } from '../judgement.ts';
import type { Endpoint, Field, Resource } from '../metadata.ts';
import { type Probe, sendDraft } from '../probe.ts';
import type { ResourceState } from '../state.ts';

// Reads records and lists. These calls go through the gateway, as a user's would.

/** How many pages of a list are read at most. */
const MOST_PAGES = 20;

/** Who looks, and whose variables, such as a tenant, lead the way. */
export interface Viewer {
  viewer: string;
  valuesOf?: string;
}

export function stateOf({ host: { state } }: Probe, { key }: Resource): ResourceState {
  state.resources[key] ??= { removable: {}, leftToValid: {}, lag: 0 };
  return state.resources[key];
}

export function readDraft(endpoint: Endpoint, path: Id[], { viewer, valuesOf }: Viewer): Draft {
  return { endpoint, caller: atGateway(viewer), standing: 'allowed', path, ids: [], body: 'example', valuesOf };
}

/** Undefined if the set-up cannot make the call. So it is for a quota's or a firewall's 403, which would look like absence. */
export async function read(probe: Probe, endpoint: Endpoint, path: Id[], viewer: Viewer): Promise<Answer | undefined> {
  const draft: Draft = { ...readDraft(endpoint, path, viewer), withoutOptional: true };
  const answer = (await unlessHalted(() => sendDraft(probe, draft)))?.answer;
  return answer?.status === 403 && obstacleIn(answer, 'gateway') ? undefined : answer;
}

export interface Listing {
  /** The answer to its first page. */
  answer: Answer;
  /** Undefined where that is no list. */
  entries?: Json[];
  pages: number;
  /** No further page was left unread. */
  isWhole: boolean;
}

/** Reads a list's pages until `isEnough` says so. By default that is after the first. */
export async function readPages(
  probe: Probe,
  first: Draft,
  isEnough: (entries: Json[]) => boolean = () => true,
  firstAnswer?: Answer,
): Promise<Listing | undefined> {
  const { paging } = first.endpoint;
  const answerTo = async (query: Field[]): Promise<Answer | undefined> =>
    (await unlessHalted(() => sendDraft(probe, { ...first, query: [...(first.query ?? []), ...query] })))?.answer;
  const answer = firstAnswer ?? (await answerTo([]));
  const entries = answer && isSuccess(answer) ? entriesOf(answer.body) : undefined;
  if (!answer || !entries) return answer && { answer, pages: 1, isWhole: true };
  const seen = new Set(entries.map((entry) => JSON.stringify(entry)));
  let [latest, pages] = [answer, 1];
  // Whether pages count from 0 or from 1 is not known, so page 1 may be the first again.
  for (let number = 1; entries.length > 0; number++) {
    const query = nextPage(latest, paging, number, entries.length);
    if (!query) break;
    if (pages >= MOST_PAGES || isEnough(entries)) return { answer, entries, pages, isWhole: false };
    const next = await answerTo(query);
    if (!next || !(isSuccess(next) || isNotFound(next))) return { answer, entries, pages, isWhole: false };
    const fresh = (entriesOf(isSuccess(next) ? next.body : '') ?? []).filter(
      (entry) => !seen.has(JSON.stringify(entry)),
    );
    if (fresh.length === 0 && !(number === 1 && query[0]?.name === paging?.page)) break;
    for (const entry of fresh) seen.add(JSON.stringify(entry));
    entries.push(...fresh);
    [latest, pages] = [next, pages + Math.sign(fresh.length)];
  }
  // A list may have pages that its description does not mention.
  const total = /"(?:@odata\.)?(?:total_?(?:count|items|elements)?|count)":\s*(\d+)/i.exec(
    withoutEntries(answer.body),
  )?.[1];
  return { answer, entries, pages, isWhole: !(Number(total) > entries.length) };
}

function withoutEntries(body: string): string {
  return body.slice(0, Math.max(0, body.indexOf('['))) + body.slice(body.lastIndexOf(']'));
}

/** The query of a list's next page. Of a link, only the query is taken, so that no answer can name another address. */
function nextPage(answer: Answer, paging: Endpoint['paging'], number: number, count: number): Field[] | undefined {
  const json = asObject(tryJson(answer.body));
  const holders = [json, ...Object.values(json).map(asObject)];
  const [, next] =
    holders.flatMap(Object.entries).find(([name]) => /^(@odata\.)?(next|end_?cursor|continuation)/i.test(name)) ?? [];
  const told =
    /<([^>]*)>[^,<]*rel="?next/.exec(headerOf(answer, 'link') ?? '')?.[1] ?? asText(asObject(next).href ?? next);
  if (told?.includes('?')) {
    const pairs = told
      .replace(/^[^?]*\?|#.*/g, '')
      .replace(/[^!-z|~]/gu, encodeURIComponent)
      .split('&');
    return pairs.map((pair) => pair.split(/=(.*)/)).map(([name = '', value = '']) => ({ name, value }));
  }
  if (paging?.cursor && told) return [{ name: paging.cursor, value: encodeURIComponent(told) }];
  if (next === null) return undefined;
  if (paging?.page) return [{ name: paging.page, value: String(number) }];
  return paging?.offset ? [{ name: paging.offset, value: String(count) }] : undefined;
}

/** Reads a resource's list. `references` are a record's own ids, for a list that must be told whose records to show. */
export async function readList(
  probe: Probe,
  list: Endpoint | undefined,
  parents: Id[],
  viewer: Viewer & { references?: Id[] },
  isEnough?: (entries: Json[]) => boolean,
): Promise<Listing | undefined> {
  if (!list) return undefined;
  const known = (list.query ?? []).flatMap(({ name }) => {
    const id = viewer.references?.find(({ slot }) => sameField(slot.name, name));
    return id && !list.optional?.includes(name) ? { name, value: id.value } : [];
  });
  const query = [...known, ...(isEnough && list.paging?.size ? [list.paging.size] : [])];
  const listing = await readPages(
    probe,
    { ...readDraft(list, parents, viewer), withoutOptional: true, query },
    isEnough,
  );
  if (!list.query || known.length > 0 || listing?.entries?.length !== 0) return listing;
  // Some generators call every filter required, and a made-up one empties the list.
  const unfiltered = await readList(probe, { ...list, query: undefined }, parents, viewer, isEnough);
  return unfiltered?.entries ? unfiltered : listing;
}

export function isEntryOf({ resource, path }: Pick<OwnRecord, 'resource' | 'path'>): (entry: Json) => boolean {
  const value = path.at(-1)?.value ?? '';
  return (entry) => {
    const rank = candidatesOf(entry, resource.id).indexOf(value);
    return rank === 0 || (rank > 0 && ANY_TAG.test(value));
  };
}

/** A record as its list shows it: null if the list does not, and undefined if that cannot be told. */
export async function listedView(probe: Probe, record: OwnRecord): Promise<string | null | undefined> {
  const isIt = isEntryOf(record);
  const listing = await readList(probe, record.resource.list, record.path.slice(0, -1), record, (all) =>
    all.some(isIt),
  );
  const entry = listing?.entries?.find(isIt);
  if (entry !== undefined) return JSON.stringify(entry);
  return listing?.entries && listing.isWhole ? null : undefined;
}

/** A record as its read shows it, or else its list. Some backends answer 403 for what does not exist. */
export async function viewOf(probe: Probe, record: OwnRecord): Promise<string | null | undefined> {
  if (!record.resource.read) return listedView(probe, record);
  const answer = await read(probe, record.resource.read, record.path, record);
  if (!answer) return undefined;
  if (!isSuccess(answer)) return isNotFound(answer) || answer.status === 403 ? null : undefined;
  record.etag = headerOf(answer, 'etag');
  return isEmpty(answer) ? null : answer.body;
}

/** How many further looks a write that was served is given to show. They take two and a half seconds, or ten after a 202. */
export function patienceAfter({ status }: Answer): number {
  return status === 202 ? 13 : 5;
}

/**
 * Looks until it sees something, since reads may lag behind a write. By default it looks as long as such reads were
 * seen to lag.
 */
export async function eventually<Seen>(
  probe: Probe,
  resource: Resource,
  look: () => Promise<Seen | undefined>,
  patience = 0,
): Promise<Seen | undefined> {
  const state = stateOf(probe, resource);
  const most = Math.max(patience, state.lag && state.lag + 1);
  for (let looks = 0; ; looks++) {
    const seen = await look();
    if (seen !== undefined) state.lag = Math.max(state.lag, looks);
    if (seen !== undefined || looks >= most) return seen;
    await probe.host.sleep(Math.min(100 * 2 ** looks, 1000));
  }
}
