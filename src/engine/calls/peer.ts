import type { Context } from '../context.ts';
import type { Answer } from '../host.ts';
import {
  infrastructureError,
  isEmpty,
  isRefusal,
  isServed,
  isSuccess,
  passedAuthorisation,
} from '../judge/classifiers.ts';
import { judgePeerCall, OFFER_OWNED, type Ownership, type PeerCall } from '../judge/ownership.ts';
import { hasChanged, showsRecord } from '../judge/record-comparison.ts';
import { Halt, inconclusive, type Judgement, notSent, skip } from '../judgement.ts';
import type { Credentials } from '../prepare/compose.ts';
import type { Form } from '../prepare/forms.ts';
import { isConfigured } from '../prepare/grants.ts';
import { mayCall } from '../prepare/token-rules.ts';
import { type Bearer, bearerOf, VALID } from '../prepare/tokens.ts';
import type { Observation } from '../state.ts';
import { findRecord } from '../test-data/discovery.ts';
import { inferOwnership, viewOf } from '../test-data/owners.ts';
import { showsTag } from '../test-data/proof.ts';
import { createParents, createRecord } from '../test-data/records.ts';
import { isRemovable } from '../test-data/removal.ts';
import { buildCall, type Call, makeControl } from './call.ts';
import { absentRecord } from './controls.ts';

// The calls of the scenario in which one user, the peer, names a record of another, the owner.

/** What the peer's call is compared with. */
export interface OwnersRecord {
  /** The owner's answer to the same read, or the record before a write. */
  view?: string;
  /** The tags in the owner's records. Empty for a record that was found, and not created. */
  tags: string[];
}

const OWNER = 'owner';
const OWNER_CREATES =
  'Check that the owner may create and remove such records. If all users share them, set "ownership: shared".';

export async function preparePeerCall(
  context: Context,
  peer: Bearer,
  credentials: Credentials,
): Promise<{ call: Call; ownersRecord: OwnersRecord }> {
  const { operation, api, host, log } = context;
  const owner = await bearerOf(context, isConfigured(OWNER, host.variable) ? OWNER : VALID);
  if (
    owner.token === peer.token ||
    (owner.claims?.subject !== undefined && owner.claims.subject === peer.claims?.subject)
  ) {
    notSent(
      'same-user',
      `the ${owner.identity} and ${peer.identity} tokens are the same user's`,
      'Give them two different users.',
    );
  }
  const lacksRole = ({ claims }: Bearer): boolean => !mayCall(claims, { roles: api.roles, endpoint: operation });
  // An application's token need not hold the description's scopes, and then its lack of them says nothing.
  if (lacksRole(peer) && (!operation.rolesAreScopes || api.roles.accepted)) {
    skip(`The ${peer.identity} token lacks this operation's role, so ownership does not come into it.`);
  }

  const values = await recordOf(context, owner.identity, peer.identity);
  const tags = log.records.filter(({ identity }) => identity === owner.identity).map(({ tag }) => tag);
  const view = operation.write
    ? // A record that cannot be seen before a write, such as one on a later page, shows nothing after it.
      ((await viewOf(context, owner.identity, values)) ?? undefined)
    : await ownersAnswer(context, owner.identity, values);
  const call = await buildCall(context, [formOf(context)], {
    credentials,
    authorised: false,
    actor: owner.identity,
    record: { values, guessed: [] },
  });
  return { call: call as Call, ownersRecord: { view, tags } };
}

function formOf({ operation }: Context): Form {
  return operation.write ? 'own' : 'read';
}

/** A new record of this user's, or undefined if it cannot make one. */
async function newRecordOf(context: Context, actor: string): Promise<string[] | undefined> {
  const { operation, settings } = context;
  const { write, lists } = operation;
  if (settings.writes === 'none' || (write && !write.ownable)) return undefined;
  if (write?.creates && !(await isRemovable(context, write.creates))) return undefined;
  const values = await createParents(context, { actor, forWrite: true, mustOwn: true });
  // An empty list would show nothing, whoever may read it.
  if (values && lists?.create) await createRecord(context, lists, values, actor);
  return values;
}

/** The peer writes only to what the run has created. It reads that too, or else what only the owner's list holds. */
async function recordOf(context: Context, owner: string, peer: string): Promise<string[]> {
  const { operation, settings } = context;
  const created = await newRecordOf(context, owner);
  if (created) return created;
  if (operation.write) {
    skip(
      settings.writes === 'none'
        ? 'The peer writes only to records that the run creates. Set writes to own.'
        : `The owner could not create a record for the peer to write to. ${OWNER_CREATES}`,
    );
  }
  const found = await findRecord(context, owner, peer);
  if (found.guessed.length > 0) {
    const how = settings.writes === 'none' ? 'Give the owner one, or set writes to own.' : OWNER_CREATES;
    skip(`No record of the owner's was found. ${how}`);
  }
  if (!found.withheld && operation.ownership !== 'owned') {
    skip(
      `No record was found that the owner's list has and the peer's lacks, so they seem to be shared. ${OFFER_OWNED}`,
    );
  }
  return found.values;
}

async function callAs(
  context: Context,
  identity: string,
  record: Pick<Call, 'values' | 'guessed'>,
  purpose: string,
  actor = identity,
): Promise<Observation> {
  const credentials: Credentials = {
    target: 'gateway',
    credential: 'right',
    authorization: `Bearer ${(await bearerOf(context, identity)).token}`,
  };
  const call = await buildCall(context, [formOf(context)], {
    credentials,
    authorised: identity === actor,
    actor,
    record,
  });
  return makeControl(context, call as Call, purpose);
}

