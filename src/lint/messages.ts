import type { Api, Located } from '../description/api.ts';
import { child } from '../description/pointer.ts';
import { asObject, asText } from '../text/json.ts';
import { wordsOf } from '../text/words.ts';
import { chain, descendant, facets, members, propertiesOf, resolved } from './cursor.ts';
import { isJsonType } from './parts.ts';
import type { LocatedOperation, Route } from './routes.ts';

const PAGE_FIELD = /^(items|values?|data|results|records|content|elements|entries)$/i;

/** An operation's parameters, resolved. Its own replace those of its path. */
export function parametersOf(api: Api, route: Route, endpoint: LocatedOperation, place: string): Map<string, Located> {
  const parameters = [...route.items, endpoint.at]
    .flatMap((owner) => members(child(owner, 'parameters')))
    .map(([, parameter]) => resolved(api, parameter))
    .filter(({ node }) => asObject(node).in === place);
  return new Map(parameters.map((parameter) => [asText(asObject(parameter.node).name) ?? '', parameter]));
}

export function requestSchema(api: Api, route: Route, endpoint: LocatedOperation): Located | undefined {
  const [swaggerBody] = parametersOf(api, route, endpoint, 'body').values();
  return schemaOf(api, swaggerBody ?? child(endpoint.at, 'requestBody'));
}

function schemaOf(api: Api, reference: Located): Located | undefined {
  const message = resolved(api, reference);
  const media = members(child(message, 'content')).find(([mediaType]) => isJsonType(mediaType));
  const schema = child(media ? resolved(api, media[1]) : message, 'schema');
  return schema.node === undefined ? undefined : schema;
}

/** What a GET answers with. `thing` is the name of the schema of the resource, or of each in the list. */
interface Answer {
  /** Unknown, where the description leaves it open. */
  form?: 'list' | 'one';
  thing?: string;
}

export function answerOf(api: Api, endpoint: LocatedOperation): Answer {
  const { method, responses } = endpoint.operation;
  if (method !== 'GET') return {};
  // It answers only whether something is so.
  if ('204' in responses && !('200' in responses)) return { form: 'one' };
  const schema = schemaOf(api, descendant(endpoint.at, '/responses/200'));
  if (!schema) return { form: isTitled(endpoint, ['list']) ? 'list' : undefined };
  const itemsOf = (list: Located): Located | undefined => {
    const array = facets(api, list).find(({ node }) => [asObject(node).type].flat().includes('array'));
    return array && child(array, 'items');
  };
  const nameOf = (thing: Located): string | undefined => {
    const named = chain(api, thing)[1];
    if (!named) return asObject(thing.node).type === 'string' ? 'string' : undefined;
    return (named.pointer || named.document.file.replace(/\.\w+$/, '')).split(/[/\\]/).at(-1);
  };
  const fields = propertiesOf(api, schema);
  const lists = fields.filter(([, field]) => itemsOf(field));
  // A resource has an id, and may have a list of its own. A page has none.
  const page = fields.some(([name]) => name === 'id') ? undefined : lists.find(([name]) => PAGE_FIELD.test(name));
  const items = itemsOf(page?.[1] ?? schema);
  if (items) return { form: 'list', thing: nameOf(items) };
  if (lists.length > 0 && isTitled(endpoint, ['list'])) return {};
  return fields.length === 0 || (lists.length > 0 && fields.length <= 4) ? {} : { form: 'one', thing: nameOf(schema) };
}

export function creates(endpoint: LocatedOperation): boolean {
  const { method, responses } = endpoint.operation;
  return method === 'POST' && ('201' in responses || isTitled(endpoint, ['create', 'creates', 'add', 'adds']));
}

function isTitled({ operation }: LocatedOperation, verbs: string[]): boolean {
  return [operation.summary, operation.id].some((title) => verbs.includes(wordsOf(title ?? '')[0] ?? ''));
}
