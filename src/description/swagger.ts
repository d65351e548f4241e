import { asArray, asObject, asText, type Json, type JsonObject } from '../text/json.ts';
import type { Operation, Parameter } from './api.ts';
import { examplesOf } from './media.ts';
import type { RawParameter } from './raw.ts';
import type { References } from './references.ts';

const FORM = 'application/x-www-form-urlencoded';
const MULTIPART = 'multipart/form-data';
const NOT_SCHEMA = /^(name|in|required|description|collectionFormat|allow\w+|style|explode|(x-)?examples?)$/;
const STYLES: Record<string, string> = { ssv: 'spaceDelimited', tsv: 'tabDelimited', pipes: 'pipeDelimited' };

/** A Swagger 2.0 parameter carries the keywords of its schema itself. */
export function ownSchema(parameter: RawParameter): JsonObject | undefined {
  const keywords = Object.entries(parameter).filter(([key]) => !NOT_SCHEMA.test(key));
  return keywords.length > 0 ? withoutFileType(Object.fromEntries(keywords)) : undefined;
}

function withoutFileType(schema: JsonObject): JsonObject {
  if (schema.type === 'file') return { ...schema, type: 'string', format: 'binary' };
  return asObject(schema.items).type === 'file'
    ? { ...schema, items: withoutFileType(asObject(schema.items)) }
    : schema;
}

/** `collectionFormat` as OpenAPI 3 says it. Its default, csv, is not that version's default. */
export function collectionStyle(parameter: RawParameter): Pick<Parameter, 'style' | 'explode'> | undefined {
  if (parameter.type !== 'array') return undefined;
  const format = asText(parameter.collectionFormat) ?? 'csv';
  const plain = parameter.in === 'path' || parameter.in === 'header' ? 'simple' : 'form';
  return { style: Object.hasOwn(STYLES, format) ? STYLES[format] : plain, explode: format === 'multi' };
}

/** The body that `in: body` or `in: formData` parameters describe. */
export function swaggerBody(
  parameters: RawParameter[],
  consumes: Json | undefined,
  references: References,
): Operation['body'] {
  const types = (typeof consumes === 'string' ? [consumes] : asArray(consumes)).flatMap((type) => asText(type) || []);
  const body = parameters.findLast((parameter) => parameter.in === 'body');
  if (!body) return formBody(parameters, types, references);
  const examples = examplesOf(body, references);
  const schema = body.schema ?? ownSchema(body);
  return {
    required: body.required === true,
    content: (types.length > 0 ? types : ['application/json']).map((mediaType) => ({
      mediaType,
      schema: asObject(schema).type === 'file' ? withoutFileType(asObject(schema)) : schema,
      examples,
    })),
  };
}

function formBody(parameters: RawParameter[], types: string[], references: References): Operation['body'] {
  const fields = parameters.filter((parameter) => parameter.in === 'formData');
  if (fields.length === 0) return undefined;
  const byName = (value: (field: RawParameter) => Json | undefined): JsonObject =>
    Object.fromEntries(fields.map((field) => [field.name, value(field)]).filter(([, entry]) => entry !== undefined));
  const properties = byName((field) => {
    const [example] = examplesOf(field, references);
    return field.schema ?? { ...ownSchema(field), ...(example !== undefined && { example }) };
  });
  const required = fields.filter((field) => field.required === true).map(({ name }) => String(name));
  const schema = { type: 'object', properties, ...(required.length > 0 && { required }) };
  const encoding = byName(collectionStyle);

  const hasFile = fields.some((field) => field.type === 'file' || asObject(field.items).type === 'file');
  const fitting = hasFile ? [MULTIPART] : [FORM, MULTIPART];
  const declared = types.filter((type) => fitting.some((form) => type.toLowerCase().startsWith(form)));
  const mediaTypes = declared.length > 0 ? declared : fitting.slice(0, 1);
  return {
    required: required.length > 0,
    content: mediaTypes.map((mediaType) => ({ mediaType, schema, examples: [], encoding })),
  };
}
