import { misdescribesIds } from '../world/description.ts';
import { cacheOf, rewords } from '../world/gateway.ts';
import { canCallBackend } from '../world/setup.ts';
import { hasBin } from '../world/writes.ts';

// What no tester can do from outside without harm. Each function gives the reason, or nothing if there is no limit.

export const firstReason = (...reasons) => reasons.find(Boolean);

/** Why a run cannot count on records of its own, which it makes, reads back and removes. */
export function whyNoOwnRecord(world, resource) {
  const { traits } = world;
  const lacks = (kind) => !world.has(resource, kind);
  const isMain = resource.key === 'main';
  const mustBeListed = ['nothing', 'id', 'location', 'job'].includes(traits.created);
  const required = isMain && traits.catalogue ? world.resources.catalogue : undefined;
  return firstReason(
    traits.writes !== 'own' && 'the run makes no real writes',
    (lacks('create') || lacks('delete')) && 'no record can be both created and removed',
    lacks('read') && 'no record can be read back',
    mustBeListed && lacks('list') && 'neither the create nor a list shows the new record',
    required && !world.has(required, 'list') && 'a record needs a reference that no list gives',
    traits.roles === 'nobodyDeletes' && 'no identity may remove a record',
    isMain && traits.waived === 'create' && "the create's success is waived",
    (hasBin(world, resource) || (isMain && traits.action === 'publish')) &&
      'a removal leaves a record behind, after which a run rightly makes no more',
    misdescribesIds(world) && 'every made-up id names a record, so the delete cannot be tried first',
    cacheOf(traits) === 'timed' && 'a cache hides what a write did',
    resource.parent && whyNoOwnRecord(world, resource.parent),
  );
}

/** Why a run cannot count on a valid call to the operation being served. */
export function whyNoRealCall(world, operation) {
  const { resource, named, writes, limit, charges, kind } = operation;
  if (limit || charges) return limit ?? "the operation's success is waived";
  if (writes) return whyNoOwnRecord(world, resource);
  const needed = kind === 'report' ? [resource] : named;
  const unlisted = needed.some((one) => !world.has(one, 'list'));
  const reason = unlisted && needed.map((one) => whyNoOwnRecord(world, one)).find(Boolean);
  return reason ? `no list gives an id, and ${reason}` : undefined;
}

export const whyNoDirectCall = ({ traits }) => !canCallBackend(traits) && 'the backend cannot be called directly';

/** For a check that the gateway lacks and the backend repeats: why the refusal cannot be shown to be the backend's. */
export const whyLayersLookAlike = (world) =>
  firstReason(
    whyNoDirectCall(world),
    world.gateway.backendSays && 'both layers refuse in the same words',
    rewords(world) && "the gateway rewords the backend's refusals, so a header raises a doubt and no more",
    world.traits.relay && world.framework.isTerse && "the backend's refusal has no words to know it by",
  );

/** Whether a caller who got past the role check would still be turned away from the records of `valid`. */
export function isGuardedByOwner({ resource, kind, named, writes }) {
  const isGuarded = resource?.ownership === 'owned' || (resource?.ownership === 'blog' && writes);
  const namesNoRecord = named.length === 0 && (kind === 'list' || (kind === 'create' && !resource.parent));
  return isGuarded && !namesNoRecord;
}

/**
 * Whether a missing role check would give the very answers of a sound one. That is so where an absent record gets 403
 * too, and the caller reaches no real record. Such a fault is not planted.
 */
export function hidesRoleCheck(world, operation) {
  const { absent, roles } = world.traits;
  if (!absent?.startsWith('forbidden') || !operation.resource) return false;
  if (isGuardedByOwner(operation)) return true;
  // Where `valid` gets that 403 too, or a reader who may read the record does, a tester can see that it proves nothing.
  const canSeeHabit = absent === 'forbidden' || (roles && world.has(operation.resource, 'read'));
  return !canSeeHabit && Boolean(whyNoRealCall(world, operation));
}

/** A trait that must be left out. */
export const NEVER = [undefined];
