import type { Parameter } from '../../description/api.ts';
import type { Field } from '../../engine/metadata.ts';
import { asObject, asText, isObject, type Json, type JsonObject } from '../../text/json.ts';
import { jsonText, percent, scalarText } from './text.ts';

// OpenAPI's styles. A delimiter is written as it is, and the same character in a value is encoded.

type Styled = Pick<Parameter, 'name' | 'style' | 'explode' | 'allowReserved'>;

const DELIMITERS = new Map([
  ['spaceDelimited', ' '],
  ['pipeDelimited', '|'],
  ['tabDelimited', '\t'],
]);

/** "&", "#", "+" and "?" stay encoded even where reserved characters are allowed: they would change the address. */
function encoderOf({ allowReserved }: Styled): (text: string) => string {
  if (!allowReserved) return percent;
  return (text) => percent(text).replace(/%(2F|3A|40|24|2C|3B|3D|25(?=[0-9a-f]{2}))/gi, decodeURIComponent);
}

/** Gateways route on names such as `$filter`, and not all of them decode first. */
export function queryName(name: string): string {
  return percent(name).replaceAll('%24', '$');
}

function pieces(value: Json, explode: boolean, encode: (text: string) => string): string[] {
  if (!isObject(value)) return (Array.isArray(value) ? value : [value]).map((item) => encode(scalarText(item)));
  const pairs = Object.entries(value).map(([key, item]) => [encode(key), encode(scalarText(item))]);
  return explode ? pairs.map((pair) => pair.join('=')) : pairs.flat();
}

function joinedBy(style: string | undefined, parts: string[], encode: (text: string) => string): string {
  const delimiter = DELIMITERS.get(style ?? '');
  return parts.join(delimiter === undefined ? ',' : encode(delimiter));
}

export function simpleText({ style, explode = false }: Styled, value: Json, encode: (text: string) => string): string {
  return joinedBy(style, pieces(value, explode, encode), encode);
}

export function pathText(parameter: Styled, value: Json): string {
  const { style, explode = false } = parameter;
  const encode = encoderOf(parameter);
  if (typeof value !== 'object' && style === undefined && encode === percent) return percent(String(value));
  const parts = pieces(value, explode, encode);
  if (style === 'label') return `.${parts.join(explode ? '.' : ',')}`;
  if (style !== 'matrix') return joinedBy(style, parts, encode).replace(/^\/+/, '');
  if (explode && isObject(value)) return parts.map((pair) => `;${pair}`).join('');
  const name = percent(parameter.name);
  return (explode ? parts : [parts.join(',')]).map((part) => `;${name}${part && '='}${part}`).join('');
}

/** The fields of a query, a form or a cookie. */
export function formFields(parameter: Styled, value: Json, encode = encoderOf(parameter), named = queryName): Field[] {
  const { name, style = 'form' } = parameter;
  const explode = parameter.explode ?? (style === 'form' || style === 'cookie');
  const field = (key: string, item: Json | undefined): Field => ({ name: named(key), value: encode(scalarText(item)) });
  const each = (key: string, item: Json | undefined): Field[] =>
    Array.isArray(item) ? item.map((one) => field(key, one)) : [field(key, item)];
  const deep = (key: string, item: Json | undefined): Field[] => {
    if (!Array.isArray(item) && !isObject(item)) return [field(key, item)];
    return Object.entries(item).flatMap(([inner, one]) => deep(`${key}[${inner}]`, one));
  };
  if (typeof value !== 'object') return [field(name, value)];
  if (style === 'deepObject') return deep(name, value);
  if (!explode) return [{ name: named(name), value: joinedBy(style, pieces(value, false, encode), encode) }];
  return isObject(value) ? Object.entries(value).flatMap(([key, item]) => each(key, item)) : each(name, value);
}

/** How an Encoding Object styles a property, if it does. */
export function styleOf(name: string, encoding: JsonObject | undefined): Styled | undefined {
  const { style, explode, allowReserved } = asObject(encoding?.[name]);
  if (style === undefined && explode === undefined && allowReserved === undefined) return undefined;
  const flag = typeof explode === 'boolean' ? explode : undefined;
  return { name, style: asText(style), explode: flag, allowReserved: allowReserved === true };
}

/** An object as `application/x-www-form-urlencoded`. Without a style, an object in it goes as JSON. */
export function formOf(value: JsonObject, encoding: JsonObject | undefined): Field[] {
  return Object.entries(value).flatMap(([name, item = null]) => {
    const styled = styleOf(name, encoding);
    if (styled) return formFields(styled, item);
    const asJson = isObject(item) || /json/i.test(asText(asObject(encoding?.[name]).contentType) ?? '');
    return formFields({ name }, asJson ? jsonText(item) : item);
  });
}
