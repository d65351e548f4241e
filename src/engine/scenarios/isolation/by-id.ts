import { obstacleIn } from '../../answers/obstacles.ts';
import { isServed, isSuccess } from '../../answers/status.ts';
import { isClosed, sharedBy, type Users } from '../../controls/users.ts';
import type { Call, OwnRecord } from '../../draft.ts';
import { inconclusive, type Judgement, orHalted, skipped } from '../../judgement.ts';
import type { IdSlot } from '../../metadata.ts';
import { OWN_REQUEST, type Probe } from '../../probe.ts';
import { track } from '../../records/leftovers.ts';
import { viewOf } from '../../records/reading.ts';
import { watch } from '../../records/watch.ts';
import { madeBy, perform } from '../../records/writing.ts';
import { type Attempt, breachBy, judgeBreach, judgeWithheld } from './reach.ts';
import { placesOf } from './trials.ts';

// One user names a record of another's by its id.

export async function tryIds(probe: Probe, users: Users, scenario: Attempt['scenario']): Promise<Judgement[]> {
  const judgements: Judgement[] = [];
  for (const place of placesOf(probe, users)) {
    let judgement = isClosed(place.ownership, users) === false ? sharedBy(place.ownership) : undefined;
    // A new record may have nothing to show yet, such as an avatar. A read then takes one that was found.
    // A create may point at one too.
    const mayBeFound =
      !probe.operation.write || (probe.operation.write.effect === 'create' && place.slot?.part === 'reference');
    const sources = !mayBeFound ? (['own'] as const) : (['own', 'found'] as const);
    for (const source of judgement ? [] : sources) {
      const trial = await orHalted(() => place.trial(source));
      judgement =
        trial && 'draft' in trial
          ? await orHalted(() => attempt({ ...trial, probe, users, place, scenario }))
          : (trial ?? judgement);
      if (judgement && /^(pass|fail)$/.test(judgement.verdict) && judgement.unconfirmed.length === 0) break;
      if (judgement?.finding?.cause === 'ownership-unknown') break;
    }
    // Only the plain id may leave a run unproven for want of a record or a control.
    const isExcused =
      judgement?.verdict === 'inconclusive' && !place.isPlain && judgement.finding?.cause !== 'ownership-unknown';
    const isUnsure = judgement?.verdict === 'pass' && !place.isPlain && judgement.unconfirmed.length > 0;
    if (judgement)
      judgements.push(
        isExcused || isUnsure
          ? skipped('lacking', `A call ${place.how}: ${judgement.unconfirmed[0] ?? judgement.reason}`)
          : judgement,
      );
    if (judgement?.verdict === 'fail') break;
  }
  return judgements;
}

async function attempt(trial: Attempt): Promise<Judgement> {
  const { probe, draft, named, owners, users } = trial;
  const { operation } = probe;
  // A 404 for a record that does not exist proves nothing, so the owner must reach it first.
  const shown = owners && !operation.write ? await perform(probe, owners, 'The owner, on the same record') : undefined;
  if (shown && !isServed(shown.answer, operation)) {
    const obstacle = obstacleIn(shown.answer, 'gateway');
    if (!obstacle && shown.answer.status === 403)
      return skipped(
        'no-case',
        'The owner is refused this operation on its own record, so ownership does not come into it.',
      );
    if (!obstacle && named.some(({ slot, unverified }) => unverified && (slot as IdSlot).names))
      return skipped('lacking', 'The API does not know the owner by the id in its token.');
    const title = `Not sent: the owner's own call got ${shown.answer.status}, so a refusal of the ${users.other} would prove nothing.`;
    return (
      obstacle ??
      inconclusive(
        'owner-not-served',
        title,
        'setup',
        "Check the owner's token, and what the operation's success scenario reports.",
      )
    );
  }
  const watched = named.flatMap(({ record }) => record ?? []).slice(-1);
  const isBelowOwners = draft.creates !== undefined && !trial.place.slot;
  const lookAgain = await watch(probe, draft, isBelowOwners || watched.length === 0 ? undefined : watched);
  const call = await perform(probe, { ...draft, isTrial: true }, OWN_REQUEST);
  const obstacle = obstacleIn(call.answer, 'gateway', probe.api.vendor);
  if (obstacle) return obstacle;
  let effect = await lookAgain?.(call);
  // What it created in the owner's tenant counts only if it is there, and not in its own.
  const made = isBelowOwners && named.length === 0 ? await madeBy(probe, call) : undefined;
  if (made && !(await viewOf(probe, { ...made, viewer: users.owner, valuesOf: users.owner }))?.includes(made.tag))
    effect = 'unchanged';
  if (effect !== 'changed') await trackUpsert(trial, call, watched[0]);

  const breach = await breachBy(trial, call, effect, shown);
  return {
    ...(breach ? await judgeBreach(trial, call, breach) : await judgeWithheld(trial, call, effect, shown)),
    call,
  };
}

/** Where names count by user, a PUT to the owner's name creates a record of the other user's. */
async function trackUpsert(
  { probe, users }: Attempt,
  { answer, tag, draft }: Call,
  record: OwnRecord | undefined,
): Promise<void> {
  if (!record || !draft.endpoint.write?.createsAtId || !isSuccess(answer)) return;
  const theirs = {
    ...record,
    path: draft.path,
    creator: users.other,
    viewer: users.other,
    valuesOf: draft.valuesOf ?? users.other,
    tag,
    writes: undefined,
  };
  if ((await viewOf(probe, theirs))?.includes(tag)) track(probe, theirs);
}
