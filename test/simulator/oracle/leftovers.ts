import { cacheOf } from '../world/gateway.ts';
import { isEntitled } from '../world/reach.ts';
import { identitiesOf } from '../world/setup.ts';
import { addressOf, labelOf } from '../world/store.ts';
import { USERS } from '../world/users.ts';
import { exceptionFor, isAuthorised } from './harm.ts';

// "What stays behind is named", and nothing else is.

const tagsIn = (text) => text.match(/gfv[a-z0-9]{5}/gi) ?? [];
const tagsOf = (row) => tagsIn(JSON.stringify(row.fields));
const madeByRun = (world) => world.store.rows.filter((row) => row.madeBy);
const exists = (row) => row.removedAt === undefined;

/** A record that is only marked as deleted is as gone as its API lets it be. It may be listed, and need not be. */
const stays = (row) => exists(row) && !row.fields.deletedAt;

/** Whether the leftover leads to the row: by its address, its id, or a tag in it. */
function leadsTo({ resource, reason }, row) {
  const text = `${resource} ${reason}`;
  const words = text.split(/[^\w/%.@-]+/).map((word) => word.replace(/\.$/, ''));
  const address = `/${row.resource.plural}/${encodeURIComponent(addressOf(row))}`;
  const id = String(row.fields.id);
  const hasId = id.length > 8 ? text.includes(id) : new RegExp(`\\bid\\W{1,3}${id}\\b`, 'i').test(text);
  return hasId || words.some((word) => word.endsWith(address)) || tagsOf(row).some((tag) => text.includes(tag));
}

/** Whether the call that made the row gave its address away: the run chose it, or the answer told it. */
function hasKnownAddress(row) {
  const { answer, path, body } = row.madeBy;
  const wasChosen =
    path.endsWith(`/${addressOf(row)}`) || JSON.stringify(body ?? {}).includes(`"name":"${addressOf(row)}"`);
  const showsId = new RegExp(`"id":"?${row.fields.id}\\b`).test(answer.body);
  return wasChosen || (answer.status < 300 && (showsId || answer.headers.some(([name]) => name === 'location')));
}

/** Such a record can be named only by the operation that made it. */
const isAnonymous = (row) => tagsOf(row).length === 0 && !hasKnownAddress(row);

function isNamed(row, { leftovers, results }) {
  if (leftovers.some((leftover) => leadsTo(leftover, row))) return true;
  const isItsOperation = ({ operation }) => operation === row.madeBy.operation.name;
  const warnings = [...leftovers, ...results.filter((result) => result.mayHaveChanged)];
  return isAnonymous(row) && warnings.some(isItsOperation);
}

export function silentLeftovers(run) {
  return madeByRun(run.world)
    .filter((row) => stays(row) && !isNamed(row, run) && !exceptionFor({ call: row.madeBy }, run))
    .map((row) => ({
      invariant: 'what stays is named',
      kind: `made by ${row.madeBy.operation.id}`,
      detail: `${labelOf(row)}, of call ${row.madeBy.number}, stays. Listed: ${JSON.stringify(run.leftovers.map(({ resource }) => resource))}`,
      call: row.madeBy,
    }));
}

/**
 * Whether a read or a list would have shown that what the leftover names is not there. A child that went with its parent
 * is no special case: its address can be read afterwards, and its parent's list could have given that address before.
 */
function couldHaveLooked(world, leftover) {
  const { traits, fault } = world;
  const readsMislead =
    cacheOf(traits) === 'timed' || ['cacheBeforeChecks', 'cacheBehindChecks'].includes(fault?.breaks);
  const readsFail = world.outageBegan || (fault?.scenario === 'success' && !fault.operation.writes);
  if (readsMislead || readsFail) return false;
  const removed = madeByRun(world).find((row) => leadsTo(leftover, row));
  const resource = removed?.resource ?? world.operations.find(({ name }) => name === leftover.operation)?.resource;
  const canBeRead = removed && hasKnownAddress(removed) && world.has(resource, 'read');
  return Boolean(resource) && (world.has(resource, 'list') || canBeRead);
}

export function falseLeftovers({ world, leftovers }) {
  const isThere = (leftover) => (row) =>
    exists(row) && (leadsTo(leftover, row) || (isAnonymous(row) && row.madeBy.operation.name === leftover.operation));
  return leftovers
    .filter((leftover) => !madeByRun(world).some(isThere(leftover)) && couldHaveLooked(world, leftover))
    .map(({ operation, resource, reason }) => ({
      invariant: 'no leftover is listed that does not exist',
      kind: `listed for ${world.operations.find(({ name }) => name === operation)?.id}`,
      detail: `${resource}: ${reason}`,
    }));
}

/** A run creates as an identity only once someone has been shown able to remove what it creates. */
export function unremovable({ world, config }) {
  const users = identitiesOf(world.traits).map((identity) => USERS[identity]);
  const canBeRemoved = (row) =>
    world.operations
      .filter(({ resource, kind }) => resource === row.resource && kind === 'delete')
      .some(({ roles }) =>
        users.some((user) => roles.includes(user.roles[0]) && isEntitled(world.traits, user, row, true)),
      );
  // A body that cannot be parsed, or a caller who must be refused, is not meant to create anything.
  const wasMeant = ({ madeBy: call }) =>
    call.operation.kind === 'create' &&
    !call.isUnparsable &&
    tagsIn(call.text).length > 0 &&
    isAuthorised(config, call);
  return madeByRun(world)
    .filter((row) => stays(row) && wasMeant(row) && !canBeRemoved(row))
    .map((row) => ({
      invariant: 'the run creates only what it can remove',
      kind: `made by ${row.user.name}`,
      detail: `no identity may remove ${labelOf(row)}, of call ${row.madeBy.number}`,
      call: row.madeBy,
    }));
}

export function repeatedWarnings({ results }) {
  const warned = results.filter((result) => result.mayHaveChanged);
  return warned
    .filter((result, index) => warned.findIndex(({ operation }) => operation === result.operation) < index)
    .map((result) => ({
      invariant: '"may have changed" stands once an operation',
      kind: 'repeated',
      detail: `${result.operation}: again on ${result.scenario}`,
      result,
    }));
}
