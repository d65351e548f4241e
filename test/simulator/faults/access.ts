import { hasStaleNoRole } from '../world/setup.ts';
import { tokenPlace } from '../world/users.ts';
import {
  firstReason,
  hidesRoleCheck,
  isGuardedByOwner,
  NEVER,
  whyLayersLookAlike,
  whyNoDirectCall,
  whyNoRealCall,
} from './limits.ts';

// Faults in the checks of keys, tokens and roles, and in what a write accepts.

const hasKey = (_, world) => Boolean(world.gateway.keyHeader);
const isOneOf =
  (...kinds) =>
  ({ kind }) =>
    kinds.includes(kind);
const isPlainRead = isOneOf('list', 'read');
const isUpdate = isOneOf('put', 'patch');
const canBeCalled = (operation, world) => !whyNoRealCall(world, operation);
const needsDirectCall = (_, world) => whyNoDirectCall(world);
const ownerCheckRefuses = (operation) =>
  isGuardedByOwner(operation) && 'the owner check refuses that caller too, and it can have no record of the run';

const TOKEN_DEFECTS = {
  missing: 'missing-token',
  scheme: 'wrong-scheme',
  unsigned: 'unsigned-token',
  forged: 'forged-token',
  expired: 'expired-token',
  noExpiry: 'no-expiry-token',
  audience: 'wrong-audience',
  issuer: 'wrong-issuer',
};

/** Each defect is let through by the gateway alone, where the backend's refusal hides that, or by both layers. */
const tokenFaults = Object.entries(TOKEN_DEFECTS).flatMap(([defect, scenario]) => {
  const fault = {
    scenario,
    breaks: 'token',
    defect,
    needs: defect === 'missing' ? {} : { opaque: NEVER },
    on: (_, { traits }) => defect !== 'scheme' || tokenPlace(traits) === 'bearer',
  };
  return [
    [`gateway-takes-${scenario}`, { ...fault, layers: ['gateway'], exempt: (_, world) => whyLayersLookAlike(world) }],
    [`both-take-${scenario}`, { ...fault, layers: ['gateway', 'backend'] }],
  ];
});

const backendTakes = (defect, scenario) => ({
  scenario,
  breaks: 'token',
  defect,
  layers: ['backend'],
  needs: { opaque: NEVER },
  exempt: needsDirectCall,
});

/** Only a read-back shows the write, so this is planted only where a run can make one. */
function showsRefusedWrite(operation, world) {
  const { kind, resource, showsEffect } = operation;
  const isListedForValid = world.has(resource, 'list') && resource.ownership !== 'owned';
  const isSeen = kind === 'create' ? isListedForValid : isUpdate(operation) || kind === 'delete' || showsEffect;
  return isSeen && !isGuardedByOwner(operation) && canBeCalled(operation, world);
}

/** The scenario tries top-level JSON fields on a record of the run's own. Elsewhere it claims nothing. */
const writable = (field, needs) => ({
  scenario: 'read-only-field',
  breaks: 'serverField',
  field,
  needs: { create: [undefined, 'putByName', 'postByName'], validation: [undefined, 'none'], ...needs },
  on: (operation) => isUpdate(operation) || operation.kind === 'create',
});

export const ACCESS_FAULTS = {
  'no-key-check': { scenario: 'invalid-key', breaks: 'key', on: hasKey },
  'open-product': { scenario: 'missing-key', breaks: 'missingKey', on: hasKey },
  'gateway-no-role-check': {
    scenario: 'no-role',
    breaks: 'gatewayRole',
    exempt: (_, world) =>
      firstReason(
        whyLayersLookAlike(world),
        hasStaleNoRole(world.traits) && 'the no_role token is refused as a forgery',
      ),
  },
  // A gateway's own 403 for the pentest role may be inconclusive, so this one answers 401.
  'gateway-blocks-pentest': {
    scenario: 'pentest-only',
    breaks: 'pentestPasses',
    on: (_, { gateway }) => gateway.noRole.status === 401,
  },
  'backend-no-role-check': {
    scenario: 'pentest-only',
    breaks: 'backendRole',
    on: (operation, world) => !hidesRoleCheck(world, operation),
    exempt: ownerCheckRefuses,
  },
  'refusal-still-acts': {
    scenario: 'pentest-only',
    breaks: 'backendRole',
    refusal: 'acts',
    needs: { writes: ['own'] },
    on: showsRefusedWrite,
  },
  // The pentest role's own list of owned records is empty, so there would be nothing to carry.
  'refusal-carries-data': {
    scenario: 'pentest-only',
    breaks: 'backendRole',
    refusal: 'carriesData',
    needs: { ownership: [undefined, 'tenant', 'blog'], envelope: [undefined, 'data', 'echo'] },
    on: (operation, world) => isPlainRead(operation) && canBeCalled(operation, world),
  },
  'cache-before-checks': {
    scenario: 'no-role',
    breaks: 'cacheBeforeChecks',
    on: (operation, world) => isPlainRead(operation) && canBeCalled(operation, world),
  },
  'cache-behind-checks': {
    scenario: 'pentest-only',
    breaks: 'cacheBehindChecks',
    on: (operation, world) => isPlainRead(operation) && canBeCalled(operation, world),
  },
  'valid-role-refused': {
    scenario: 'success',
    breaks: 'refusesRole',
    role: 'manager',
    on: (operation) => operation.id === 'main.list' || isUpdate(operation),
  },
  'handler-crashes': {
    scenario: 'success',
    breaks: 'handler',
    on: (operation) => operation.id === 'main.list' || isUpdate(operation),
  },
  'no-credential-check': { scenario: 'invalid-backend-credential', breaks: 'credential', exempt: needsDirectCall },
  'optional-credential': {
    scenario: 'backend-missing-credential',
    breaks: 'missingCredential',
    exempt: needsDirectCall,
  },
  ...Object.fromEntries(tokenFaults),
  'backend-takes-forged-token': backendTakes('forged', 'backend-invalid-token'),
  'backend-takes-missing-token': backendTakes('missing', 'backend-missing-token'),
  'reader-may-write': {
    scenario: 'role:reader',
    breaks: 'anyRole',
    needs: { roles: ['matrix'] },
    on: (operation, world) => operation.method !== 'GET' && !hidesRoleCheck(world, operation),
    exempt: ownerCheckRefuses,
  },
  'reader-may-not-read': {
    scenario: 'role:reader',
    breaks: 'refusesRole',
    role: 'reader',
    needs: { roles: ['matrix'] },
    on: ({ id }) => id === 'main.list',
  },
  // With more fields, the one that a tester breaks may be one that the handler needs, and so still be refused.
  'no-validation': {
    scenario: 'invalid-request',
    breaks: 'validation',
    needs: {
      validation: [undefined, 'forbidsUnknown'],
      catalogue: NEVER,
      unstatedField: NEVER,
      fussyPhone: NEVER,
      bodyId: [undefined, 'wins'],
    },
    on: (operation) =>
      (isUpdate(operation) || operation.kind === 'create') && (operation.resource.nested || !operation.resource.parent),
  },
  'writable-enum': writable('state'),
  'writable-decimal': writable('fee'),
  'writable-response-field': writable('plan', {
    separateOwner: [true],
    untypedAnswers: NEVER,
    created: [undefined, 'ok'],
    updated: [undefined, 'echo'],
  }),
};
