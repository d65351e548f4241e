import type { Api } from '../../description/api.ts';
import { asArray, type Json } from '../../text/json.ts';
import { arraysFor } from './arrays.ts';
import { openChoice } from './branches.ts';
import { usableExample } from './examples.ts';
import { numbersNear } from './numbers.ts';
import { objectsFor } from './objects.ts';
import type { Place, Sample } from './place.ts';
import { sameValue, satisfies } from './satisfies.ts';
import { examplesOf, keyword, keywords, type Shape, typesOf } from './shape.ts';
import { stringsFor } from './strings.ts';

// A value is found by trying candidates, the best first, until one satisfies the schema.

/** The work that one body or parameter may take. It keeps both the time and the size small. */
const MOST_STEPS = 6000;
const DEEPEST = 40;
const TRIES = 24;

const TYPE_BY_KEYWORD: [string, string[]][] = [
  ['object', ['properties', 'required', 'additionalProperties', 'patternProperties', 'minProperties', 'discriminator']],
  ['array', ['items', 'prefixItems', 'minItems', 'contains']],
  ['number', ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf']],
  ['string', ['pattern', 'format', 'minLength', 'maxLength', 'contentMediaType']],
];

const samples = new WeakMap<Shape, Map<string, Sample>>();

/** The schema's own example, its default, or else a plain value that satisfies it. A body has no name. */
export function sampleOf(api: Api, shape: Shape, name = ''): Sample {
  const known = samples.get(shape) ?? new Map<string, Sample>();
  const place = { api, work: { steps: MOST_STEPS }, ancestors: [], name, avoid: [], search };
  const sample = known.get(name) ?? search(shape, place);
  samples.set(shape, known.set(name, sample));
  return sample;
}

function search(shape: Shape, place: Place): Sample {
  const { api, work, ancestors, avoid } = place;
  const isNew = (value: Json): boolean => !avoid.some((other) => sameValue(other, value));
  const given = [...(place.preferred ?? []), ...examplesOf(shape), ...keywords(shape, 'default')];
  for (const example of given) {
    const value = example === null ? undefined : usableExample(api, shape, example);
    if (value !== undefined && isNew(value)) return { value, valid: true };
  }
  let first: Json | undefined;
  let near: Json | undefined;
  if (work.steps > 0 && ancestors.length < DEEPEST) {
    for (const value of candidates(shape, place, [])) {
      work.steps -= typeof value === 'string' ? 1 + value.length / 100 : 1;
      if (isNew(value) && satisfies(api, shape, value, false, work)) return { value, valid: true };
      first ??= value;
      if (near === undefined && value !== null && satisfies(api, shape, value, true, work)) near = value;
      if (work.steps <= 0) break;
    }
  }
  if (near === undefined && isNew(null) && satisfies(api, shape, null)) return { value: null, valid: true };
  // Where nothing satisfies the schema, the schema is the likelier to be wrong, and its example the best guess.
  const example = given.find((value) => typeof value === 'string' && typeof first === 'string' && isNew(value));
  return { value: near ?? example ?? first ?? null, valid: false };
}

function* candidates(shape: Shape, place: Place, made: Json[]): Generator<Json> {
  const listed = keyword(shape, 'const') === undefined ? asArray(keyword(shape, 'enum')) : keywords(shape, 'const');
  if (listed.length > 0)
    return yield* listed.filter((value) => value !== null).map((value) => asDeclared(shape, value));

  const open = made.length < DEEPEST ? openChoice(place.api, shape, made) : undefined;
  if (open) {
    for (const branch of open.branches) {
      if (place.work.steps-- <= 0) return;
      for (const example of [...examplesOf(branch), ...keywords(branch, 'default')]) {
        const value = usableExample(place.api, branch, example, true);
        if (value !== undefined && value !== null) yield value;
      }
      yield* candidates(branch, place, [...made, open.choice]);
    }
    return;
  }

  const count = TRIES + place.avoid.length;
  for (const type of typesOf(shape) ?? impliedTypes(shape, place)) {
    if (type === 'string') yield* stringsFor(shape, place.name, count);
    else if (type === 'boolean') yield* [false, true];
    else if (type === 'integer' || type === 'number') yield* numbersNear(shape, 1, count);
    else if (type === 'null' || isCircle(shape, place)) continue;
    else yield* (type === 'array' ? arraysFor : objectsFor)(shape, place);
  }
}

/** An enum is often put on a list rather than on its items, or written without the quotes that its type needs. */
function asDeclared(shape: Shape, value: Json): Json {
  const type = String(typesOf(shape));
  if (type === 'array' && !Array.isArray(value)) return [value];
  return type === 'string' && typeof value !== 'object' && keyword(shape, 'const') === undefined
    ? String(value)
    : value;
}

function impliedTypes(shape: Shape, { name }: Place): string[] {
  const implied = TYPE_BY_KEYWORD.filter(([, names]) => names.some((one) => keyword(shape, one) !== undefined));
  if (implied.length > 0) return implied.map(([type]) => type);
  return name === '' ? ['object', 'string', 'integer'] : ['string', 'integer', 'boolean', 'object', 'array'];
}

/** Whether a value of this same shape is being made further out. The circle is cut where it may end. */
function isCircle({ parts }: Shape, { ancestors }: Place): boolean {
  const telling = parts.filter((part) => part.properties ?? part.required ?? part.items);
  return telling.length > 0 && ancestors.some((outer) => telling.every((part) => outer.parts.includes(part)));
}
