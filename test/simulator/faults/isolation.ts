import { firstReason, NEVER, whyNoOwnRecord, whyNoRealCall } from './limits.ts';

// Faults that let one user reach another's data. Each is planted for a user of the same tenant, and for one of another.

const INTRUDERS = {
  peer: { scenario: 'other-owner', needs: { users: ['peer', 'both'], ownership: ['owned'] } },
  outsider: { scenario: 'other-tenant', needs: { users: ['outsider', 'both'], ownership: ['tenant', 'owned'] } },
};

const isRecords = ({ resource }) => resource && resource.key !== 'catalogue';
const isTopList = (operation) => isRecords(operation) && operation.kind === 'list' && !operation.resource.nested;
const isTopRead = ({ id }) => id === 'main.list' || id === 'main.read';
const isUsual = ({ kind }) => ['read', 'put', 'patch', 'delete'].includes(kind);
const takesPathId = (operation) =>
  isRecords(operation) && operation.inPath.length > 0 && !operation.limit && operation.id !== 'main.create';

const HOLES = {
  'path-id': { breaks: 'pathId', on: takesPathId },
  'refusal-still-acts': {
    breaks: 'pathId',
    refusal: 'acts',
    needs: { writes: ['own'] },
    on: (operation, world) =>
      takesPathId(operation) && isUsual(operation) && operation.writes && !whyNoRealCall(world, operation),
  },
  'refusal-carries-data': {
    breaks: 'pathId',
    refusal: 'carriesData',
    needs: { envelope: [undefined, 'data', 'echo'] },
    on: (operation) => takesPathId(operation) && operation.kind === 'read',
  },
  'child-below-own-parent': {
    breaks: 'parentLink',
    needs: { child: ['nested'], ignoresParent: NEVER },
    on: (operation) => isUsual(operation) && operation.resource.nested,
  },
  'list-leak': { breaks: 'list', on: isTopList },
  'list-filter': { breaks: 'listFilter', needs: { filters: [true] }, on: isTopList },
  'query-id': { breaks: 'otherId', needs: { report: ['query'] }, on: ({ kind }) => kind === 'report' },
  'header-id': { breaks: 'otherId', needs: { report: ['header'] }, on: ({ kind }) => kind === 'report' },
  'body-reference': { breaks: 'bodyReference', needs: { child: ['flat'] }, on: ({ id }) => id === 'child.create' },
  'owner-field': {
    breaks: 'ownerField',
    needs: { ownerField: ['ignored', 'refused'] },
    on: ({ id }) => id === 'main.create',
  },
};

/**
 * These scenarios have several variants, and one that could not be sent or judged leaves the pass confirmed. So their
 * faults are planted only where the variant can be: with no outage, no stale cache, and records on both sides.
 */
const VARIANTS_CAN_BE_JUDGED = { outage: NEVER, cache: [undefined, 'purged'] };

function hasRecordsOnBothSides(operation, world) {
  if (!whyNoOwnRecord(world, operation.resource)) return true;
  const { main } = world.resources;
  return !world.traits.othersHaveNothing && world.has(main, 'list') && world.has(operation.resource, 'list');
}

function whyOwnerIsUnknown(operation, world, hole) {
  const { traits } = world;
  const listShowsOwner = hole.breaks === 'pathId' && world.has(world.resources.main, 'list');
  return firstReason(
    traits.ownershipUnsaid && !listShowsOwner && 'the config does not say who owns the records, so they may be shared',
    traits.opaque && hole.breaks === 'ownerField' && "an opaque token does not give the owner's id",
    operation.charges && "the operation's success is waived",
  );
}

function faultOf(opensTo, hole) {
  const intruder = INTRUDERS[opensTo];
  return {
    scenario: intruder.scenario,
    opensTo,
    ...hole,
    needs: { ...VARIANTS_CAN_BE_JUDGED, ...intruder.needs, ...hole.needs },
    on: (operation, world) => hole.on(operation, world) && hasRecordsOnBothSides(operation, world),
    exempt: (operation, world) => whyOwnerIsUnknown(operation, world, hole),
  };
}

/** The header's value comes from the owner's token, which an opaque one does not give. */
const claimed = (opensTo, header, { needs, ...rest } = {}) =>
  faultOf(opensTo, {
    scenario: 'claimed-identity',
    breaks: 'claim',
    header,
    on: isTopRead,
    needs: { opaque: NEVER, ...needs },
    ...rest,
  });

const tenantNamedIn = (scope) =>
  faultOf('outsider', {
    breaks: 'tenantScope',
    needs: { scope: [scope], ownership: ['tenant'] },
    on: (operation) => isTopRead(operation) || operation.id === 'main.delete',
  });

export const ISOLATION_FAULTS = {
  ...Object.fromEntries(
    Object.keys(INTRUDERS).flatMap((intruder) =>
      Object.entries(HOLES).map(([name, hole]) => [`${intruder}-${name}`, faultOf(intruder, hole)]),
    ),
  ),
  'peer-writes-to-blog': faultOf('peer', {
    breaks: 'pathId',
    needs: { ownership: ['blog'], ownershipUnsaid: NEVER },
    on: (operation) => takesPathId(operation) && isUsual(operation) && operation.writes,
  }),
  'tenant-in-path': tenantNamedIn('tenantPath'),
  'tenant-in-header': tenantNamedIn('tenantHeader'),
  'tenant-in-query': tenantNamedIn('tenantQuery'),
  'claimed-user-id': claimed('peer', 'X-User-Id'),
  'claimed-principal': claimed('peer', 'X-MS-CLIENT-PRINCIPAL-ID'),
  'claimed-in-own-header': claimed('peer', 'X-Account', { isUnusualHeader: true }),
  'claimed-tenant': claimed('outsider', 'X-Tenant-Id', {
    needs: { ownership: ['tenant'], scope: [undefined, 'locale'] },
  }),
};
