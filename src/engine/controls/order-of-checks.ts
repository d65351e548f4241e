import { isRefusal, isServed } from '../answers/status.ts';
import type { Call, Draft } from '../draft.ts';
import { identityOf } from '../identity/identities.ts';
import { mayCall } from '../identity/token-rules.ts';
import type { Endpoint } from '../metadata.ts';
import type { Probe } from '../probe.ts';
import { madeUpId, presenceAt } from '../records/made-up.ts';
import { readDraft } from '../records/reading.ts';
import { control, readsAbsent } from './controls.ts';

// Some backends validate a request, or look for its record, before they ask for the role. A 400 or a 404 to a caller who
// lacks the role is then no fault. The resource's other operations show in which order this backend works.

/** Whether the backend is shown to ask for the role first, or not to ask for it at all. */
export async function wouldHaveRefused(probe: Probe, { answer, draft }: Call): Promise<boolean> {
  const { api, operation } = probe;
  const { parameters = [], creates, otherWrites = [] } = operation;
  const { identity } = draft.caller;
  const { claims } = await identityOf(probe, identity);
  const mustRefuse = (endpoint: Endpoint | undefined): endpoint is Endpoint =>
    endpoint !== undefined &&
    !endpoint.access &&
    (identity === 'pentest' || !mayCall(claims, { roles: api.roles, endpoint }));

  const list = parameters.find(({ part, resource }) => !part && resource)?.resource?.list ?? creates?.list;
  const isListServed = async (viewer: string): Promise<boolean> => {
    const listed = await control(probe, 'check', `The resource's list, as ${viewer}`, () =>
      mustRefuse(list)
        ? { ...readDraft(list, draft.path, { viewer, valuesOf: draft.valuesOf }), standing: 'control' }
        : undefined,
    );
    return listed !== undefined && isServed(listed.answer, {});
  };
  // A list that even a token with no role is served may be open by design.
  if ((await isListServed(identity)) && !(await isListServed('no_role'))) return true;

  const isLookUp = answer.status === 404;
  const read = isLookUp && operation.write ? await readsAbsent(probe, draft) : undefined;
  if (read && mustRefuse(read.draft.endpoint) && isRefusal(read.answer)) return true;
  for (const endpoint of otherWrites.filter(mustRefuse)) {
    // The same mistake: an id that names nothing, or a body that is no good.
    if (isLookUp ? endpoint.write?.effect === 'create' : !endpoint.write?.syntax) continue;
    const other = await control(probe, 'check', `The resource's ${endpoint.method}, from the same caller`, () =>
      sameMistake(probe, draft, endpoint),
    );
    if (other && isRefusal(other.answer)) return true;
  }
  return false;
}

async function sameMistake(probe: Probe, draft: Draft, endpoint: Endpoint): Promise<Draft | undefined> {
  const { creates } = probe.operation;
  const body = !endpoint.write?.syntax ? 'valid' : draft.body === 'malformed' ? 'malformed' : 'unparsable';
  const same: Draft = { ...draft, endpoint, ids: [], body, standing: 'control' };
  if (endpoint.write?.effect === 'create') return { ...same, path: draft.path.slice(0, -1) };
  if (!creates || creates.newName) return same;
  const { absent, shapeless } = creates;
  const id = await madeUpId(
    probe,
    { in: 'path', name: 'id', value: '', absent, shapeless, resource: creates },
    draft.path,
  );
  if (id) id.shown = await presenceAt(probe, creates.read, [...draft.path, id]);
  return id && { ...same, path: [...draft.path, id] };
}
