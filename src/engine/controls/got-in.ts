import { headerOf } from '../../result/headers.ts';
import { isAlike, isRecognisable, showsData } from '../answers/comparison.ts';
import { entriesOf, recordsIn } from '../answers/ids.ts';
import { isLetIn, isRedirect, isServed, isSuccess, rejectsRequest } from '../answers/status.ts';
import { layoutOf } from '../answers/wording.ts';
import { type Call, isOnOwnRecords } from '../draft.ts';
import { identityOf } from '../identity/identities.ts';
import { mayCall } from '../identity/token-rules.ts';
import type { Probe } from '../probe.ts';
import type { Effect } from '../records/watch.ts';
import { absent, control, readsAbsent } from './controls.ts';

// Did a call that went another way get in? Only on evidence: it got what a valid call gets, or its write took effect.

/** Whether the caller got in. Undefined where nothing can tell. */
export async function gotIn(
  probe: Probe,
  call: Call,
  valid: Call,
  effect: Effect | undefined,
): Promise<boolean | undefined> {
  const { operation, known } = probe;
  const { answer, request, draft } = call;
  if (effect === 'changed') return true;
  if (operation.write) {
    if (effect === 'unchanged' && known.showsWrites) return false;
    if (isOnOwnRecords(draft) && !draft.method)
      return (
        isLetIn(call, operation) &&
        answer.status !== 404 &&
        isAlikeInKind(call, valid) &&
        !(await isCatchAll(probe, call))
      );
    return (await mayHaveGotIn(probe, call, valid)) ? undefined : false;
  }
  if (!isServed(answer, operation)) return false;
  const where = ({ answer }: Call): string | undefined => headerOf(answer, 'location')?.replace(/\?.*/, '');
  if (isRedirect(answer)) return where(call) === where(valid);
  const innocent = { sent: request.url, anyName: true };
  const isSame =
    request.method === 'HEAD'
      ? typeOf(call) === typeOf(valid) || typeOf(call) === undefined
      : showsData(answer.body, valid.answer.body, innocent) ||
        (!isRecognisable(valid.answer.body, innocent) && isAlike(answer, valid.answer)) ||
        holdsRecords(call, valid);
  return isSame && !(await isCatchAll(probe, call));
}

/** A write that gets what the valid caller gets for the same, a 404 or a 400 too, may have got in or have missed the route. */
async function mayHaveGotIn(probe: Probe, call: Call, valid: Call): Promise<boolean> {
  const { answer, draft } = call;
  const isUnlike = isOnOwnRecords(valid.draft) && !isOnOwnRecords(draft);
  if (answer.status === 401) return false;
  if (answer.status === 403 && !isOnOwnRecords(draft) && (await getsSameForAbsent(probe, call))) return true;
  if (isSuccess(answer)) return !(await isCatchAll(probe, call));
  if (isUnlike && rejectsRequest(answer)) return true;
  const same = isUnlike ? await absent(probe, draft, 'valid') : valid;
  return same !== undefined && isAlike(answer, same.answer);
}

/** A caller who may read records, and is refused one that does not exist, is refused a made-up id whatever the route. */
async function getsSameForAbsent(probe: Probe, { draft, answer }: Call): Promise<boolean> {
  if (!draft.caller.identity.startsWith('role_')) return false;
  const read = await readsAbsent(probe, draft);
  const { claims } = await identityOf(probe, draft.caller.identity);
  return (
    read !== undefined &&
    isAlike(read.answer, answer) &&
    mayCall(claims, { roles: probe.api.roles, endpoint: read.draft.endpoint })
  );
}

/** A firewall answers an odd path with 400 too, so a rejection must be in the valid call's words. */
function isAlikeInKind({ answer }: Call, valid: Call): boolean {
  return isSuccess(answer) ? answer.status === valid.answer.status : isAlike(answer, valid.answer);
}

function typeOf({ answer }: Call): string | undefined {
  return headerOf(answer, 'content-type')?.replace(/;.*/, '');
}

/** Another version may have other data, and the caller's own view may differ from the valid caller's. */
function holdsRecords({ answer }: Call, valid: Call): boolean {
  const fieldsOf = (body: string): string[] => Object.keys(Object(entriesOf(body)?.[0] ?? recordsIn(body).at(-1)));
  const [got, wanted] = [fieldsOf(answer.body), fieldsOf(valid.answer.body)];
  const isEmptyList =
    entriesOf(answer.body)?.length === 0 &&
    layoutOf(answer.body) === layoutOf(valid.answer.body) &&
    entriesOf(valid.answer.body) !== undefined;
  return (
    isEmptyList ||
    got.filter((name) => wanted.includes(name) && !/^(message|status|version|type)$/.test(name)).length >=
      Math.min(2, wanted.length || 2)
  );
}

/** A single-page app answers every path with its start page. */
async function isCatchAll(probe: Probe, call: Call): Promise<boolean> {
  const { draft, answer } = call;
  const other = await control(probe, 'check', `The same ${draft.method ?? 'call'} to a path that no API has`, () => ({
    ...draft,
    standing: 'control',
    respell: (root) => `${root}/gatefive-no-such-path`,
  }));
  return other !== undefined && isAlike(other.answer, answer) && typeOf(other) === typeOf(call);
}
