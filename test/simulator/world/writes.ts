import { FORBIDDEN, invalid, problem, served } from './outcomes.ts';
import { findById, mayReach, refusalFor, rowsFor, shown } from './reach.ts';
import { PLANS, REAL_PHONE, reuseIds, serverFields } from './resources.ts';
import { isObject } from './schemas.ts';
import { addressOf } from './store.ts';
import { userWithId } from './users.ts';

// What a create, an update and a delete do to the data.

const QUEUE_TIME = 1200;
const CONFLICT = problem(409, 'Such a record exists already');

export const touch = (world, call, row, changes, marks) =>
  world.store.change(call, row, { ...changes, updatedAt: new Date(world.now()).toISOString() }, marks);

export const reachable = (world, call, resource) =>
  rowsFor(world, call, resource).filter((row) => mayReach(world, call, row));

/** The fields of a body that the backend stores. An admin may set the plan, which stands only in responses. */
function accepted(world, call, input) {
  const { resource, kind } = call.operation;
  const names = Object.keys(resource.input).filter(
    (name) => name !== 'ownerId' && (name !== 'name' || kind === 'create'),
  );
  if (world.isBroken(call, 'serverField')) names.push(world.fault.field);
  if (world.traits.admin && call.user.name === 'valid' && PLANS.includes(input.plan)) names.push('plan');
  return Object.fromEntries(names.filter((name) => name in input).map((name) => [name, input[name]]));
}

/** Rules that the description does not state, and references that must name a record. */
function objection(world, call, input) {
  const { resource, kind } = call.operation;
  const { main, catalogue } = world.resources;
  const isNeeded = (name) => name in resource.input && (name in input || kind !== 'patch');
  if ('phone' in resource.input && 'phone' in input && input.phone !== REAL_PHONE) return invalid(world, 'phone');
  // The controller that ASP.NET Core scaffolds wants the path's id in the body too.
  if (resource.bodyId === 'mustMatch' && kind === 'put' && String(input.id) !== call.values[resource.parameter]) {
    return invalid(world, 'id');
  }
  if (isNeeded('copies') && !(input.copies >= 1)) return invalid(world, 'copies');
  if (catalogue && isNeeded(catalogue.reference) && !findById(world, call, catalogue, input[catalogue.reference])) {
    return invalid(world, catalogue.reference);
  }
  const namesAnother = 'ownerId' in resource.input && input.ownerId && input.ownerId !== call.user.id;
  if (namesAnother && world.traits.ownerField === 'refused' && !world.isBroken(call, 'ownerField')) return FORBIDDEN;
  if (!isNeeded(main.reference)) return undefined;
  if (!(main.reference in input)) return invalid(world, main.reference);
  call.parent = findById(world, call, main, input[main.reference]);
  return refusalFor(world, call, call.parent, 'bodyReference');
}

export function takeFlag(world, call, row, flag) {
  for (const other of reachable(world, call, row.resource)) {
    if (other !== row && other.user === row.user && other.fields[flag]) touch(world, call, other, { [flag]: false });
  }
}

/** What a written record takes from others: a flag, and the children that it lists. */
function takeFromOthers(world, call, row, fields) {
  const { main, child } = world.resources;
  if (fields[world.traits.flag] === true) takeFlag(world, call, row, world.traits.flag);
  for (const entry of [fields[main.adopts] ?? []].flat()) {
    const adopted = findById(world, call, child, entry?.id ?? entry);
    if (!adopted || !mayReach(world, call, adopted)) continue;
    adopted.parent = row;
    touch(world, call, adopted, { [main.reference]: row.fields.id });
  }
}

/** Spring Data's `save` writes to the record that the body's id names, whatever the method and the path. */
function namedInBody(world, call, { id }) {
  const { resource } = call.operation;
  const row = resource.bodyId === 'wins' && id !== undefined && findById(world, call, resource, id);
  return row && mayReach(world, call, row) ? row : undefined;
}

function holderFor(world, call, input) {
  const named = world.isBroken(call, 'ownerField') && userWithId(input.ownerId);
  return named && (world.fault.opensTo === 'outsider' || named.tenant === call.user.tenant) ? named : call.user;
}

