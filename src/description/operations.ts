import { asArray, asObject, asText, type Json, type JsonObject } from '../text/json.ts';
import type { Api, Document, Located, Operation } from './api.ts';
import { readContent } from './media.ts';
import { declaredParameters, readParameters } from './parameters.ts';
import { type PathItem, readPathItems } from './path-items.ts';
import { child } from './pointer.ts';
import type { References } from './references.ts';
import { basePathOf, readServers } from './servers.ts';
import { swaggerBody } from './swagger.ts';
import { fitToTemplate, readPathKey } from './template.ts';

interface Reading {
  root: Document;
  /** Where the main file came from. */
  address: URL;
  servers: Api['servers'];
  references: References;
  warn(warning: string): void;
}

export function readOperations(reading: Reading): Operation[] {
  const operations = readPathItems(reading.root, reading.references, reading.warn).flatMap((item) =>
    item.operations.map(([method, located]) => readOperation(method, located, item, reading)),
  );
  const names = new Set<string>();
  for (const operation of operations) {
    const { name } = operation;
    for (let count = 2; names.has(operation.name); count++) operation.name = `${name} (${count})`;
    names.add(operation.name);
  }
  return operations;
}

function readOperation(method: string, located: Located, item: PathItem, reading: Reading): Operation {
  const { references } = reading;
  const top = asObject(reading.root.data);
  const node = asObject(located.node);
  const lists = [item.parameters ?? [], child(located, 'parameters')].flat();
  const declared = declaredParameters(lists, references, reading.warn);
  const parameters = readParameters(declared, references);

  const own = [node.servers, item.servers?.node].flatMap((servers) => readServers(references.resolve(servers)));
  const basePath = basePathOf((own[0] ?? reading.servers[0])?.url ?? '', reading.address);
  const key = readPathKey(item.key, parameters);
  const path = key.template === '/' && basePath ? '' : key.template;
  return {
    name: `${method} ${basePath}${path}${key.suffix}`,
    method,
    basePath,
    path,
    publicPath: basePath + path,
    keyQuery: key.query,
    id: asText(node.operationId)?.trim() || undefined,
    summary: asText(node.summary),
    description: asText(node.description)?.slice(0, 1000),
    tags: textsOf(node.tags),
    parameters: fitToTemplate(parameters, key),
    body: requestBody(located, references) ?? swaggerBody(declared, node.consumes ?? top.consumes, references),
    responses: asObject(references.tryResolve(node.responses)),
    produces: node.produces ?? top.produces,
    roles: rolesOf(node),
    scopes: asArray(node.security ?? top.security).map((requirement) =>
      Object.values(asObject(requirement)).flatMap(textsOf),
    ),
    document: located.document,
    pointer: located.pointer,
  };
}

function requestBody(operation: Located, references: References): Operation['body'] {
  const body = asObject(references.reach(child(operation, 'requestBody')).node);
  const content = readContent(body.content, references);
  return content.length > 0 ? { required: body.required === true, content } : undefined;
}

function rolesOf({ 'x-roles': roles }: JsonObject): string[] | undefined {
  if (typeof roles === 'string') return roles.split(/[\s,]+/).filter(Boolean);
  return Array.isArray(roles) ? textsOf(roles) : undefined;
}

function textsOf(list: Json | undefined): string[] {
  return (Array.isArray(list) ? list : [list]).flatMap((entry) => asText(entry) || []);
}
