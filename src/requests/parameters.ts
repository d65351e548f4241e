import type { OperationConfig } from '../config/schema.ts';
import type { Api, Operation, Parameter } from '../description/api.ts';
import { HTTP_NAME } from '../text/http.ts';
import { asObject, type Json } from '../text/json.ts';
import { VERB } from './effectful-reads.ts';
import { wordsOf } from './names.ts';
import { usableExample } from './schema/examples.ts';
import { sampleOf } from './schema/sample.ts';
import { satisfies } from './schema/satisfies.ts';
import { examplesOf, joined, likelyShape, type Shape, shapeOf, unlessBroken } from './schema/shape.ts';
import { describedValue, layOver } from './values.ts';
import { shielded } from './variables.ts';
import { pathText } from './wire/styles.ts';
import { scalarText } from './wire/text.ts';

export interface Chosen {
  parameter: Parameter;
  shape: Shape;
  value: Json;
  configured: boolean;
  /** Neither the description nor the config asks for it. */
  isOptional?: true;
  /** Listed, but not sent. */
  disabled?: true;
}

/** `key` is where in the operation's config a value can be given. */
export type Warn = (problem: string, key?: string) => void;

/** The transport's headers, and the collection's own. */
const NEVER_SET =
  /^(host|content-length|transfer-encoding|connection|keep-alive|upgrade|expect|te|trailer|proxy-authorization|x-gatefive.*)$/i;
/** Only the config sets these: an example's value would change what the request is, or where it goes. */
const CONFIG_ONLY = /^(accept|content-(type|encoding)|x-(http-)?method(-override)?|x-(original|rewrite)-url)$/i;

/** A backend takes a repeated value of these for the same request. */
const IDEMPOTENCY = /^(x-)?(idempoten(cy|ce|t)[-_]?(key|token|id)|repeatability-request-id)$/i;
/** An example's value for these would be another record's, and give 304 or 412. */
const CONDITIONAL = /^if-(none-match|match|(un)?modified-since|range)$/i;

/** Values that would turn a path into another one. */
const NO_SEGMENT = ['', '.', '..'];
/** An empty list or object leaves no trace on the wire. */
const PRESENT = { minItems: 1, minProperties: 1 };
const SEGMENT = { ...PRESENT, type: ['string', 'number', 'array', 'object'], not: { enum: NO_SEGMENT } };

/** `credentials` holds the lower-case names of the headers and query parameters that the scenarios own. */
export function chooseParameters(
  api: Api,
  operation: Operation,
  config: OperationConfig,
  credentials: Set<string>,
  warn: Warn,
): Chosen[] {
  const inKey = new Set(operation.keyQuery?.split(/[&={}]/));
  return operation.parameters.flatMap((parameter) => {
    const { name, in: place } = parameter;
    const given = Object.hasOwn(config.parameters ?? {}, name) ? (config.parameters?.[name] as Json) : undefined;
    const isCredential = (place === 'header' || place === 'query') && credentials.has(name.toLowerCase());
    if (isCredential || (place === 'header' && NEVER_SET.test(name))) {
      if (given !== undefined) warn(`the config's value for "${name}" is not used, since gatefive sets that itself`);
      return [];
    }
    if (place === 'header' && given === undefined && CONFIG_ONLY.test(name)) {
      // OpenAPI 3 says to ignore an Accept parameter. Swagger 2.0 does not.
      if (!/^accept$/i.test(name) || asObject(api.root.data).swagger === undefined) return [];
    }
    if (place === 'header' && !HTTP_NAME.test(name)) {
      warn(`"${name}" cannot be the name of a header, so it is left out`);
      return [];
    }
    const needed = parameter.required || (place === 'query' && inKey.has(name));
    if (given !== undefined) {
      if (place !== 'path' || pathText(parameter, given) !== '') return configured(api, parameter, given);
      warn(`the config's value for "${name}" is empty, which would change the path`, `parameters.${name}`);
    }
    if (place === 'header' && IDEMPOTENCY.test(name)) return fresh(api, parameter);
    if (needed) return described(api, parameter, warn);
    const chosen = unlessBroken(() => optional(api, parameter));
    return chosen && place === 'header' && CONDITIONAL.test(name)
      ? { ...chosen, disabled: true as const }
      : (chosen ?? []);
  });
}

function configured(api: Api, parameter: Parameter, given: Json): Chosen {
  const shape = unlessBroken(() => shapeOf(api, parameter.schema)) ?? shapeOf(api, true);
  const value = layOver(api, shape, undefined, given);
  return { parameter, shape, value, configured: true, disabled: given === null || undefined };
}

/** A value that is new in each request. */
function fresh(api: Api, parameter: Parameter): Chosen {
  const shape = unlessBroken(() => shapeOf(api, parameter.schema)) ?? shapeOf(api, true);
  const takesUuid = satisfies(api, shape, '0a7ef17e-93c2-4d5b-8e41-5d1c0b9e73af', true);
  return { parameter, shape, value: shielded(takesUuid ? '{{$guid}}' : '{{$hex16}}'), configured: false };
}

function described(api: Api, parameter: Parameter, warn: Warn): Chosen {
  const { name, examples } = parameter;
  const shape = shapeOf(api, parameter.schema);
  let sample = describedValue(api, shape, examples, name);
  const isLost = (): boolean => parameter.in === 'path' && NO_SEGMENT.includes(pathText(parameter, sample.value));
  const rule = isLost() ? SEGMENT : /^(\[\]|\{\})$/.test(scalarText(sample.value)) && PRESENT;
  if (rule && !parameter.mediaType) sample = describedValue(api, joined([shape, shapeOf(api, rule)]), examples, name);
  if (!sample.valid) warn(`no value was found that satisfies the schema of "${name}"`, `parameters.${name}`);
  return { parameter, shape, value: isLost() ? 'example' : sample.value, configured: false };
}

function optional(api: Api, parameter: Parameter): Chosen {
  const shape = shapeOf(api, parameter.schema);
  const example = [...parameter.examples, ...examplesOf(likelyShape(api, shape))]
    .map((value) => (value === null ? undefined : usableExample(api, shape, value, true)))
    .find((value) => value !== undefined);
  const chosen = { parameter, shape, configured: false, isOptional: true } as const;
  if (example !== undefined) return { ...chosen, value: example };
  return { ...chosen, value: sampleOf(api, shape, parameter.name).value, disabled: true };
}

const SWITCH = new RegExp(`\\b(${VERB}|mark|consume|pop|ack|force|action|op|operation|cmd|command)\\b`);

/** A read's switches, such as `?delete=true`, may give it an effect. They stay at their defaults, or off. */
export function withoutSwitches(chosen: Chosen[]): Chosen[] {
  return chosen.map((entry) => {
    const { parameter, value, configured, isOptional, disabled } = entry;
    if (configured || disabled || parameter.in === 'path') return entry;
    const isNamedAsOne = SWITCH.test(wordsOf(parameter.name));
    if (!isOptional) return isNamedAsOne && value === true ? { ...entry, value: false } : entry;
    const isSwitch =
      isNamedAsOne || /^(true|yes|on)$/i.test(String(value)) || (typeof value === 'string' && SWITCH.test(value));
    return isSwitch ? { ...entry, disabled: true } : entry;
  });
}
