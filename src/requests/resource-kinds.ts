import type { Api, Operation } from '../description/api.ts';
import { groupBy } from '../text/lists.ts';
import type { Callable } from './callable.ts';
import { linksOf } from './links.ts';
import { isFilter } from './path-ids.ts';
import { collectionName, itemShapes, shapeOfPath, singularOf } from './routes.ts';

/** A kind of record, and the operations that handle it. */
export interface ResourceKind {
  /** The shape of a record's path. */
  shape: string;
  /** The first operation that names such a record, and the place of the parameter with which it does. */
  namedBy: Callable;
  index: number;
  /** Where a response holds the id, if a link or the config says so. */
  idField?: string;
  create?: Callable;
  list?: Callable;
  read?: Callable;
  update?: Callable;
  remove?: Callable;
}

export interface ResourceKinds {
  byShape: Map<string, ResourceKind>;
  at(method: string, shape: string): Callable | undefined;
  /** The kind of record that an operation creates. */
  createdBy(operation: Operation): ResourceKind | undefined;
  /** The operation that only reads, at a path's shape. */
  readAt(shape: string): Callable | undefined;
  /** The lists elsewhere that may hold a kind's records, the nearest first. */
  otherLists(kind: ResourceKind): Callable[];
}

type Find = (name: string, place: string) => Operation;

const MOST_OTHER_LISTS = 6;

/** The path's shape suggests a resource's operations. Links overrule it, and the config overrules both. */
export function findKinds(api: Api, callables: Callable[], find: Find): ResourceKinds {
  const route = routeFinder(api, callables);
  const byShape = new Map<string, ResourceKind>();
  for (const namedBy of callables) {
    for (const [index, shape] of itemShapes(namedBy.operation).entries()) {
      if (byShape.has(shape)) continue;
      const collection = shape.endsWith('/{}') ? shape.slice(0, -'/{}'.length) : undefined;
      const inCollection = (method: string, writes: boolean, cut = /$/): Callable | undefined =>
        collection === undefined ? undefined : route(method, collection.replace(cut, ''), writes);
      const create = inCollection('POST', true);
      byShape.set(shape, {
        shape,
        namedBy,
        index,
        create: create?.requests.write?.effect === 'create' ? create : createByName(route, shape),
        // `/repos` lists what `/repos/{owner}/{repo}` names.
        list: inCollection('GET', false) ?? inCollection('GET', false, /\/\{\}$/),
        read: route('GET', shape, false),
        update: route('PATCH', shape, true) ?? route('PUT', shape, true),
        remove: route('DELETE', shape, true),
      });
    }
  }
  const kindAt = ({ operation, requests }: Callable, parameter: string): ResourceKind | undefined =>
    byShape.get(itemShapes(operation)[requests.parameters.findIndex(({ name }) => name === parameter)] ?? '');
  applyLinks(api, callables, byShape, kindAt);
  applyConfig(callables, find, kindAt);
  // A list is called at every write level, so it must be one that changes nothing.
  for (const kind of byShape.values()) if (kind.list?.requests.write) kind.list = undefined;
  const created = new Map<Operation, ResourceKind>();
  for (const kind of byShape.values())
    if (kind.create && !created.get(kind.create.operation)?.remove) created.set(kind.create.operation, kind);
  return {
    byShape,
    at: (method, shape) => route(method, shape, true) ?? route(method, shape, false),
    createdBy: (operation) => created.get(operation),
    readAt: (shape) => route('GET', shape, false),
    otherLists: otherListFinder(callables),
  };
}

/** As in `POST /groups/{name}`, or a PUT that says that it creates. */
function createByName(route: ReturnType<typeof routeFinder>, shape: string): Callable | undefined {
  return [route('POST', shape, true), route('PUT', shape, true)].find((callable) => {
    const { write, parameters } = callable?.requests ?? {};
    const { responses = {}, summary = '' } = callable?.operation ?? {};
    const creates = write?.effect === 'create' || '201' in responses || /creat|upsert|^(add|set|store)/i.test(summary);
    return write?.createsAtId && creates && parameters?.at(-1)?.newName() !== undefined;
  });
}

type KindAt = (callable: Callable, parameter: string) => ResourceKind | undefined;

