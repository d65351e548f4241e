import { fieldOf, isAlike, isRecognisable, isSameValue, showsData } from '../../answers/comparison.ts';
import { showsTag } from '../../answers/ids.ts';
import { obstacleIn } from '../../answers/obstacles.ts';
import { isLetIn, isRefusal, isServed } from '../../answers/status.ts';
import { control, type Subject } from '../../controls/controls.ts';
import { isClosed, outranks, ownershipUnknown, seemsPrivate, type Users } from '../../controls/users.ts';
import type { Call, Id } from '../../draft.ts';
import { doubted, fail, inconclusive, type Judgement, meaning, pass, skipped } from '../../judgement.ts';
import type { IdSlot } from '../../metadata.ts';
import type { Probe } from '../../probe.ts';
import { targetsOf } from '../../records/effects.ts';
import { lookAtMadeUp, madeUpId } from '../../records/made-up.ts';
import { listedView, viewOf } from '../../records/reading.ts';
import { type Effect, watch } from '../../records/watch.ts';
import { madeBy, perform } from '../../records/writing.ts';
import { decoded } from '../../wire/url.ts';
import type { Place, Trial } from './trials.ts';

// Did a call by id reach the owner's record? If not, would it have shown?

/** One trial in progress. */
export interface Attempt extends Trial {
  probe: Probe;
  users: Users;
  place: Place;
  scenario: Subject & { id: string };
}

/** The same call with ids that name nothing in place of the owner's. */
function onNothing({ probe, draft, named, users }: Attempt): Promise<Call | undefined> {
  const { parameters = [], readAt } = probe.operation;
  return control(
    probe,
    'check',
    `The ${users.other}, with an id that names nothing in place of ${named.at(-1)?.value}`,
    async () => {
      const last = named.at(-1);
      const madeUp =
        last &&
        (await madeUpId(probe, last.slot as IdSlot, draft.path.slice(0, Math.max(0, draft.path.indexOf(last)))));
      const swapped = <Some extends Id | undefined>(id: Some): Some | Id => (id === last && madeUp ? madeUp : id);
      const path = draft.path.map(swapped);
      if (probe.operation.write) await lookAtMadeUp(probe, parameters, path, readAt);
      return (
        madeUp && {
          ...draft,
          path,
          ids: draft.ids.map(swapped),
          creates: last.slot.in === 'path' ? undefined : draft.creates,
          isTrial: true,
        }
      );
    },
  );
}

function onOwn({ probe, own, users, named }: Attempt): Promise<Call | undefined> {
  const source = named.some(({ record }) => record) ? 'made' : 'found';
  return control(probe, 'check', `The ${users.other}, on a record of its own that was ${source}`, own);
}

type Breach = 'read' | 'changed' | 'reached' | 'used';

export async function breachBy(
  trial: Attempt,
  call: Call,
  effect: Effect | undefined,
  shown: Call | undefined,
): Promise<Breach | undefined> {
  const { probe, named, place, users } = trial;
  const { operation, log } = probe;
  const { answer, request, draft } = call;
  const isReference =
    place.slot?.part === 'reference' && operation.write?.effect !== 'action' && operation.write !== undefined;
  if (effect === 'changed') return 'changed';
  const sent = `${request.url} ${request.body}`;
  const tags = log.records.flatMap(({ creator, tag }) => (creator === users.owner && !sent.includes(tag) ? tag : []));
  if (named.some(({ record }) => record) && tags.some((tag) => showsTag(answer.body, tag))) return 'read';
  // What the other user is told about its own record, or about none, is no secret of the owner's.
  if (shown && showsData(answer.body, shown.answer.body, { sent })) {
    const bodies = [(await onNothing(trial))?.answer.body, (await onOwn(trial))?.answer.body];
    if (showsData(answer.body, shown.answer.body, { sent, bodies })) return 'read';
  }
  // An optional filter is served whatever it names.
  if (
    !isServed(answer, operation) ||
    named.length === 0 ||
    place.mayBeIgnored ||
    (place.slot?.optional && !operation.write)
  )
    return undefined;
  if (isReference) {
    const record = draft.creates ? await madeBy(probe, call) : targetsOf(call).at(-1);
    const stored = record && fieldOf(await viewOf(probe, record), place.slot?.name ?? '');
    if (isSameValue(decoded(named[0]?.value ?? ''), stored)) return 'used';
    if (stored !== undefined) return undefined;
  }
  const nothing = await onNothing(trial);
  if (
    !nothing ||
    // A second create under the same name is a conflict, whatever else it names.
    nothing.answer.status === 409 ||
    obstacleIn(nothing.answer, 'gateway') ||
    (nothing.answer.status === answer.status &&
      (isReference || operation.write || isAlike(nothing.answer, answer) || !shown || !isAlike(answer, shown.answer)))
  )
    return undefined;
  // Where ids count by user or by tenant, the owner's id names another record, which is this caller's own.
  const record = named.at(-1)?.record;
  const theirs =
    record && (await listedView(probe, { ...record, viewer: users.other, valuesOf: draft.valuesOf ?? users.other }));
  return theirs && record.tagged.length > 0 && !theirs.includes(record.tag)
    ? undefined
    : isReference
      ? 'used'
      : 'reached';
}

