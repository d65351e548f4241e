import type { Api } from '../description/api.ts';
import type { Endpoint, Field, IdHints, IdSlot, Resource, Write } from '../engine/metadata.ts';
import { some } from '../text/lists.ts';
import type { Callable } from './callable.ts';
import { isIdLike } from './names.ts';
import { encodeLiteral } from './path.ts';
import type { Needs, OtherSlot, PathSlot } from './request.ts';
import type { ResourceKind, ResourceKinds } from './resource-kinds.ts';
import { collectionName, itemShapes, parentsIn } from './routes.ts';

// A kind of record as the engine takes it: with the calls that find, create, read and remove one.

/** The ids that a call is given for its path, by the shape and the name of each. */
export type Parents = { shape: string; name: string }[];

/** What the calls are wanted for. A collection carries each resource with its operation, so the rest is left out. */
export interface Use {
  /** To find a record that exists. */
  finds: boolean;
  /** How many references away from the operation under test. */
  distance: number;
}

/** A record that a body refers to may need one in turn. The chain ends here. */
const LONGEST_CHAIN = 3;
const MOST_OTHER_LISTS = 3;

export function parentsOf({ operation, requests }: Callable): Parents {
  return itemShapes(operation).map((shape, index) => ({ shape, name: requests.parameters[index]?.name ?? '' }));
}

/** An operation's own call, without its ids. */
export function endpointOf({ operation, requests, permissions }: Callable): Endpoint {
  const sent = (fields: Field[]): Field[] | undefined => some(fields.filter(({ disabled }) => !disabled));
  const { path, example, optional, paging, write } = requests;
  return {
    method: operation.method,
    basePath: encodeLiteral(operation.basePath),
    path,
    query: sent(example.query),
    headers: sent(example.headers),
    body: example.body,
    optional,
    paging,
    write,
    ...permissions,
  };
}

/** A call for test data never sends the example's optional parameters or body, so it does not carry them. */
export function leanEndpoint(callable: Callable): Endpoint {
  const { optional = [], query = [], write, body, paging, ...endpoint } = endpointOf(callable);
  return {
    ...endpoint,
    query: write?.query ? undefined : some(query.filter(({ name }) => !optional.includes(name))),
    headers: write?.headers ? undefined : endpoint.headers,
    body: write?.fields || write?.body ? '' : body,
    write: write && { ...write, invalid: undefined },
  };
}

/** The key of the config's `operations` that covers an operation's method on its whole resource. */
export function ownershipKeyOf({ operation, requests }: Callable, method = operation.method): string | undefined {
  const first = requests.parameters.find(({ part }) => !part);
  const { publicPath } = operation;
  const prefix = (first ? publicPath.slice(0, publicPath.indexOf(`{${first.name}}`)) : publicPath).replace(
    /\/[^/]*$/,
    (end) => (first || end === '/' ? '' : end),
  );
  return prefix.includes('*') ? undefined : prefix === '' ? operation.name : `${method} ${prefix}/**`;
}

export class Resources {
  readonly api: Api;
  readonly kinds: ResourceKinds;
  readonly #needs: Needs;
  /** Many operations name the same resource, and each would work it out again. */
  readonly #known = new Map<string, Resource | undefined>();

  constructor(api: Api, kinds: ResourceKinds, needs: Needs) {
    this.api = api;
    this.kinds = kinds;
    this.#needs = needs;
  }

