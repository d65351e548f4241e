// Parts of descriptions.

export const TEXT = { type: 'string' };
export const INTEGER = { type: 'integer' };

export const objectOf = (properties, required = Object.keys(properties)) => ({ type: 'object', properties, required });
export const listOf = (items) => ({ type: 'array', items });

export const inPath = (name, schema = INTEGER, rest = {}) => ({ name, in: 'path', required: true, schema, ...rest });

export function answers(status, schema) {
  const content = schema && { 'application/json': { schema } };
  return { responses: { [status]: { description: 'The usual answer', content } } };
}

export function takes(schema, { required = true, type = 'application/json' } = {}) {
  return { requestBody: { required, content: { [type]: { schema } } } };
}

/** The five usual operations on a collection, less those named in `without`. */
export function collectionPaths(path, { id = inPath('id'), parents = [], body, record, type, without = [] }) {
  const shown = record ?? objectOf({ id: id.schema, ...body.properties });
  const unless = (name, method, operation) => (without.includes(name) ? {} : { [method]: operation });
  return {
    [path]: {
      parameters: parents,
      ...unless('list', 'get', answers(200, listOf(shown))),
      ...unless('create', 'post', { ...takes(body, { type }), ...answers(201, shown) }),
    },
    [`${path}/{${id.name}}`]: {
      parameters: [...parents, id],
      ...unless('read', 'get', answers(200, shown)),
      ...unless('update', 'put', { ...takes(body, { type }), ...answers(200, shown) }),
      ...unless('delete', 'delete', answers(204)),
    },
  };
}

/** An operation with a JSON body, whose fields are all required and have these examples. */
export function withBody(example, rest = {}) {
  const typeOf = (value) => (typeof value === 'number' ? INTEGER : TEXT);
  const schema = objectOf(Object.fromEntries(Object.entries(example).map(([name, value]) => [name, typeOf(value)])));
  return { requestBody: { required: true, content: { 'application/json': { schema, example } } }, ...rest };
}

/** Integer path parameters, whose example is 1. */
export const withIds = (...names) => ({ parameters: names.map((name) => inPath(name, INTEGER, { example: 1 })) });
