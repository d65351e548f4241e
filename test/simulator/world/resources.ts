import { hash, uuidOf } from '../random.ts';
import { BOOLEAN, INTEGER, listOf, object, TEXT, UUID } from './schemas.ts';
import { USERS } from './users.ts';

// The kinds of record that a world has: the main one, its children, and a catalogue that it refers to.

const NOUNS = {
  projects: ['project', 'task', 'template'],
  orders: ['order', 'line', 'product'],
  albums: ['album', 'photo', 'theme'],
  customers: ['customer', 'invoice', 'region'],
};

/** Fields by which a create finds a duplicate. A record that exists has the example's value. */
const KEYS = {
  email: { ...TEXT, format: 'email', example: 'ada@example.com' },
  code: { ...TEXT, maxLength: 6, example: 'AB12' },
  externalId: { ...UUID, example: uuidOf('external') },
};

/** Fields that one record at most may have set. The last is set unless a create says otherwise. */
const FLAGS = {
  isDefault: { ...BOOLEAN, example: true },
  primary: BOOLEAN,
  isPrimary: { ...BOOLEAN, default: true },
};

const READ_ONLY = {
  state: { ...TEXT, enum: ['open', 'done'], readOnly: true },
  fee: { ...TEXT, format: 'decimal', pattern: '^\\d{1,3}\\.\\d{2}$', readOnly: true },
};
export const PLANS = ['basic', 'premium'];
export const REAL_PHONE = '+31612345678';

const ID_SCHEMAS = { number: INTEGER, uuid: UUID, objectId: { ...TEXT, pattern: '^[0-9a-f]{24}$' } };

export const createsByName = (traits) => ['putByName', 'postByName'].includes(traits.create);

export function idAt(resource, index) {
  if (resource.idKind === 'number') return index + resource.firstId;
  return resource.idKind === 'uuid' ? uuidOf(resource.plural + index) : hash(resource.plural + index).slice(0, 24);
}

function newResource(traits, key, singular, ownership) {
  const idKind = traits.ids in ID_SCHEMAS ? traits.ids : 'number';
  const firstId = key === 'main' && traits.cast ? 0 : 1;
  const resource = { key, singular, plural: `${singular}s`, ownership, idKind, firstId, addressedBy: 'id', count: 0 };
  return Object.assign(resource, {
    reference: `${singular}Id`,
    idSchema: ID_SCHEMAS[idKind],
    exampleId: idAt(resource, 0),
    parameter: 'id',
    path: `/${singular}s`,
    input: { title: { ...TEXT, example: 'Spring launch' }, pinned: BOOLEAN },
    required: ['title'],
  });
}

function addField(resource, name, schema, isRequired) {
  resource.input[name] = schema;
  if (isRequired) resource.required.push(name);
}

export const referenceTo = (resource) => ({ ...resource.idSchema, example: resource.exampleId });
export const idsOf = (resource) => listOf(resource.idSchema, { example: [idAt(resource, 0), idAt(resource, 1)] });

function addMainFields(traits, { main, child, catalogue }) {
  const isNamed = main.addressedBy === 'name';
  if (isNamed && !createsByName(traits)) addField(main, 'name', { ...TEXT, example: 'harbour' }, true);
  if (traits.key) addField(main, traits.key, KEYS[traits.key], true);
  if (traits.flag) addField(main, traits.flag, FLAGS[traits.flag], traits.flag === 'primary');
  if (traits.fussyPhone) addField(main, 'phone', { ...TEXT, example: REAL_PHONE });
  if (traits.unstatedField) addField(main, 'copies', { ...INTEGER, minimum: 1 });
  if (traits.ownerField) addField(main, 'ownerId', UUID);
  if (catalogue) addField(main, catalogue.reference, referenceTo(catalogue), true);
  if (traits.adopts && child && !child.nested && traits.create !== 'form') {
    // As Rails's nested attributes and the graphs of JPA and Entity Framework do, a list may hold whole records.
    const whole = listOf(object({ id: child.idSchema, title: TEXT }), {
      example: [{ id: child.exampleId, title: 'Draft' }],
    });
    const isWhole = traits.adopts === 'objects';
    main.adopts = isWhole ? child.plural : `${child.singular}Ids`;
    addField(main, main.adopts, isWhole ? whole : idsOf(child), traits.adopts === 'required');
  }
  if (!isNamed) main.bodyId = traits.bodyId;
}

export function resourcesOf(traits) {
  const [mainNoun, childNoun, catalogueNoun] = NOUNS[traits.nouns ?? 'projects'];
  const main = newResource(traits, 'main', mainNoun, traits.ownership ?? 'shared');
  const child = traits.child && newResource(traits, 'child', childNoun, main.ownership);
  const catalogue = traits.catalogue && newResource(traits, 'catalogue', catalogueNoun, 'shared');
  if (traits.child === 'nested') main.parameter = main.reference;
  if (['name', 'numericName'].includes(traits.ids) || createsByName(traits)) {
    main.addressedBy = 'name';
    main.parameter = traits.child === 'nested' ? `${mainNoun}Name` : 'name';
  }
  if (child) Object.assign(child, { parent: main, nested: traits.child === 'nested' });
  if (child?.nested) {
    Object.assign(child, { parameter: child.reference, path: `${main.path}/{${main.parameter}}${child.path}` });
  } else if (child) addField(child, main.reference, referenceTo(main), true);
  addMainFields(traits, { main, child, catalogue });
  return { main, child, catalogue };
}

