import { MAJOR } from './operations.ts';

// Finds the operation for a path as it was written, and says how the spelling differs from the description's.

/** The odd spellings that each kind of router takes for the plain one. The plainest router takes none. */
export const ROUTERS = {
  express: ['slash', 'case'],
  servlet: ['slash', 'semicolon', 'encoded', 'dots', 'doubled'],
  nginx: ['encoded', 'dots', 'doubled'],
  redirects: ['slash'],
};

function decoded(text) {
  if (!text.includes('%')) return text;
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function normalise(path, oddities) {
  const written = path.split('/').slice(1);
  const segments = [];
  for (const [index, whole] of written.entries()) {
    const [segment, parameters] = whole.split(';');
    const plain = decoded(segment);
    if (parameters !== undefined) oddities.add('semicolon');
    if (segment === '') oddities.add(index === written.length - 1 ? 'slash' : 'doubled');
    else if (plain === '.' || plain === '..') oddities.add('dots');
    else segments.push(segment);
    if (plain === '..') segments.pop();
  }
  return segments;
}

function matchTemplate(template, segments) {
  const match = { values: {}, oddities: [], major: undefined };
  for (const [index, part] of template.entries()) {
    const segment = decoded(segments[index]);
    const open = part.indexOf('{');
    if (open >= 0 && segment.startsWith(part.slice(0, open))) {
      match.values[part.slice(open + 1, -1)] = segment.slice(open);
    } else if (part === `v${MAJOR}` && ['v1', 'v2'].includes(segment)) {
      match.major = Number(segment[1]);
    } else if (segment.toLowerCase() !== part) {
      return undefined;
    } else if (segments[index] !== part) {
      match.oddities.push(segment === part ? 'encoded' : 'case');
    }
  }
  return match;
}

/** Gives a function from a path to the operations that have it, with the path's values and its odd spellings. */
export function newRouter(operations, base) {
  const countIds = (path) => path.split('{').length;
  // A fixed segment beats a parameter, so /orders/search is not an order.
  const routes = [...new Set(operations.map(({ path }) => path))]
    .sort((one, other) => countIds(one) - countIds(other))
    .map((path) => ({
      template: (base + path).split('/').slice(1),
      operations: operations.filter((operation) => operation.path === path),
    }));
  const find = (path) => {
    const oddities = new Set();
    const segments = normalise(path, oddities);
    for (const { template, operations } of routes) {
      const match = template.length === segments.length && matchTemplate(template, segments);
      if (match) return { ...match, operations, oddities: [...oddities, ...match.oddities] };
    }
    return { operations: [], values: {}, oddities: [...oddities] };
  };
  // A run calls the same few paths again and again.
  const known = new Map();
  return (path) => {
    if (!known.has(path)) known.set(path, find(path));
    return known.get(path);
  };
}

/** The ways to ask for another method than the one on the wire. */
export const OVERRIDES = {
  'x-http-method-override': ({ headers }) => headers['x-http-method-override'],
  'x-http-method': ({ headers }) => headers['x-http-method'],
  'x-method-override': ({ headers }) => headers['x-method-override'],
  _method: ({ values }) => values._method,
};

export const overrideIn = (call) => Object.keys(OVERRIDES).find((name) => OVERRIDES[name](call));

/** Sets `call.operation`, unless the router, the version or the method leads nowhere. */
export function route(world, call) {
  const { traits } = world;
  const found = world.routers[call.to](call.path);
  const isUnderstood = found.oddities.every((oddity) => ROUTERS[traits.router]?.includes(oddity));
  call.oddities = found.oddities;
  call.major = found.major;
  Object.assign(call.values, found.values);
  call.atPath = isUnderstood && (!found.major || traits.older) ? found.operations : [];
  const obeys = traits.overrides === 'onAnyMethod' || (traits.overrides && call.method === 'POST');
  call.override = obeys ? overrideIn(call) : undefined;
  const method = call.override ? OVERRIDES[call.override](call).toUpperCase() : call.method;
  call.operation = call.atPath.find((operation) => operation.method === (method === 'HEAD' ? 'GET' : method));
}
