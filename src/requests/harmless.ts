import type { Api, Operation } from '../description/api.ts';
import type { WriteMetadata } from '../engine/metadata.ts';
import { isObject, type Json } from '../text/json.ts';
import type { Body } from './body.ts';
import { invalidValue, WRONG_OBJECT } from './invalid.ts';
import { wordsOf } from './names.ts';
import type { Chosen } from './parameters.ts';
import { hasRoute, itemShapes, shapeOfPath } from './routes.ts';
import { isListed, madeUpValue } from './schema/made-up.ts';
import { isBinary, likelyShape, propertiesOf, requiredOf, typesOf } from './schema/shape.ts';
import { encodeBody } from './wire/body.ts';
import { syntaxOf } from './wire/media.ts';

// A write is harmless only if no backend could act on it, however lenient: its required body cannot be parsed, or its
// path has an id that names nothing. A query is never made up, since a backend may drop a filter that it does not know.

/** In a path, these mark the end of a range, as in `/logs/before/{id}`. A near-maximum integer there selects everything. */
const BOUND =
  /\b(before|after|since|until|than|older|newer|up ?to|through|below|above|min|max|except|exclud(e|ing)|keep|retain)\b/;
const ENDS_WITH_BOUND = new RegExp(`${BOUND.source}$`);
const AMOUNT = /\b(count|limit|offset|amount|quantity|size|age|(second|minute|hour|day|week|month)s)$/;
/** A segment that leads to one record, as in `/users/delete/{id}` or `/me/sessions/{id}`. */
const LEADS_TO_RECORD = /(s|\b(id|delete|remove|destroy|update|edit))$/;

const UNPARSABLE: Partial<Record<ReturnType<typeof syntaxOf>, string>> = {
  json: '{"gatefive": "cannot be parsed, on purpose',
  lines: '{"gatefive": "cannot be parsed, on purpose',
  xml: '<gatefive note="cannot be parsed, on purpose',
  multipart: 'gatefive: cannot be parsed, on purpose',
};

/** Whether a path parameter says how far, how much or which kind, and not which record. */
export function isFilter(api: Api, operation: Operation, name: string): boolean {
  const { path } = operation;
  const words = wordsOf(name);
  const lead = wordsOf(/([^/{}]*)\/?$/.exec(path.slice(0, path.lastIndexOf(`{${name}}`)))?.[1] ?? '');
  if (ENDS_WITH_BOUND.test(lead) || BOUND.test(words) || AMOUNT.test(words)) return true;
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

/** The path's parameters that name a record, in order. A format or a version says how, and not which. */
function naming(api: Api, { path }: Operation, inPath: Chosen[]): Chosen[] {
  const isVersion = ({ parameter }: Chosen): boolean =>
    /^(api[-_]?)?version$/i.test(parameter.name) && /^\/(api\/)?\{[^}]*version\}/i.test(path);
  return inPath.filter((entry) => !isListed(api, entry.shape) && !isVersion(entry));
}

/** A value that names nothing, for each path parameter that can have one. */
export function absentValues(api: Api, operation: Operation, inPath: Chosen[]): Map<Chosen, Json> {
  const values = new Map<Chosen, Json>();
  for (const entry of naming(api, operation, inPath)) {
    const { name } = entry.parameter;
    const value = isFilter(api, operation, name) ? undefined : madeUpValue(api, entry.shape, name, entry.value);
    if (value !== undefined) values.set(entry, value);
  }
  return values;
}

export interface SafeForm
  extends Pick<WriteMetadata, 'harmlessById' | 'harmlessByBody' | 'safeBody' | 'wellFormed' | 'invalidBody'> {
  /** The path parameters that take their absent value. */
  madeUp: Chosen[];
}

