import { hash } from '../random.ts';
import { listOperation } from './lists.ts';
import { NOT_FOUND, problem, served } from './outcomes.ts';
import { shown } from './reach.ts';
import { createsByName, inputSchema, recordPath, recordSchema } from './resources.ts';
import { BOOLEAN, capital, INTEGER, listOf, object, parameter, TEXT } from './schemas.ts';
import { destroy, insert, locationOf, remove, touch, update } from './writes.ts';

// The usual operations on a resource: list, create, read, update and delete.

const USED_KEY = 'key-0001';
const etagOf = ({ id, updatedAt }) => `"${hash(id + updatedAt).slice(0, 12)}"`;

/** How the main resource's bodies are laid out, where that is not one JSON object. */
const layoutOf = (traits, resource) => (resource.key === 'main' ? traits.create : undefined);

function inputOf(world, { body, operation: { resource } }) {
  return layoutOf(world.traits, resource) === 'wrapped' ? body?.[resource.singular] : body;
}

const CREATED = {
  record: { status: 201, shows: (record) => record, hasLocation: true },
  ok: { status: 200, shows: (record) => record },
  location: { status: 201, hasLocation: true },
  id: { status: 201, shows: ({ id }) => ({ id }) },
  nothing: { status: 201 },
  queued: { status: 202, shows: (record) => record, hasLocation: true },
  // The id is that of a job, and a record that exists has the same number.
  job: { status: 202, shows: () => ({ id: 2, status: 'accepted' }) },
};

function answerCreated(world, call, rows) {
  const { status, shows, hasLocation } = CREATED[world.traits.created ?? 'record'];
  const records = shows && rows.map((row) => shows(shown(world, call, row)));
  if (call.operation.body.type === 'array') return served(status, records);
  return served(status, records?.[0], hasLocation && { location: locationOf(call, rows[0]) });
}

function createNew(world, call) {
  const { resource, body, mayCreate } = call.operation;
  if (call.row) {
    return call.operation.method === 'PUT' ? change(world, call) : problem(409, 'Such a record exists already');
  }
  const given = mayCreate ? { [resource.addressedBy]: call.values[resource.parameter] } : {};
  const rows = [];
  for (const input of body.type === 'array' ? [call.body].flat() : [inputOf(world, call)]) {
    const { row, refusal } = insert(world, call, input, given);
    if (refusal) return refusal;
    rows.push(row);
  }
  return answerCreated(world, call, rows);
}

/** A create whose key was seen before is answered as it was then. The example's key made a record that exists. */
function createOnce(world, call) {
  const key = `${call.user.name} ${call.headers['idempotency-key']}`;
  if (key === `valid ${USED_KEY}`)
    return answerCreated(world, call, world.store.of(call.operation.resource).slice(0, 1));
  const answer = world.memory.get(key) ?? createNew(world, call);
  if (answer.status < 300) world.memory.set(key, answer);
  return answer;
}

function read(world, call) {
  const { traits, store } = world;
  const { row } = call;
  if (row.fields.archived) return NOT_FOUND;
  if (traits.sideEffect === 'views')
    store.change(call, row, { views: (row.fields.views ?? 0) + 1 }, { undescribed: true });
  const record = shown(world, call, row);
  if (call.values.delete === 'true' && traits.readSwitch === 'delete') destroy(world, call, row);
  if (call.values.markRead === 'true' && traits.readSwitch === 'markRead') touch(world, call, row, { isRead: true });
  return served(200, record, traits.etags && { etag: etagOf(record) });
}

/** With ETags, a change needs the record's current one. Without a read, nobody could learn it. */
function precondition(world, { row, headers }) {
  if (!world.traits.etags || !world.has(row.resource, 'read')) return undefined;
  if (!headers['if-match']) return problem(428, 'Send If-Match');
  return ['*', etagOf(row.fields)].includes(headers['if-match']) ? undefined : problem(412, 'The record has changed');
}

