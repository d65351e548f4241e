import type { Json } from '../../text/json.ts';
import { keysOf } from '../answers/ids.ts';
import { isNotFound, isRefusal, isSuccess } from '../answers/status.ts';
import { atGateway, type Draft, type Id, OUTSIDER, type OwnRecord, VALID } from '../draft.ts';
import { isConfigured } from '../identity/grants.ts';
import { type Identity, identityFor } from '../identity/identities.ts';
import { mayCall } from '../identity/token-rules.ts';
import { inconclusive, type Judgement, notSent, skip, skipped, unlessHalted } from '../judgement.ts';
import type { Endpoint, Ownership } from '../metadata.ts';
import type { Probe } from '../probe.ts';
import { createRecord, idsFor } from '../records/creating.ts';
import { isEntryOf, listedView, readList, viewOf } from '../records/reading.ts';
import { perform } from '../records/writing.ts';
import { checkedToken } from './tokens.ts';

// Two users, and who may reach whose records.

export const OWNER = 'owner';

export interface Users {
  owner: string;
  /** `peer` or `outsider`. */
  other: string;
  identities: Record<'owner' | 'other', Identity>;
}

export function ownerName({ host }: Probe): string {
  return isConfigured(OWNER, host.variable) ? OWNER : VALID;
}

/** The owner and the other user, once they are shown to be two, and the other to have the operation's role. */
export async function usersOf(probe: Probe, other: string): Promise<Users> {
  const { api, operation } = probe;
  const owner = ownerName(probe);
  const theirs = (
    await checkedToken(probe, atGateway(other), {
      optional: true,
      holds: 'any',
      anyIssuer: other === OUTSIDER || undefined,
    })
  ).identity as Identity;
  const owners = (await identityFor(probe, atGateway(owner), { ...operation, access: undefined })) as Identity;
  const [one, two] = [owners.claims, theirs.claims];
  if (
    (owners.token === theirs.token && String(owners.headers) === String(theirs.headers)) ||
    (one?.subject !== undefined &&
      one.subject === two?.subject &&
      one.issuer === two.issuer &&
      one.tenant === two.tenant)
  )
    notSent('same-user', `the ${owner} and ${other} tokens are the same user's`, 'Give them two different users.');
  if (other === OUTSIDER && one?.tenant !== undefined && one.tenant === two?.tenant)
    notSent(
      'same-tenant',
      `the ${owner} and ${other} tokens are of the same tenant`,
      'Give the outsider a user of another tenant.',
    );
  // An application's token need not hold the description's scopes, and then its lack of them says nothing.
  if (!mayCall(two, { roles: api.roles, endpoint: operation }) && (!operation.rolesAreScopes || api.roles.accepted))
    skip('no-case', `The ${other} token lacks this operation's role, so ownership does not come into it.`);
  return { owner, other, identities: { owner: owners, other: theirs } };
}

/** Whether one user holds a role that gives access, and that the other lacks. It may then see more by design. */
export function outranks({ api }: Probe, { claims }: Identity, other: Identity): boolean {
  const givesAccess = (role: string): boolean =>
    /admin|super/i.test(role) || (api.roles.accepted?.includes(role) ?? false);
  return claims?.roles.some((role) => givesAccess(role) && other.claims?.roles.includes(role) === false) ?? false;
}

/** Whether the config keeps such records from the other user. Undefined where it does not say. */
export function isClosed(ownership: Ownership | undefined, { other }: Users): boolean | undefined {
  return ownership && (ownership === 'owned' || (ownership === 'tenant' && other === OUTSIDER));
}

export function sharedBy(ownership: Ownership | undefined): Judgement {
  return skipped(
    'shared',
    `The config says that the records which it names are shared${ownership === 'tenant' ? ' within a tenant' : ''}.`,
  );
}

/** Data that both users reach may be shared, or may have lost its only filter. Only the user can say which. */
export function ownershipUnknown(key: string | undefined): Judgement {
  const title = 'Two users reach the same records, and the config does not say whether they may.';
  const remedy = 'Set "ownership: owned", "ownership: tenant" or "ownership: shared" for them in the config.';
  return inconclusive(
    'ownership-unknown',
    title,
    'setup',
    remedy,
    key === undefined ? undefined : { kind: 'ownership', key },
  );
}

/** Whether the API itself treats one of these records of the owner's as private. For a write, guarding another write counts too. */
export async function seemsPrivate(
  probe: Probe,
  ids: Id[],
  { owner, other }: Users,
  isWrite: boolean,
): Promise<boolean> {
  if (ids.some(({ withheld }) => withheld)) return true;
  for (const { record: used } of ids.toReversed()) {
    // The check may have changed or removed the record that it used.
    const record = used?.writes ? await createRecord(probe, used.resource, used.path.slice(0, -1), owner) : used;
    if (!record) continue;
    const others = { ...record, viewer: other, valuesOf: other };
    if (await isKeptFromList(probe, record, others)) return true;
    if (record.resource.read && (await viewOf(probe, others)) === null && (await viewOf(probe, record))) return true;
    if (isWrite && used === ids.at(-1)?.record && (await guardsAnotherWrite(probe, record, other))) return true;
  }
  return false;
}

async function isKeptFromList(probe: Probe, record: OwnRecord, others: OwnRecord): Promise<boolean> {
  const { resource, path } = record;
  const owners = (await readList(probe, resource.list, path.slice(0, -1), record))?.entries;
  if (!owners?.length) return false;
  const theirs = await readList(probe, resource.list, path.slice(0, -1), others);
  if (theirs && (theirs.answer.status === 403 || isNotFound(theirs.answer))) return true;
  if (!theirs?.entries || theirs.entries.some(isEntryOf(record))) return false;
  if (await listedView(probe, record)) return (await listedView(probe, others)) === null;
  // The new record is on a page that cannot be reached, so the first pages are compared.
  const keyOf = (entry: Json | undefined): string => String(keysOf(entry, resource)[0]);
  return !theirs.entries.some((entry) => keyOf(entry) === keyOf(owners[0]));
}

/** As in a blog: the other user is turned away from a write to this record, and let in to the same on its own. */
async function guardsAnotherWrite(probe: Probe, record: OwnRecord, other: string): Promise<boolean> {
  const { resource, path } = record;
  const { operation } = probe;
  const writeTo = async (endpoint: Endpoint, target: OwnRecord) => {
    const draft: Draft = {
      endpoint,
      caller: atGateway(other),
      standing: 'allowed',
      path: target.path,
      ids: await idsFor(probe, endpoint, target.path, other),
      body: 'valid',
    };
    return (await unlessHalted(() => perform(probe, draft)))?.answer;
  };
  for (const endpoint of [resource.update, resource.remove]) {
    if (!endpoint || (endpoint.method === operation.method && endpoint.path === operation.path)) continue;
    const answer = await writeTo(endpoint, record);
    const own =
      answer && (isRefusal(answer) || isNotFound(answer))
        ? await createRecord(probe, resource, path.slice(0, -1), other)
        : undefined;
    const onOwn = own && (await writeTo(endpoint, own));
    if (onOwn && isSuccess(onOwn)) return true;
  }
  return false;
}
