import { differences } from '../answers/comparison.ts';
import { showsTag } from '../answers/ids.ts';
import { isServed, isSuccess } from '../answers/status.ts';
import { type Call, type Draft, isOnOwnRecords, type OwnRecord } from '../draft.ts';
import type { Probe } from '../probe.ts';
import { isListed } from './adoption.ts';
import { createRecord } from './creating.ts';
import { targetsOf } from './effects.ts';
import { eventually, listedView, patienceAfter, read, stateOf, viewOf } from './reading.ts';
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
  const records = watched ?? targetsOf({ draft }).slice(write.effect === 'action' ? 0 : -1);
  const last = records.at(-1) as OwnRecord;
  const { readAt } = probe.operation;
  const look = async (): Promise<View[]> => {
    const views: View[] = [];
    for (const record of records) views.push(await viewOf(probe, record));
    // A removal may only take a record off its list, and a write below a record may show only at its own address.
    if (write.effect === 'remove' && last.resource.read) views.push((await listedView(probe, last)) && 'listed');
    const part =
      readAt && draft.path.some(({ record }) => record === last) && (await read(probe, readAt, draft.path, last));
    if (part) views.push(isSuccess(part) ? part.body : part.status === 404 ? `none` : undefined);
    return views;
  };
  const before = await look();

  return async (call) => {
    const changes = (after: View[]): string[] =>
      before.flatMap((view, index) => {
        const now = after[index];
        if (typeof view !== 'string' || now === undefined) return [];
        return now === null
          ? 'gone'
          : showsTag(now, call.tag)
            ? 'tagged'
            : differences(view, now).map((place) => `${index}${place}`);
      });
    let latest = before;
    const lookForChange = async (): Promise<string[] | undefined> => {
      latest = await look();
      return changes(latest).length > 0 ? changes(latest) : undefined;
    };
    const shouldShow =
      isServed(call.answer, probe.operation) &&
      (write.effect === 'remove' || write.tagged !== undefined || call.answer.status === 202);
    const canSee = before.some((view) => typeof view === 'string');
    const changed = canSee
      ? await eventually(
          probe,
          last.resource,
          lookForChange,
          shouldShow && probe.known.showsWrites !== false ? Math.min(5, patienceAfter(call.answer)) : 0,
        )
      : undefined;
    const isStillThere = latest[records.indexOf(last)]?.includes(last.tag) && !changed;
    if (write.effect === 'remove')
      last.removed = isStillThere ? undefined : last.removed || changed?.includes('gone') || undefined;
    if (
      changed &&
      (changed.includes('gone') ||
        changed.includes('tagged') ||
        (call.draft.standing === 'allowed' && call.draft.caller.identity === last.creator))
    )
      return 'changed';
    const restless = changed
      ? await restlessPlaces(probe, records.indexOf(last), last, () =>
          look().then((again) =>
            latest.flatMap((view, index) =>
              differences(view ?? '', again[index] ?? '').map((place) => `${index}${place}`),
            ),
          ),
        )
      : [];
    if (changed?.some((place) => !restless.includes(place)) || (!draft.creates && (await madeBy(probe, call))))
      return 'changed';
    return before.some((view, index) => typeof view === 'string' && latest[index] !== undefined)
      ? 'unchanged'
      : 'unseen';
  };
}

/** The places that change by themselves: at each read, as a counter does, or once after the create, as a job's state does. */
async function restlessPlaces(
  probe: Probe,
  index: number,
  record: OwnRecord,
  atNextRead: () => Promise<string[]>,
): Promise<string[]> {
  const places = await atNextRead();
  const untouched = await createRecord(probe, record.resource, record.path.slice(0, -1), record.creator);
  const first = untouched && (await viewOf(probe, untouched));
  if (!untouched || !first) return places;
  await probe.host.sleep(300);
  return [
    ...places,
    ...differences(first, (await viewOf(probe, untouched)) ?? first).map((place) => `${index}${place}`),
  ];
}

async function effectOfCreate(probe: Probe, call: Call): Promise<Effect> {
  const resource = call.draft.creates as OwnRecord['resource'];
  const state = stateOf(probe, resource);
  const record = await madeBy(probe, call);
  if (record && resource.list && !state.listsNew)
    state.listsNew =
      (await eventually(
        probe,
        resource,
        async () => (await isListed(probe, record)) || undefined,
        state.listsNew === undefined && record.tagged.length > 0 ? 3 : 0,
      )) ?? false;
  if (record) return 'changed';
  return state.listsNew || (resource.newName && resource.read) ? 'unchanged' : 'unseen';
}
