import type { Json } from '../../text/json.ts';
import type { Context } from '../context.ts';
import { isNotFound, isRefusal, isSuccess } from '../judge/classifiers.ts';
import { type Ownership, ownershipOf } from '../judge/ownership.ts';
import type { Resource } from '../metadata.ts';
import { ANY_TAG } from '../prepare/fill.ts';
import { dataCall, listed } from './data-calls.ts';
import { candidatesOf, identityOf } from './ids.ts';
import { createParents, generatedValues } from './records.ts';

// Reads the run's own records back, and finds out how an API treats them.

/** A record as its read or its list shows it: null if they do not show it, and undefined if neither can be asked. */
export async function readBack(
  context: Context,
  resource: Resource,
  values: string[],
  identity?: string,
): Promise<string | null | undefined> {
  if (resource.read) {
    const answer = (await dataCall(context, resource.read, values, identity))?.answer;
    if (answer && isSuccess(answer)) return answer.body;
    return answer && (isNotFound(answer) || answer.status === 403) ? null : undefined;
  }
  const entries = await listed(context, resource.list, values.slice(0, -1), identity);
  const entry = entries && entryOf(entries, resource, values);
  return entries && (entry === undefined ? null : JSON.stringify(entry));
}

function entryOf(entries: Json[], { id }: Resource, values: string[]): Json | undefined {
  const value = values.at(-1) ?? '';
  const rank = (entry: Json): number => candidatesOf(entry, id).indexOf(value);
  return (
    entries.find((entry) => rank(entry) === 0) ??
    (ANY_TAG.test(value) ? entries.find((entry) => rank(entry) > 0) : undefined)
  );
}

/** All that a write to the operation could change, as the owner sees it: the record, and the children that it may gain. */
export async function viewOf(context: Context, owner: string, values: string[]): Promise<string | null | undefined> {
  const { parameters, write } = context.operation;
  const resource = parameters?.at(-1)?.resource;
  const record = resource && (await readBack(context, resource, values, owner));
  const children = await listed(context, write?.creates?.list, values, owner);
  if (children === undefined) return record;
  return JSON.stringify({ record, children });
}

/** Creates another record as the owner, and sees what the peer can do with it and with its parents. */
export async function inferOwnership(context: Context, owner: string, peer: string): Promise<Ownership> {
  const { operation, log } = context;
  const earlier = log.records.length;
  const values = await createParents(context, { actor: owner, forWrite: true, mustOwn: true });
  if (!values) return 'unknown';
  const kinds: Ownership[] = [];
  // Children go first, since the last thing to be tried on a record is its removal.
  for (const [index, { resource }] of [...(operation.parameters ?? []).entries()].reverse()) {
    const own = values.slice(0, index + 1);
    const isOwners = log.records
      .slice(earlier)
      .some((record) => record.identity === owner && String(record.values) === String(own));
    if (!resource || !isOwners) continue;
    const listedForPeer = await isListedForPeer(context, resource, own, owner, peer);
    const guardedElsewhere = listedForPeer !== false && (await isGuarded(context, resource, own, owner, peer));
    const kind = ownershipOf(
      { listedForPeer, guardedElsewhere },
      operation.write !== undefined && index === values.length - 1,
    );
    if (kind === 'owned') return kind;
    kinds.push(kind);
  }
  return kinds.at(-1) ?? 'unknown';
}

async function isListedForPeer(
  context: Context,
  resource: Resource,
  values: string[],
  owner: string,
  peer: string,
): Promise<boolean | undefined> {
  const parents = values.slice(0, -1);
  const owners = await listed(context, resource.list, parents, owner, true);
  if (!resource.list || !owners?.length) return undefined;
  const answer = (await dataCall(context, resource.list, parents, peer, { exactly: true }))?.answer;
  if (answer && (answer.status === 403 || isNotFound(answer))) return false;
  const peers = await listed(context, resource.list, parents, peer, true);
  if (!peers) return undefined;
  if (entryOf(peers, resource, values) !== undefined) return true;
  if (entryOf(owners, resource, values) !== undefined) return false;
  // The new record is on a later page, so the first pages are compared.
  return peers.some((entry) => identityOf(entry, resource.id) === identityOf(owners[0], resource.id));
}

/** Whether any operation on the record turns the peer away, and lets the owner in. */
async function isGuarded(
  context: Context,
  { read, update, remove }: Resource,
  values: string[],
  owner: string,
  peer: string,
): Promise<boolean> {
  for (const endpoint of [read, update, remove]) {
    if (!endpoint) continue;
    // An update may replace the tag. After a removal, the address may be another record's.
    for (const record of context.log.records) {
      if (String(record.values) === String(values)) record.written = endpoint === update || undefined;
    }
    const generated = await generatedValues(context, endpoint.own, values, owner);
    context.log.tags.push(generated.$unique);
    const peers = (await dataCall(context, endpoint, values, peer, { generated, exactly: true }))?.answer;
    if (!peers || !(isRefusal(peers) || isNotFound(peers))) continue;
    const owners = (await dataCall(context, endpoint, values, owner, { generated, exactly: true }))?.answer;
    if (owners && isSuccess(owners)) return true;
  }
  return false;
}
