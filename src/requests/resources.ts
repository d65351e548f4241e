import type { Api, Operation } from '../description/api.ts';
import type { Endpoint, Field, IdHints, OwnBody, Resource, WriteMetadata } from '../engine/metadata.ts';
import { fillPath } from '../engine/prepare/url.ts';
import { sameField } from '../engine/test-data/ids.ts';
import { asObject, tryJson } from '../text/json.ts';
import type { Callable } from './callable.ts';
import { isIdLike } from './names.ts';
import { encodeLiteral } from './path.ts';
import { findKinds, type ResourceKind, type ResourceKinds } from './resource-kinds.ts';
import { itemShapes, shapeOfPath } from './routes.ts';
import { serverFieldsOf } from './server-fields.ts';
import { VARIABLE } from './variables.ts';

/** How an operation gets, proves and removes the records that it needs. */
export interface OperationResources
  extends Pick<WriteMetadata, 'creates' | 'ownable' | 'absenceRead' | 'serverFields'> {
  /** By path parameter. */
  parameters: (Resource | undefined)[];
  lists?: Resource;
  own?: OwnBody;
}

/** What the selected scenarios need beyond the usual. Every request carries its resources, so the rest is left out. */
export interface ResourceNeeds {
  owners: boolean;
  serverFields: boolean;
}

/** The operation under test, whose path parameters the calls for test data take their values from. */
interface Served {
  kinds: ResourceKinds;
  needs: ResourceNeeds;
  owner?: Callable;
}

export function findResources(
  api: Api,
  callables: Callable[],
  find: (name: string, place: string) => Operation,
  needs: ResourceNeeds,
): (callable: Callable) => OperationResources {
  const kinds = findKinds(api, callables, find);
  const created = new Map<Callable, ResourceKind>();
  for (const kind of kinds.byShape.values()) {
    if (kind.create && !created.get(kind.create)?.remove) created.set(kind.create, kind);
  }
  return (owner) => {
    const served = { kinds, needs, owner };
    const { operation, requests } = owner;
    const kindsInPath = itemShapes(operation).map((shape) => kinds.byShape.get(shape));
    const parameters = kindsInPath.map((kind, index) => kind && resourceOf(served, kind, index));
    if (!requests.write) {
      const listed =
        needs.owners && parameters.length > 0 ? kinds.byShape.get(`${shapeOfPath(operation)}/{}`) : undefined;
      const lists = listed && resourceOf(served, listed, parameters.length);
      return { parameters, lists: lists?.create && lists };
    }
    const kind = created.get(owner);
    const creates = kind && resourceOf(served, kind, parameters.length);
    const ownable = isOwnable(owner, parameters, kind !== undefined, creates);
    const subject =
      kind ??
      (/^(PUT|PATCH)$/.test(operation.method) && shapeOfPath(operation).endsWith('}') ? kindsInPath.at(-1) : undefined);
    const canReadBack = needs.serverFields && ownable && (subject?.read ?? subject?.list) !== undefined;
    return {
      parameters,
      creates: ownable ? creates : undefined,
      ownable: ownable || undefined,
      absenceRead: absenceReadOf(served, owner),
      own: ownable ? ownBodyOf(served, owner, (index) => `{{$path${index}}}`) : undefined,
      serverFields: canReadBack ? serverFieldsOf(api, operation, subject?.read?.operation) : undefined,
    };
  };
}

