import pluralize from 'pluralize';
import type { Api, Operation } from '../description/api.ts';
import { memoised } from '../memoised.ts';
import { wordsOf } from './names.ts';

// What the paths of an API say about one another.

/** A public path with its parameters' names left out, so that `{id}` and `{userId}` compare equal. */
export const shapeOfPath = memoised(({ publicPath }: Operation): string =>
  publicPath.replace(/\{[^{}]+\}/g, '{}').replace(/\/$/, ''),
);

/** By path parameter, the path's shape up to and including it. That identifies the resource there. */
export const itemShapes = memoised((operation: Operation): string[] => {
  const shape = shapeOfPath(operation);
  return [...shape.matchAll(/\{\}/g)].map(({ index }) => shape.slice(0, index + 2));
});

const routesOf = memoised(
  ({ operations }: Api) => new Set(operations.map((operation) => `${operation.method} ${shapeOfPath(operation)}`)),
);

export function hasRoute(api: Api, method: string, shape: string): boolean {
  return routesOf(api).has(`${method} ${shape}`);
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

/** The collections that have no parent, by what one of their records is called: `product` for `/api/products`. */
export const collectionsOf = memoised(({ operations }: Api): Map<string, string> => {
  const shapes = operations.filter(({ method }) => method === 'GET' || method === 'POST').map(shapeOfPath);
  const rooted = shapes.filter((shape) => !shape.includes('{')).sort((a, b) => b.length - a.length);
  // The shortest path comes last, and so wins.
  return new Map(rooted.map((shape) => [singularOf(collectionName(shape)), shape]));
});
