import type { Api } from '../../description/api.ts';
import { asArray, asObject, isObject, type Json, type JsonObject } from '../../text/json.ts';
import { hasFormat } from './formats.ts';
import { isNumeric, isWhole, withinBounds } from './numbers.ts';
import { matches } from './pattern.ts';
import type { Place } from './place.ts';
import {
  declaredTypes,
  isReadOnly,
  namesIn,
  propertyShape,
  type Shape,
  shapeOf,
  unlessBroken,
  withBranches,
} from './shape.ts';

interface Validation {
  api: Api;
  /** Work left. References can make a small schema stand for an enormous one. */
  steps: number;
  /** How many checks this one is inside of, through both branches and nested values. */
  depth: number;
  /** Takes `oneOf` for `anyOf`, as its author mostly meant it. */
  lenient: boolean;
}

const MOST_STEPS = 50_000;
/** Branches within branches, for one value. */
const DEEPEST = 100;
/** The same for a whole body, so that the stack holds. */
const DEEPEST_IN_ALL = 500;
/** What a validation that ran out of steps costs the search for a value. Thousands of them would take hours. */
const COST_OF_GIVING_UP = 500;

/** Whether a request may carry the value: read-only properties are not required. Nothing is compiled, for speed. */
export function satisfies(api: Api, shape: Shape, value: Json, lenient = false, work?: Place['work']): boolean {
  const validation = { api, steps: MOST_STEPS, depth: 0, lenient };
  const holds = fits(validation, shape, value, []);
  if (work && validation.steps <= 0) work.steps -= COST_OF_GIVING_UP;
  return holds && validation.steps > 0;
}

/** The shape with the branches that this value takes. */
export function shapeOfValue(api: Api, shape: Shape, value: Json): Shape {
  return withBranches(api, shape, (branch) => satisfies(api, branch, value, true));
}

export function sameValue(a: Json | undefined, b: Json | undefined): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return a === b;
  const [left, right] = [a as JsonObject, b as JsonObject];
  const keys = Object.keys(a);
  if (Array.isArray(a) !== Array.isArray(b) || keys.length !== Object.keys(b).length) return false;
  return keys.every((key) => Object.hasOwn(b, key) && sameValue(left[key], right[key]));
}

export function typeOf(value: Json): string {
  if (value === null) return 'null';
  if (isNumeric(value)) return isWhole(value) ? 'integer' : 'number';
  return Array.isArray(value) ? 'array' : typeof value;
}

/** `outer` holds the shapes that are being checked against this same value. */
function fits(validation: Validation, shape: Shape, value: Json, outer: Shape[]): boolean {
  validation.steps -= shape.parts.length + 1;
  if (validation.steps <= 0 || outer.length > DEEPEST) return false;
  if (value === null && shape.parts.some((part) => part.nullable === true || part['x-nullable'] === true)) {
    return shape.parts.every((part) => !Array.isArray(part.enum) || part.enum.includes(null));
  }
  const within = outer.length === 0 ? [shape] : [...outer, shape];
  for (const part of shape.parts) {
    // A branch often inherits from the schema that lists it, which is not checked twice.
    if (outer.length > 0 && outer.some(({ parts }) => parts.includes(part))) continue;
    if (!fitsAlone(validation, part, value, within) || !fitsBranches(validation, part, value, within)) return false;
  }
  return true;
}

function fitsSchema(validation: Validation, schema: Json | undefined, value: Json, outer: Shape[] = []): boolean {
  const shape = schema === undefined ? undefined : unlessBroken(() => shapeOf(validation.api, schema));
  if (!shape) return true;
  if (++validation.depth > DEEPEST_IN_ALL) validation.steps = 0;
  const holds = fits(validation, shape, value, outer);
  validation.depth--;
  return holds;
}

function fitsAlone(validation: Validation, part: JsonObject, value: Json, within: Shape[]): boolean {
  const types = declaredTypes(part);
  const type = typeOf(value);
  if (types && !types.includes(type) && !(type === 'integer' && types.includes('number'))) return false;
  if (part.const !== undefined && !sameValue(part.const, value)) return false;
  if (Array.isArray(part.enum) && !part.enum.some((allowed) => sameValue(allowed, value))) return false;
  if (typeof value === 'string') {
    if ((part.minLength ?? part.maxLength) !== undefined && !counted([...value].length, part.minLength, part.maxLength))
      return false;
    if (typeof part.format === 'string' && !hasFormat(part.format, value)) return false;
    return typeof part.pattern !== 'string' || matches(part.pattern, value) === true;
  }
  if (typeof value === 'number' || typeof value === 'bigint') return isNumeric(value) && withinBounds(part, value);
  if (Array.isArray(value)) return fitsArray(validation, part, value);
  return !isObject(value) || fitsObject(validation, part, value, within);
}

