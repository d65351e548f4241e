import type { Api, Operation } from '../description/api.ts';
import type { IdHints } from '../engine/metadata.ts';
import type { Json } from '../text/json.ts';
import { freshValue } from './fresh-values.ts';
import { isIdLike, wordsOf } from './names.ts';
import type { Chosen } from './parameters.ts';
import type { PathSlot } from './request.ts';
import { collectionName, hasRoute, itemShapes, shapeOfPath, singularOf } from './routes.ts';
import { isListed, isShapeless, madeUpValue } from './schema/made-up.ts';
import { keyword, likelyShape, typesOf } from './schema/shape.ts';
import { pathValue } from './wire/request.ts';

// What each parameter of a path is: a record's id, a scope such as a tenant, or a filter such as the end of a range.

/** These say where or how, and name no record. A backend may ignore a made-up one, and go by the token or a default. */
export const SCOPE =
  /^(x )?(ms )?(api )?(tenant|realm|version|locale|lang|language|culture|region|collection|env|environment|stage|format)( (id|name|code|slug|key))?$/;
/** In a path, these mark the end of a range, as in `/logs/before/{id}`. A near-maximum integer there selects everything. */
const BOUND =
  /\b(before|after|since|until|than|older|newer|up ?to|through|below|above|min|max|except|exclud(e|ing)|keep|retain)\b/;
const ENDS_WITH_BOUND = new RegExp(`${BOUND.source}$`);
const AMOUNT = /\b(count|limit|offset|amount|quantity|size|age|(second|minute|hour|day|week|month)s)$/;
/** A segment that leads to one record, as in `/users/delete/{id}` or `/me/sessions/{id}`. */
const LEADS_TO_RECORD = /(s|\b(id|delete|remove|destroy|update|edit))$/;
const NO_COLLECTION = /^(api|rest|app|public|internal)?$/i;
const DESCRIBED_AS = /\b(user ?name|login|slug|name|id|uuid|key|code|number|sha|email)\b/i;

/** `index` is the parameter's place in the path. */
export function pathSlot(api: Api, operation: Operation, entry: Chosen, index: number): PathSlot {
  const { parameter, shape, value, configured } = entry;
  const { name } = parameter;
  const itemShape = itemShapes(operation)[index] ?? '';
  const part = isListed(api, shape) || isScope(api, operation, name, index) ? 'scope' : undefined;
  const absent = part || isFilter(api, operation, name) ? undefined : madeUpValue(api, shape, name, value);
  const encoded = (one: Json | undefined): string | undefined =>
    one === undefined ? undefined : pathValue({ ...entry, value: one });
  return {
    in: 'path',
    name,
    part,
    value: pathValue(entry),
    given: configured || undefined,
    names:
      /^(user|owner)( ?(id|name))?$/.test(wordsOf(name)) || (name === 'id' && collectionName(itemShape) === 'users')
        ? 'owner'
        : undefined,
    absent: encoded(absent),
    shapeless: isShapeless(api, shape, absent) || undefined,
    hints: idHints(api, entry, itemShape),
    newName: () =>
      absent === undefined ? undefined : encoded(freshValue(api, shape, configured ? 'name' : value, true)?.value),
  };
}

function isScope(api: Api, operation: Operation, name: string, index: number): boolean {
  const shape = itemShapes(operation)[index] ?? '';
  const collection = collectionName(shape);
  const isLast = shape === shapeOfPath(operation);
  const words = wordsOf(name);
  if (SCOPE.test(words)) {
    // `DELETE /tenants/{tenant}` is about the tenant itself, and a package's versions are records of the package.
    const followsItsPlural = words.includes(singularOf(collection)) && shape.endsWith(`${collection}/{}`);
    return !(followsItsPlural && (isLast || (index > 0 && hasRoute(api, 'DELETE', shape))));
  }
  // Nothing says what the first segment of `/{org}/items` is an id of.
  return NO_COLLECTION.test(collection) && !isLast && !hasRoute(api, 'GET', shape) && !hasRoute(api, 'DELETE', shape);
}

/** Whether a path parameter says how far, how much or which kind, and not which record. */
export function isFilter(api: Api, operation: Operation, name: string): boolean {
  const { path } = operation;
  const words = wordsOf(name);
  const lead = wordsOf(/([^/{}]*)\/?$/.exec(path.slice(0, path.lastIndexOf(`{${name}}`)))?.[1] ?? '');
  if (ENDS_WITH_BOUND.test(lead) || isBound(words)) return true;
  // In any language, `/logs/x/{n}` selects among the logs if `/logs` is a collection and `/logs/x` is none.
  const shape = shapeOfPath(operation);
  const [, collection] = (path.endsWith(`{${name}}`) && /^(.*\/[^/{]+)\/[^/{]+\/\{\}$/.exec(shape)) || [];
  const isCollection = (one: string): boolean => hasRoute(api, 'GET', one) || hasRoute(api, 'POST', one);
  return (
    collection !== undefined &&
    !LEADS_TO_RECORD.test(lead) &&
    isCollection(collection) &&
    !isCollection(shape.slice(0, -3)) &&
    !hasRoute(api, 'GET', shape)
  );
}

export function isBound(words: string): boolean {
  return BOUND.test(words) || AMOUNT.test(words);
}

/** The fields that may hold a path parameter's value: for `{productCode}`, also `code`, and what its description says. */
function idHints(api: Api, { parameter, shape }: Chosen, itemShape: string): IdHints {
  const { name, description = '' } = parameter;
  const likely = likelyShape(api, shape);
  const isId = isIdLike(name) || keyword(likely, 'format') === 'uuid';
  const fields = [
    name,
    wordsOf(name).replace(/.* /, ''),
    DESCRIBED_AS.exec(description)?.[1]?.toLowerCase().replace(' ', ''),
    name.toLowerCase() === 'id' ? `${singularOf(collectionName(itemShape)).replaceAll(' ', '')}id` : undefined,
  ];
  return {
    fields: [...new Set(fields.flatMap((field) => field || []))],
    kind: typesOf(likely)?.[0] === 'integer' ? 'integer' : isId ? 'id' : undefined,
  };
}
