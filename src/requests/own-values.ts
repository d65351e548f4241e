import { sameField } from '../engine/answers/ids.ts';
import { asObject, isObject, type Json, type JsonObject } from '../text/json.ts';
import { marksNothing } from './effects.ts';
import { describes, inPlaceOfExclusive, isExclusive, LABEL, NAMING, WIDENING } from './field-kinds.ts';
import { freshValue } from './fresh-values.ts';
import { isIdLike, ownNames, wordsOf } from './names.ts';
import { aimsWrite, type Call, referredCollection, slotOf, type Value } from './other-ids.ts';
import type { OtherSlot, PathSlot } from './request.ts';
import { collectionName, itemShapes, singularOf } from './routes.ts';
import { tagsOf } from './schema/branches.ts';
import { satisfies, shapeOfValue } from './schema/satisfies.ts';
import {
  isBinary,
  itemShape,
  keyword,
  likelyShape,
  limitsOf,
  propertyShape,
  requiredOf,
  typesOf,
} from './schema/shape.ts';
import { holdsVariable, restoreVariables, shielded, unquoted } from './variables.ts';
import { isWrapper } from './written-record.ts';

// The values of a real write to the run's own records. An id becomes a slot for the engine to fill. Any other value
// keeps the example's only where it evidently describes a record, and optional ones are left out.

/** A value, and where it stands. */
export interface Entry extends Omit<Value, 'given'> {
  /** The config's value at this place. */
  given?: Json;
  /** It is a field of the record that is written, and not of something inside that. */
  isRecord: boolean;
  depth: number;
}

const DEEPEST = 8;
const FURTHER_DEMANDS = [
  'minProperties',
  'dependentRequired',
  'dependentSchemas',
  'dependencies',
  'oneOf',
  'anyOf',
  'if',
];

/** Works out one request's values, and keeps count of its slots and of the fields that it made up. */
export class OwnValues {
  readonly slots: OtherSlot[] = [];
  readonly tagged: string[] = [];
  readonly altered: string[] = [];
  /** The collections of which the body holds a whole new record. */
  readonly nested: string[] = [];
  /** A list of the body holds targets. */
  listsTargets = false;
  readonly call: Call;
  readonly #path: PathSlot[];
  readonly #ownName: (name: string) => string;

  constructor(call: Call, path: PathSlot[]) {
    this.call = call;
    this.#path = path;
    this.#ownName = ownNames(call.operation);
  }

  /** A field's words, without the name of the record that it belongs to. */
  wordsOf({ name, isRecord }: Pick<Entry, 'name' | 'isRecord'>): string {
    return isRecord ? this.#ownName(name) : wordsOf(name);
  }

  valueOf(entry: Entry): Json {
    const { name, value } = entry;
    if (Array.isArray(value)) return this.#list(entry, value);
    if (isObject(value)) return entry.depth < DEEPEST ? this.#object(entry, value) : {};
    const modest = inPlaceOfExclusive(this.call.api, name, entry.shape, value);
    if (modest !== undefined) return modest;
    if (typeof value === 'boolean') return value && (entry.given !== undefined || !WIDENING.test(wordsOf(name)));
    return value === null || isBinary(entry.shape) ? value : this.#scalar(entry);
  }

  /** Whether a record comes wrapped in this field, as in {"user": {...}}. */
  wraps({ name, value, isRecord }: Entry): boolean {
    return isRecord && isObject(value) && isWrapper(this.call.operation, name);
  }