/** A kind of record whose id takes this place among the served operation's path parameters. */
function resourceOf(served: Served, kind: ResourceKind, index: number): Resource | undefined {
  const { owner, kinds, needs } = served;
  const call = (callable: Callable | undefined, use: Use): Endpoint | undefined =>
    callable && endpointOf(served, callable, use, index);
  const parameter = owner?.requests.parameters[index];
  const remove = call(kind.remove, 'item');
  // What cannot be removed is never created, so its body would only take up room.
  const create =
    remove && kind.create !== owner && kind.create?.config.send !== 'refusals'
      ? call(kind.create, 'create')
      : undefined;
  const isCreated = remove !== undefined && (create !== undefined || kind.create === owner);
  const isSearched = !owner?.requests.write && (!parameter?.configured || needs.owners);
  if (!isCreated && !isSearched)
    return owner?.requests.ifMatch && kind.read
      ? { key: kind.shape, id: hintsOf(kind), read: call(kind.read, 'item') }
      : undefined;

  const list = call(kind.list, 'list');
  const others =
    list || !isSearched || parameter?.configured
      ? []
      : kinds.otherLists(kind).flatMap((other) => call(other, 'other-list') ?? []);
  if (!isCreated && !list && others.length === 0) return undefined;
  const isSecondPart =
    kind.shape.endsWith('/{}/{}') && (!kind.list || itemShapes(kind.list.operation).at(-1) !== kind.shape.slice(0, -3));
  return {
    key: kind.shape,
    id: hintsOf(kind, parameter?.hints),
    firstPart: isSecondPart ? kind.namedBy.requests.parameters[kind.index - 1]?.hints : undefined,
    list,
    otherLists: others.length > 0 ? others.slice(0, 3) : undefined,
    read: call(kind.read, 'item'),
    create,
    update: create && needs.owners ? call(kind.update, 'item') : undefined,
    remove: isCreated ? remove : undefined,
    trial: isCreated ? trialOf(kind) : undefined,
  };
}

/** The removal's own parameter says most of which value addresses a record. */
function hintsOf({ idField, remove, namedBy, index }: ResourceKind, own?: IdHints): IdHints {
  const hints =
    remove?.requests.parameters.at(-1)?.hints ?? own ?? (namedBy.requests.parameters[index]?.hints as IdHints);
  return idField ? { fields: [idField, idField.replace(/.*\./, '')], kind: hints.kind, certain: true } : hints;
}

function trialOf({ remove, read }: ResourceKind): Resource['trial'] {
  if (!remove?.requests.write?.harmlessById) return undefined;
  const values = remove.requests.parameters.map(({ value, absent, madeUp }) => (madeUp ? (absent as string) : value));
  const isAtSameAddress = read && shapeOfPath(read.operation) === shapeOfPath(remove.operation);
  return {
    remove: fillPath(remove.requests.path, values),
    read: isAtSameAddress ? fillPath(read.requests.path, values) : undefined,
  };
}

/** The read that shows whether the harmless form names nothing: of the made-up record, or else of a made-up parent. */
function absenceReadOf({ kinds }: Served, { operation, requests }: Callable): Endpoint | undefined {
  const shapes = itemShapes(operation)
    .filter((_, index) => requests.parameters[index]?.madeUp)
    .reverse();
  // A PUT may create the record, so it is the parent that must be absent.
  if (operation.method !== 'DELETE' && shapes[0] === shapeOfPath(operation) && shapes.length > 1)
    shapes.push(shapes.shift() as string);
  if (shapes.length > 0) shapes.splice(1, 0, shapeOfPath(operation));
  const read = shapes.map(kinds.readAt).find(Boolean);
  return read && { ...plainEndpoint(read, true), path: read.requests.path };
}

type Use = 'create' | 'list' | 'other-list' | 'item';

