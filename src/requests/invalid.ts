import type { Api, Media } from '../description/api.ts';
import { asText, isObject, type Json, type JsonObject } from '../text/json.ts';
import { isIdLike } from './names.ts';
import { isCheckedFormat } from './schema/formats.ts';
import { satisfies, shapeOfValue } from './schema/satisfies.ts';
import {
  isReadOnly,
  keyword,
  likelyShape,
  propertiesOf,
  propertyShape,
  requiredOf,
  type Shape,
  typesOf,
  unlessBroken,
} from './schema/shape.ts';
import { shielded } from './variables.ts';
import { syntaxOf } from './wire/media.ts';
import type { WrittenRecord } from './written-record.ts';

const WRONG_TEXT = 'invalid on purpose';
/** It may take the place of the only tagged field. A backend that stores it, even as a text, keeps the tag. */
const WRONG_LIST = [WRONG_TEXT, shielded('{{$unique}}')];
const MOST_FIELDS = 8;

/**
 * One field that breaks the schema when it is laid over a valid record. Its value is
 * undefined where it is to be left out. Undefined if the schema allows too much.
 */
export function brokenFields(
  api: Api,
  media: Media,
  { shape: declared, value: valid }: WrittenRecord,
): JsonObject | undefined {
  const syntax = syntaxOf(media.mediaType);
  if (syntax === 'text' || syntax === 'lines' || !isObject(valid)) return undefined;
  const shape = shapeOfValue(api, declared, valid);
  const own = (name: string): Shape | undefined =>
    unlessBroken(() => likelyShape(api, propertyShape(api, shape, name)));
  const required = requiredOf(shape);
  // A broken id would unaim the write, and a backend is likeliest to look at a field that it requires.
  const names = [...propertiesOf(shape).keys()]
    .filter((name) => !isIdLike(name) && name !== 'keys' && !isReadOnly(own(name) ?? shape))
    .sort((a, b) => Number(required.includes(b)) - Number(required.includes(a)))
    .slice(0, MOST_FIELDS);
  const wrong = names.flatMap((name): JsonObject[] => {
    const property = own(name);
    const value = property && wrongValue(property, syntax === 'json');
    return value === undefined ? [] : [{ [name]: value }];
  });
  const breaks = (change: JsonObject): boolean => {
    const entries = Object.entries({ ...valid, ...change }).filter(([, value]) => value !== undefined);
    return !satisfies(api, declared, Object.fromEntries(entries) as JsonObject, true);
  };
  const lacking = names.filter((name) => required.includes(name)).map((name): JsonObject => ({ [name]: undefined }));
  return [...wrong, ...lacking].find(breaks);
}

/** Only JSON has types on the wire. */
function wrongValue(shape: Shape, typed: boolean): Json | undefined {
  const types = typesOf(shape) ?? [];
  const isListed = keyword(shape, 'enum') !== undefined;
  if (typed) {
    if (types.includes('object') || types.includes('array') || propertiesOf(shape).size > 0) return WRONG_TEXT;
    return types.length > 0 || isListed ? WRONG_LIST : undefined;
  }
  const isScalar = /^(integer|number|boolean)/.test(String(types)) && !types.includes('string');
  return isScalar || isListed || isCheckedFormat(asText(keyword(shape, 'format')) ?? '') ? WRONG_TEXT : undefined;
}
