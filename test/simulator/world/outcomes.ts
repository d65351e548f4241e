// What a handler gives. The framework puts it into words.

export const served = (status, data, headers) => ({ status, data, headers });
export const problem = (status, message) => ({ status, message });

export const NOT_FOUND = problem(404, 'The record does not exist');
export const FORBIDDEN = problem(403, 'You may not do this');

export const invalid = (world, field) => ({
  ...problem(world.framework.invalidStatus ?? 400, `${world.spell(field)} is not valid`),
  field: world.spell(field),
});