function change(world, call) {
  if (call.row) return precondition(world, call) ?? update(world, call, inputOf(world, call));
  const { resource } = call.operation;
  const { row, refusal } = insert(world, call, inputOf(world, call), {
    [resource.addressedBy]: call.values[resource.parameter],
  });
  return refusal ?? served(201, shown(world, call, row));
}

function bodyOf(traits, resource, kind) {
  const schema = inputSchema(resource, kind);
  const layout = layoutOf(traits, resource);
  if (layout === 'wrapped') return object({ [resource.singular]: schema }, [resource.singular]);
  if (layout !== 'list' || kind !== 'create') return schema;
  const isPlain = resource.required.length === 1;
  return listOf(schema, isPlain && { example: [{ title: 'One' }, { title: 'Two' }] });
}

function createOperation(traits, resource) {
  const isMain = resource.key === 'main';
  const isByName = isMain && createsByName(traits);
  const { status, shows } = CREATED[traits.created ?? 'record'];
  const body = bodyOf(traits, resource, 'create');
  const brief = { id: object({ id: resource.idSchema }), job: object({ id: INTEGER, status: TEXT }) };
  const record = brief[traits.created] ?? recordSchema(resource);
  const isIdempotent = isMain && traits.idempotency;
  const charges = isMain && traits.waived === 'create';
  return {
    kind: 'create',
    method: isByName && traits.create === 'putByName' ? 'PUT' : 'POST',
    path: isByName ? recordPath(resource) : resource.path,
    summary: `Create a ${resource.singular}${charges ? ', and charge the account for it' : ''}`,
    parameters: isIdempotent ? [parameter('Idempotency-Key', 'header', { ...TEXT, example: USED_KEY })] : [],
    body,
    isForm: layoutOf(traits, resource) === 'form',
    status,
    shows: shows && (body.type === 'array' ? listOf(record) : record),
    mayCreate: isByName,
    charges,
    handle: isIdempotent ? createOnce : createNew,
  };
}

export function recordOperations(traits, resource, { catalogue }) {
  const { key, singular } = resource;
  const path = recordPath(resource);
  const shows = recordSchema(resource);
  const toggle = (name, rest) => parameter(name, 'query', { ...BOOLEAN, default: false, ...rest }, false);
  const ifMatch = traits.etags === 'documented' ? [parameter('If-Match', 'header', TEXT, false)] : [];
  const updating = (kind, method) => ({
    kind,
    method,
    path,
    summary: `Update a ${singular}`,
    parameters: ifMatch,
    body: bodyOf(traits, resource, kind),
    ...(traits.updated === 'nothing' ? { status: 204 } : { shows }),
    mayCreate: kind === 'put' && traits.putCreates,
    handle: change,
  });
  const create = createOperation(traits, resource);
  const isWritable = key !== 'catalogue' || traits.catalogue === 'creatable';
  const isUpdatable = key !== 'catalogue';
  const force = key === 'main' && traits.removal === 'binUnlessForced' ? [toggle('force')] : [];
  const alsoDeletes = key === 'main' && traits.deleteSwitch && catalogue && `delete${capital(catalogue.singular)}`;
  return [
    listOperation(traits, resource),
    isWritable && create,
    isWritable && {
      kind: 'read',
      method: 'GET',
      path,
      summary: `Get a ${singular}`,
      parameters: traits.readSwitch ? [toggle(traits.readSwitch, { example: true })] : [],
      shows,
      handle: read,
    },
    isUpdatable && traits.update !== 'patch' && create.method !== 'PUT' && updating('put', 'PUT'),
    isUpdatable && traits.update && updating('patch', 'PATCH'),
    isWritable && {
      kind: 'delete',
      method: 'DELETE',
      path,
      summary: `Delete a ${singular}`,
      parameters: [...ifMatch, ...force, ...(alsoDeletes ? [toggle(alsoDeletes, { example: true })] : [])],
      alsoDeletes,
      status: traits.removal === 'queued' ? 202 : 204,
      handle: (world, call) => precondition(world, call) ?? remove(world, call),
    },
  ]
    .filter(Boolean)
    .map((operation) => ({ id: `${key}.${operation.kind}`, resource, ...operation }));
}
