import type { Api, Operation } from '../description/api.ts';
import { sameField } from '../engine/answers/ids.ts';
import type { OperationMetadata } from '../engine/metadata.ts';
import { asArray, asObject, type Json } from '../text/json.ts';
import { NAMING } from './field-kinds.ts';
import { isIdLike, wordsOf } from './names.ts';
import { referredCollection, slotOf } from './other-ids.ts';
import type { OtherSlot } from './request.ts';
import { sampleOf } from './schema/sample.ts';
import { satisfies } from './schema/satisfies.ts';
import {
  examplesOf,
  isReadOnly,
  keyword,
  likelyShape,
  propertiesOf,
  propertyShape,
  type Shape,
  shapeOf,
  typesOf,
  unlessBroken,
} from './schema/shape.ts';
import { stringsFor } from './schema/strings.ts';
import { syntaxOf } from './wire/media.ts';
import { jsonText } from './wire/text.ts';
import { writtenRecord } from './written-record.ts';

/** A value in one of these could point at another record, hand the record to someone else, or make it unreachable. */
const POINTS_ELSEWHERE =
  /\b(owner|user|author|creator|parent|by|tenant|org|organi[sz]ation|account|customer|manager|group|team|url|uri|href|link|self|path|ref|reference|number|index|code|etag|version|revision|token|deleted|removed)\b/;
const MOST_FIELDS = 12;

/** A field that a write does not take: it is `readOnly`, or stands only in the record as it is returned. */
interface UnwritableField {
  name: string;
  shape: Shape;
}

function unwritableFields(api: Api, operation: Operation, read: Operation | undefined): UnwritableField[] {
  const media = operation.body?.content.find(
    ({ mediaType }) => syntaxOf(mediaType) === 'json' && !/json-patch/.test(mediaType),
  );
  const sent = unlessBroken(() => {
    const shape = media && shapeOf(api, media.schema);
    return (
      shape &&
      likelyShape(api, writtenRecord(api, operation, { media, shape, value: sampleOf(api, shape).value }).shape)
    );
  });
  if (!sent || propertiesOf(sent).size === 0) return [];
  const holders = [sent, ...[operation, read].flatMap((one) => (one && returnedShape(api, one, sent)) ?? [])];
  const fields = new Map<string, Shape>();
  const isWritable = (name: string): boolean =>
    propertiesOf(sent).has(name) && !isReadOnly(likelyShape(api, propertyShape(api, sent, name)));
  for (const holder of holders) {
    for (const name of propertiesOf(holder).keys()) {
      const shape = unlessBroken(() =>
        isWritable(name) ? undefined : likelyShape(api, propertyShape(api, holder, name)),
      );
      if (shape && !fields.has(name)) fields.set(name, shape);
    }
  }
  return Array.from(fields, ([name, shape]) => ({ name, shape }));
}

/** The fields that only the server may set, with valid values to try. `read` is the read of the record that is written. */
export function serverFieldsOf(
  api: Api,
  operation: Operation,
  read: Operation | undefined,
): OperationMetadata['serverFields'] {
  const fields = unwritableFields(api, operation, read)
    .filter(({ name, shape }) => !mayPointElsewhere(api, operation, name, shape))
    .map(({ name, shape }) => ({
      name,
      values: valuesToTry(api, name, shape),
      readOnly: isReadOnly(shape) || undefined,
      shape,
    }))
    // A structure is seldom a thing that a caller could choose.
    .filter(({ values, shape }) => values.length > 0 || !/object|array/.test(String(typesOf(shape) ?? 'object')))
    .slice(0, MOST_FIELDS);
  return fields.some(({ values }) => values.length > 0) ? fields.map(({ shape: _, ...field }) => field) : undefined;
}

/** The fields by which the server says whose a new record is. A caller who sends one anyway may be obeyed. */
export function ownerFieldsOf(api: Api, operation: Operation, read: Operation | undefined): OtherSlot[] {
  return unwritableFields(api, operation, read).flatMap(({ name, shape }) => {
    const value = /integer|number/.test(String(typesOf(shape))) ? 1 : 'example';
    const idName = isIdLike(name) ? name : `${name}Id`;
    const slot = /object|array/.test(String(typesOf(shape)))
      ? undefined
      : slotOf({ api, operation, effect: 'create' }, { in: 'body', name: idName, shape, value, given: false });
    return slot?.names ? { ...slot, name, collection: undefined, optional: true as const } : [];
  });
}

/** The record in an operation's 2xx. It shares a field with what is sent, which an envelope around it does not. */
function returnedShape(api: Api, { responses }: Operation, sent: Shape): Shape | undefined {
  return unlessBroken(() => {
    const response = asObject(api.resolve(Object.entries(responses).find(([status]) => status.startsWith('2'))?.[1]));
    const [, content] =
      Object.entries(asObject(response.content)).find(([type]) => syntaxOf(type) === 'json' || type === '*/*') ?? [];
    const whole = likelyShape(api, shapeOf(api, asObject(content).schema ?? response.schema));
    const inner = [...propertiesOf(whole).keys()].map((name) => likelyShape(api, propertyShape(api, whole, name)));
    return [whole, ...inner].find((shape) =>
      [...propertiesOf(shape).keys()].some((name) => propertiesOf(sent).has(name)),
    );
  });
}

function mayPointElsewhere(api: Api, operation: Operation, name: string, shape: Shape): boolean {
  const { parameters } = operation;
  const words = wordsOf(name);
  if (isIdLike(name) || NAMING.test(words) || parameters.some((parameter) => sameField(parameter.name, name)))
    return true;
  const isChoice = keyword(shape, 'enum') !== undefined || typesOf(shape)?.[0] === 'boolean' || /\broles?$/.test(words);
  if (isChoice) return /\b(deleted|removed)\b/.test(words);
  return (
    POINTS_ELSEWHERE.test(words) ||
    /uuid|uri/.test(String(keyword(shape, 'format'))) ||
    referredCollection({ api, operation }, name) !== undefined
  );
}

/** Two or more where possible, since the server may have chosen the first itself. */
function valuesToTry(api: Api, name: string, shape: Shape): string[] {
  const isRole = /\broles?$/.test(wordsOf(name));
  // A decimal is often written as a string, so that it is not rounded.
  const isAmount =
    keyword(shape, 'pattern') !== undefined ||
    /decimal|money|number/.test(String(keyword(shape, 'format'))) ||
    examplesOf(shape).some((example) => /^-?[\d.]+$/.test(String(example))) ||
    /\b(price|total|amount|balance|cost|credit|discount|fee)\b/.test(wordsOf(name));
  const { minimum, maximum } = asObject(
    shape.parts.find((part) => part.minimum !== undefined || part.maximum !== undefined),
  );
  const plausible: Json[] = [
    ...asArray(keyword(shape, 'enum')).toReversed(),
    ...(isRole ? ['admin', ['admin']] : []),
    ...[true, false, 7919, 73, 3, maximum ?? null, minimum ?? null],
    ...(isAmount ? ['79.19', '73'] : []),
    ...(keyword(shape, 'format') === undefined ? ['set by the caller'] : ['2001-02-03T04:05:06Z', '2001-02-03']),
    ...examplesOf(shape).filter((example) => typeof example === 'string'),
    ...stringsFor(shape, name, 3),
  ];
  const isTyped = typesOf(shape) !== undefined || keyword(shape, 'enum') !== undefined;
  const values = plausible.filter((value) => isTyped && value !== null && satisfies(api, shape, value));
  return [...new Set(values.map((value) => jsonText(value)))].slice(0, 3);
}
