import type { Api } from '../../description/api.ts';
import { GatefiveError } from '../../errors.ts';
import { asArray, asObject, asText, isObject, type Json, type JsonObject } from '../../text/json.ts';

/** Schemas that all apply to one value, with `$ref` and `allOf` laid flat. The outermost comes first. */
export interface Shape {
  parts: JsonObject[];
  /** The names of the schemas that it refers to. */
  names: string[];
  /** What has been worked out about it. A large description asks the same of one schema thousands of times. */
  known: Known;
}

interface Known {
  types?: string[] | null;
  properties?: Map<string, Json[]>;
  likely?: Shape;
}

export function newShape(parts: JsonObject[], names: string[] = []): Shape {
  return { parts, names, known: { types: undefined, properties: undefined, likely: undefined } };
}

const ANYTHING = newShape([]);
const NOTHING = newShape([{ not: {} }]);
const shapes = new WeakMap<JsonObject, Shape>();
const targets = new WeakMap<JsonObject, Shape>();

export function shapeOf(api: Api, schema: Json | undefined): Shape {
  if (!isObject(schema)) return schema === false ? NOTHING : ANYTHING;
  const known = shapes.get(schema);
  if (known) return known;
  // All plain references to one schema share a shape, and so all that is remembered about it.
  const target = typeof schema.$ref === 'string' && Object.keys(schema).length === 1 && api.follow(schema).node;
  const shape = (isObject(target) && targets.get(target)) || flatten(api, schema);
  if (isObject(target)) targets.set(target, shape);
  shapes.set(schema, shape);
  return shape;
}

function flatten(api: Api, schema: JsonObject): Shape {
  if (schema.$ref === undefined && schema.allOf === undefined) return newShape([schema]);
  const parts = new Set([schema]);
  const names: string[] = [];
  for (const part of parts) {
    const inner = [...asArray(part.allOf)];
    if (typeof part.$ref === 'string') {
      const { node, pointer } = api.follow(part);
      names.push(schemaName(pointer || part.$ref));
      inner.unshift(node ?? true);
    }
    for (const node of inner) if (node === false || isObject(node)) parts.add(node || { not: {} });
  }
  return newShape([...parts], names);
}

export function schemaName(reference: string): string {
  return reference.slice(reference.lastIndexOf('/') + 1).replace(/\.(json|ya?ml)$/, '');
}

export function shapeOfAll(api: Api, schemas: Json[]): Shape {
  return schemas.length < 2 ? shapeOf(api, schemas[0]) : joined(schemas.map((schema) => shapeOf(api, schema)));
}

export function joined(all: Shape[]): Shape {
  return newShape(
    [...new Set(all.flatMap(({ parts }) => parts))],
    all.flatMap(({ names }) => names),
  );
}

/** Undefined if a reference on the way is broken. For the parts of a description that a request can do without. */
export function unlessBroken<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof GatefiveError) return undefined;
    throw error;
  }
}

export function keyword({ parts }: Shape, name: string): Json | undefined {
  for (const part of parts) if (part[name] !== undefined) return part[name];
  return undefined;
}

export function keywords({ parts }: Shape, name: string): Json[] {
  const found: Json[] = [];
  for (const part of parts) if (part[name] !== undefined) found.push(part[name]);
  return found;
}

/** The tightest limits on a length or a count, such as `minItems` and `maxItems`. */
export function limitsOf(shape: Shape, of: 'Length' | 'Items' | 'Properties'): { min: number; max: number } {
  const numbers = (name: string): number[] =>
    keywords(shape, name).flatMap((value) => (typeof value === 'number' && value >= 0 ? Math.floor(value) : []));
  return {
    min: numbers(`min${of}`).reduce((most, limit) => Math.max(most, limit), 0),
    max: numbers(`max${of}`).reduce((least, limit) => Math.min(least, limit), Infinity),
  };
}

