import type { Api, Operation } from '../description/api.ts';
import { sameField } from '../engine/test-data/ids.ts';
import { asObject, asText, isObject, type Json, type JsonObject } from '../text/json.ts';
import type { Body } from './body.ts';
import { freshValue } from './fresh-values.ts';
import { isIdLike, ownNames, wordsOf } from './names.ts';
import type { OperationRequests, Reference } from './request.ts';
import { collectionName, collectionsOf, itemShapes, singularOf } from './routes.ts';
import { shapeOfValue } from './schema/satisfies.ts';
import { itemShape, keyword, likelyShape, propertyShape, type Shape } from './schema/shape.ts';
import { holdsVariable, shielded, unquoted } from './variables.ts';
import { encodeBody } from './wire/body.ts';

// The body of a real write to the run's own records. Any field could be the key by which a backend finds an existing
// record, so a field keeps the example's value only where it evidently describes a record, and does not name one.

/** Fields that name a record. Even the config's value for one is made unique. */
export const NAMING =
  /^(id|uu?id|guid|key|sku|slug|handle|alias|login( name)?|name|(user|nick|mail nick|user principal|unique) ?name|external id|(primary |work |contact )?(e ?)?mail( address)?)$/;
/** Free text, which takes the tag without a backend objecting. */
const LABEL =
  /^((display|first|last|given|family|full|sur) ?name|title|label|subject|summary|description|text|note|comment|body|message|content)$/;
/** Fields that many records share, and whose values a backend often checks against a list of its own. */
const DESCRIBING =
  /\b(type|kind|status|state|role|category|country|currency|language|lang|locale|time ?zone|unit|colou?r|format|visibility|method|mode|level|priority|gender|password|city|region|province|zip|post(al)? ?code|version|branch|license|template|scope|permission|plan|tier|price|amount|total|cost|year|time|at|encoding)s?( code)?$/;
/** Numbers that measure, and dates that bound or describe. A backend often limits them, and finds no record by them. */
const MEASURING =
  /\b(quantity|qty|count|age|size|length|width|height|weight|depth|stock|rating|score|stars|rank|position|order|duration|capacity|limit|max|min|percent(age)?|rate|discount|balance|salary|value|seats|guests|(second|minute|hour|day|week|month|year)s|born|birth\w*|dob|start\w*|end\w*|from|to|until|due|deadline|expir\w+|created|updated|check ?(in|out))\b/;
const DEEPEST = 3;

type Own = NonNullable<NonNullable<OperationRequests['write']>['own']>;