  /** An object's fields, as those that must be sent and the rest. */
  fieldsOf(parent: Entry, object: JsonObject, isRecord: boolean): { needed: Entry[]; optional: Entry[] } {
    const { api } = this.call;
    const shape = shapeOfValue(api, parent.shape, object);
    const required = [...requiredOf(shape), ...tagsOf(shape).keys()];
    const fields = { needed: [] as Entry[], optional: [] as Entry[] };
    for (const [name, value = null] of Object.entries(object)) {
      const given = asObject(parent.given)[name];
      // The `id` of each entry of a list names a record that a bulk write changes.
      const inList = parent.inList && name === 'id';
      const entry = {
        in: parent.in,
        name,
        shape: propertyShape(api, shape, name),
        value,
        given,
        inList,
        isRecord,
        depth: parent.depth + 1,
      };
      const isNeeded =
        required.includes(name) ||
        given !== undefined ||
        this.wraps(entry) ||
        isBinary(entry.shape) ||
        // A flag that is set unless the request says otherwise must be switched off.
        isExclusive(name, keyword(likelyShape(api, entry.shape), 'default') ?? false) ||
        (isRecord && aimsWrite(this.call, name)) ||
        // A whole record without its id may be saved as a new one. A PATCH of the id may be refused, as of any field.
        (isRecord && this.isInPath(name) && this.call.operation.method !== 'PATCH') ||
        // Where a schema requires nothing, only its example shows which records a write must refer to.
        (required.length === 0 && (this.#refers(entry) || !isRecord)) ||
        this.isImplied(entry);
      fields[isNeeded ? 'needed' : 'optional'].push(entry);
    }
    // A schema may ask for more than its required fields, such as for any two.
    const isEnough = (): boolean =>
      !FURTHER_DEMANDS.some((name) => keyword(parent.shape, name) !== undefined) ||
      satisfies(api, parent.shape, Object.fromEntries(fields.needed.map(({ name, value }) => [name, value])), true);
    while (fields.optional.length > 0 && !isEnough()) fields.needed.push(fields.optional.shift() as Entry);
    return fields;
  }

  /** Whether a reference cannot be null, in a description that does not mark what is required. Left out, it would be 0. */
  isImplied(entry: Pick<Entry, 'name' | 'value' | 'shape'>): boolean {
    const { api, operation } = this.call;
    const shape = likelyShape(api, entry.shape);
    const isNullable = keyword(shape, 'nullable') === true || typesOf(shape)?.includes('null');
    return marksNothing(api, operation) && !isNullable && !Array.isArray(entry.value) && this.#refers(entry);
  }

  #refers({ name, value }: Pick<Entry, 'name' | 'value'>): boolean {
    if (!Array.isArray(value))
      return !isObject(value) && isIdLike(name) && referredCollection(this.call, name) !== undefined;
    return Object.entries(asObject(value[0])).some(([inner, one = null]) => this.#refers({ name: inner, value: one }));
  }

  /** The needed fields of a record, and one that carries the tag if none of those does. */
  recordOf(parent: Entry, object: JsonObject): JsonObject {
    const { needed, optional } = this.fieldsOf(parent, object, true);
    const values = new Map(needed.map((entry) => [entry.name, this.valueOf(entry)]));
    // A new name may move a record, so an update takes free text first.
    const kinds = this.call.effect === 'create' ? [NAMING, LABEL] : [LABEL, NAMING];
    const texts = optional.filter(({ name, value }) => typeof value === 'string' && !isIdLike(name));
    for (const entry of kinds.flatMap((kind) => texts.filter((one) => kind.test(this.wordsOf(one))))) {
      if (this.tagged.length === 0 && freshValue(this.call.api, entry.shape, entry.value, true)?.tagged)
        values.set(entry.name, this.valueOf(entry));
    }
    return Object.fromEntries(
      Object.keys(object).flatMap((name) => (values.has(name) ? [[name, values.get(name)]] : [])),
    );
  }

  #object(entry: Entry, object: JsonObject): Json {
    if (this.wraps(entry) || (entry.isRecord && entry.depth === 0)) return this.recordOf(entry, object);
    const { needed, optional } = this.fieldsOf(entry, object, false);
    const id = [...needed, ...optional].find(({ name }) => name === 'id');
    const collection = referredCollection(this.call, entry.name);
    const isReference = id !== undefined && collection !== undefined;
    if (collection !== undefined && !isReference && entry.depth > 0) this.nested.push(collection);
    const others = needed.filter((field) => !isReference || field !== id);
    if (!isReference) return Object.fromEntries(others.map((field) => [field.name, this.valueOf(field)]));
    // A backend may save the other fields to the record that the id names, so it is a target where they must be sent.
    const required = others.filter(({ name }) => requiredOf(likelyShape(this.call.api, entry.shape)).includes(name));
    const named = { ...id, name: `${entry.name}.id`, inList: entry.inList || required.length > 0 };
    return {
      id: this.valueOf(named),
      ...Object.fromEntries(required.map((field) => [field.name, this.valueOf(field)])),
    };
  }

  #list(entry: Entry, items: Json[]): Json {
    const { api } = this.call;
    const likely = likelyShape(api, entry.shape);
    // Each place of a tuple has a schema of its own.
    if (keyword(likely, 'prefixItems') !== undefined) return items;
    const [first] = items;
    if (first === undefined) return items;
    const given = Array.isArray(entry.given) ? entry.given[0] : undefined;
    // A list that is the whole body holds records. One is enough, and the run can account for it.
    const item = {
      ...entry,
      shape: itemShape(api, likely),
      value: first,
      given,
      inList: true,
      isRecord: entry.depth === 0,
    };
    const isPlain = !isObject(first) && !Array.isArray(first) && !slotOf(this.call, { ...item, given: false });
    const needed = items.slice(0, Math.max(1, limitsOf(likely, 'Items').min));
    // A record's tags or labels are kept. Those that an action is given may select records.
    const isKept =
      isPlain && entry.depth > 0 && (given !== undefined || /^(create|update)$/.test(String(this.call.effect)));
    // Numbers and addresses may be the ids of records that the new one would take in, whatever the list is called.
    const isBounded = ['enum', 'maximum'].some((name) => keyword(likelyShape(api, item.shape), name) !== undefined);
    if (isKept && given === undefined && !isBounded && /^\d+$|^[\da-f-]{24,36}$|[(/]'?\d+'?[)/]?$/i.test(String(first)))
      return items.slice(0, limitsOf(likely, 'Items').min).map((value) => this.valueOf({ ...item, value }));
    return isKept ? items : needed.map((value) => this.valueOf({ ...item, value }));
  }