  /** A kind of record whose id follows these parents. Undefined if there is no call for it. */
  resourceOf(kind: ResourceKind, parents: Parents, use: Use): Resource | undefined {
    const key = [kind.shape, use.finds, use.distance, ...parents.map(({ shape, name }) => shape + name)].join(' ');
    if (!this.#known.has(key)) this.#known.set(key, this.#resourceOf(kind, parents, use));
    return this.#known.get(key);
  }

  /** The ids outside a call's path, with their resources. */
  slotsOf(slots: OtherSlot[], parents: Parents, distance: number): IdSlot[] | undefined {
    return some(
      slots.map(({ collection, ...slot }) => {
        const finds = slot.part === 'reference' || distance === 0;
        const isFixed = slot.part === 'scope' || collection === undefined;
        const resource = isFixed
          ? undefined
          : this.inCollection(collection, parents, { finds, distance: distance + 1 });
        const takesId =
          resource &&
          !resource.id.kind &&
          !resource.id.certain &&
          (slot.number || isIdLike(slot.name) || /^\d+$/.test(slot.value));
        return { ...slot, resource, takesId: takesId || undefined };
      }),
    );
  }

  /** The resource of a collection whose own parents are among these. */
  inCollection(collection: string, parents: Parents, use: Use): Resource | undefined {
    const depth = parentsIn(collection).length;
    if (depth > parents.length) return undefined;
    const key = `${collection}/{}`;
    const kind = this.kinds.byShape.get(key);
    const list = this.kinds.readAt(collection);
    const resource = kind
      ? this.resourceOf(kind, parents.slice(0, depth), use)
      : list && {
          key,
          id: { fields: ['id'], kind: 'id' as const },
          list: this.#list(list, parents),
          ...this.#ownership(list),
        };
    return resource && { ...resource, depth };
  }

  #resourceOf(kind: ResourceKind, parents: Parents, { finds, distance }: Use): Resource | undefined {
    const withOwn = [...parents, { shape: kind.shape, name: '' }];
    const item = (callable: Callable | undefined): Endpoint | undefined =>
      callable && this.#call(callable, withOwn, distance, true);
    const isByName = kind.create !== undefined && itemShapes(kind.create.operation).at(-1) === kind.shape;
    // What cannot be removed is never created, so its body would only take up room.
    const removal = kind.create && distance < LONGEST_CHAIN ? item(kind.remove) : undefined;
    const create = removal && kind.create && this.#call(kind.create, isByName ? withOwn : parents, distance, isByName);
    const remove = create && removal;
    const list = kind.list && this.#list(kind.list, parents);
    const others =
      list || !finds ? [] : this.kinds.otherLists(kind).flatMap((other) => this.#call(other, parents, distance) ?? []);
    const read = item(kind.read);
    const nested = (kind.create?.requests.nested ?? []).map((collection) => this.kinds.readAt(collection));
    if (!create && !list && !read && others.length === 0) return undefined;

    const isSecondPart =
      kind.shape.endsWith('/{}/{}') &&
      (!kind.list || itemShapes(kind.list.operation).at(-1) !== kind.shape.slice(0, -3));
    const named = (kind.remove ?? kind.namedBy).requests.parameters.at(kind.remove ? -1 : kind.index);
    return {
      key: kind.shape,
      id: hintsOf(kind, named?.hints as IdHints),
      firstPart: isSecondPart ? kind.namedBy.requests.parameters[kind.index - 1]?.hints : undefined,
      absent: remove && named?.absent,
      shapeless: remove && named?.shapeless,
      newName: create && isByName ? kind.create?.requests.parameters.at(-1)?.newName() : undefined,
      secret: isSecret(kind, named) || undefined,
      ...this.#ownership(kind.read ?? kind.list ?? kind.namedBy),
      list,
      otherLists: some(others.slice(0, MOST_OTHER_LISTS)),
      read,
      create: create && { ...create, write: { ...(create.write as Write), effect: 'create' } },
      update:
        create && distance <= 1 && (this.#needs.has('owners') || this.#needs.has('roles'))
          ? item(kind.update)
          : undefined,
      remove,
      alsoFills: create && some(nested.flatMap((other) => (other && this.#list(other, parents)) ?? [])),
    };
  }

  #ownership(callable: Callable): Pick<Resource, 'ownership' | 'ownershipKey'> {
    return this.#needs.has('owners')
      ? { ownership: callable.config.ownership, ownershipKey: ownershipKeyOf(callable) }
      : {};
  }

  #list(callable: Callable, parents: Parents): Endpoint | undefined {
    const list = this.#call(callable, parents, 0, false, true);
    return list && { ...list, paging: callable.requests.paging };
  }

  /** A call whose path takes the ids that it is given. With `endsWithLast`, its last id is the last of those. */
  #call(
    callable: Callable,
    parents: Parents,
    distance: number,
    endsWithLast = false,
    mayGuess = false,
  ): Endpoint | undefined {
    const { operation, requests } = callable;
    const shapes = itemShapes(operation);
    const fillers = shapes.map((shape, index) => {
      if (endsWithLast && index === shapes.length - 1) return `{${parents.length - 1}}`;
      const { name, value, given, part } = requests.parameters[index] ?? {};
      const byShape = parents.findIndex((parent) => parent.shape === shape);
      const place = byShape >= 0 ? byShape : parents.findIndex((parent) => parent.name === name);
      // An example's id may be anyone's record: it is good enough to read by, never to write under.
      return place >= 0 ? `{${place}}` : given || part || mayGuess ? value : undefined;
    });
    if (fillers.includes(undefined) || (endsWithLast && shapes.length === 0)) return undefined;
    const endpoint = leanEndpoint(callable);
    if (!endpoint.write) return { ...endpoint, path: filled(requests.path, fillers) };
    const slots = this.slotsOf(
      requests.slots.filter(({ optional }) => !optional),
      parents,
      distance + 1,
    );
    return { ...endpoint, path: filled(requests.path, fillers), slots, write: withPathIds(endpoint.write, fillers) };
  }
}

/** Whether a record's id may itself give access, as a session's or an API key's does. */
function isSecret({ shape }: ResourceKind, { name = '', hints }: Partial<PathSlot> = {}): boolean {
  const isOfSecrets = /(api.?keys|sessions|tokens|secrets)$/i.test(collectionName(shape)) && hints?.kind !== 'integer';
  return isOfSecrets || /token|secret|password/i.test(name);
}

function filled(path: string, fillers: (string | undefined)[]): string {
  return path.replace(/\{(\d+)\}/g, (_, index: string) => fillers[Number(index)] ?? '');
}

/** A write that repeats an id of its path must take the same one. */
function withPathIds(write: Write, fillers: (string | undefined)[]): Write {
  if (fillers.every((filler, index) => filler === `{${index}}`)) return write;
  const inValue = (index: number): string => fillers[index]?.replace(/^\{(\d+)\}$/, '{{$path$1}}') ?? '';
  return JSON.parse(
    JSON.stringify(write).replace(/\{\{\$path(\d+)\}\}/g, (_, index: string) => inValue(Number(index))),
  );
}

/** `own` are the hints of the removal's parameter, which says most of which value addresses a record. */
function hintsOf({ idField }: ResourceKind, own: IdHints): IdHints {
  return idField ? { fields: [idField, idField.replace(/.*\./, '')], kind: own.kind, certain: true } : own;
}
