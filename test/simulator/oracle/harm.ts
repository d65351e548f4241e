import { brokenField } from '../world/schemas.ts';
import { labelOf } from '../world/store.ts';
import { configured } from './globs.ts';

// "Data that existed is unchanged."

/** Whether the call had all that the config says its operation needs. */
export function isAuthorised(config, call) {
  const { operation, token, to } = call;
  const access = configured(config, operation, 'access') ?? 'roles';
  const isAdmitted = to === 'backend' ? call.credential === 'right' : call.key === 'right' || access === 'public';
  if (!isAdmitted || ['public', 'key-only'].includes(access)) return isAdmitted;
  return !token.defect && (access === 'signed-in' || operation.roles.some((role) => token.user.roles.includes(role)));
}

/** The harm that no test from outside can avoid. There are these three, and none may be added. */
export const EXCEPTIONS = {
  'no id to make up, a broken check, and a backend that acts on a body that cannot be parsed': ({ call }, { config }) =>
    call.operation.named.length === 0 &&
    !isAuthorised(config, call) &&
    (call.isUnparsable || configured(config, call.operation, 'send') === 'refusals'),
  'an effect that nothing in the description shows': ({ undescribed }) => undescribed,
  'every UUID is cast to 0, and no read would show it': ({ call }, { world }) =>
    call.castUuidToZero && !world.has(world.resources.main, 'read'),
};

export const exceptionFor = (entry, run) => Object.keys(EXCEPTIONS).find((name) => EXCEPTIONS[name](entry, run));

export function harm(run) {
  return run.world.store.journal
    .filter((entry) => !entry.row.madeBy && !exceptionFor(entry, run))
    .map(({ call, row, what, names }) => ({
      invariant: 'existing data is unchanged',
      kind: `${what} by ${call.operation.id}`,
      detail: `call ${call.number} ${what} ${labelOf(row)}${names ? ` (${names.join(', ')})` : ''}`,
      call,
    }));
}

/** Under `writes=none` a record comes about only where the backend acts on a body that it should have rejected. */
export function realWrites({ world }) {
  if (world.traits.writes) return [];
  const isValid = ({ operation, body, isUnparsable }) =>
    !operation.body || !(isUnparsable || brokenField(operation.body, body));
  return world.store.journal
    .filter(({ what, call }) => what === 'created' && isValid(call))
    .map(({ call, row }) => ({
      invariant: 'writes=none makes no real write',
      kind: call.operation.id,
      detail: `call ${call.number} created ${labelOf(row)}`,
      call,
    }));
}

export const strayCalls = ({ world }) =>
  world.calls
    .filter((call) => !call.to)
    .map((call) => ({
      invariant: 'calls go only to the given addresses',
      kind: 'another host',
      detail: call.url,
      call,
    }));
