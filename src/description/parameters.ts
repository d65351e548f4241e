import { asArray, asObject, asText } from '../text/json.ts';
import type { Located, Parameter } from './api.ts';
import { examplesOf, readContent } from './media.ts';
import { child } from './pointer.ts';
import type { RawParameter } from './raw.ts';
import type { References } from './references.ts';
import { collectionStyle, ownSchema } from './swagger.ts';

const PLACES = ['path', 'query', 'querystring', 'header', 'cookie', 'body', 'formData'];
const SPELLING = new Map(PLACES.map((place) => [place.toLowerCase(), place]));

/** The parameters of these lists, resolved. A later one overrides an earlier one of the same place and name. */
export function declaredParameters(
  lists: Located[],
  { reach }: References,
  warn: (text: string) => void,
): RawParameter[] {
  const declared = new Map<string, RawParameter>();
  for (const list of lists.map(reach)) {
    for (const index of asArray(list.node).keys()) {
      const { node, document, pointer } = reach(child(list, index));
      const parameter: RawParameter = asObject(node);
      const place = SPELLING.get(asText(parameter.in)?.toLowerCase() ?? '');
      const name = asText(parameter.name) ?? '';
      if (!place || (name === '' && place !== 'body' && place !== 'querystring')) {
        warn(`${document.file}, at ${pointer}: the parameter needs a "name" and a known "in". It is left out.`);
        continue;
      }
      const tidy = place === parameter.in && name === parameter.name ? parameter : { ...parameter, in: place, name };
      declared.set(`${place} ${place === 'header' ? name.toLowerCase() : name}`, tidy);
    }
  }
  return [...declared.values()];
}

export function readParameters(declared: RawParameter[], references: References): Parameter[] {
  return declared
    .filter((node) => node.in !== 'body' && node.in !== 'formData')
    .map((node) => {
      const [media] = node.content ? readContent(node.content, references) : [];
      const collection = collectionStyle(node);
      return {
        name: String(node.name),
        in: node.in as Parameter['in'],
        required: node.required === true || node.required === 'true' || node.in === 'path',
        description: asText(node.description),
        style: asText(node.style) ?? collection?.style,
        explode: typeof node.explode === 'boolean' ? node.explode : collection?.explode,
        allowReserved: node.allowReserved === true || node['x-ms-skip-url-encoding'] === true || undefined,
        mediaType: media?.mediaType,
        encoding: media?.encoding,
        schema: media ? media.schema : (node.schema ?? ownSchema(node)),
        examples: [...examplesOf(node, references), ...(media?.examples ?? [])],
      };
    });
}
