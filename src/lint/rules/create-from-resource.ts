import { asObject } from '../../text/json.ts';
import { wordsOf } from '../../text/words.ts';
import { propertiesOf } from '../cursor.ts';
import type { Design } from '../design.ts';
import { creates, parametersOf, requestSchema } from '../messages.ts';
import { pluralOf, stemOf } from '../nouns.ts';
import { collectionPath, type LocatedOperation, nounOf, pathTo, type Route } from '../routes.ts';
import type { Rule } from '../rule.ts';

const SHAPE = 'POST /<source>/{id}/<new resources>';

export const createFromResource: Rule = {
  id: 'create-from-resource',
  severity: 'warning',
  summary: `A resource is created from another with ${SHAPE}.`,
  *check(design) {
    const sources = sourcesOf(design);
    for (const route of design.routes) {
      for (const endpoint of route.endpoints.filter(({ operation }) => operation.method === 'POST')) {
        const message = inPath(route, endpoint, sources) ?? inInput(design, route, endpoint, sources);
        if (message) yield { at: endpoint.at, message };
      }
    }
  },
};

/** The paths of the collections that have no parent, by stem. */
function sourcesOf({ routes, collections }: Design): Map<string, string> {
  const sources = new Map<string, string>();
  for (const route of routes) {
    for (const [index, segment] of route.segments.entries()) {
      if (!collections.has(segment) || segment.shape.includes('{')) continue;
      sources.set(stemOf(nounOf(segment)), collectionPath(route, index));
    }
  }
  return sources;
}

/** As in `/orders/v1/from-quotation/{id}` and `/quotations/v1/{id}/convert-to-order`. */
function inPath(route: Route, endpoint: LocatedOperation, sources: Map<string, string>): string | undefined {
  for (const [index, { kind, text }] of route.segments.entries()) {
    if (kind !== 'word') continue;
    const words = wordsOf(text).join('-');
    if (/^(create-(.+-)?)?from(-|$)/.test(words)) return `"${text}" creates from another resource. Use ${SHAPE}.`;
    const [, verb, made] = /^(create|convert-to|to)-(.+)/.exec(words) ?? [];
    if (!made || index < route.segments.length - 1 || route.segments[index - 1]?.kind !== 'id') continue;
    // A conversion may change the resource in place.
    if (verb === 'create' || creates(endpoint) || sources.has(stemOf(made)) || !made.includes('-')) {
      return `"${text}" creates from another resource. Use POST ${pathTo(route, index - 1)}/${pluralOf(made)}.`;
    }
  }
  return undefined;
}

/** The source's id is in the query or the body, where the path should carry it. */
function inInput(
  design: Design,
  route: Route,
  endpoint: LocatedOperation,
  sources: Map<string, string>,
): string | undefined {
  const { api, collections, relations } = design;
  const made = route.segments.findLast(({ kind }) => kind !== 'version');
  if (!made || !collections.has(made)) return undefined;
  const schema = requestSchema(api, route, endpoint);
  const fields = (schema ? propertiesOf(api, schema) : []).flatMap(([name, { node }]) =>
    asObject(node).readOnly ? [] : [name],
  );
  const parent = relations.find((relation) => relation.child === made)?.parent;
  if (parent) {
    const repeated = fields.find((name) => /[a-z](Id|_id|ID)$/.test(name) && referent(name) === stemOf(nounOf(parent)));
    return repeated && `The body repeats the id of the source as "${repeated}". The path alone carries it.`;
  }
  const query = [...parametersOf(api, route, endpoint, 'query').keys()];
  const title = `${endpoint.operation.summary ?? ''} ${endpoint.operation.id ?? ''}`;
  const afterFrom = wordsOf(title)
    .join(' ')
    .split(/\bfrom (?:an? |the )?(?:existing )?/)[1]
    ?.replaceAll(' ', '');
  const source = [...query, ...fields].find((name) => {
    const thing = referent(name);
    if (thing === stemOf(nounOf(made))) return false;
    const isId = wordsOf(name).at(-1) === 'id';
    if (isId && thing && (afterFrom?.startsWith(thing) || (/^source[A-Z_]/.test(name) && query.includes(name))))
      return true;
    const marked =
      /^(from|source)[A-Z_]/.test(name) && !fields.some((other) => /^(to|target|destination)[A-Z_]/.test(other));
    return sources.has(thing) && (query.includes(name) || (isId && (marked || fields.length === 1)));
  });
  if (!source) return undefined;
  const from = sources.get(referent(source));
  return `"${source}" names the resource to create from. Use ${from ? `POST ${from}/{id}/${made.text}` : SHAPE}.`;
}

/** The stem of the resource that `sourceQuotationId` names. */
function referent(name: string): string {
  return stemOf(
    wordsOf(name)
      .join('-')
      .replace(/^(from|source)-|-id$/g, ''),
  );
}
