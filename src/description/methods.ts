// Which keys of a description hold operations.
import { distance } from 'fastest-levenshtein';
import { asObject, isObject, type Json } from '../text/json.ts';

export const PATH_SECTIONS = ['paths', 'x-ms-paths'];
const METHODS = ['get', 'put', 'post', 'delete', 'options', 'head', 'patch', 'trace', 'query'];
/** Amazon's `x-amazon-apigateway-any-method`, and its likes: the operation of every method that the path lacks. */
export const ANY_METHOD = /^x-.*any-method$/i;
const OPERATION_FIELDS = ['responses', 'operationId', 'requestBody', 'parameters', 'summary', 'tags', 'security'];

export function isMethod(key: string): boolean {
  return METHODS.includes(key.toLowerCase());
}

/**
 * The method under which an any-method is tested. The gateway checks all of its methods alike, so one is enough,
 * and a read is the safest. Undefined if the path has an operation of its own for each.
 */
export function standInMethod(operation: Json | undefined, taken: string[]): string | undefined {
  const [reads, writes] = [
    ['GET', 'HEAD'],
    ['POST', 'PUT', 'PATCH'],
  ];
  const wanted = asObject(operation).requestBody ? [...writes, ...reads] : [...reads, ...writes];
  return [...wanted, 'DELETE', 'OPTIONS'].find((method) => !taken.includes(method));
}

/** The method that a key is one slip away from. */
export function nearMethod(key: string): string | undefined {
  const sorted = (text: string): string => [...text].sort().join('');
  const typed = key.trim().toLowerCase();
  return METHODS.find((method) => distance(typed, method) <= 1 || sorted(typed) === sorted(method));
}

export function looksLikeOperation(node: Json | undefined): boolean {
  return isObject(node) && OPERATION_FIELDS.some((field) => field in node);
}

/** Whether operations stand under a key, in the main file or in one that holds paths or path items. */
export function holdsOperations({ key, parents }: { key: string; parents: string[] }): boolean {
  const [first = '', second] = parents;
  if (parents.length === 0 && PATH_SECTIONS.includes(key)) return true;
  const below = parents.slice(PATH_SECTIONS.includes(first) ? 1 : second === 'pathItems' ? 2 : 0);
  if (key.startsWith('/')) return below.length === 0;
  if (below.at(-1) === 'additionalOperations') return true;
  const isInPathItem = below.length <= 1 && !/^(properties|definitions|parameters|x-.*)$/.test(below[0] ?? '');
  return (isMethod(key) || ANY_METHOD.test(key)) && isInPathItem;
}
