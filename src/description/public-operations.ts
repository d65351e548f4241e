import { asArray, asObject, type Json } from '../text/json.ts';
import type { Api, Operation } from './api.ts';
import { nodeAt } from './pointer.ts';

/** The operations for which the description asks for no credentials. That is a hint, and excuses nothing. */
export function declaredPublic({ operations, root }: Api): Operation[] {
  const securityOf = ({ document, pointer }: Operation): Json | undefined =>
    asObject(nodeAt(document.data, pointer)).security ?? asObject(root.data).security;
  const isEmpty = (requirement: Json): boolean => Object.keys(asObject(requirement)).length === 0;
  const usesSecurity = operations.some((operation) => !asArray(securityOf(operation)).every(isEmpty));
  return operations.filter((operation) => {
    const security = securityOf(operation);
    // A description that never mentions security says nothing by leaving it out.
    return Array.isArray(security) ? security.length === 0 || security.some(isEmpty) : usesSecurity;
  });
}