export function propertiesOf(shape: Shape): Map<string, Json[]> {
  if (shape.known.properties) return shape.known.properties;
  const found = new Map<string, Json[]>();
  for (const declared of keywords(shape, 'properties')) {
    const schemas = asObject(declared);
    for (const name of Object.keys(schemas)) {
      const schema = schemas[name] ?? true;
      if (!found.get(name)?.push(schema)) found.set(name, [schema]);
    }
  }
  shape.known.properties = found;
  return found;
}

/** The shape of a declared property. It allows anything if there is no such property, or its reference is broken. */
export function propertyShape(api: Api, shape: Shape, name: string): Shape {
  const schemas = propertiesOf(shape).get(name);
  return (schemas && unlessBroken(() => shapeOfAll(api, schemas))) ?? ANYTHING;
}

export function itemShape(api: Api, shape: Shape): Shape {
  return unlessBroken(() => shapeOfAll(api, keywords(shape, 'items'))) ?? ANYTHING;
}

export function namesIn(list: Json | undefined): string[] {
  return asArray(list).flatMap((name) => asText(name) ?? []);
}

export function requiredOf(shape: Shape): string[] {
  return keywords(shape, 'required').flatMap(namesIn);
}

export function isReadOnly(shape: Shape): boolean {
  return shape.parts.some((part) => part.readOnly === true);
}

export function isBinary(shape: Shape): boolean {
  const typed = keyword(shape, 'contentMediaType') !== undefined && keyword(shape, 'contentEncoding') === undefined;
  return typed || keyword(shape, 'format') === 'binary' || keyword(shape, 'type') === 'file';
}

export function examplesOf({ parts }: Shape): Json[] {
  const found: Json[] = [];
  for (const { example, examples, 'x-example': extension } of parts) {
    for (const value of [example, ...asArray(examples), extension]) if (value !== undefined) found.push(value);
  }
  return found;
}

const TYPES = ['string', 'integer', 'number', 'boolean', 'object', 'array', 'null'];
const ALONE = new Map<Json | undefined, string[]>([
  ...TYPES.map((type): [string, string[]] => [type, [type]]),
  ['file', ['string']],
]);

/** The types that one schema names, or undefined if it allows all. */
export function declaredTypes({ type }: JsonObject): string[] | undefined {
  if (!Array.isArray(type)) return ALONE.get(type);
  const known = type
    .map((name) => (name === null ? 'null' : (asText(name) ?? '')))
    .filter((name) => TYPES.includes(name));
  return known.length > 0 ? known : undefined;
}

/** The types that all parts allow, or undefined if none names any. */
export function typesOf({ parts, known }: Shape): string[] | undefined {
  if (known.types === undefined) known.types = commonTypes(parts) ?? null;
  return known.types ?? undefined;
}

function commonTypes(parts: JsonObject[]): string[] | undefined {
  const lists = parts.map(declaredTypes).filter((list) => list !== undefined);
  if (lists.length < 2) return lists[0];
  const allows = (list: string[], type: string): boolean =>
    list.includes(type) || (type === 'integer' && list.includes('number'));
  const common = [...new Set(lists.flat())].filter((type) => lists.every((list) => allows(list, type)));
  return common.length > 0 ? common : lists[0];
}

/** The shape with a branch of each `oneOf` and `anyOf`: the first that `fits`. */
export function withBranches(api: Api, shape: Shape, fits: (branch: Shape) => boolean, depth = 0): Shape {
  const listed = depth < 4 ? (keyword(shape, 'oneOf') ?? keyword(shape, 'anyOf')) : undefined;
  for (const schema of asArray(listed)) {
    const branch = unlessBroken(() => shapeOf(api, schema));
    if (branch && fits(branch)) return joined([shape, withBranches(api, branch, fits, depth + 1)]);
  }
  return shape;
}

/** What a value most likely is: the first branch that is not null. */
export function likelyShape(api: Api, shape: Shape): Shape {
  shape.known.likely ??= withBranches(api, shape, (branch) => String(typesOf(branch)) !== 'null');
  return shape.known.likely;
}
