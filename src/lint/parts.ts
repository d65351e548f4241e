import type { Api, Located } from '../description/api.ts';
import { child } from '../description/pointer.ts';
import { GatefiveError } from '../errors.ts';
import { asArray, asObject, isObject, type JsonObject } from '../text/json.ts';
import { members, target, topOf } from './cursor.ts';

type PartKind =
  | 'root'
  | 'components'
  | 'paths'
  | 'item'
  | 'operation'
  | 'responses'
  | 'parameter'
  | 'message'
  | 'media'
  | 'schema'
  | 'leaf';

/** An object that OpenAPI gives a meaning to. Examples, defaults and extensions are data, and hold none. */
export interface Part extends Located {
  node: JsonObject;
  kind: PartKind;
  /** False for what describes a form, a header, a parameter or a body that is not JSON. */
  json: boolean;
  /** Where its `$ref` leads. */
  target?: Located | GatefiveError;
}

/** What a key holds: one part, or a list or map of parts. */
type Content = PartKind | [PartKind];

function holding(keys: string, content: Content): Record<string, Content> {
  return Object.fromEntries(keys.split(' ').map((key) => [key, content]));
}

const CARRIED: Record<string, Content> = { schema: 'schema', content: ['media'], examples: ['leaf'] };

// One grammar for Swagger 2.0 and OpenAPI 3. "*" is any key but an extension.
const GRAMMAR: Record<PartKind, Record<string, Content>> = {
  root: { ...holding('paths x-ms-paths', 'paths'), webhooks: ['item'] },
  components: {
    ...holding('responses requestBodies', ['message']),
    ...holding('parameters headers', ['parameter']),
    ...holding('examples links securitySchemes', ['leaf']),
    pathItems: ['item'],
    callbacks: ['paths'],
    ...holding('schemas definitions', ['schema']),
  },
  paths: { '*': 'item' },
  item: {
    ...holding('get put post delete options head patch trace query', 'operation'),
    additionalOperations: ['operation'],
    parameters: ['parameter'],
  },
  operation: { parameters: ['parameter'], requestBody: 'message', responses: 'responses', callbacks: ['paths'] },
  responses: { '*': 'message' },
  parameter: CARRIED,
  message: { schema: 'schema', content: ['media'], headers: ['parameter'], links: ['leaf'] },
  media: { ...CARRIED, itemSchema: 'schema' },
  schema: {
    ...holding('items additionalItems unevaluatedItems contains additionalProperties unevaluatedProperties', 'schema'),
    ...holding('not if then else contentSchema', 'schema'),
    ...holding('properties patternProperties dependentSchemas $defs definitions', ['schema']),
    ...holding('allOf anyOf oneOf prefixItems', ['schema']),
  },
  leaf: {},
};

export function isJsonType(mediaType: string): boolean {
  return /json|^(application|\*)\/\*$/i.test(mediaType);
}

/** Every part of a description, in any of its files, once. */
export function partsOf(api: Api): Part[] {
  const top = topOf(api.root);
  const parts = new Map<JsonObject, Part>();

  // A list of work and not recursion: a chain of references can be thousands long.
  function walk(start: Located, kind: PartKind, unusedOnly: boolean): void {
    const pending = [{ at: start, kind, json: true }];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { at, kind, json } = next;
      if (!isObject(at.node)) continue;
      const known = parts.get(at.node);
      // A schema that serves a form may serve a JSON body too.
      if (known && kind !== 'components' && (known.json || !json || unusedOnly)) continue;
      const part: Part = { ...at, node: at.node, kind, json, target: target(api, at) };
      parts.set(at.node, part);
      if (part.target && !(part.target instanceof GatefiveError)) pending.push({ at: part.target, kind, json });
      for (const inner of innerParts(part, asObject(top.node)).reverse()) pending.push(inner);
    }
  }

  walk(top, 'root', false);
  walk(asObject(top.node).swagger === undefined ? child(top, 'components') : top, 'components', true);
  return [...parts.values()];
}

function innerParts(part: Part, root: JsonObject): { at: Located; kind: PartKind; json: boolean }[] {
  const grammar = GRAMMAR[part.kind];
  return Object.keys(part.node).flatMap((key) => {
    const content = Object.hasOwn(grammar, key) ? grammar[key] : key.startsWith('x-') ? undefined : grammar['*'];
    if (!content) return [];
    const at = child(part, key);
    const json = holdsJson(part, key, root);
    if (typeof content === 'string' && !Array.isArray(at.node)) return [{ at, kind: content, json }];
    const kind = typeof content === 'string' ? content : content[0];
    return members(at).map(([name, at]) => ({ at, kind, json: kind === 'media' ? json && isJsonType(name) : json }));
  });
}

function holdsJson({ kind, node, json }: Part, key: string, root: JsonObject): boolean {
  if (kind === 'parameter') return json && node.in === 'body';
  if (kind !== 'operation') return json;
  // Swagger 2.0 names the media types on the operation or at the top.
  const list = key === 'responses' ? 'produces' : 'consumes';
  const mediaTypes = asArray(node[list] ?? root[list]).map(String);
  return mediaTypes.length === 0 || mediaTypes.some(isJsonType);
}
