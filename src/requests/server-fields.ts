import type { Api, Operation } from '../description/api.ts';
import type { WriteMetadata } from '../engine/metadata.ts';
import { sameField } from '../engine/test-data/ids.ts';
import { asArray, asObject, type Json } from '../text/json.ts';
import { isIdLike, wordsOf } from './names.ts';
import { NAMING, referredCollection } from './own-body.ts';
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
import { syntaxOf } from './wire/media.ts';
import { jsonText } from './wire/text.ts';

/** A value in one of these could point at another record, hand the record to someone else, or make it unreachable. */
const POINTS_ELSEWHERE =
  /\b(owner|user|author|creator|parent|by|tenant|org|organi[sz]ation|account|customer|manager|group|team|url|uri|href|link|self|path|ref|reference|number|index|code|etag|version|revision|token|deleted|removed)\b/;
const MOST_FIELDS = 8;

/** The fields that are `readOnly`, or that stand only in the record as it is returned, with valid values to try. */
export function serverFieldsOf(
  api: Api,
  operation: Operation,
  read: Operation | undefined,
): WriteMetadata['serverFields'] {
  const media = operation.body?.content.find(
    ({ mediaType }) => syntaxOf(mediaType) === 'json' && !/json-patch/.test(mediaType),
  );
  const sent = media && unlessBroken(() => likelyShape(api, shapeOf(api, media.schema)));
  if (!sent || propertiesOf(sent).size === 0) return undefined;
  const shapes = [sent, ...[operation, read].flatMap((one) => (one && returnedShape(api, one, sent)) ?? [])];
  const isWritable = (name: string): boolean =>
    propertiesOf(sent).has(name) && !isReadOnly(likelyShape(api, propertyShape(api, sent, name)));
  const fields = new Map<string, string[]>();
  for (const holder of shapes) {
    for (const name of propertiesOf(holder).keys()) {
      const shape = likelyShape(api, propertyShape(api, holder, name));
      const values =
        fields.has(name) || isWritable(name) || mayPointElsewhere(api, operation, name, shape)
          ? []
          : valuesToTry(api, name, shape);
      if (values.length > 0) fields.set(name, values);
    }
  }
  return fields.size === 0 ? undefined : [...fields].slice(0, MOST_FIELDS).map(([name, values]) => ({ name, values }));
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

function mayPointElsewhere(api: Api, { parameters }: Operation, name: string, shape: Shape): boolean {
  const words = wordsOf(name);
  if (isIdLike(name) || NAMING.test(words) || parameters.some((parameter) => sameField(parameter.name, name)))
    return true;
  const isChoice = keyword(shape, 'enum') !== undefined || typesOf(shape)?.[0] === 'boolean' || /\broles?$/.test(words);
  if (isChoice) return /\b(deleted|removed)\b/.test(words);
  return (
    POINTS_ELSEWHERE.test(words) ||
    /uuid|uri/.test(String(keyword(shape, 'format'))) ||
    referredCollection(api, name, shape, 1) !== undefined
  );
}

/** Two or more where possible, since the server may have chosen the first itself. */
function valuesToTry(api: Api, name: string, shape: Shape): string[] {
  const isRole = /\broles?$/.test(wordsOf(name));
  const { minimum, maximum } = asObject(
    shape.parts.find((part) => part.minimum !== undefined || part.maximum !== undefined),
  );
  const plausible: Json[] = [
    ...asArray(keyword(shape, 'enum')).toReversed(),
    ...(isRole ? ['admin', ['admin']] : []),
    ...[true, false, 7919, 73, 3, maximum ?? null, minimum ?? null],
    ...examplesOf(shape).filter((example) => typeof example === 'string'),
    ...(keyword(shape, 'format') === undefined ? ['set by the caller'] : ['2001-02-03T04:05:06Z', '2001-02-03']),
  ];
  const isTyped = typesOf(shape) !== undefined || keyword(shape, 'enum') !== undefined;
  const values = plausible.filter((value) => isTyped && value !== null && satisfies(api, shape, value));
  return [...new Set(values.map((value) => jsonText(value)))].slice(0, 3);
}
