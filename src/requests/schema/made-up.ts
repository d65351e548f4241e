import type { Api } from '../../description/api.ts';
import type { Json } from '../../text/json.ts';
import { boundsOf, numbersNear } from './numbers.ts';
import { patternTexts } from './pattern-texts.ts';
import { satisfies } from './satisfies.ts';
import { itemShape, keyword, likelyShape, limitsOf, type Shape, typesOf } from './shape.ts';
import { formatOf, patternsOf } from './strings.ts';

// A made-up id must name nothing however loosely a backend reads it. So it starts with a large number, since
// parseInt and MySQL read only the leading digits, and other text is read as 0.

const UUID = '98765431-93c2-4d5b-8e41-5d1c0b9e73a4';
/** A prime just under the largest 32-bit integer, so that it does not overflow. */
const NEAR_INT32 = 2_147_483_629;
/** Near the largest integer that JavaScript holds. Cut to 32 bits, it is the one above. */
const NEAR_SAFE = 2 ** 53 - 2 ** 32 + NEAR_INT32;
const DIGITS = String(NEAR_SAFE);
/** A smaller range may be full of real ids. */
const SMALLEST_MAXIMUM = 999_999_999;
const FEWEST_BITS = 40;

const BY_FORMAT: [RegExp, string][] = [
  [/uuid|guid/, UUID],
  [/email$/, `${DIGITS}@example.com`],
  [/^(ur[il]|iri)/, `https://example.com/${DIGITS}`],
  [/hostname$/, `${DIGITS}.example.com`],
  [/^ipv6$/, '2001:db8:6a7e:f17e:93c2:4d5b:8e41:5d1c'],
  [/^int32$/, String(NEAR_INT32)],
];

const madeUp = new WeakMap<Shape, Map<string, Json | undefined>>();

/** Whether the schema lists its values, so that each of them is real. */
export function isListed(api: Api, declared: Shape): boolean {
  const shape = likelyShape(api, declared);
  return (keyword(shape, 'enum') ?? keyword(shape, 'const')) !== undefined || typesOf(shape)?.[0] === 'boolean';
}

/** A value that the schema allows, from a space too large to hit anything real. Undefined if it has no such space. */
export function madeUpValue(api: Api, shape: Shape, name: string, example?: Json): Json | undefined {
  // A backend whose ids are UUIDs may crash on anything else, whether or not its description says so.
  const isUuid = typeof example === 'string' && /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(example);
  if (isUuid && !isListed(api, shape) && satisfies(api, shape, UUID, true)) return UUID;
  const known = madeUp.get(shape) ?? new Map<string, Json | undefined>();
  if (!known.has(name)) madeUp.set(shape, known.set(name, makeUp(api, shape, name, false)));
  return known.get(name);
}

/** Whether a made-up value is only a guess at what such an id looks like, since its schema takes any text. */
export function isShapeless(api: Api, declared: Shape, madeUp: Json | undefined): boolean {
  return madeUp === DIGITS && patternsOf(likelyShape(api, declared)).length === 0;
}

function makeUp(api: Api, declared: Shape, name: string, inList: boolean): Json | undefined {
  if (isListed(api, declared)) return undefined;
  const shape = likelyShape(api, declared);
  const type = typesOf(shape)?.find((one) => one !== 'null') ?? 'string';
  if (type === 'array') {
    const item = inList ? undefined : makeUp(api, itemShape(api, shape), name, true);
    return item !== undefined && satisfies(api, declared, [item]) ? [item] : undefined;
  }
  for (const value of type === 'string' ? strings(shape, name) : type === 'object' ? [] : integers(shape)) {
    if (satisfies(api, declared, value, true)) return value;
  }
  return undefined;
}

function* integers(shape: Shape): Generator<Json> {
  const { low = 0, high = NEAR_INT32 } = boundsOf(shape);
  const top = low < NEAR_INT32 / 2 || high > NEAR_INT32 ? high : NEAR_SAFE;
  if (top < SMALLEST_MAXIMUM || Number(top) - Number(low) < SMALLEST_MAXIMUM / 2) return;
  const aim =
    top >= NEAR_SAFE && low < NEAR_SAFE ? NEAR_SAFE : BigInt(Math.floor(Number(top))) - (top === NEAR_INT32 ? 0n : 18n);
  for (const value of numbersNear(shape, aim, 4)) if (value > SMALLEST_MAXIMUM / 2) yield value;
}

function* strings(shape: Shape, name: string): Generator<string> {
  const { min, max } = limitsOf(shape, 'Length');
  const format = formatOf(shape, name) ?? '';
  if (/date|time|duration|ipv4|phone/.test(format)) return;
  yield* BY_FORMAT.filter(([pattern]) => pattern.test(format)).map(([, value]) => value);
  if (min <= DIGITS.length) yield* [DIGITS, String(NEAR_INT32)];
  yield* [UUID, UUID.replaceAll('-', '')];
  const long = (filler: string, length: number): string =>
    `${NEAR_INT32}${filler.repeat(250)}`.slice(0, Math.max(length, 10));
  for (const pattern of patternsOf(shape)) {
    for (const { text, bits } of patternTexts(pattern, { min, max, unlikely: true })) {
      if (bits < FEWEST_BITS) continue;
      yield String(NEAR_INT32) + text.slice(10);
      // Where the format forbids a leading number, the backend does not read its ids as numbers.
      if (!/^\d{1,7}(?!\d)/.test(text)) yield text;
    }
  }
  yield long('zq7x', Math.min(min, 1000));
}
