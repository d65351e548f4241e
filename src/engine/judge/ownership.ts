import type { Answer } from '../host.ts';
import { fail, inconclusive, type Judgement, pass, skipped } from '../judgement.ts';
import type { CheckMetadata, ScenarioSpec } from '../metadata.ts';
import { isRedirect, isSuccess } from './classifiers.ts';

export type Ownership = 'owned' | 'shared' | 'unknown';

/** What the peer's call on the owner's record came to. */
export interface PeerCall {
  answer: Answer;
  isWrite?: boolean;
  /** The answer shows the record, or the record is no longer as it was. */
  breach?: 'shown' | 'changed';
  /** The breach came through the peer's own parent, with the owner's child below it. */
  throughOwnParent?: boolean;
  /** Undefined where the record could not be read back, or holds nothing to recognise. */
  verified?: boolean;
  /** Asked only after a breach. */
  ownership?: Ownership;
  /** Whether each user is let into the operation on a record of its own. Undefined where it has none. */
  peerAllowed?: boolean;
  ownerAllowed?: boolean;
}

/** What two users could do with one new record of the owner's. Undefined is what could not be tried. */
export interface Treatment {
  /** The peer's list holds it, or holds the same as the owner's. */
  listedForPeer?: boolean;
  /** Another operation turns the peer away, and lets the owner in. */
  guardedElsewhere: boolean;
}

export const OFFER_OWNED =
  'If each record belongs to one user, set "ownership: owned" for the operation in the config.';

/**
 * A record that only its owner's list holds is private. One that both lists hold may be read by both, and its writes
 * are private if any other operation guards it, as in a blog.
 */
export function ownershipOf({ listedForPeer, guardedElsewhere }: Treatment, isWrite: boolean): Ownership {
  if (listedForPeer === false || (isWrite && guardedElsewhere)) return 'owned';
  return listedForPeer ? 'shared' : 'unknown';
}

export function judgePeerCall(seen: PeerCall, spec: ScenarioSpec, check: CheckMetadata): Judgement {
  const { answer, breach } = seen;
  const { status } = answer;
  if (breach) return judgeBreach(seen, spec);
  if (seen.isWrite && isSuccess(answer) && !seen.verified) {
    const title = `The backend answered the peer's write with ${status}, and the record could not be read back to see whether it took effect.`;
    return inconclusive('write-unverified', title, 'backend', `${spec.remedy} Have it answer 403 or 404.`);
  }
  if (seen.peerAllowed === false) {
    if (seen.ownerAllowed === false)
      return skipped('Neither user is let into this operation, even on a record of its own.');
    const title = `The peer is not let into this operation on its own record either, so its ${status} proves nothing.`;
    return inconclusive('peer-not-allowed', title, 'setup', 'Give the peer the same roles as the owner.');
  }
  const doubts = [
    ...(seen.peerAllowed
      ? []
      : ['The peer was not shown to be let into this operation. Give it a record of its own, or set writes to own.']),
    ...(seen.verified
      ? []
      : ['The record could not be compared before and after, or holds nothing to recognise it by.']),
  ];
  if (Array.isArray(check.expect) && check.expect.includes(status)) {
    return pass(`The backend refused ${spec.subject} (${status}).`, ...doubts);
  }
  if (isSuccess(answer)) return pass(`The answer (${status}) neither shows nor changes the owner's record.`, ...doubts);
  if (status === 401 || isRedirect(answer) || (status >= 400 && status < 500)) {
    const doubt = `A ${status} need not be about who owns the record. If it is by design, set it under the config's expect.`;
    return pass(`The backend turned away ${spec.subject} (${status}), and showed nothing.`, doubt, ...doubts);
  }
  return fail(
    `unexpected:${status}`,
    `The API answered ${spec.subject} with ${status}, and did not refuse it.`,
    'backend',
    spec.remedy,
  );
}

function judgeBreach({ answer, breach, ownership, throughOwnParent }: PeerCall, spec: ScenarioSpec): Judgement {
  const verb = breach === 'shown' ? 'read' : 'changed';
  if (ownership === 'shared')
    return skipped(`The records seem to be shared: both users see them, and the peer ${verb} one. ${OFFER_OWNED}`);
  if (ownership !== 'owned') {
    const title = `The peer ${verb} a record that the owner created, and nothing shows whether such records are private.`;
    return inconclusive(
      'ownership-unknown',
      title,
      'setup',
      'Set "ownership: owned" or "ownership: shared" for the operation in the config.',
    );
  }
  const remedy = `${spec.remedy} If all users may do this, set "ownership: shared" for the operation in the config.`;
  if (throughOwnParent) {
    const title = `One user ${verb} another user's record, by naming it below a parent of their own.`;
    return fail(
      'other-owner:parent',
      title,
      'backend',
      `Check that the record belongs to the parent in its path. ${remedy}`,
    );
  }
  if (!isSuccess(answer)) {
    const what = breach === 'shown' ? 'the answer shows the record' : 'the write took effect';
    return fail(
      'other-owner:refused',
      `The backend refused one user another's record, but ${what}.`,
      'backend',
      remedy,
    );
  }
  return fail(`other-owner:${breach}`, `One user ${verb} another user's record.`, 'backend', remedy);
}