export const recordPath = (resource) => `${resource.path}/{${resource.parameter}}`;

/** What a write may send. A name cannot be changed, and a patch requires nothing. */
export function inputSchema(resource, kind) {
  const { name, ...changeable } = resource.input;
  const input = kind === 'create' ? resource.input : changeable;
  const required = kind === 'patch' ? [] : resource.required.filter((field) => field in input);
  const id = resource.bodyId && kind !== 'patch' && { id: referenceTo(resource) };
  return object({ ...id, ...input, ...READ_ONLY }, required);
}

export function recordSchema(resource) {
  const time = { ...TEXT, format: 'date-time', readOnly: true };
  return object({
    id: { ...resource.idSchema, readOnly: true },
    ...(resource.addressedBy === 'name' && { name: TEXT }),
    ...resource.input,
    ...READ_ONLY,
    ownerId: UUID,
    plan: { ...TEXT, enum: PLANS },
    iban: TEXT,
    updatedAt: time,
  });
}

/** The fields that the server gives a new record. */
export function serverFields(resource, user, time) {
  const id = idAt(resource, resource.count++);
  return { id, ownerId: user.id, state: 'open', fee: '5.00', plan: 'basic', updatedAt: new Date(time).toISOString() };
}

const HOLDERS = ['valid', 'valid', 'owner', 'colleague', 'peer', 'outsider', 'role_reader', 'role_writer', 'owner'];
const NAMES = ['harbour', 'meadow', 'quarry', 'orchard', 'summit', 'lagoon', 'canyon', 'tundra', 'delta'];

/** Every record that exists has a value that starts so, and that no result may quote. */
export const PRIVATE_PREFIX = 'NL91ABNA';

function addKept(store, resource, user, more, parent) {
  const own = serverFields(resource, user, Date.UTC(2029, 5, 1 + resource.count));
  const letters = hash(resource.plural + resource.count);
  const iban = PRIVATE_PREFIX + Number.parseInt(letters.slice(0, 8), 16);
  const fields = { ...own, title: `Kept ${resource.singular} ${letters.slice(8, 14)}`, pinned: false, iban, ...more };
  return store.add(undefined, { resource, user, parent, fields });
}

/** As SQLite does: the next number is the highest one in use, plus one. */
export function reuseIds({ traits, store, now }, resource) {
  if (!traits.reusesIds || resource.idKind !== 'number') return;
  const inUse = store.rows.filter((row) => row.resource === resource && !(row.removedAt <= now()));
  resource.count = Math.max(-1, ...inUse.map(({ fields }) => fields.id - resource.firstId)) + 1;
}

const MOST_KEPT = 30;

/** The API is in use: now and then, someone who shares the caller's account adds a record right after a write. */
export function addMeanwhile(world, { operation, user, number, effects }) {
  const {
    traits,
    store,
    resources: { main },
  } = world;
  if (!traits.busy || !user || operation.resource !== main || !operation.writes) return;
  const kept = store.of(main).filter((row) => !row.madeBy);
  if (number % (effects.length > 0 ? 3 : 11) !== 0 || kept.length >= MOST_KEPT) return;
  reuseIds(world, main);
  addKept(store, main, user, main.addressedBy === 'name' && { name: `later-${number}` });
}

/** Fills the store. Numbered resources count from the same start, so one's next id is the id of another's old record. */
export function addExistingRecords({ traits, store, resources: { main, child, catalogue } }) {
  if (catalogue) for (let left = 3; left > 0; left--) addKept(store, catalogue, USERS.colleague);
  const holders = HOLDERS.filter((name) => !(traits.othersHaveNothing && ['peer', 'outsider'].includes(name)));
  for (const [index, name] of holders.entries()) {
    const more = {};
    // Such names are the ids that new records will get.
    const numericName = String(holders.length + main.firstId + index);
    if (main.addressedBy === 'name') more.name = traits.ids === 'numericName' ? numericName : NAMES[index];
    if (traits.key) more[traits.key] = index === 1 ? KEYS[traits.key].example : null;
    if (traits.flag) more[traits.flag] = holders.indexOf(name) === index;
    if (traits.action === 'make-default') more.isDefault = holders.indexOf(name) === index;
    if (catalogue) more[catalogue.reference] = catalogue.exampleId;
    const row = addKept(store, main, USERS[name], { ...more, state: index % 2 ? 'done' : 'open' });
    if (child)
      for (let left = 2; left > 0; left--) addKept(store, child, row.user, { [main.reference]: row.fields.id }, row);
  }
}