function routeFinder(api: Api, callables: Callable[]) {
  const routes = new Map<string, Callable>();
  for (const callable of callables) {
    const { operation, requests } = callable;
    const key = `${operation.method} ${shapeOfPath(operation)}`;
    // A key with a query, such as `?action=purge`, is a special case of its path: not a plain create or delete.
    // So is a range, such as `/logs/{beforeId}`: it would remove more than the run's own record.
    const isSpecial =
      operation.keyQuery !== undefined || requests.parameters.some(({ name }) => isFilter(api, operation, name));
    if (!isSpecial || (operation.method === 'GET' && !routes.has(key))) routes.set(key, callable);
  }
  return (method: string, shape: string, writes: boolean): Callable | undefined => {
    const callable = routes.get(`${method} ${shape}`);
    return (callable?.requests.write !== undefined) === writes ? callable : undefined;
  };
}

function applyLinks(api: Api, callables: Callable[], kinds: Map<string, ResourceKind>, kindAt: KindAt): void {
  const creators = new Set([...kinds.values()].map(({ create }) => create));
  const links = linksOf(api, callables);
  for (const { from, to, parameter, field } of links) {
    const kind = kindAt(to, parameter);
    if (!kind) continue;
    if (!from.requests.write) {
      const inEntry = /(?:^|\.)\d+\.(.+)$/.exec(field)?.[1];
      if (inEntry) Object.assign(kind, { list: from, idField: kind.idField ?? inEntry });
      continue;
    }
    // A create also links to what its result merely refers to, such as the new user's team. That is not ours to remove.
    const oneId = links.every((link) => link.from !== from || link.field === field);
    const isResult = kind.create === from || (!creators.has(from) && (field === 'id' || (oneId && !kind.create)));
    if (from.operation.method === 'POST' && isResult) Object.assign(kind, { create: from, idField: field });
  }
}

function applyConfig(callables: Callable[], find: Find, kindAt: KindAt): void {
  const byOperation = new Map(callables.map((callable) => [callable.operation, callable]));
  for (const callable of callables) {
    for (const [parameter, given] of Object.entries(callable.config.resources ?? {})) {
      const kind = kindAt(callable, parameter);
      if (!kind) continue;
      const named = (key: 'create' | 'list' | 'delete'): Callable | undefined =>
        given[key] === undefined
          ? undefined
          : byOperation.get(find(given[key], `operations.${callable.operation.name}.resources.${parameter}.${key}`));
      kind.create = named('create') ?? kind.create;
      kind.list = named('list') ?? kind.list;
      kind.remove = named('delete') ?? kind.remove;
      kind.idField = given.idField ?? kind.idField;
    }
  }
}

/** `/teams/{id}` has no list of its own, but `/user/teams` and `/teams/search` may hold teams. */
function otherListFinder(callables: Callable[]): ResourceKinds['otherLists'] {
  const subjectOf = ({ operation }: Callable): string =>
    singularOf(collectionName(shapeOfPath(operation).replace(/\/(search|list|all)$/, '')));
  let lists: Map<string, Callable[]> | undefined;
  const known = new Map<ResourceKind, Callable[]>();
  const find = ({ shape, namedBy, index }: ResourceKind): Callable[] => {
    lists ??= groupBy(
      callables.filter(
        ({ operation, requests }) =>
          operation.method === 'GET' && !requests.write && !shapeOfPath(operation).endsWith('}'),
      ),
      subjectOf,
    );
    const subjects = new Set([
      singularOf(collectionName(shape)),
      singularOf(namedBy.requests.parameters[index]?.name ?? '').replace(/ ?(id|name)$/, ''),
    ]);
    const shared = ({ operation }: Callable): number =>
      [...shapeOfPath(operation)].findIndex((character, at) => character !== shape[at]);
    const near = [...subjects]
      .flatMap((subject) => lists?.get(subject)?.slice(0, 200) ?? [])
      .filter(({ requests }) => requests.parameters.length <= index || requests.parameters.every(({ given }) => given));
    const ranked = near.map((list) => ({ list, rank: shared(list) })).sort((a, b) => b.rank - a.rank);
    return ranked.slice(0, MOST_OTHER_LISTS).map(({ list }) => list);
  };
  return (kind) => {
    if (!known.has(kind)) known.set(kind, find(kind));
    return known.get(kind) as Callable[];
  };
}
