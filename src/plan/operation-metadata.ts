import type { Config } from '../config/schema.ts';
import type { Api, Operation } from '../description/api.ts';
import type { OperationMetadata, Resource } from '../engine/metadata.ts';
import type { Callable } from '../requests/callable.ts';
import type { Needs } from '../requests/request.ts';
import {
  endpointOf,
  leanEndpoint,
  ownershipKeyOf,
  type Parents,
  parentsOf,
  type Resources,
} from '../requests/resources.ts';
import { collectionName, collectionNamed, itemShapes, shapeOfPath, singularOf } from '../requests/routes.ts';
import { unlessBroken } from '../requests/schema/shape.ts';
import { ownerFieldsOf, serverFieldsOf } from '../requests/server-fields.ts';
import { asArray, asObject } from '../text/json.ts';
import { some } from '../text/lists.ts';
import { backendPathOf } from './backend-path.ts';

// An operation as the engine takes it. A collection carries this as JSON, and the direct runner hands it over as it is.

const REDIRECTS = [301, 302, 303, 307, 308];
/** Operations that usually ask for no role, whatever the description says. */
const OFTEN_OPEN =
  /\b(me|my|self|profile|log-?(in|out)|sign-?(in|out|up)|register|password|webhooks?|callback|contact|feedback|subscribe)\b/i;
/** A read whose path ends so lists the collection that the rest of its path names. */
const VIEW = /\/(search|query|list|all|export|recent|latest|mine|my)(\.\w+)?$/;
const MOST_SEARCHED = 4;

/** What is the same for all operations. */
export interface Surroundings {
  config: Config;
  resources: Resources;
  needs: Needs;
  /** The operations for which the description asks for no credentials. */
  declaredPublic: Set<Operation>;
}

export function operationMetadata(callable: Callable, around: Surroundings): OperationMetadata {
  const { operation, requests, permissions, config: own } = callable;
  const { config, resources, needs, declaredPublic } = around;
  const parents = parentsOf(callable);
  const backendPath = backendPathOf(callable, config);
  const parameters = requests.parameters.map(({ hints: _, newName: __, ...slot }, index) => {
    const kind = resources.kinds.byShape.get(parents[index]?.shape ?? '');
    const use = { finds: !requests.write && (!slot.given || needs.has('owners')), distance: 0 };
    const isSettled = slot.part && (slot.given || requests.write);
    return {
      ...slot,
      resource: kind && !isSettled ? resources.resourceOf(kind, parents.slice(0, index), use) : undefined,
    };
  });
  const isOpen = requests.write && (declaredPublic.has(operation) || OFTEN_OPEN.test(operation.path));
  const metadata: OperationMetadata = {
    name: operation.name,
    ...endpointOf(callable),
    paging: needs.has('owners') ? requests.paging : undefined,
    backendPath: backendPath === requests.path ? undefined : backendPath,
    parameters: some(parameters),
    slots: resources.slotsOf(requests.slots, parents, 0),
    redirects: some(REDIRECTS.filter((status) => status in operation.responses || '3XX' in operation.responses)),
    servesPages: servesPages(resources.api, operation) || undefined,
    documents422: (needs.has('invalid-body') && '422' in operation.responses) || undefined,
    mayBeOpen: (isOpen && !permissions.roles && !permissions.access) || undefined,
    ownership: own.ownership,
    ownershipKey: needs.has('owners') ? ownershipKeyOf(callable) : undefined,
    siblings: needs.has('siblings') ? siblingsOf(callable, resources) : undefined,
  };
  if (requests.write) return { ...metadata, ...ofWrite(callable, metadata, around) };
  return needs.has('owners')
    ? { ...metadata, lists: some(listedBy(callable, parents, resources)), search: requests.search }
    : metadata;
}

function ofWrite(
  callable: Callable,
  { write, parameters, slots = [] }: OperationMetadata,
  { resources, needs }: Surroundings,
): Partial<OperationMetadata> {
  const { api, kinds } = resources;
  const { operation } = callable;
  const shape = shapeOfPath(operation);
  const made = kinds.createdBy(operation);
  // A PUT that may create is tested as the update that it also is.
  const kind = made && operation.method !== 'PUT' ? made : undefined;
  const parents = parentsOf(callable).filter((parent) => parent.shape !== kind?.shape);
  const whole = kind && resources.resourceOf(kind, parents, { finds: false, distance: 0 });
  // The create is the operation itself.
  const creates = whole && { ...whole, create: undefined };
  const last = parameters?.at(-1)?.resource;
  const subject = kind ?? (write?.effect === 'update' && shape.endsWith('}') ? kinds.byShape.get(shape) : undefined);
  const isOwnable = (kind ? creates : last)?.remove !== undefined && (subject?.read ?? subject?.list) !== undefined;
  const reader = shape.endsWith('}') && last?.read ? undefined : kinds.readAt(shape);
  const read = subject?.read?.operation;
  const owners = made && isOwnable && write?.fields && needs.has('owners') ? ownerFieldsOf(api, operation, read) : [];
  return {
    write: write && kind ? { ...write, effect: 'create' } : write,
    slots: some([...slots, ...owners.filter(({ name }) => !slots.some((slot) => slot.name === name))]),
    creates,
    readAt: reader && (parameters || !kind) ? leanEndpoint(reader) : undefined,
    serverFields:
      isOwnable && write?.fields && needs.has('server-fields') ? serverFieldsOf(api, operation, read) : undefined,
  };
}

/** The resources whose records a read may list. */
function listedBy({ operation }: Callable, parents: Parents, resources: Resources): Resource[] {
  const { api, kinds } = resources;
  const shape = shapeOfPath(operation);
  if (shape.endsWith('}') && kinds.byShape.get(shape)?.list) return [];
  const viewed = shape.replace(VIEW, '');
  const named = kinds.byShape.has(`${viewed}/{}`)
    ? viewed
    : collectionNamed(api, operation, singularOf(collectionName(viewed)));
  const isSearch = /search/i.test(shape) && itemShapes(operation).length === 0;
  const roots = (): string[] =>
    [...kinds.byShape.values()].flatMap(({ shape, index, create, remove }) =>
      index === 0 && create && remove ? shape.slice(0, -3) : [],
    );
  const collections =
    named !== undefined && kinds.byShape.has(`${named}/{}`) ? [named] : isSearch ? roots().slice(0, MOST_SEARCHED) : [];
  return collections.flatMap(
    (collection) => resources.inCollection(collection, parents, { finds: false, distance: 0 }) ?? [],
  );
}

function siblingsOf({ operation }: Callable, { kinds }: Resources): OperationMetadata['siblings'] {
  const others = ['GET', 'POST'].filter((method) => method !== operation.method);
  const entries = others.flatMap((method) => {
    const sibling = kinds.at(method, shapeOfPath(operation));
    return sibling ? [[method, sibling.requests.write?.effect ?? 'read']] : [];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function servesPages(api: Api, { responses, produces }: Operation): boolean {
  const served = Object.entries(responses).filter(([status]) => status.startsWith('2'));
  const types = served.flatMap(([, response]) =>
    Object.keys(asObject(asObject(unlessBroken(() => api.resolve(response))).content)),
  );
  return [...types, ...asArray(produces)].some((type) => /html|\*\/\*|octet-stream|text\/plain/.test(String(type)));
}
