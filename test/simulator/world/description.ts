import { STATUS_CODES } from 'node:http';
import { INTEGER, object, parameter, renameKeys, TEXT, UUID } from './schemas.ts';
import { GATEWAY_URL } from './setup.ts';
import { tokenPlace } from './users.ts';

// The world's OpenAPI description, with the faults that it drew.

function spelt(schema, spell) {
  const { properties, required, items, example } = schema;
  const inner = ([name, property]) => [spell(name), spelt(property, spell)];
  return {
    ...schema,
    ...(properties && { properties: Object.fromEntries(Object.entries(properties).map(inner)) }),
    ...(required && { required: required.map(spell) }),
    ...(items && { items: spelt(items, spell) }),
    ...(example && { example: renameKeys(example, spell) }),
  };
}

/** Whether the description calls numbered ids UUIDs. Only a backend that casts ids gets away with that. */
export const misdescribesIds = ({ traits, resources: { main } }) =>
  traits.idSchema === 'wronglyUuid' && Boolean(traits.cast) && main.idKind === 'number' && main.addressedBy === 'id';

function pathIdSchema(world, resource) {
  const { idSchema } = world.traits;
  if (resource.addressedBy === 'name') return idSchema === 'noExample' ? TEXT : { ...TEXT, example: 'harbour' };
  if (idSchema === 'noExample') return resource.idSchema;
  if (idSchema === 'text') return { ...TEXT, example: String(resource.exampleId) };
  if (misdescribesIds(world)) return UUID;
  const format = idSchema === 'int32' && resource.idKind === 'number' && { format: 'int32' };
  return { ...resource.idSchema, ...format, example: resource.exampleId };
}

function parametersOf(world, operation) {
  const ids = operation.named.map((resource) => parameter(resource.parameter, 'path', pathIdSchema(world, resource)));
  return [world.layout.scope?.parameter, ...ids, ...operation.parameters]
    .filter(Boolean)
    .map((one) => (one.in === 'header' ? one : { ...one, name: world.spell(one.name) }));
}

function enveloped({ envelope }, data) {
  if (envelope === 'always200') return object({ success: { type: 'boolean' }, code: INTEGER, message: TEXT, data });
  if (envelope === 'echo') return object({ path: TEXT, timestamp: TEXT, data });
  return envelope ? object({ data }) : data;
}

/** A description with few statuses still has those that a tester cannot take for granted. */
function responsesOf(world, operation) {
  const { traits, framework } = world;
  const { status, statuses = [], body, named, shows } = operation;
  const usual = traits.fewStatuses ? [] : [401, 403, body && 400, named.length > 0 && 404];
  const others = [...usual, ...statuses, body && framework.invalidStatus].filter(Boolean);
  const responses = Object.fromEntries([status, ...others].map((code) => [code, { description: STATUS_CODES[code] }]));
  if (shows && !traits.untypedAnswers) {
    responses[status].content = { 'application/json': { schema: spelt(enveloped(traits, shows), world.spell) } };
  }
  return responses;
}

function requestBodyOf(world, { body, isForm }) {
  const type = isForm ? 'application/x-www-form-urlencoded' : 'application/json';
  return {
    ...(!world.traits.bodiesOptional && { required: true }),
    content: { [type]: { schema: spelt(body, world.spell) } },
  };
}

const TOKEN_SCHEMES = {
  bearer: { type: 'http', scheme: 'bearer' },
  cookie: { type: 'apiKey', in: 'cookie', name: 'session' },
  header: { type: 'apiKey', in: 'header', name: 'X-Auth-Token' },
};

/** Amazon's key for any method stands for a POST if it has a body, and otherwise for a GET. */
function keyOf({ traits, operations }, { kind, method, body, path }) {
  const isAny =
    traits.anyMethod && ['singleton', 'action', 'report', 'merge'].includes(kind) && method === (body ? 'POST' : 'GET');
  const isAlone = operations.filter((one) => one.path === path).length === 1;
  return isAny && isAlone ? 'x-amazon-apigateway-any-method' : method.toLowerCase();
}

export function descriptionOf(world) {
  const paths = {};
  for (const operation of world.operations) {
    paths[operation.describedPath] ??= {};
    paths[operation.describedPath][keyOf(world, operation)] = {
      summary: operation.summary,
      parameters: parametersOf(world, operation),
      ...(operation.body && { requestBody: requestBodyOf(world, operation) }),
      responses: responsesOf(world, operation),
    };
  }
  const { keyHeader } = world.gateway;
  const securitySchemes = {
    token: TOKEN_SCHEMES[tokenPlace(world.traits)],
    ...(keyHeader && { subscriptionKey: { type: 'apiKey', in: 'header', name: keyHeader } }),
  };
  return {
    openapi: '3.0.3',
    info: { title: 'Desk', version: '1' },
    servers: [{ url: GATEWAY_URL + world.layout.base }],
    security: [Object.fromEntries(Object.keys(securitySchemes).map((name) => [name, []]))],
    paths,
    components: { securitySchemes },
  };
}