  #scalar(entry: Entry): Json {
    const { api, effect } = this.call;
    const { name, shape, value, given, isRecord } = entry;
    const words = this.wordsOf(entry);
    const inPath = entry.inList ? -1 : this.#pathIndexOf(name, isRecord);
    if (inPath >= 0) return placeholder(`path${inPath}`, value);
    const isName =
      isRecord && NAMING.test(words) && !(effect !== 'create' && isIdLike(name) && words !== 'external id');
    const slot = isName ? undefined : slotOf(this.call, { ...entry, given: given !== undefined });
    // An id of no known collection, such as a tax id, is more likely a value of the record's own.
    const isMere = slot?.part === 'reference' && !slot.collection && !slot.names;
    if (slot && !isMere) {
      if (!slot.given && slot.part !== 'scope') this.altered.push(name);
      if (entry.inList && !slot.part) this.listsTargets = true;
      return placeholder(`id${this.slots.push(slot) - 1}`, value);
    }
    const isLabel = LABEL.test(words);
    const isKept = given !== undefined ? !isLabel || this.tagged.length > 0 : describes(api, words, shape, value);
    // A create with an id that exists may overwrite that record, so only a generated id is kept.
    const isFixedId = isName && words === 'id' && !restoreVariables(String(value)).includes('{{$');
    if ((holdsVariable(value) && !isFixedId) || (!isName && isKept)) return value;
    const fresh = freshValue(api, shape, value, isName || isLabel);
    if (fresh?.tagged) this.tagged.push(name);
    if (fresh && !((isName || isLabel) && fresh.tagged && !isIdLike(name))) this.altered.push(name);
    return fresh?.value ?? value;
  }

  isInPath(name: string): boolean {
    return this.#pathIndexOf(name) >= 0;
  }

  /** A request may repeat an id of its path with the example's value, and some backends go by that. */
  #pathIndexOf(name: string, isRecord = true): number {
    const { operation } = this.call;
    const last = this.#path.length - 1;
    const namesLast = name === 'id' || sameField(name, this.#path[last]?.name ?? '');
    if (isRecord && namesLast && /\}\/?$/.test(operation.path)) return last;
    if (!/.id$/i.test(name)) return -1;
    const shapes = itemShapes(operation);
    return this.#path.findLastIndex(
      (slot, index) =>
        sameField(slot.name, name) || `${singularOf(collectionName(shapes[index] ?? ''))} id` === wordsOf(name),
    );
  }
}

function placeholder(name: string, example: Json): string {
  const text = shielded(`{{$${name}}}`);
  return typeof example === 'string' && !example.startsWith(unquoted('')) ? text : unquoted(text);
}