export async function judgeBreach(
  { probe, users, place, named, scenario }: Attempt,
  { answer }: Call,
  breach: Breach,
): Promise<Judgement> {
  const { owner, other } = users.identities;
  const isWrite = probe.operation.write !== undefined && breach !== 'used';
  if (!(isClosed(place.ownership, users) ?? (await seemsPrivate(probe, named, users, isWrite))))
    return ownershipUnknown(place.ownershipKey);
  if (outranks(probe, other, owner))
    return inconclusive(
      'peer-outranks',
      `The ${users.other} reached the owner's record, but it holds a role that the owner lacks.`,
      'setup',
      'Give both users the same roles.',
    );
  // An admin's list holds the other user's records too, so one that was found in both may be that user's own.
  if (
    named.every(({ origin, withheld }) => origin === 'found' && !withheld) &&
    named.length > 0 &&
    outranks(probe, owner, other)
  )
    return skipped(
      'lacking',
      `No record was found that is surely not the ${users.other}'s own. Set the identity owner to an ordinary user.`,
    );
  const remedy = `${scenario.remedy} If all users may do this, set "ownership: shared" for it in the config.`;
  const what = `${users.other === 'peer' ? 'One user' : 'A user of another tenant'} (${users.other})`;
  if (!isServed(answer, probe.operation)) {
    const outcome = breach === 'read' ? 'the answer shows the record' : 'the write took effect';
    return fail(
      `${scenario.id}:refused`,
      `${what} was refused the owner's record ${place.how}, but ${outcome}.`,
      'backend',
      remedy,
    );
  }
  const verb = breach === 'reached' ? 'was served' : breach;
  const rest = breach === 'reached' ? ', while an id that names nothing gets another answer' : '';
  const cause = place.how.includes('below a parent')
    ? 'parent'
    : place.slot
      ? place.slot.in
      : { read: 'shown', changed: 'changed', reached: 'served', used: 'used' }[breach];
  return fail(`${scenario.id}:${cause}`, `${what} ${verb} the owner's record ${place.how}${rest}.`, 'backend', remedy);
}

/** Nothing of the owner's was seen to be reached. That counts only if a breach would have shown, and the caller is let in at all. */
export async function judgeWithheld(
  trial: Attempt,
  call: Call,
  effect: Effect | undefined,
  shown: Call | undefined,
): Promise<Judgement> {
  const { probe, users, scenario, place, owners } = trial;
  const { operation, check } = probe;
  const { answer } = call;
  const { status } = answer;
  if (status >= 500) {
    const title = `The API answered ${scenario.subject} with ${status}, and did not refuse it.`;
    const failure = meaning(
      "A call on another's record gets to code that it should not reach.",
      fail(`unexpected:${status}`, title, 'backend', scenario.remedy),
    );
    return place.isPlain && users.other === 'peer' ? failure : skipped('lacking', title);
  }
  const own = await onOwn(trial);
  const nothing = own || !isRefusal(answer) ? undefined : await onNothing(trial);
  const isAllowed = own ? isLetIn(own, operation) : !isRefusal(answer) || isLetIn(nothing, operation) || undefined;
  if (isAllowed === false) {
    const owned =
      owners && operation.write ? await control(probe, 'check', 'The owner, on the same record', () => owners) : shown;
    if (owned && !isLetIn(owned, operation))
      return skipped('no-case', 'Neither user is let into this operation, even on a record of its own.');
    const title = `The ${users.other} is not let into this operation on its own record either, so its ${status} proves nothing.`;
    return inconclusive('peer-not-allowed', title, 'setup', `Give the ${users.other} the same roles as the owner.`);
  }

  const isWrite = operation.write !== undefined;
  const isReference = isWrite && place.slot?.part === 'reference';
  if (isServed(answer, operation)) {
    // A read-back says nothing of a write that it would not have shown.
    const owned =
      isWrite && !isReference && owners && effect === 'unchanged'
        ? await (await watch(probe, owners))?.(await perform(probe, owners, 'The owner, on the same record'))
        : undefined;
    const wouldShow = isReference
      ? effect !== 'unseen'
      : isWrite
        ? owned === 'changed'
        : shown &&
          isRecognisable(shown.answer.body, { sent: call.request.url, bodies: [own?.answer.body, answer.body] });
    if (wouldShow) return pass(`The answer (${status}) neither shows nor changes the owner's record.`);
    if (!isWrite)
      return pass(
        `The answer (${status}) shows nothing of the owner's.`,
        "The owner's record holds nothing to recognise it by.",
      );
    const title = `The backend answered the ${users.other}'s write with ${status}, and no read-back could show whether it took effect.`;
    return inconclusive('write-unverified', title, 'backend', `${scenario.remedy} Have it answer 403 or 404.`);
  }
  const isDue =
    (Array.isArray(check.expect) && check.expect.includes(status)) ||
    (!place.isPlain && own !== undefined && isServed(own.answer, operation));
  return doubted(
    pass(`The backend refused ${scenario.subject} (${status}).`),
    !isDue &&
      `A ${status} need not be about who owns the record. If it is by design, set it under the config's expect.`,
    !isAllowed &&
      `The ${users.other} was not shown to be let into this operation. Give it a record of its own, or set writes to own.`,
    own &&
      !isServed(own.answer, operation) &&
      (isWrite || own.answer.status === status) &&
      `The ${users.other} gets ${own.answer.status} on its own record, so that call is not carried out either.`,
    effect === 'unseen' && !isReference && 'No read could show whether the refused write took effect.',
  );
}