/** The least harmful form of a write, and whether that is harmless. `inPath` is in the path's order. */
export function safeForm(
  api: Api,
  operation: Operation,
  inPath: Chosen[],
  absent: Map<Chosen, Json>,
  body?: Body,
): SafeForm {
  const { madeUp, isEnough, namesReal } = madeUpPath(api, operation, inPath, absent);
  const form: SafeForm = { madeUp, harmlessById: isEnough || undefined };
  if (!body) return form;

  const encoded = (value: Json): string => encodeBody(api, body.media, value);
  const invalid = invalidValue(api, body);
  const invalidBody = invalid === undefined ? undefined : encoded(invalid);
  const syntax = syntaxOf(body.media.mediaType);
  // Many backends answer a broken multipart body with 500, so it is used only where nothing else is harmless.
  const isNeeded = syntax !== 'multipart' || !isEnough;
  const unparsable = isNeeded && isParsed(api, operation, body) ? UNPARSABLE[syntax] : undefined;
  if (unparsable === undefined)
    return { ...form, invalidBody, safeBody: invalidBody ?? encoded(withMadeUpIds(body.value, madeUp, absent)) };

  const likely = likelyShape(api, body.shape);
  // Only these methods are sure to read their body. Another may act on its address alone.
  const readsBody = /^(POST|PUT|PATCH)$/.test(operation.method) || (!namesReal && requiredOf(likely).length > 0);
  // A list in place of an object has no field to store, so even a lenient backend has little to act on.
  const fieldless = syntax === 'json' && !typesOf(likely)?.includes('array') ? ['[]'] : [];
  return {
    ...form,
    harmlessByBody: (operation.body?.required === true && readsBody) || undefined,
    safeBody: unparsable,
    wellFormed: [
      ...fieldless,
      invalidBody ?? encoded(typesOf(likely)?.includes('array') ? [WRONG_OBJECT] : WRONG_OBJECT),
    ],
    invalidBody,
  };
}

/** A backend that takes its body as a text or a file parses nothing, whatever the media type. */
function isParsed(api: Api, operation: Operation, { shape }: Body): boolean {
  const likely = likelyShape(api, shape);
  const types = typesOf(likely);
  if (isBinary(likely) || types?.includes('string')) return false;
  const takesAnyType = operation.body?.content.some(({ mediaType }) => mediaType.includes('*/*'));
  return types !== undefined || propertiesOf(likely).size > 0 || !takesAnyType;
}

function madeUpPath(api: Api, operation: Operation, inPath: Chosen[], absent: Map<Chosen, Json>) {
  const { method, path } = operation;
  const named = naming(api, operation, inPath);
  const last = named.at(-1);
  const madeUp = named.filter((entry) => absent.has(entry) && (entry === last || !entry.configured));
  // A backend may go by the last id alone, so a made-up parent does not cover a real one.
  if (!last || !absent.has(last)) return { madeUp, isEnough: false, namesReal: last !== undefined };
  // PUT and POST may create what the last segment names. A colon there starts the name of an action.
  const mayCreate =
    /^(PUT|POST)$/.test(method) &&
    /^\{[^}]*\}[^/:]*\/?$/.test(path.slice(path.lastIndexOf(`{${last.parameter.name}}`)));
  if (!mayCreate) return { madeUp, isEnough: true, namesReal: false };
  // Nothing can be created below a parent that a read shows to be absent.
  const shapes = itemShapes(operation);
  const isReadable = (entry: Chosen): boolean =>
    absent.has(entry) && hasRoute(api, 'GET', shapes[inPath.indexOf(entry)] ?? '');
  const parent = named.slice(0, -1).findLast(isReadable);
  return { madeUp: parent ? [parent, ...madeUp] : madeUp, isEnough: parent !== undefined, namesReal: false };
}

/** A body that cannot be made invalid may repeat the real id, and some backends go by the body. */
function withMadeUpIds(body: Json, madeUp: Chosen[], absent: Map<Chosen, Json>): Json {
  if (!isObject(body)) return body;
  const valueFor = (words: string): Json | undefined => {
    const entry =
      madeUp.find(({ parameter }) => wordsOf(parameter.name) === words) ?? (words === 'id' ? madeUp.at(-1) : undefined);
    return entry && absent.get(entry);
  };
  return Object.fromEntries(Object.entries(body).map(([name, value]) => [name, valueFor(wordsOf(name)) ?? value]));
}