/** A call for test data, with the served operation's path parameters in place of its own. */
function endpointOf(served: Served, callable: Callable, use: Use, place: number): Endpoint | undefined {
  const { owner } = served;
  const { operation, requests } = callable;
  const shapes = itemShapes(operation);
  const parents = owner ? itemShapes(owner.operation).slice(0, place) : [];
  const fillers = shapes.map((shape, index) => {
    if (use === 'item' && index === shapes.length - 1) return `{${place}}`;
    const { name, value, configured } = requests.parameters[index] ?? {};
    const byName = owner?.requests.parameters.slice(0, place).findIndex((parent) => parent.name === name) ?? -1;
    const parent = parents.includes(shape) ? parents.indexOf(shape) : byName;
    if (parent >= 0) return `{${parent}}`;
    // An example's id may be anyone's record: it is good enough to read by, never to write under.
    return configured || use === 'list' ? value : undefined;
  });
  if (fillers.includes(undefined) || (use === 'item' && shapes.length === 0)) return undefined;
  const inBody = (index: number): string => fillers[index]?.replace(/^\{(\d+)\}$/, '{{$path$1}}') ?? '';
  return {
    ...plainEndpoint(callable, !requests.write),
    path: requests.path.replace(/\{(\d+)\}/g, (_, index: string) => fillers[Number(index)] ?? ''),
    body: requests.write?.own ? undefined : requests.valid.body,
    own: ownBodyOf(served, callable, inBody),
    waivers: use === 'create' ? callable.waivers : undefined,
  };
}

/** `unfiltered` leaves out the optional query parameters, whose examples could empty a list. */
export function plainEndpoint({ operation, requests, permissions }: Callable, unfiltered = false): Endpoint {
  const sent = (fields: Field[], leftOut: string[] = []): Field[] | undefined => {
    const enabled = fields.filter(({ name, disabled }) => !disabled && !leftOut.includes(name));
    return enabled.length > 0 ? enabled : undefined;
  };
  return {
    method: operation.method,
    basePath: encodeLiteral(operation.basePath),
    path: requests.path,
    query: sent(requests.valid.query, unfiltered ? requests.optional : []),
    headers: sent(requests.valid.headers),
    body: requests.valid.body,
    ifMatch: requests.ifMatch,
    ...permissions,
  };
}

function ownBodyOf(served: Served, { requests }: Callable, pathValue: (index: number) => string): OwnBody | undefined {
  const own = requests.write?.own;
  if (!own) return undefined;
  const references = own.references.map(({ collection, fallback }) => ({
    resource: referredResource(served, collection),
    fallback,
  }));
  return {
    ...own,
    body: own.body?.replace(/\{\{\$path(\d+)\}\}/g, (_, index: string) => pathValue(Number(index))),
    references: references.length > 0 ? references : undefined,
  };
}

/** A record that a body refers to is created only if it refers to no other, so that the chain has an end. */
function referredResource({ kinds, needs }: Served, collection: string): Resource {
  const served = { kinds, needs: { ...needs, owners: false } };
  const kind = kinds.byShape.get(`${collection}/{}`);
  const isSimple = !kind?.create?.requests.write?.own?.references.length;
  const resource = kind && resourceOf(served, isSimple ? kind : { ...kind, create: undefined, remove: undefined }, 0);
  const list = kinds.readAt(collection);
  return (
    resource ?? { key: `${collection}/{}`, id: { fields: ['id'], kind: 'id' }, list: list && plainEndpoint(list, true) }
  );
}

function isOwnable(
  owner: Callable,
  parameters: (Resource | undefined)[],
  isCreate: boolean,
  creates: Resource | undefined,
): boolean {
  const { operation, requests, config } = owner;
  if (!parameters.every((resource, index) => resource?.create || requests.parameters[index]?.configured)) return false;
  if (isCreate) return creates?.remove !== undefined;
  if (parameters.at(-1)?.create === undefined) return false;
  if (operation.method !== 'POST') return true;
  // A POST that looks like a create, with no known way to remove what it makes, would leave it behind.
  if ('201' in operation.responses || /s\/?$/.test(operation.path)) return false;
  // An action such as a transfer or a merge also changes the records that its body names.
  const fields = Object.keys(asObject(tryJson(requests.valid.body?.replace(VARIABLE, '1') ?? '{}')));
  const namesAnother = (field: string): boolean =>
    (isIdLike(field) || /^(to|from|target|source|destination)$/.test(field)) &&
    field !== 'id' &&
    !(field in asObject(config.body)) &&
    !requests.parameters.some(({ name }) => sameField(name, field));
  return !fields.some(namesAnother) && !requests.write?.own?.references.length;
}