/** Undefined where the valid body serves as it is. `given` is the config's body. */
export function ownBody(
  api: Api,
  operation: Operation,
  body: Body,
  pathNames: string[],
  given: Json | undefined,
): Own | undefined {
  const tagged: string[] = [];
  const altered: string[] = [];
  const references: Reference[] = [];
  const ownName = ownNames(operation);
  const placeholder = (name: string, example: Json): string =>
    typeof example === 'string' ? shielded(`{{$${name}}}`) : unquoted(shielded(`{{$${name}}}`));

  function referTo(collection: string, name: string, example: Json): string {
    const known = references.findIndex((reference) => reference.collection === collection);
    altered.push(name);
    return placeholder(
      `reference${known >= 0 ? known : references.push({ collection, fallback: String(example) }) - 1}`,
      example,
    );
  }

  function field(
    name: string,
    shape: Shape,
    value: Json,
    configured: Json | undefined,
    isRecord: boolean,
    depth: number,
  ): Json {
    if (value === null || typeof value === 'boolean' || holdsVariable(value)) return value;
    const words = isRecord ? ownName(name) : wordsOf(name);
    const inPath = isRecord && typeof value !== 'object' ? pathIndexOf(operation, pathNames, name) : -1;
    if (inPath >= 0) return placeholder(`path${inPath}`, value);
    const isName = isRecord && NAMING.test(words);
    const collection = configured === undefined && !isName ? referredCollection(api, name, shape, value) : undefined;
    if (Array.isArray(value)) {
      // Each place of a tuple has a schema of its own.
      if (keyword(likelyShape(api, shape), 'prefixItems') !== undefined) return value;
      const items = collection ? value.slice(0, 1) : value;
      return configured === undefined
        ? items.map((item) =>
            collection || isObject(item)
              ? field(name, itemShape(api, likelyShape(api, shape)), item, undefined, false, depth)
              : item,
          )
        : value;
    }
    if (isObject(value)) {
      // A record may come wrapped, as in {"user": {...}}.
      const wraps =
        isRecord && (/^(data|attributes|properties|profile|metadata)$/.test(name) || ownName(`${name} id`) === 'id');
      if (collection && !wraps)
        return value.id === undefined ? value : { ...value, id: referTo(collection, name, value.id) };
      return depth < DEEPEST ? record(shape, value, asObject(configured), wraps, depth + 1) : value;
    }
    if (collection) return referTo(collection, name, value);

    const isLabel = LABEL.test(words);
    if (!isName && (configured !== undefined ? !isLabel || tagged.length > 0 : describes(api, words, shape, value)))
      return value;
    const fresh = freshValue(api, shape, value, isName || isLabel);
    if (fresh?.tagged) tagged.push(name);
    if (fresh && !((isName || isLabel) && fresh.tagged && !isIdLike(name))) altered.push(name);
    return fresh?.value ?? value;
  }

  function record(
    declared: Shape,
    object: JsonObject,
    configured: JsonObject,
    isRecord: boolean,
    depth: number,
  ): JsonObject {
    const shape = shapeOfValue(api, declared, object);
    const entries = Object.entries(object).map(([name, value = null]) => [
      name,
      field(name, propertyShape(api, shape, name), value, configured[name], isRecord, depth),
    ]);
    return Object.fromEntries(entries);
  }

  const value = isObject(body.value)
    ? record(body.shape, body.value, asObject(given), true, 0)
    : field('data', body.shape, body.value, given, false, 0);
  const text = encodeBody(api, body.media, value);
  if (!text.includes('{{$')) return undefined;
  const some = (names: string[]): string[] | undefined => (names.length > 0 ? [...new Set(names)] : undefined);
  return { body: text, tagged: some(tagged), altered: some(altered), references };
}

/** A body may repeat an id of the path with the example's value, and some backends go by the body. */
function pathIndexOf(operation: Operation, pathNames: string[], name: string): number {
  const last = pathNames.length - 1;
  if (/\}\/?$/.test(operation.path) && (name === 'id' || sameField(name, pathNames[last] ?? ''))) return last;
  if (!/.id$/i.test(name)) return -1;
  const shapes = itemShapes(operation);
  return pathNames.findLastIndex(
    (own, index) => sameField(own, name) || `${singularOf(collectionName(shapes[index] ?? ''))} id` === wordsOf(name),
  );
}

/** The collection whose record a field names, as `product_id` and `doctor` do. */
export function referredCollection(api: Api, name: string, shape: Shape, value: Json): string | undefined {
  const words = wordsOf(name).replace(/ ([ug]u)?ids?$/, '');
  const sample = Array.isArray(value) ? value[0] : value;
  // A plain word, as in `category: books`, is more likely a label than an id.
  const mayBeId = isIdLike(name) || typeof sample !== 'string' || /\d|^example$/.test(sample);
  if (!mayBeId || keyword(likelyShape(api, shape), 'enum') !== undefined) return undefined;
  // A list of objects, such as an order's items, is part of the record.
  if (Array.isArray(value) && isObject(sample) && sample.id === undefined) return undefined;
  const singular = singularOf(words);
  const collections = collectionsOf(api);
  return collections.get(singular) ?? (isIdLike(name) ? collections.get(singular.replace(/.* /, '')) : undefined);
}

function describes(api: Api, words: string, shape: Shape, value: Json): boolean {
  if (DESCRIBING.test(words)) return true;
  if (typeof value !== 'string')
    return !Number.isInteger(Number(value)) || (MEASURING.test(words) && !/\b(id|number|no|code)$/.test(words));
  if (/^\d{4}-\d\d-\d\d/.test(value)) return MEASURING.test(words);
  const format = asText(keyword(likelyShape(api, shape), 'format')) ?? '';
  return (
    /date|time|duration|byte|password|decimal/.test(format) ||
    /^\d\d?:\d\d|^-?\d+\.\d+$/.test(value) ||
    /base64$/.test(words)
  );
}
