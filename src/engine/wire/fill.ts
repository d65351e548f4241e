import type { Host } from '../host.ts';
import { required } from '../settings.ts';

// Puts variables and generated values into a request, each encoded for the place where it stands.

const PLACEHOLDER = /\{\{([^{}\s]+)\}\}/g;
const ALPHABETS: Record<string, string> = {
  digits: '0123456789',
  hex: '0123456789abcdef',
  letters: 'abcdefghijklmnopqrstuvwxyz',
  capitals: 'ABCDEFGHIJKLMNOPQRSTUVWXYZ',
};

/** What the placeholders of one request stand for. */
export interface Filler {
  host: Host;
  /** This identity's own value of a variable, such as `outsider_tenant`, beats the shared one. */
  identity: string;
  /** By placeholder: the request's `$unique` tag, and its ids. */
  generated?: Record<string, string>;
}

export function newTag(host: Host): string {
  return `gfv${randomText(host, 'letters', 5)}`;
}

function randomText({ random }: Host, alphabet: string, length: number): string {
  const characters = ALPHABETS[alphabet] ?? '';
  let text = '';
  while (characters && text.length < length) text += characters[Math.floor(random() * characters.length)];
  return text;
}

function lookUp({ host, identity, generated }: Filler, name: string): string {
  if (!name.startsWith('$')) return host.variable(`${identity}_${name}`) ?? required(host.variable, name);
  const hex = (length: number): string => randomText(host, 'hex', length);
  if (name === '$guid') return `${hex(8)}-${hex(4)}-4${hex(3)}-a${hex(3)}-${hex(12)}`;
  // Such as $digits8.
  const [, alphabet, length] = /^\$(digits|hex|letters|capitals)(\d+)$/.exec(name) ?? [];
  if (alphabet) return randomText(host, alphabet, Number(length));
  return generated?.[name] ?? (name === '$unique' ? newTag(host) : host.dynamicVariable(name));
}

export function fillText(filler: Filler, text: string, encode: (value: string) => string = withoutVariables): string {
  if (!text.includes('{{')) return text;
  return text.replace(PLACEHOLDER, (_, name: string) => encode(lookUp(filler, name)));
}

/** Postman would take `{{name}}` in a value from a response for a variable, and send the secret of that name. */
export function withoutVariables(value: string): string {
  return value.replace(/\{(?=\{)/g, '{ ');
}

/** The same for JSON, where an escape keeps the text as it is. */
export function inertJson(json: string): string {
  return json.replace(/\{(?=\{)/g, '\\u007b');
}

export function fillBody(filler: Filler, body: string, type: string): string {
  if (!body.includes('{{')) return body;
  if (!/^[^;]*json/i.test(type)) return fillText(filler, body, bodyEncoder(type));
  const quoted = (value: string): string => inertJson(JSON.stringify(value));
  return body.replace(/"(?:[^"\\]|\\.)*"|\{\{([^{}\s"]+)\}\}/g, (token, name?: string) => {
    if (name === undefined) return fillText(filler, token, (value) => quoted(value).slice(1, -1));
    // Outside quotes, the user's variable stands for a number or a structure. An id from a response stays a value.
    const value = lookUp(filler, name);
    return filler.generated?.[name] !== undefined && !/^-?(0|[1-9]\d*)$/.test(value) ? quoted(value) : value;
  });
}

function bodyEncoder(type: string): (value: string) => string {
  if (/urlencoded/i.test(type)) return encodeURIComponent;
  if (/xml/i.test(type) && !/multipart/i.test(type)) {
    return (value) => value.replace(/[<>&"'{]/g, (character) => `&#${character.charCodeAt(0)};`);
  }
  return withoutVariables;
}
