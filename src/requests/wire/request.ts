import type { Operation } from '../../description/api.ts';
import type { Field } from '../../engine/metadata.ts';
import { isObject, type Json } from '../../text/json.ts';
import type { Chosen } from '../parameters.ts';
import { encodeLiteral, encodeTemplate } from '../path.ts';
import { restoreVariables } from '../variables.ts';
import { syntaxOf } from './media.ts';
import { formFields, formOf, pathText, queryName, simpleText } from './styles.ts';
import { headerText, jsonText, percent, scalarText } from './text.ts';

/** A path parameter as it goes on the wire. A segment of dots would address the parent. */
export function pathValue(entry: Chosen): string {
  const text = pathText(entry.parameter, content(entry));
  return restoreVariables(text.replace(/(?<=^|\/)\.\.?(?=\/|$)/g, (dots) => '%2E'.repeat(dots.length)));
}

/** The other parameters as they go on the wire. */
export function encodeParameters(
  operation: Operation,
  chosen: Chosen[],
  altered: (entry: Chosen, problem: string) => void = () => {},
): { query: Field[]; headers: Field[] } {
  const placed = (...places: string[]): Chosen[] => chosen.filter(({ parameter }) => places.includes(parameter.in));
  const listed = (entry: Chosen, fields: Field[]): Field[] => {
    if (!entry.disabled) return fields;
    const shown = fields.length > 0 ? fields : [{ name: queryName(entry.parameter.name), value: '' }];
    return shown.map((field) => ({ ...field, disabled: true }));
  };
  const keyed = keyFields(operation, chosen);
  const query = placed('query', 'querystring')
    .flatMap((entry) => listed(entry, queryFields(entry)))
    .filter(({ name }) => !keyed.some((field) => field.name === name));

  const headers = placed('header').map((entry): Field => {
    const text = simpleText(entry.parameter, content(entry), String);
    const value = headerText(text, (problem) => entry.disabled || altered(entry, problem));
    return { name: entry.parameter.name, value, disabled: entry.disabled };
  });
  const cookies = placed('cookie').flatMap((entry) => listed(entry, cookieFields(entry)));
  return { query: restored([...keyed, ...query]), headers: restored(withCookies(headers, cookies)) };
}

function restored(fields: Field[]): Field[] {
  return fields.map((field) => ({ ...field, value: restoreVariables(field.value) }));
}

/** A parameter with `content` is one text of that type. */
function content({ parameter: { mediaType }, value }: Chosen): Json {
  if (mediaType === undefined) return value;
  return syntaxOf(mediaType) === 'json' ? jsonText(value) : scalarText(value);
}

function queryFields(entry: Chosen): Field[] {
  const { parameter, value } = entry;
  if (parameter.in === 'query') return formFields(parameter, content(entry));
  const isForm = syntaxOf(parameter.mediaType ?? '') === 'form' || parameter.mediaType === undefined;
  if (isForm && isObject(value)) return formOf(value, parameter.encoding);
  const text = scalarText(content(entry));
  return splitQuery(isForm ? encodeLiteral(text) : percent(text));
}

function splitQuery(query: string): Field[] {
  return query
    .split('&')
    .filter(Boolean)
    .map((pair) => pair.split(/=(.*)/))
    .map(([name = '', value]) => (value === undefined ? { name, value: '', bare: true } : { name, value }));
}

/** The query in the path's key, which the gateway routes on. */
function keyFields({ keyQuery }: Operation, chosen: Chosen[]): Field[] {
  if (keyQuery === undefined) return [];
  const named = (name: string): Chosen | undefined =>
    chosen.find(({ parameter }) => parameter.name === name && /^(query|path)$/.test(parameter.in));
  return keyQuery.split('&').flatMap((pair) => {
    const [name = '', template] = pair.split(/=(.*)/);
    // The parameter of that name is sent as any other, in its own style.
    if (named(name)?.parameter.in === 'query' && (template === undefined || template === `{${name}}`)) return [];
    const filled = encodeTemplate(pair, (inner) => {
      const entry = named(inner) ?? named(name);
      return entry ? simpleText(entry.parameter, content(entry), percent) : 'example';
    });
    return splitQuery(filled);
  });
}

function cookieFields(entry: Chosen): Field[] {
  const asWritten = (text: string): string => text.replace(/[^!-~]+|[;{]/g, percent);
  return formFields(entry.parameter, content(entry), entry.parameter.style === 'cookie' ? asWritten : percent);
}

/** A request has one Cookie header. */
function withCookies(headers: Field[], cookies: Field[]): Field[] {
  if (cookies.length === 0) return headers;
  const written = headers.find(({ name, disabled }) => !disabled && /^cookie$/i.test(name));
  const pairs = (disabled: true | undefined): string[] =>
    cookies.filter((cookie) => cookie.disabled === disabled).map(({ name, value }) => `${name}=${value}`);
  const joined: Field[] = [
    { name: 'Cookie', value: [written?.value ?? [], pairs(undefined)].flat().join('; ') },
    { name: 'Cookie', value: pairs(true).join('; '), disabled: true },
  ];
  return [...headers.filter((header) => header !== written), ...joined.filter(({ value }) => value !== '')];
}
