import type { Host } from '../host.ts';
import type { Field } from '../metadata.ts';
import { required } from '../settings.ts';
import type { RequestParts } from './forms.ts';

// Puts variables and generated values into a request, each encoded for the place where it stands.

/** What the run's unique tags look like. */
export const ANY_TAG = /gfv[a-z]{5}/i;

const PLACEHOLDER = /\{\{([^{}\s]+)\}\}/g;
const ALPHABETS: Record<string, string> = {
  digits: '0123456789',
  hex: '0123456789abcdef',
  letters: 'abcdefghijklmnopqrstuvwxyz',
  capitals: 'ABCDEFGHIJKLMNOPQRSTUVWXYZ',
};

/** The generated values of one request, by placeholder: its `$unique` tag, and the ids that its body refers to. */
export type Generated = Record<string, string>;

export function newTag(host: Host): string {
  return `gfv${randomText(host, 'letters', 5)}`;
}

function randomText({ random }: Host, alphabet: string, length: number): string {
  const characters = ALPHABETS[alphabet] ?? '';
  return Array.from({ length }, () => characters[Math.floor(random() * characters.length)]).join('');
}

function lookUp(host: Host, generated: Generated, name: string): string {
  if (!name.startsWith('$')) return required(host.variable, name);
  const hex = (length: number): string => randomText(host, 'hex', length);
  if (name === '$guid') return `${hex(8)}-${hex(4)}-4${hex(3)}-a${hex(3)}-${hex(12)}`;
  // Such as $digits8.
  const [, alphabet, length] = /^\$(digits|hex|letters|capitals)(\d+)$/.exec(name) ?? [];
  if (alphabet) return randomText(host, alphabet, Number(length));
  return generated[name] ?? (name === '$unique' ? newTag(host) : host.dynamicVariable(name));
}

export function fillText(
  host: Host,
  text: string,
  generated: Generated = {},
  encode: (value: string) => string = String,
): string {
  if (!text.includes('{{')) return text;
  return text.replace(PLACEHOLDER, (_, name: string) => encode(lookUp(host, generated, name)));
}

export function fillParts(
  host: Host,
  { values, query, headers, body }: RequestParts,
  generated: Generated,
): RequestParts {
  const type = headers.find(({ name }) => name.toLowerCase() === 'content-type')?.value ?? '';
  const fields = (list: Field[], encode?: (value: string) => string): Field[] =>
    list.map((field) => ({ ...field, value: fillText(host, field.value, generated, encode) }));
  return {
    values: values.map((value) => fillText(host, value, generated, encodeURIComponent)),
    query: fields(query, encodeURIComponent),
    headers: fields(headers),
    body: body && fillBody(host, body, type, generated),
  };
}

function fillBody(host: Host, body: string, type: string, generated: Generated): string {
  if (!body.includes('{{')) return body;
  if (!/^[^;]*json/i.test(type)) return fillText(host, body, generated, bodyEncoder(type));
  // A brace is escaped too, so that Postman does not take an id from a response for a variable.
  const quoted = (value: string): string => JSON.stringify(value).replace(/\{(?=\{)/g, '\\u007b');
  return body.replace(/"(?:[^"\\]|\\.)*"|\{\{([^{}\s"]+)\}\}/g, (token, name?: string) => {
    if (name === undefined) return fillText(host, token, generated, (value) => quoted(value).slice(1, -1));
    // Outside quotes, the user's variable stands for a number or a structure. An id from a response stays a value.
    const value = lookUp(host, generated, name);
    return name in generated && !/^-?(0|[1-9]\d*)$/.test(value) ? quoted(value) : value;
  });
}

function bodyEncoder(type: string): (value: string) => string {
  if (/urlencoded/i.test(type)) return encodeURIComponent;
  if (/xml/i.test(type) && !/multipart/i.test(type)) {
    return (value) => value.replace(/[<>&"'{]/g, (character) => `&#${character.charCodeAt(0)};`);
  }
  return (value) => value.replace(/\{(?=\{)/g, '{ ');
}
