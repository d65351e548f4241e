import type { Api, Located } from '../description/api.ts';
import { GatefiveError } from '../errors.ts';
import { asObject, type Json, type JsonObject } from '../text/json.ts';
import { descendant, topOf } from './cursor.ts';
import type { Part } from './parts.ts';

/** A schema reached deeper than this is put among the components, or a long chain would overflow the stack. */
const DEEPEST = 100;
/** Any other part that is reached deeper than this stays a `$ref`, and so is not validated. */
const DEEPEST_OF_ALL = 1000;

/**
 * A copy of a description for a validator, in which every part stands once: one from another file takes the
 * place of the first `$ref` to it. `origin` says where a pointer into the copy is written.
 */
export function singleDocument(api: Api, parts: Part[]): { data: JsonObject; origin(pointer: string): Located } {
  const byNode = new Map<unknown, Part>(parts.map((part) => [part.node, part]));
  const copies = new Map<unknown, Json>();
  const inlined = new Map<unknown, Located>();
  const deferred: Located[] = [];

  function copy(node: Json | undefined, depth: number): Json {
    if (typeof node === 'bigint') return Number(node);
    if (typeof node !== 'object' || node === null) return node ?? null;
    const part = byNode.get(node);
    const known = copies.get(node);
    // YAML aliases can make a schema a cycle, or vast once spelt out.
    if (known) return part?.kind === 'schema' ? { $ref: '#' } : known;
    const to = part?.target instanceof GatefiveError ? undefined : part?.target;
    if (to && to.document !== api.root && !copies.has(to.node) && !inlined.has(to.node) && to.node !== node) {
      if (depth < (part?.kind === 'schema' ? DEEPEST : DEEPEST_OF_ALL)) {
        inlined.set(node, to);
        return copy(to.node, depth + 1);
      }
      if (part?.kind === 'schema') deferred.push(to);
    }
    const made: Json = Array.isArray(node) ? [] : {};
    copies.set(node, made);
    for (const [key, value] of Object.entries(node))
      if (key !== '__proto__') (made as JsonObject)[key] = copy(value, depth + 1);
    return made;
  }

  function origin(pointer: string): Located {
    const [, index, rest = pointer] =
      /^\/(?:components\/schemas|definitions)\/\.deferred(\d+)(.*)/s.exec(pointer) ?? [];
    let at = deferred[Number(index)] ?? topOf(api.root);
    for (const token of rest.split('/').slice(1)) {
      at = descendant(at, `/${token}`);
      for (let to = inlined.get(at.node); to; to = inlined.get(at.node)) at = to;
    }
    return at;
  }

  const data = copy(api.root.data, 0) as JsonObject;
  const schemas: JsonObject = {};
  for (const [index, { node }] of deferred.entries()) schemas[`.deferred${index}`] = copy(node, 0);
  if (deferred.length === 0) return { data, origin };
  const components = asObject(data.components);
  if (data.swagger) data.definitions = { ...asObject(data.definitions), ...schemas };
  else data.components = { ...components, schemas: { ...asObject(components.schemas), ...schemas } };
  return { data, origin };
}
