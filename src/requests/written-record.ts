import type { Api, Operation } from '../description/api.ts';
import { asArray, asObject, isObject, type Json } from '../text/json.ts';
import type { Body } from './body.ts';
import { ownNames } from './names.ts';
import { itemShape, likelyShape, limitsOf, propertiesOf, propertyShape, type Shape } from './schema/shape.ts';

/** The record that a body writes. It may be the whole body, the first entry of a list, or wrapped as in {"user": {...}}. */
export interface WrittenRecord {
  shape: Shape;
  value: Json;
  /** The config's values for it. */
  given?: Json;
  wrapper?: string;
  /** The whole body, with another value in the record's place. */
  placed(record: Json): Json;
}

export function isWrapper(operation: Operation, name: string): boolean {
  return /^(data|attributes|properties|profile|metadata)$/.test(name) || ownNames(operation)(`${name} id`) === 'id';
}

export function writtenRecord(api: Api, operation: Operation, { shape, value }: Body, given?: Json): WrittenRecord {
  const likely = likelyShape(api, shape);
  const [first] = asArray(value);
  if (isObject(first) && limitsOf(likely, 'Items').min <= 1)
    return { shape: itemShape(api, likely), value: first, given: asArray(given)[0], placed: (record) => [record] };
  const [[name, inner] = [], other] = Object.entries(asObject(value));
  if (name === undefined || other || !isObject(inner) || !isWrapper(operation, name) || propertiesOf(likely).size > 1)
    return { shape, value, given, placed: (record) => record };
  return {
    shape: propertyShape(api, likely, name),
    value: inner,
    given: asObject(given)[name],
    wrapper: name,
    placed: (record) => ({ [name]: record }),
  };
}
