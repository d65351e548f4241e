import { inWords } from './frameworks.ts';
import { FORBIDDEN, invalid, problem } from './outcomes.ts';
import { absent, findInPath, reachPath } from './reach.ts';
import { brokenField, camel, isUuid, renameKeys } from './schemas.ts';
import { csrfOf, USERS, userWithId } from './users.ts';

// The backend: its checks, in the order that the world drew. Each gives an outcome, or nothing to let the call go on.

const BAD_TOKEN = problem(401, 'The token is missing or was not accepted');

function formFields(schema, text) {
  const typed = ([name, value]) => {
    const type = schema.properties[camel(name)]?.type;
    if (type === 'integer' && /^\d+$/.test(value)) return [name, Number(value)];
    return [name, type === 'boolean' && /^(true|false)$/.test(value) ? value === 'true' : value];
  };
  return Object.fromEntries([...new URLSearchParams(text)].map(typed));
}

/** Sets `call.body`, and `call.isUnparsable`. A lenient parser takes what it cannot parse for an empty body. */
function readBody({ traits }, call) {
  const { operation, text } = call;
  if (!operation.body) return;
  try {
    const body = operation.isForm ? formFields(operation.body, text) : JSON.parse(text || '{}');
    call.body = traits.snakeCase ? renameKeys(body, camel) : body;
  } catch {
    call.body = {};
    call.isUnparsable = true;
  }
}

function parse({ traits }, call) {
  const objects = call.isUnparsable && traits.parser !== 'lenient' && !call.operation.ignoresBody;
  return objects ? problem(400, 'The body is not JSON') : undefined;
}

function checkCredential(world, call) {
  if (call.to === 'gateway' || call.credential === 'right' || world.isBroken(call, 'credential')) return undefined;
  if (call.credential === 'missing' && world.isBroken(call, 'missingCredential')) return undefined;
  return problem(401, 'This caller is not known');
}

/** Sets `call.user`. A call that is served with no token sees what `valid` sees. */
function authenticate(world, call) {
  const { defect, user } = call.token;
  const needsNone = ['public', 'key-only'].includes(call.operation?.access) || call.skips === 'token';
  if (defect && !needsNone && !world.tolerates(call, 'backend')) return BAD_TOKEN;
  call.user = needsNone ? USERS.valid : (user ?? USERS.valid);
  if (!world.isBroken(call, 'claim')) return undefined;
  const claimed = call.headers[world.fault.header.toLowerCase()];
  if (world.fault.opensTo === 'peer') call.user = userWithId(claimed) ?? call.user;
  else if (claimed) call.user = { ...call.user, tenant: claimed };
  return undefined;
}

function authorise(world, call) {
  const { operation, user } = call;
  if (operation.access !== 'roles' || call.skips) return undefined;
  const holds = (role) => user.roles.includes(role);
  if (world.isBroken(call, 'refusesRole') && holds(world.fault.role)) return FORBIDDEN;
  if (operation.roles.some(holds) || (world.isBroken(call, 'anyRole') && holds('reader'))) return undefined;
  if (user.roles.length === 0 && world.traits.noRoleIs401) return BAD_TOKEN;
  if (!world.isBroken(call, 'backendRole')) return FORBIDDEN;
  if (world.fault.refusal) call.lateRefusal = FORBIDDEN;
  return undefined;
}

function checkCsrf({ traits }, { operation, method, token, headers }) {
  const isSession = traits.login === 'csrf' && !token.defect && operation.access !== 'public';
  const isSafe = ['GET', 'HEAD'].includes(method);
  return isSession && !isSafe && headers['x-csrf-token'] !== csrfOf(token.user)
    ? problem(403, 'The CSRF token is missing')
    : undefined;
}

function checkTenant(world, call) {
  if (!world.layout.scope?.isTenant || call.operation.access !== 'roles') return undefined;
  const named = world.traits.scope === 'tenantHeader' ? call.headers['x-tenant-id'] : call.values.tenantId;
  if (named === call.user.tenant) return undefined;
  if (!world.isBroken(call, 'tenantScope')) return problem(403, 'You are no member of this tenant');
  call.user = { ...call.user, tenant: named };
  return undefined;
}

function validate(world, call) {
  const { traits } = world;
  const { operation, values, headers } = call;
  const isMissing = ({ name, in: place, required }) =>
    required && (place === 'header' ? headers[name.toLowerCase()] : values[name]) === undefined;
  const isMalformed = ({ idKind, addressedBy, parameter }) =>
    traits.strictIds && idKind === 'uuid' && addressedBy === 'id' && !isUuid(values[parameter]);
  const checksBody =
    operation.body && !operation.ignoresBody && traits.validation !== 'none' && !world.isBroken(call, 'validation');
  const broken =
    operation.parameters.find(isMissing)?.name ??
    operation.named.find(isMalformed)?.parameter ??
    (checksBody ? brokenField(operation.body, call.body, traits.validation === 'forbidsUnknown') : undefined);
  return parse(world, call) ?? (broken && invalid(world, broken));
}

/** As Laravel's route binding does: any record will do here, whoever owns it. */
function checkExistence(world, call) {
  const { inPath, mayCreate } = call.operation;
  const needed = mayCreate ? inPath.slice(0, -1) : inPath;
  return needed.every((resource) => findInPath(world, call, resource)) ? undefined : absent(world, call);
}

function handle(world, call) {
  if (world.isBroken(call, 'handler')) return problem(500, 'Something went wrong');
  return call.operation.handle(world, call);
}

export function stepsOf({ first, validatesLast }) {
  return [
    first === 'parses' && parse,
    checkCredential,
    authenticate,
    first === 'validates' && validate,
    first === 'looksUp' && checkExistence,
    authorise,
    checkCsrf,
    checkTenant,
    ...(validatesLast ? [reachPath, validate] : [validate, reachPath]),
    handle,
  ].filter(Boolean);
}

function outcomeOf(world, call) {
  if (!call.operation) {
    const unknown = call.atPath.length > 0 ? problem(405, 'Method not allowed') : problem(404, 'No such route');
    return (world.traits.first ? undefined : checkCredential(world, call)) ?? unknown;
  }
  readBody(world, call);
  let outcome;
  for (const step of world.steps) outcome ??= step(world, call);
  if (!call.lateRefusal) return outcome;
  // A check that sets its status and forgets to stop.
  return world.fault.refusal === 'carriesData' && !outcome.message ? { ...outcome, status: 403 } : call.lateRefusal;
}

export const backend = (world, call) => inWords(world, call, outcomeOf(world, call));
