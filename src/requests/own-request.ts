import type { Field, JsonFields, Write } from '../engine/metadata.ts';
import { asArray, asObject, isObject, type Json, type JsonObject } from '../text/json.ts';
import { distinct, some } from '../text/lists.ts';
import type { Body } from './body.ts';
import { replacesAll } from './effects.ts';
import { isExclusive, STATE } from './field-kinds.ts';
import { brokenFields } from './invalid.ts';
import { isIdLike, wordsOf } from './names.ts';
import { aimsWrite, type Call, slotOf } from './other-ids.ts';
import { type Entry, OwnValues } from './own-values.ts';
import type { Chosen } from './parameters.ts';
import type { Needs, OperationRequests, OtherSlot, PathSlot } from './request.ts';
import { ownCollection } from './routes.ts';
import { sampleOf } from './schema/sample.ts';
import { satisfies, shapeOfValue } from './schema/satisfies.ts';
import {
  isReadOnly,
  keyword,
  likelyShape,
  propertiesOf,
  propertyShape,
  typesOf,
  unlessBroken,
} from './schema/shape.ts';
import { holdsVariable, restoreVariables } from './variables.ts';
import { encodeBody } from './wire/body.ts';
import { syntaxOf } from './wire/media.ts';
import { jsonText } from './wire/text.ts';
import { type WrittenRecord, writtenRecord } from './written-record.ts';

// The request of a real write to the run's own records: the least that its schema allows, and what to add if that is rejected.

export type OwnRequest = Pick<
  Write,
  | 'query'
  | 'headers'
  | 'body'
  | 'fields'
  | 'wrapper'
  | 'extras'
  | 'fullerBodies'
  | 'tagged'
  | 'altered'
  | 'choices'
  | 'invalid'
  | 'reachesFurther'
>;

export interface Described {
  path: PathSlot[];
  chosen: Chosen[];
  body?: Body;
  /** The config's body. */
  given?: Json;
  /** Puts parameters on the wire, with the body's type. */
  encode(chosen: Chosen[]): { query: Field[]; headers: Field[] };
}

const MOST_OPTIONAL = 20;

export function ownRequest(
  call: Call,
  described: Described,
  needs: Needs,
): { own: OwnRequest } & Pick<OperationRequests, 'slots' | 'nested'> {
  const { path, chosen, body, given, encode } = described;
  const values = new OwnValues(call, path);
  const record = body && writtenRecord(call.api, call.operation, body, given);
  const own: OwnRequest = body && record ? ownBody(values, body, record, needs) : {};
  const parameters = ownParameters(values, chosen);
  const usual = chosen.filter(({ disabled }) => !disabled);
  if (parameters.length !== usual.length || parameters.some((entry, index) => entry !== usual[index]))
    Object.assign(own, encode(parameters));
  const takesMore = own.fields !== undefined || (body && syntaxOf(body.media.mediaType) === 'form');
  const optional = needs.has('owners') && record && takesMore ? optionalSlots(values, record) : [];
  return {
    own: {
      ...own,
      tagged: some(distinct(values.tagged)),
      altered: some(distinct(values.altered)),
      reachesFurther: (values.listsTargets && replacesAll(call.operation)) || namesOthersOnly(values) || undefined,
    },
    nested: distinct(values.nested),
    slots: [...values.slots, ...optional],
  };
}

/** `POST /cart/apply-coupon` changes the cart, whoever made the coupon. A removal takes what it names. */
function namesOthersOnly({ call: { api, operation, effect }, slots }: OwnValues): boolean {
  const targets = slots.filter(({ part }) => !part);
  const isOwnKind = ({ collection }: OtherSlot): boolean => collection === ownCollection(api, operation);
  return (effect === 'action' || effect === 'update') && targets.length > 0 && !targets.some(isOwnKind);
}

