import type { Api, Located } from '../description/api.ts';
import { child, nodeAt } from '../description/pointer.ts';
import { GatefiveError } from '../errors.ts';
import { isObject } from '../text/json.ts';

/** What is written at a pointer that starts from `parent`. */
export function descendant(parent: Located, pointer: string): Located {
  return { node: nodeAt(parent.node, pointer), document: parent.document, pointer: parent.pointer + pointer };
}

/** The members of an object or an array, with their keys. */
export function members(parent: Located): [string, Located][] {
  if (typeof parent.node !== 'object' || parent.node === null) return [];
  return Object.keys(parent.node).map((key) => [key, child(parent, key)]);
}

export function topOf(document: Located['document']): Located {
  return { node: document.data, document, pointer: '' };
}

/** Where a node's `$ref` leads, or why it leads nowhere. Nothing, if the node is no reference. */
export function target(api: Api, { node }: Located): Located | GatefiveError | undefined {
  if (!isObject(node) || typeof node.$ref !== 'string') return undefined;
  try {
    return api.follow(node);
  } catch (error) {
    if (error instanceof GatefiveError) return error;
    throw error;
  }
}

/** A node, and each that its `$ref` leads to in turn, as far as they can be followed. */
export function chain(api: Api, start: Located): Located[] {
  const links = new Map([[start.node, start]]);
  // A Map's iterator also reaches the entries that are added on the way.
  for (const link of links.values()) {
    const next = target(api, link);
    if (next && !(next instanceof GatefiveError) && !links.has(next.node)) links.set(next.node, next);
  }
  return [...links.values()];
}

export function resolved(api: Api, start: Located): Located {
  return chain(api, start).at(-1) as Located;
}

/** A schema with those that it refers to or is composed of. */
export function facets(api: Api, schema: Located): Located[] {
  const found = new Map<unknown, Located>();
  // A list of work and not recursion: a chain of schemas can be thousands long.
  const pending = [schema];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const facet = next;
    if (!isObject(facet.node) || found.has(facet.node)) continue;
    found.set(facet.node, facet);
    const referred = target(api, facet);
    if (referred && !(referred instanceof GatefiveError)) pending.push(referred);
    const parts = ['allOf', 'anyOf', 'oneOf'].flatMap((key) => members(child(facet, key)));
    for (const [, part] of parts.reverse()) pending.push(part);
  }
  return [...found.values()];
}

/** A schema's properties, with those of its facets. */
export function propertiesOf(api: Api, schema: Located): [string, Located][] {
  return facets(api, schema).flatMap((facet) => members(child(facet, 'properties')));
}