/** A 404 for a record that does not exist proves nothing, so the owner must reach it first. */
async function ownersAnswer(context: Context, owner: string, values: string[]): Promise<string> {
  const { answer } = await callAs(context, owner, { values, guessed: [] }, 'The owner, on the same record');
  if (isServed(answer, context.operation)) return answer.body;
  const error = infrastructureError(answer, 'gateway');
  if (!error && answer.status === 403)
    skip('The owner is refused this operation on its own record, so ownership does not come into it.');
  const title = `Not sent: the owner's own call got ${answer.status}, so a refusal of the peer would prove nothing.`;
  throw new Halt(
    error ??
      inconclusive(
        'owner-not-served',
        title,
        'setup',
        "Check the owner's token, and what the operation's success scenario reports.",
      ),
  );
}

/** Makes the controls that the peer's answer calls for, and has all of it judged. */
export async function finishPeerCall(
  context: Context,
  call: Call,
  { view, tags }: OwnersRecord,
  answer: Answer,
): Promise<Judgement> {
  const { operation, spec, check } = context;
  const [owner, peer] = [call.actor as string, spec.token?.identity as string];
  const error = infrastructureError(answer, 'gateway', context.api.vendor);
  if (error) return error;

  const mine = tags.length > 0 ? await newRecordOf(context, peer) : await listedRecordOf(context, peer, owner);
  // A read's answer is compared with the peer's own. A write to its own record comes last, since it may use it up.
  const callOwn = async (): Promise<Observation | undefined> =>
    mine && callAs(context, peer, { values: mine, guessed: [] }, 'The peer, on a record of its own');
  const ownRead = operation.write ? undefined : await callOwn();
  let isCompared = view !== undefined;
  const breachBy = async (got: Answer): Promise<PeerCall['breach']> => {
    if (operation.write && view !== undefined) {
      const changed = await wasChanged(context, owner, call.values, view);
      if (changed) return 'changed';
      if (changed === undefined) isCompared = false;
    }
    if (tags.some((tag) => showsTag(got.body, tag))) return 'shown';
    if (operation.write || view === undefined) return undefined;
    const ids = call.values.map(decodeURIComponent);
    const isRedirected = !isSuccess(got) && isServed(got, operation);
    if (!isRedirected && !showsRecord(got.body, view, [], ids)) return undefined;
    // What the peer is told about its own record, or about none, is no secret of the owner's.
    const nothing = (await callOnNothing(context, peer)).answer;
    if (isRedirected) return isServed(nothing, operation) ? undefined : 'shown';
    return showsRecord(got.body, view, [nothing.body, ownRead?.answer.body ?? ''], ids) ? 'shown' : undefined;
  };

  const seen: PeerCall = {
    answer,
    breach: await breachBy(answer),
    isWrite: operation.write !== undefined,
    verified: isCompared && !(isSuccess(answer) && !operation.write && isEmpty({ ...answer, body: view ?? '' })),
  };
  const crossed = mine && belowOwnParent(context, mine, call.values);
  if (!seen.breach && crossed) {
    const { answer: got } = await callAs(
      context,
      peer,
      { values: crossed, guessed: [] },
      "The peer, on the owner's record below a parent of its own",
      owner,
    );
    const breach = await breachBy(got);
    if (breach) Object.assign(seen, { answer: got, breach, throughOwnParent: true });
  }
  if (seen.breach)
    return judgePeerCall({ ...seen, ownership: await ownershipFor(context, owner, peer, tags) }, spec, check);

  const own = ownRead ?? (await callOwn());
  if (own) seen.peerAllowed = passedAuthorisation(own, operation);
  else if (isRefusal(answer) && !operation.write) {
    // With no record of its own, a 404 for an id that names nothing still shows that the peer is let in.
    const isLetIn = passedAuthorisation(await callOnNothing(context, peer), operation);
    const isRefusedItsList = (await findRecord(context, owner, peer)).withheld === 'refused';
    seen.peerAllowed = isLetIn || (isRefusedItsList ? false : undefined);
  }
  if (seen.peerAllowed === false && operation.write) {
    seen.ownerAllowed = passedAuthorisation(
      await callAs(context, owner, call, 'The owner, on the same record'),
      operation,
    );
  }
  return judgePeerCall(seen, spec, check);
}

function callOnNothing(context: Context, peer: string): Promise<Observation> {
  return callAs(context, peer, absentRecord(context), 'The peer, with an id that names nothing');
}

async function listedRecordOf(context: Context, peer: string, owner: string): Promise<string[] | undefined> {
  const { values, guessed, withheld } = await findRecord(context, peer, owner);
  return guessed.length === 0 && withheld ? values : undefined;
}

/** A backend may check the parent's owner, and then take any child's id. */
function belowOwnParent({ operation }: Context, mine: string[], owners: string[]): string[] | undefined {
  const last = owners.length - 1;
  const differs = String(mine.slice(0, last)) !== String(owners.slice(0, last)) && mine[last] !== owners[last];
  return differs && operation.parameters?.[last]?.resource
    ? [...mine.slice(0, last), owners[last] as string]
    : undefined;
}

/** Undefined if the record could not be read again. */
async function wasChanged(
  context: Context,
  owner: string,
  values: string[],
  before: string,
): Promise<boolean | undefined> {
  const after = await viewOf(context, owner, values);
  if (after === undefined) return undefined;
  if (after === null || after === before) return after === null;
  return hasChanged(before, after, (await viewOf(context, owner, values)) ?? after);
}

/** A record that was found is private already, since the peer's list lacks it. */
async function ownershipFor(context: Context, owner: string, peer: string, tags: string[]): Promise<Ownership> {
  if (context.operation.ownership === 'tenant') return 'shared';
  return context.operation.ownership ?? (tags.length > 0 ? inferOwnership(context, owner, peer) : 'owned');
}
