import type { Api } from '../description/api.ts';
import { asText, type Json, type JsonObject } from '../text/json.ts';
import type { Body } from './body.ts';
import { isIdLike } from './names.ts';
import { isCheckedFormat } from './schema/formats.ts';
import { satisfies } from './schema/satisfies.ts';
import {
  isBinary,
  isReadOnly,
  itemShape,
  keyword,
  likelyShape,
  propertiesOf,
  propertyShape,
  requiredOf,
  type Shape,
  typesOf,
} from './schema/shape.ts';
import { syntaxOf } from './wire/media.ts';

const WRONG_TEXT = 'invalid on purpose';
export const WRONG_OBJECT = { gatefive: WRONG_TEXT };
const MOST_FIELDS = 5;

/** A value that is well-formed in the body's syntax and breaks its schema. Undefined if the schema allows too much. */
export function invalidValue(api: Api, { media, shape }: Body): Json | undefined {
  const syntax = syntaxOf(media.mediaType);
  if (syntax === 'text' || syntax === 'lines' || isBinary(shape)) return undefined;
  const typed = syntax === 'json';
  const likely = likelyShape(api, shape);
  const isList = typesOf(likely)?.includes('array') === true;
  // An empty list is seldom refused, and may mean "remove all".
  const candidates: Json[] = isList
    ? tampered(api, likelyShape(api, itemShape(api, likely)), typed).map((item) => [item])
    : tampered(api, likely, typed);
  if (typed && typesOf(likely)?.includes('object') === false)
    candidates.push(isList ? [WRONG_OBJECT] : [], WRONG_OBJECT);
  return candidates.find((value) => !satisfies(api, shape, value, true));
}

/** Objects that lack what is required, and have the wrong type in one field. Only JSON has types on the wire. */
function tampered(api: Api, shape: Shape, typed: boolean): JsonObject[] {
  const own = (name: string): Shape => likelyShape(api, propertyShape(api, shape, name));
  const required = requiredOf(shape).filter((name) => !isReadOnly(own(name)));
  const fields: { object: JsonObject; rank: number }[] = [];
  for (const name of propertiesOf(shape).keys()) {
    const value = isReadOnly(own(name)) ? undefined : wrongValue(own(name), typed);
    if (value === undefined) continue;
    // A server may well overlook the body's id, and the only required field is better left out.
    const rank = Number(isIdLike(name)) * 4 + Number(String(required) === name) * 2 + Number(value !== WRONG_OBJECT);
    if (fields.push({ object: { [name]: value }, rank }) === MOST_FIELDS) break;
  }
  const objects = fields.sort((a, b) => a.rank - b.rank).map(({ object }) => object);
  return required.length > 0 ? [...objects, typed ? {} : WRONG_OBJECT] : objects;
}

function wrongValue(shape: Shape, typed: boolean): Json | undefined {
  const types = typesOf(shape) ?? [];
  const isListed = keyword(shape, 'enum') !== undefined;
  if (typed) {
    if (types.includes('object') || types.includes('array') || propertiesOf(shape).size > 0) return WRONG_TEXT;
    return types.length > 0 || isListed ? WRONG_OBJECT : undefined;
  }
  const isScalar = /^(integer|number|boolean)/.test(String(types)) && !types.includes('string');
  return isScalar || isListed || isCheckedFormat(asText(keyword(shape, 'format')) ?? '') ? WRONG_TEXT : undefined;
}
