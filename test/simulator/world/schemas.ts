// JSON Schemas, as the description states them and as the backend enforces them.

export const TEXT = { type: 'string' };
export const INTEGER = { type: 'integer' };
export const BOOLEAN = { type: 'boolean' };
export const UUID = { type: 'string', format: 'uuid' };

export const object = (properties, required = []) => ({
  type: 'object',
  properties,
  ...(required.length > 0 && { required }),
});
export const listOf = (items, rest) => ({ type: 'array', items, ...rest });
export const parameter = (name, place, schema, required = true) => ({ name, in: place, required, schema });

export const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);
export const isUuid = (text) => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text);

const TYPES = {
  string: (value) => typeof value === 'string',
  integer: Number.isInteger,
  boolean: (value) => typeof value === 'boolean',
  array: Array.isArray,
  object: isObject,
};

const FORMATS = { uuid: isUuid, email: (text) => /^[^@\s]+@[^@\s]+\.\w+$/.test(text) };

const breaksOwnRules = (schema, value) =>
  !TYPES[schema.type](value) ||
  schema.enum?.includes(value) === false ||
  FORMATS[schema.format]?.(value) === false ||
  (schema.pattern && !new RegExp(schema.pattern).test(value)) ||
  value < schema.minimum ||
  value.length > schema.maxLength;

/** The name of the first field that breaks the schema. Read-only fields count as unknown ones. */
export function brokenField(schema, value, forbidsUnknown, name = 'body') {
  if (breaksOwnRules(schema, value)) return name;
  if (schema.items) return value.map((item) => brokenField(schema.items, item, forbidsUnknown, name)).find(Boolean);
  if (!schema.properties) return undefined;
  const brokenInside = ([field, inner]) => {
    const rule = Object.hasOwn(schema.properties, field) && schema.properties[field];
    if (!rule || rule.readOnly) return forbidsUnknown ? field : undefined;
    return brokenField(rule, inner, forbidsUnknown, field);
  };
  return schema.required?.find((field) => !(field in value)) ?? Object.entries(value).map(brokenInside).find(Boolean);
}

// The world's code names every field in camel case. An API in snake case translates at its edge.

export const capital = (word) => word[0].toUpperCase() + word.slice(1);
export const snake = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
export const camel = (name) => name.replace(/(?<=.)_([a-z])/g, (_, letter) => letter.toUpperCase());

export function renameKeys(value, rename) {
  if (Array.isArray(value)) return value.map((item) => renameKeys(item, rename));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [rename(key), renameKeys(inner, rename)]));
}
