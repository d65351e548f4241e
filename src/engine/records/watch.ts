import { some } from '../../text/lists.ts';
import { differences } from '../answers/comparison.ts';
import { showsTag } from '../answers/ids.ts';
import { isServed, isSuccess } from '../answers/status.ts';
import { type Call, type Draft, isOnOwnRecords, type OwnRecord } from '../draft.ts';
import type { Resource, Write } from '../metadata.ts';
import type { Probe } from '../probe.ts';
import { isListed } from './adoption.ts';
import { createRecord } from './creating.ts';
import { subjectsOf } from './effects.ts';
import { eventually, listedView, read, stateOf, viewOf } from './reading.ts';
import { madeBy } from './writing.ts';

// Reads the run's own records before and after a write, to see whether it took effect, whatever it was answered.

/** `unseen` is where no read could have shown a change. */
export type Effect = 'changed' | 'unchanged' | 'unseen';

type View = string | null | undefined;

/** Looks at what a draft could change, and gives a function that looks again after the call. Undefined for a draft that is not a write to own records. */
export async function watch(
  probe: Probe,
  draft: Draft,
  watched?: OwnRecord[],
): Promise<((call: Call) => Promise<Effect>) | undefined> {
  const { write } = draft.endpoint;
  if (!write || !isOnOwnRecords(draft)) return undefined;
  if (draft.creates && !watched) return (call) => effectOfCreate(probe, call);
  const records = watched ?? subjectsOf({ draft });
  const look = (): Promise<View[]> => viewsOf(probe, draft, records);
  const before = await look();
  return (call) => effectOfWrite(probe, call, { records, look, before });
}

/** The records that are watched, the last of which the write is about, and how they looked before it. */
interface Watched {
  records: OwnRecord[];
  look(): Promise<View[]>;
  before: View[];
}

/** A removal may only take a record off its list, and a write below a record may show only at its own address. */
async function viewsOf(probe: Probe, { endpoint, path }: Draft, records: OwnRecord[]): Promise<View[]> {
  const { readAt } = probe.operation;
  const last = records.at(-1) as OwnRecord;
  const views: View[] = [];
  for (const record of records) views.push(await viewOf(probe, record));
  if (endpoint.write?.effect === 'remove' && last.resource.read)
    views.push((await listedView(probe, last)) && 'listed');
  const part = readAt && path.some(({ record }) => record === last) && (await read(probe, readAt, path, last));
  if (part) views.push(isSuccess(part) ? part.body : part.status === 404 ? 'none' : undefined);
  return views;
}

/** The places at which two looks differ, each with the number of its view. A view that is no longer there is `gone`. */
function changesBetween(before: View[], after: View[]): string[] {
  return before.flatMap((view, index) => {
    const now = after[index];
    if (typeof view !== 'string' || now === undefined) return [];
    return now === null ? 'gone' : differences(view, now).map((place) => `${index}${place}`);
  });
}

async function effectOfWrite(probe: Probe, call: Call, watched: Watched): Promise<Effect> {
  const { records, look, before } = watched;
  const { draft, answer, tag } = call;
  const { effect, tagged } = draft.endpoint.write as Write;
  const last = records.at(-1) as OwnRecord;
  let latest = before;
  const lookForChange = async (): Promise<string[] | undefined> => {
    latest = await look();
    return some(changesBetween(before, latest));
  };
  const shouldShow = isServed(answer, probe.operation) && (effect === 'remove' || tagged || answer.status === 202);
  const patience = shouldShow && probe.known.showsWrites !== false ? 5 : 0;
  const canSee = before.some((view) => typeof view === 'string');
  const changes = canSee ? await eventually(probe, last.resource, lookForChange, patience) : undefined;
  if (effect === 'remove' && changes?.includes('gone')) last.removed = true;
  else if (!changes && latest[records.length - 1]?.includes(last.tag)) last.removed = undefined;

  const isMeant = draft.standing === 'allowed' && draft.caller.identity === last.creator;
  if (changes && (isMeant || changes.includes('gone') || latest.some((view) => view && showsTag(view, tag))))
    return 'changed';
  const restless = changes ? await restlessPlaces(probe, watched, latest) : [];
  if (changes?.some((place) => !restless.includes(place)) || (!draft.creates && (await madeBy(probe, call))))
    return 'changed';
  return before.some((view, index) => typeof view === 'string' && latest[index] !== undefined) ? 'unchanged' : 'unseen';
}

/** The places that change by themselves: at each read, as a counter does, or once after the create, as a job's state does. */
async function restlessPlaces(probe: Probe, { records, look }: Watched, latest: View[]): Promise<string[]> {
  const { resource, path, creator } = records.at(-1) as OwnRecord;
  const atEachRead = await eventually(probe, resource, async () => some(changesBetween(latest, await look())));
  const untouched = await createRecord(probe, resource, path.slice(0, -1), creator);
  const first = untouched && (await viewOf(probe, untouched));
  if (!untouched || !first) return atEachRead ?? [];
  await probe.host.sleep(300);
  const byThemselves = differences(first, (await viewOf(probe, untouched)) ?? first);
  return [...(atEachRead ?? []), ...byThemselves.map((place) => `${records.length - 1}${place}`)];
}

async function effectOfCreate(probe: Probe, call: Call): Promise<Effect> {
  const resource = call.draft.creates as Resource;
  const state = stateOf(probe, resource);
  const record = await madeBy(probe, call);
  if (!record) return state.listsNew || (resource.newName && resource.read) ? 'unchanged' : 'unseen';
  if (resource.list && !state.listsNew) {
    const patience = state.listsNew === undefined && record.tagged.length > 0 ? 3 : 0;
    state.listsNew =
      (await eventually(probe, resource, async () => (await isListed(probe, record)) || undefined, patience)) ?? false;
  }
  return 'changed';
}
