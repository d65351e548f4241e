import type { Api, Operation } from '../description/api.ts';
import type { IdSlot, Write } from '../engine/metadata.ts';
import { memoised } from '../memoised.ts';
import type { Json } from '../text/json.ts';
import { groupBy } from '../text/lists.ts';
import { isIdLike, wordsOf } from './names.ts';
import { isBound, SCOPE } from './path-ids.ts';
import type { OtherSlot } from './request.ts';
import { collectionName, collectionNamed, hasRoute, ownCollection, singularOf } from './routes.ts';
import { isListed, isShapeless, madeUpValue } from './schema/made-up.ts';
import type { Shape } from './schema/shape.ts';
import { isUnquoted, restoreVariables } from './variables.ts';
import { percent } from './wire/text.ts';

// The ids outside a path: which values of a query, a header or a body name a record, and what a write may do to it.

/** One text or number of a request. */
export interface Value {
  in: Exclude<IdSlot['in'], 'path'>;
  name: string;
  shape: Shape;
  value: Json;
  /** The config gave it. */
  given: boolean;
  /** It is one of a list of such values. */
  inList?: boolean;
}

export interface Call {
  api: Api;
  operation: Operation;
  /** Absent for a read. */
  effect?: Write['effect'];
}

/** These tell one request or one program from another. */
const NO_RECORD =
  /\b(request|trace|span|correlation|idempoten\w+|session|client|device|external|transaction|operation) ?(id|key)$/;
/** The other record of a merge, a move or a replacement, which is changed as much as the first. */
const OTHER_END =
  /\b(source|src|target|from|to|into|with|dest|destination|other|duplicates?|replace\w*|supersede\w*|merged?|successor|reassign|transfer|move|remove|delete)\b/;
/** Names that say nothing of their kind, and so stand for records of the operation's own collection. */
const OWN_KIND = /^(x )?(([ug]u)?ids?|keys|pks?)$/;
const OWNER = /^(x |filter |q )?(owner|author|creator|created by|user)( user)?( id)?( eq| equals| exact)?$/;
const TENANT = /^(x )?(tenant|org|organi[sz]ation)( id)?$/;

/** Undefined for a value that names no record. */
export function slotOf(call: Call, found: Value): OtherSlot | undefined {
  const { api, effect } = call;
  const { name, shape, value, given } = found;
  const words = wordsOf(name);
  if (typeof value === 'boolean' || isListed(api, shape)) return undefined;
  const collection = collectionOf(call, found);
  const isOtherEnd = effect !== undefined && OTHER_END.test(words) && mayName(call, found);
  const isId = isIdLike(name) && !NO_RECORD.test(words) && !(effect === undefined && isBound(words));
  // In a write, `author: "Ann Lee"` is only a text.
  const isHolder = /^(x )?tenant$/.test(words) || (OWNER.test(words) && (!effect || mayName(call, found)));
  if (!isId && !isOtherEnd && collection === undefined && !isHolder) return undefined;

  const part = isOtherEnd ? undefined : partOf(call, found, collection);
  // A bound such as `beforeId` would select everything with a near-maximum value.
  const absent = part === 'scope' || isBound(words) ? undefined : madeUpValue(api, shape, name, value);
  const isOwnKind = collection !== undefined && collection === ownCollection(api, call.operation);
  const names = OWNER.test(words) ? 'owner' : TENANT.test(words) ? 'tenant' : undefined;
  return {
    in: found.in,
    name,
    part,
    value: restoreVariables(percent(String(value))),
    given: given || undefined,
    absent: absent === undefined ? undefined : percent(String(absent)),
    shapeless: isShapeless(api, shape, absent) || undefined,
    number: (found.in === 'body' && (typeof value !== 'string' || isUnquoted(value))) || undefined,
    names: isOwnKind || (effect && !part) ? undefined : names,
    collection: isBound(words) ? undefined : collection,
  };
}

/** The `source` of a new lead may be "web". That of a merge is a record, whatever it looks like, unless it is a date or an address. */
function mayName({ effect }: Call, { name, value }: Value): boolean {
  const text = String(value);
  if (isIdLike(name) || /^(\d+|[\da-f-]{16,36}|[a-z]+[_-]\w*\d\w*)$/i.test(text)) return true;
  return (effect === 'action' || effect === 'remove') && !/^\d{4}-\d\d|[@:/]/.test(text);
}

/** Any id is a target until shown otherwise. */
function partOf({ api, effect }: Call, found: Value, collection: string | undefined): IdSlot['part'] {
  const words = wordsOf(found.name);
  if (SCOPE.test(words) || (found.in !== 'body' && isEverywhere(api, found))) return 'scope';
  if (found.in !== 'body' || (effect !== 'create' && effect !== 'update') || OWN_KIND.test(words)) return undefined;
  // A text may hold several ids, with commas between them.
  if (!found.inList && !/ids$/.test(words)) return 'reference';
  // The config may have to list records that the run cannot make, such as a new user's roles.
  const canCreate = collection && hasRoute(api, 'POST', collection) && hasRoute(api, 'DELETE', `${collection}/{}`);
  return found.given && !canCreate ? 'reference' : undefined;
}

const operationsByParameter = memoised(({ operations }: Api) =>
  groupBy(
    operations.flatMap(({ parameters }) => parameters.filter(({ required }) => required)),
    (parameter) => `${parameter.in} ${parameter.name}`,
  ),
);

/** An id that nearly all operations ask for says in which account or project they work. */
function isEverywhere(api: Api, found: Value): boolean {
  const count = operationsByParameter(api).get(`${found.in} ${found.name}`)?.length ?? 0;
  return count > 2 && count >= api.operations.length * 0.75;
}

function collectionOf(call: Call, found: Value): string | undefined {
  const { name, value, in: place } = found;
  const { api, operation, effect } = call;
  const words = wordsOf(name).replace(/^x /, '');
  if (OWN_KIND.test(words)) return ownCollection(api, operation);
  // A plain word, as in `category: books`, is more likely a label than an id.
  const mayBeId = isIdLike(name) || (place !== 'header' && (typeof value !== 'string' || /\d|^example$/.test(value)));
  const named = mayBeId ? referredCollection(call, name) : undefined;
  const own = named === undefined && mayName(call, found) ? ownCollection(api, operation) : undefined;
  if (own === undefined) return named;
  // `sourceId` of a merge is a record like the path's, but `from` of a new transfer is no transfer.
  const noun = singularOf(words.replace(/ ([ug]u)?ids?$/, ''));
  const isRelative = /^(parent|copy (of|from)|replaces?|supersedes?|duplicate( of)?)$/.test(noun);
  const isEnd = effect !== undefined && effect !== 'create' && OTHER_END.test(noun);
  const endsWithOwn = isIdLike(name) && noun.endsWith(singularOf(collectionName(own)));
  return isRelative || isEnd || endsWithOwn ? own : undefined;
}

/** The collection whose record a field names, as `product_id`, `coverPhotoId` and `doctor` do. */
export function referredCollection({ api, operation }: Call, name: string): string | undefined {
  const singular = singularOf(wordsOf(name).replace(/^x | ([ug]u)?ids?$/g, ''));
  const named = (words: string): string | undefined => collectionNamed(api, operation, words);
  return named(singular) ?? (isIdLike(name) ? named(singular.replace(/.* /, '')) : undefined);
}

/** Whether a write cannot do without this field, since it is what aims the write: `keys` of a bulk update. */
export function aimsWrite({ operation, effect }: Call, name: string): boolean {
  return effect !== 'create' && !/\}\/?$/.test(operation.path) && OWN_KIND.test(wordsOf(name));
}
