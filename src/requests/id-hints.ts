import type { Api } from '../description/api.ts';
import type { IdHints } from '../engine/metadata.ts';
import { isIdLike, wordsOf } from './names.ts';
import type { Chosen } from './parameters.ts';
import { collectionName, singularOf } from './routes.ts';
import { keyword, likelyShape, typesOf } from './schema/shape.ts';

const DESCRIBED_AS = /\b(user ?name|login|slug|name|id|uuid|key|code|number|sha|email)\b/i;

/** The fields that may hold a path parameter's value: for `{productCode}`, also `code`, and what its description says. */
export function idHints(api: Api, { parameter, shape }: Chosen, itemShape: string): IdHints {
  const { name, description = '' } = parameter;
  const likely = likelyShape(api, shape);
  const isId = isIdLike(name) || keyword(likely, 'format') === 'uuid';
  const fields = [
    name,
    wordsOf(name).replace(/.* /, ''),
    DESCRIBED_AS.exec(description)?.[1]?.toLowerCase().replace(' ', ''),
    name.toLowerCase() === 'id' ? `${singularOf(collectionName(itemShape)).replaceAll(' ', '')}id` : undefined,
  ];
  return {
    fields: [...new Set(fields.filter((field) => field !== undefined && field !== ''))] as string[],
    kind: typesOf(likely)?.[0] === 'integer' ? 'integer' : isId ? 'id' : undefined,
  };
}