/** An optional parameter may widen a write, as `force` and `cascade` do, unless it is what aims the write. */
function ownParameters(values: OwnValues, chosen: Chosen[]): Chosen[] {
  return chosen.flatMap((entry): Chosen | [] => {
    const { parameter, shape, value, configured, isOptional, disabled } = entry;
    const { name, in: place } = parameter;
    if (place !== 'query' && place !== 'header') return disabled || isOptional ? [] : entry;
    if (disabled && configured) return [];
    if (isOptional && !(place === 'query' && aimsWrite(values.call, name))) return [];
    // A header that names no record is part of the protocol.
    if (place === 'header' && !isIdLike(name)) return entry;
    const isRecord = place === 'query' && values.call.effect === 'create' && !configured;
    const own = values.valueOf({
      in: place,
      name,
      shape,
      value,
      given: configured ? value : undefined,
      isRecord,
      depth: 1,
    });
    return own === value && !disabled ? entry : { ...entry, value: own, disabled: undefined };
  });
}

function ownBody(values: OwnValues, { media }: Body, record: WrittenRecord, needs: Needs): OwnRequest {
  const { api } = values.call;
  const { shape, value, given, wrapper, placed } = record;
  const root: Entry = {
    in: 'body',
    name: Array.isArray(value) ? 'ids' : 'data',
    shape,
    value,
    given,
    isRecord: true,
    depth: 0,
  };
  const textOf = (one: Json): string => encodeBody(api, media, placed(one));
  // The `id` of an entry of a list names a record that a bulk write changes.
  if (Array.isArray(placed(null))) root.inList = true;
  const whole = isObject(value) ? withOptional(values, root, value) : value;
  const least = values.valueOf({ ...root, value: whole });
  if (!isObject(least) || !isObject(whole)) return { body: textOf(least) };
  const broken = needs.has('invalid-body') ? brokenFields(api, media, record) : undefined;
  const extras = extrasOf(values, root, whole, least);

  if (syntaxOf(media.mediaType) !== 'json') {
    const all = Object.entries(extras);
    const plain = all.filter(([, one]) => !holdsVariable(jsonText(one)));
    const [body, ...fuller] = distinct(
      [[], plain, all].map((more) => textOf({ ...Object.fromEntries(more), ...least })),
    );
    return { body, fullerBodies: some(fuller), invalid: broken && textOf(laidOver(least, broken)) };
  }
  const choices = choicesOf(values, root, whole, least);
  // An update with nothing in it may be rejected, and could not be read back.
  const [first] =
    Object.keys(least).length > 0
      ? []
      : [...Object.keys(choices), ...Object.keys(extras).filter((name) => !values.isInPath(name))];
  const overlay = Object.entries(broken ?? {}).map(([name, one]) => [
    name,
    one === undefined ? null : restoreVariables(jsonText(one)),
  ]);
  return {
    fields: asFields(first === undefined ? least : { [first]: extras[first] ?? whole[first] }),
    wrapper,
    extras: Object.keys(extras).length > 0 ? asFields(extras) : undefined,
    choices: Object.keys(choices).length > 0 ? choices : undefined,
    invalid: broken && Object.fromEntries(overlay),
  };
}

function laidOver(value: Json | undefined, broken: JsonObject): Json {
  return Object.fromEntries(
    Object.entries({ ...Object(value), ...broken }).filter(([, one]) => one !== undefined),
  ) as JsonObject;
}

function asFields(object: JsonObject): JsonFields {
  return Object.fromEntries(Object.entries(object).map(([name, value]) => [name, restoreVariables(jsonText(value))]));
}

/** The example's record, with a plain value for each optional field that it lacks. */
function withOptional(values: OwnValues, entry: Entry, object: JsonObject): JsonObject {
  const { api } = values.call;
  const shape = shapeOfValue(api, entry.shape, object);
  const whole = { ...object };
  const names = [...propertiesOf(shape).keys()].filter((name, index) => index < MOST_OPTIONAL || isExclusive(name));
  for (const name of names) {
    const property = unlessBroken(() => likelyShape(api, propertyShape(api, shape, name)));
    if (!property || isReadOnly(property) || keyword(property, 'deprecated') === true) continue;
    const isPlain = /^(string|integer|number|boolean)/.test(String(typesOf(property))) && !isIdLike(name);
    const isWanted =
      isPlain ||
      values.isInPath(name) ||
      values.isImplied({ name, shape: property, value: 1 }) ||
      aimsWrite(values.call, name) ||
      values.wraps({ ...entry, name, value: {} });
    const sample = name in whole || !isWanted ? undefined : unlessBroken(() => sampleOf(api, property, name));
    const value = sample?.valid ? sample.value : whole[name];
    if (value === undefined) continue;
    const inner = { ...entry, name, shape: property, value };
    whole[name] =
      isObject(value) && entry.depth < 2 && values.wraps(inner)
        ? withOptional(values, { ...inner, depth: entry.depth + 1 }, value)
        : value;
  }
  return whole;
}

