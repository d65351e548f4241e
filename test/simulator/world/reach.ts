import { FORBIDDEN, NOT_FOUND, served } from './outcomes.ts';
import { isUuid } from './schemas.ts';
import { addressOf } from './store.ts';

// How the backend finds a record by an id, and who may reach it.

const leadingDigits = (text) => BigInt(/^\d+/.exec(text)?.[0] ?? 0);

/** Loose ways to read a numbered id. */
export const CASTS = {
  parseInt: (text) => Number.parseInt(text, 10),
  textAsZero: (text) => Number(text) || 0,
  leadingDigits,
  firstEight: (text) => leadingDigits(text.slice(0, 8)),
  wraps: (text) => BigInt.asUintN(32, leadingDigits(text)),
  bitwise: (text) => Number(text) | 0,
};

/** The rows that this call can find. Reads go to a replica, which may lag. */
export const rowsFor = (world, call, resource) => world.store.of(resource, lagFor(world, call));
const lagFor = (world, call) => (call.operation.writes ? 0 : (world.traits.lag ?? 0));

/** A record as this call's answer shows it. */
export function shown(world, call, row) {
  const fields = call.operation.writes ? row.fields : world.store.fieldsAt(row, world.now() - lagFor(world, call));
  if (!fields.unshown) return fields;
  const { unshown, ...visible } = fields;
  return visible;
}

export function findById(world, call, resource, given) {
  const cast = resource.idKind === 'number' && CASTS[world.traits.cast];
  const id = String(cast ? cast(String(given)) : given);
  if (id === '0' && isUuid(given)) call.castUuidToZero = true;
  return rowsFor(world, call, resource).find((row) => String(row.fields.id) === id);
}

export function findInPath(world, call, resource) {
  const given = call.values[resource.parameter];
  if (resource.addressedBy === 'id') return findById(world, call, resource, given);
  return rowsFor(world, call, resource).find((row) => addressOf(row) === given);
}

/** A child belongs to whoever has its parent. */
export const holderOf = (row) => (row.parent ?? row).user;

export function isEntitled(traits, user, row, writes) {
  const { ownership } = row.resource;
  const holder = holderOf(row);
  if (ownership === 'shared' || (ownership === 'blog' && !writes)) return true;
  if (holder.tenant !== user.tenant) return false;
  return ownership === 'tenant' || holder.id === user.id || Boolean(traits.admin && user.name === 'valid');
}

/** Whether the caller gets at the row. `check` names the check that decides, since a fault may have broken it. */
export function mayReach(world, call, row, check) {
  if (isEntitled(world.traits, call.user, row, call.operation.writes)) return true;
  if (!check || !world.isBroken(call, check)) return false;
  if (world.fault.opensTo === 'peer' && holderOf(row).tenant !== call.user.tenant) return false;
  if (world.fault.refusal) call.lateRefusal = FORBIDDEN;
  return true;
}

export function absent({ traits }, call) {
  const { kind } = call.operation;
  if (traits.absent === 'forbidden') return FORBIDDEN;
  if (traits.absent === 'forbiddenToOthers' && !call.user.roles.includes('manager')) return FORBIDDEN;
  // A lookup that comes before the checks is the framework's, and knows only one answer.
  if (traits.first === 'looksUp') return NOT_FOUND;
  if (traits.absent === 'null' && kind === 'read') return served(200, null);
  // An UPDATE that matches no row is no error.
  if (traits.absentUpdate && ['put', 'patch'].includes(kind))
    return traits.updated === 'nothing' ? served(204) : served(200, null);
  return traits.absentDelete && kind === 'delete' ? served(204) : NOT_FOUND;
}

/** The answer to a caller who names this row and must not have it. */
export function refusalFor(world, call, row, check) {
  if (!row) return absent(world, call);
  if (mayReach(world, call, row, check)) return undefined;
  return world.traits.foreign ? FORBIDDEN : absent(world, call);
}

/** Puts the records that the path names in `call.parent` and `call.row`, or gives the refusal. */
export function reachPath(world, call) {
  const { inPath, mayCreate, resource: own } = call.operation;
  // As with Rails's `Task.find(params[:id])`, and in a store with no foreign keys: the parent need not exist, or be the child's.
  const ignoresParent = world.traits.ignoresParent && own?.nested;
  const rows = inPath.map((resource) => findInPath(world, call, resource));
  for (const [index, row] of rows.entries()) {
    const isLast = index === rows.length - 1;
    if (!row && mayCreate && isLast) break;
    if (!row && ignoresParent && index === 0) continue;
    if (index === 0 || ignoresParent) {
      const refusal = refusalFor(world, call, row, 'pathId');
      if (refusal) return refusal;
    } else if (!row) return absent(world, call);
    else if (
      row.parent !== rows[0] &&
      !(world.isBroken(call, 'parentLink') && mayReach(world, call, row, 'parentLink'))
    ) {
      return absent(world, call);
    }
    call[inPath[index] === call.operation.resource ? 'row' : 'parent'] = row;
  }
  return undefined;
}
