import pluralize from 'pluralize';
import type { Api, Operation } from '../description/api.ts';
import { memoised } from '../memoised.ts';
import { groupBy } from '../text/lists.ts';
import { wordsOf } from './names.ts';

// What the paths of an API say about one another.

/** A public path with its parameters' names left out, so that `{id}` and `{userId}` compare equal. So do OData's `/notes({id})` and Rails's `/notes/{id}.json`. */
export const shapeOfPath = memoised(({ publicPath }: Operation): string =>
  publicPath
    .replace(/\{[^{}]+\}/g, '{}')
    .replace(/\('?\{\}'?\)/g, '/{}')
    .replace(/(\/|\.json)$/, ''),
);

/** By path parameter, the path's shape up to and including it. That identifies the resource there. */
export const itemShapes = memoised((operation: Operation): string[] => parentsIn(shapeOfPath(operation)));

/** The shapes of the records that a shape names, the outermost first. */
export function parentsIn(shape: string): string[] {
  return [...shape.matchAll(/\{\}/g)].map(({ index }) => shape.slice(0, index + 2));
}

const routesOf = memoised(({ operations }: Api) => groupBy(operations, shapeOfPath));

export function operationsAt(api: Api, shape: string): Operation[] {
  return routesOf(api).get(shape) ?? [];
}

export function hasRoute(api: Api, method: string, shape: string): boolean {
  return operationsAt(api, shape).some((operation) => operation.method === method);
}

const namedCollections = memoised(
  ({ operations }: Api) => new Set(operations.flatMap(itemShapes).map((shape) => shape.replace(/\/\{\}$/, ''))),
);

/** Whether some operation names a record of this collection by its id. */
export function hasRecords(api: Api, collection: string): boolean {
  return namedCollections(api).has(collection);
}

/** The last segment that is neither a parameter nor a version. */
export function collectionName(shape: string): string {
  return shape.split('/').findLast((segment) => /^[^{]/.test(segment) && !/^v\d/.test(segment)) ?? '';
}

const singulars = new Map<string, string>();

/** A name's words, with the last in the singular. Finding a singular is slow, so each is kept. */
export function singularOf(name: string): string {
  const singular = singulars.get(name) ?? pluralize.singular(wordsOf(name.slice(0, 100)));
  singulars.set(name, singular);
  return singular;
}

export function isPlural(name: string): boolean {
  return singularOf(name) !== wordsOf(name);
}

/** The collections by what one of their records is called: `product` for `/api/products`. */
const collectionsOf = memoised((api: Api): Map<string, string[]> => {
  const isCollection = (shape: string): boolean =>
    !shape.endsWith('}') && (hasRoute(api, 'GET', shape) || hasRoute(api, 'POST', shape));
  const shapes = [...routesOf(api).keys()].filter(isCollection);
  return groupBy(shapes, (shape) => singularOf(collectionName(shape)));
});

/** The collection of that name which an operation can reach with the ids of its own path. The nearest wins. */
export function collectionNamed(api: Api, operation: Operation, singular: string): string | undefined {
  const own = itemShapes(operation);
  const depthOf = (shape: string): number => own.indexOf(shape.slice(0, shape.lastIndexOf('}') + 1));
  const rank = (shape: string): number => Number(hasRecords(api, shape)) * 1e6 + depthOf(shape) * 1e3 - shape.length;
  return (collectionsOf(api).get(singular) ?? [])
    .filter((shape) => !shape.includes('{') || depthOf(shape) >= 0)
    .sort((a, b) => rank(b) - rank(a))[0];
}

/** The collection that an operation is about: `/contacts` for `/contacts/{id}/merge` and for `/contacts/bulk`. */
export function ownCollection(api: Api, operation: Operation): string | undefined {
  let prefix = shapeOfPath(operation).replace(/:[^/]*$/, '');
  while (prefix !== '' && !hasRecords(api, prefix)) prefix = prefix.slice(0, Math.max(0, prefix.lastIndexOf('/')));
  return hasRecords(api, prefix) ? prefix : undefined;
}