function fitsBranches(validation: Validation, part: JsonObject, value: Json, within: Shape[]): boolean {
  const holds = (schema: Json | undefined): boolean => fitsSchema(validation, schema, value, within);
  if (Array.isArray(part.anyOf) && !part.anyOf.some(holds)) return false;
  if (
    Array.isArray(part.oneOf) &&
    !(validation.lenient ? part.oneOf.some(holds) : part.oneOf.filter(holds).length === 1)
  ) {
    return false;
  }
  if (part.not !== undefined && fitsSchema(validation, part.not, value, within)) return false;
  return part.if === undefined || holds(holds(part.if) ? part.then : part.else);
}

function counted(count: number, min: Json | undefined, max: Json | undefined): boolean {
  return !(isNumeric(min) && count < min) && !(isNumeric(max) && count > max);
}

export function itemSchema(part: JsonObject, index: number): Json | undefined {
  if (Array.isArray(part.items)) return part.items[index] ?? part.additionalItems;
  return asArray(part.prefixItems)[index] ?? part.items;
}

function fitsArray(validation: Validation, part: JsonObject, items: Json[]): boolean {
  if (!counted(items.length, part.minItems, part.maxItems)) return false;
  if (!items.every((item, index) => fitsSchema(validation, itemSchema(part, index), item))) return false;
  if (part.contains !== undefined) {
    const found = items.filter((item) => fitsSchema(validation, part.contains, item));
    if (!counted(found.length, part.minContains ?? 1, part.maxContains)) return false;
  }
  return part.uniqueItems !== true || items.every((item, at) => items.findIndex((one) => sameValue(one, item)) === at);
}

/** The schemas that one part lays on a property. */
export function propertySchemas(part: JsonObject, name: string): Json[] {
  const declared = asObject(part.properties);
  const schemas = Object.hasOwn(declared, name) ? [declared[name] ?? true] : [];
  for (const [pattern, schema] of isObject(part.patternProperties) ? Object.entries(part.patternProperties) : []) {
    if (matches(pattern, name)) schemas.push(schema ?? true);
  }
  return schemas.length > 0 || part.additionalProperties === undefined ? schemas : [part.additionalProperties];
}

/** What a property's presence asks of its object: a list of other properties, or a schema. */
export function dependentsOf(part: JsonObject, name: string): Json[] {
  if (!(part.dependentRequired ?? part.dependentSchemas ?? part.dependencies)) return [];
  const tables = [part.dependentRequired, part.dependentSchemas, part.dependencies];
  return tables.flatMap((table) => (isObject(table) && Object.hasOwn(table, name) ? [table[name] ?? true] : []));
}

function fitsObject(validation: Validation, part: JsonObject, value: JsonObject, within: Shape[]): boolean {
  const names = Object.keys(value);
  if (!counted(names.length, part.minProperties, part.maxProperties)) return false;
  const present = (name: string): boolean =>
    Object.hasOwn(value, name) || within.some((shape) => isReadOnly(propertyShape(validation.api, shape, name)));
  if (!namesIn(part.required).every(present)) return false;
  return names.every(
    (name) =>
      propertySchemas(part, name).every((schema) => fitsSchema(validation, schema, value[name] ?? null)) &&
      fitsSchema(validation, part.propertyNames, name) &&
      dependentsOf(part, name).every((needs) =>
        Array.isArray(needs) ? namesIn(needs).every(present) : fitsSchema(validation, needs, value, within),
      ) &&
      (part.unevaluatedProperties === undefined ||
        isEvaluated(validation, part, name, value) ||
        fitsSchema(validation, part.unevaluatedProperties, value[name] ?? null)),
  );
}

function isEvaluated(validation: Validation, schema: Json | undefined, name: string, value: Json, depth = 0): boolean {
  const parts = (depth < 8 && unlessBroken(() => shapeOf(validation.api, schema).parts)) || [];
  return parts.some(
    (part) =>
      propertySchemas(part, name).length > 0 ||
      [...asArray(part.oneOf), ...asArray(part.anyOf), part.if, part.then, part.else].some(
        (branch) => validation.steps-- > 0 && isEvaluated(validation, branch, name, value, depth + 1),
      ),
  );
}
