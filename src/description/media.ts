import { parseJson } from '../files/json.ts';
import { asObject, isObject, type Json } from '../text/json.ts';
import type { Media } from './api.ts';
import type { RawExample, RawMedia, RawParameter } from './raw.ts';
import type { References } from './references.ts';

export function readContent(content: Json | undefined, references: References): Media[] {
  return Object.entries(asObject(references.resolve(content))).map(([mediaType, reference]) => {
    const media: RawMedia = asObject(references.resolve(reference));
    return {
      mediaType,
      schema: media.schema ?? (media.itemSchema ? { type: 'array', items: media.itemSchema } : undefined),
      examples: examplesOf(media, references, mediaType),
      encoding: isObject(media.encoding) ? media.encoding : undefined,
    };
  });
}

/** The examples of a parameter or a media type, best first. */
export function examplesOf(node: RawParameter | RawMedia, { tryResolve }: References, mediaType = ''): Json[] {
  const { example, examples } = node;
  const named = Array.isArray(examples)
    ? examples
    : Object.values(asObject(tryResolve(examples))).map((entry) =>
        isObject(entry) ? exampleValue(asObject(tryResolve(entry)), mediaType) : entry,
      );
  // Swagger 2.0 has no examples here, so tools made up these two. The second is a map of values or of examples.
  const extension = Object.values(asObject(node['x-examples'])).map((entry) =>
    isObject(entry) && Object.keys(entry).every((key) => /^(value|summary|description)$/.test(key))
      ? entry.value
      : entry,
  );
  return [example, node['x-example'], ...named, ...extension].filter((value) => value !== undefined);
}

function exampleValue({ dataValue, value, serializedValue }: RawExample, mediaType: string): Json | undefined {
  if (dataValue !== undefined) return dataValue;
  if (value !== undefined || typeof serializedValue !== 'string') return value;
  if (/json/i.test(mediaType)) return exactJson(serializedValue);
  return /^text\/|xml/i.test(mediaType) ? serializedValue : undefined;
}

function exactJson(text: string): Json | undefined {
  try {
    return parseJson(text).data;
  } catch {
    return undefined;
  }
}