/** The optional fields, but for any that is a flag, or holds an id other than the path's. */
function extrasOf(values: OwnValues, root: Entry, whole: JsonObject, least: JsonObject): JsonObject {
  const { needed, optional } = values.fieldsOf(root, whole, true);
  const extras: JsonObject = {};
  for (const entry of optional.filter(({ name }) => !(name in least))) {
    if (values.isInPath(entry.name) && typeof entry.value !== 'object') {
      extras[entry.name] = values.valueOf(entry);
      continue;
    }
    const trial = new OwnValues(values.call, []);
    const value = trial.valueOf(entry);
    const isFlag = typeof value === 'boolean' && value;
    // An optional filter of a bulk write would widen it.
    const isFilter =
      typeof value === 'object' && values.call.effect !== 'create' && /query|filter|where/i.test(entry.name);
    if (trial.slots.length === 0 && !isIdLike(entry.name) && !isFlag && !isFilter && value !== null)
      extras[entry.name] = value;
  }
  for (const wrapper of needed.filter((entry) => values.wraps(entry))) {
    const inner = least[wrapper.name] as JsonObject;
    const more = extrasOf(values, wrapper, wrapper.value as JsonObject, inner);
    if (Object.keys(more).length > 0) extras[wrapper.name] = { ...more, ...inner };
  }
  return extras;
}

/** The fields that take one of a few values. An update needs one that differs from what is stored. */
function choicesOf(
  values: OwnValues,
  root: Entry,
  whole: JsonObject,
  least: JsonObject,
): NonNullable<Write['choices']> {
  const { api, effect } = values.call;
  if (values.tagged.length > 0 && effect !== 'create') return {};
  const { needed, optional } = values.fieldsOf(root, whole, true);
  const isState = ({ name }: Entry): number => Number(STATE.test(wordsOf(name)));
  const entries = [...needed, ...(effect === 'update' ? optional : [])].filter(({ given }) => given === undefined);
  const choices = entries
    .sort((a, b) => isState(a) - isState(b))
    .flatMap((entry) => {
      const { name, shape, value } = entry;
      const isPlainNumber = typeof value === 'number' && (least[name] ?? value) === value && !isIdLike(name);
      const others =
        effect !== 'update'
          ? []
          : typeof value === 'boolean'
            ? [false, true]
            : isPlainNumber
              ? [value, value + 1, value - 1]
              : [];
      const allowed = [...asArray(keyword(likelyShape(api, shape), 'enum')), ...others].filter(
        (one) =>
          one !== null &&
          satisfies(api, shape, one) &&
          new OwnValues(values.call, []).valueOf({ ...entry, value: one }) === one,
      );
      return allowed.length > 1 ? [[name, allowed.slice(0, 6).map((one) => jsonText(one))]] : [];
    });
  return Object.fromEntries(choices.slice(0, 4));
}

/** The ids that the body may hold and does not need: its optional references, and the fields that say whose a record is. */
function optionalSlots(values: OwnValues, record: WrittenRecord): OtherSlot[] {
  const { call, slots } = values;
  const { api } = call;
  const shape = shapeOfValue(api, record.shape, record.value);
  const isTaken = (name: string): boolean =>
    name === 'id' || name in asObject(record.given) || slots.some((slot) => slot.name === name);
  return [...propertiesOf(shape).keys()].flatMap((name) => {
    const property =
      isTaken(name) || values.isInPath(name) ? undefined : unlessBroken(() => propertyShape(api, shape, name));
    const value = property && unlessBroken(() => sampleOf(api, property, name).value);
    const slot =
      property &&
      value != null &&
      typeof value !== 'object' &&
      slotOf(call, { in: 'body', name, shape: property, value, given: false });
    return slot && (slot.names || (slot.collection && !isReadOnly(likelyShape(api, property))))
      ? { ...slot, optional: true as const }
      : [];
  });
}