/** Gives `{ row }` or `{ refusal }`. `given` has what the path says of the new record. */
export function insert(world, call, body, given) {
  const { traits, store } = world;
  const { resource } = call.operation;
  const input = isObject(body) ? body : {};
  const refusal = objection(world, call, input);
  if (refusal) return { refusal };
  const fields = { ...accepted(world, call, input), ...given };
  if ('isPrimary' in resource.input) fields.isPrimary ??= true;
  const hasSame = (name) => (row) => fields[name] !== undefined && row.fields[name] === fields[name];
  const twin = traits.key && reachable(world, call, resource).find(hasSame(traits.key));
  const overwritten = namedInBody(world, call, input) ?? (traits.upserts && twin);
  if (overwritten) {
    touch(world, call, overwritten, fields);
    return { row: overwritten };
  }
  if (twin || store.of(resource).some(hasSame('name'))) return { refusal: CONFLICT };

  const user = holderFor(world, call, input);
  reuseIds(world, resource);
  const own = serverFields(resource, user, world.now());
  if (resource.addressedBy === 'name') own.name = `untitled-${own.id}`;
  if (call.parent) own[resource.parent.reference] = call.parent.fields.id;
  else if (resource.nested) own[resource.parent.reference] = call.values[resource.parent.parameter];
  const made = { resource, user, parent: call.parent, fields: { ...own, title: null, pinned: false, ...fields } };
  const row = store.add(call, made, traits.created === 'queued' && call.operation.kind === 'create' ? QUEUE_TIME : 0);
  takeFromOthers(world, call, row, fields);
  // No description shows this. A tester can keep away from a parent that it found, but not from the one that the config names.
  if (world.framework.touchesParent && resource.nested && call.parent)
    touch(world, call, call.parent, {}, { undescribed: Boolean(traits.givesIds) });
  if (traits.sideEffect === 'usage') world.count(call, 'usage', { undescribed: true });
  if (call.operation.charges) world.count(call, 'charges');
  return { row };
}

export function update(world, call, body) {
  const input = isObject(body) ? body : {};
  const row = namedInBody(world, call, input) ?? call.row;
  const refusal = objection(world, call, input);
  if (refusal) return refusal;
  const fields = accepted(world, call, input);
  const leftOut = call.operation.kind === 'patch' ? {} : { title: null, pinned: false };
  if (call.parent && !row.resource.nested) row.parent = call.parent;
  touch(world, call, row, { ...leftOut, ...fields });
  takeFromOthers(world, call, row, fields);
  if (world.traits.updated === 'nothing') return served(204);
  // An echo repeats what was sent, so only a read shows what was stored.
  return served(200, { ...shown(world, call, row), ...(world.traits.updated === 'echo' && input) });
}

const childrenOf = (world, row) => world.store.of(world.resources.child).filter((one) => one.parent === row);

export function destroy(world, call, row, delay) {
  const childrenStay = world.traits.children === 'stay' && !world.resources.child?.nested;
  if (!childrenStay) for (const child of childrenOf(world, row)) world.store.remove(call, child, delay);
  world.store.remove(call, row, delay);
}

/** A bin is on the main resource alone, and only where a read can show what is in it. */
export const hasBin = (world, resource) =>
  Boolean(world.traits.removal?.startsWith('bin') && resource.key === 'main' && world.has(resource, 'read'));

export function remove(world, call) {
  const { removal, children } = world.traits;
  const { row } = call;
  const blocks = (child) => children === 'blockRemoval' && !child.fields.deletedAt;
  if (childrenOf(world, row).some(blocks)) return problem(409, 'Other records depend on this one');
  if (row.fields.published) return served(200, { deleted: false });
  const { catalogue } = world.resources;
  if (call.values[call.operation.alsoDeletes] === 'true') {
    const referred = findById(world, call, catalogue, row.fields[catalogue.reference]);
    if (referred) world.store.remove(call, referred);
  }
  if (hasBin(world, row.resource) && call.values.force !== 'true') {
    const isInBin = row.fields.state === 'trash';
    if (isInBin && removal === 'binUnlessForced') return problem(410, 'The record is in the bin already');
    if (!isInBin) {
      touch(world, call, row, { state: 'trash' });
      return served(200, shown(world, call, row));
    }
  }
  if (removal === 'marked') {
    const mark = (one) =>
      one.fields.deletedAt || touch(world, call, one, { deletedAt: new Date(world.now()).toISOString() });
    [row, ...childrenOf(world, row)].forEach(mark);
    return served(204);
  }
  destroy(world, call, row, removal === 'queued' ? QUEUE_TIME : 0);
  return served(removal === 'queued' ? 202 : 204);
}

/** A record's public path, from that of a call to its collection or to its own address. */
export function locationOf(call, row) {
  const { plural } = row.resource;
  const end = call.path.toLowerCase().lastIndexOf(`/${plural}`);
  return `${call.path.slice(0, end)}/${plural}/${encodeURIComponent(addressOf(row))}`;
}
