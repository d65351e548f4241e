import { holderOf } from './world/reach.ts';
import { REAL_PHONE } from './world/resources.ts';
import { renameKeys } from './world/schemas.ts';
import { BACKEND_KEY, BACKEND_URL, backendHeaderOf, GATEWAY_URL, SUBSCRIPTION_KEY } from './world/setup.ts';
import { addressOf } from './world/store.ts';
import { csrfOf, tokenPlace, USERS } from './world/users.ts';

// A client that knows a world's insides. The simulator's own tests call with it, and the product is not involved.

/** The user's records of a resource. A catalogue's are everyone's. */
export const rowsOf = (world, resource, name) =>
  world.store.of(resource).filter((row) => resource.key === 'catalogue' || holderOf(row).name === name);

function validBody(world, schema, of, needsId) {
  const { main, child } = world.resources;
  const known = { title: 'By hand', name: 'by-hand', phone: REAL_PHONE, copies: 1, primary: false, isPrimary: false };
  if (needsId) known.id = rowsOf(world, main, of)[0].fields.id;
  const unique = { email: 'hand@example.com', code: 'HAND', externalId: USERS.colleague.id };
  const value = (inner, name) => {
    if (name === main.reference) return rowsOf(world, main, of)[0].fields.id;
    if (name === main.adopts) return [rowsOf(world, child, of)[0].fields.id];
    if (inner.items) return inner.example ?? [value(inner.items, 'item')];
    if (!inner.properties) return known[name] ?? unique[name] ?? inner.example ?? 'text';
    const names = Object.keys(inner.properties).filter((field) => inner.required?.includes(field) || field in known);
    return Object.fromEntries(names.map((field) => [field, value(inner.properties[field], field)]));
  };
  return value(schema.items ? { ...schema, example: undefined } : schema, 'body');
}

function tokenHeaders(traits, token, scheme) {
  if (!token) return {};
  const place = tokenPlace(traits);
  if (place === 'bearer') return { authorization: `${scheme} ${token}` };
  return place === 'cookie' ? { cookie: `session=${token}` } : { 'x-auth-token': token };
}

/**
 * Sends a valid call to the operation as the user `as`, on the records of the user `of`, with the further options laid
 * over it. Gives the world's record of the call.
 */
export function callByHand(world, operation, options = {}) {
  const { traits, layout, gateway, spell } = world;
  const { as = 'valid', of = as, parentOf = of, scheme = 'Bearer', to = 'gateway', respell = String } = options;
  const { token = world.issuer.tokenOf(as), key = SUBSCRIPTION_KEY, credential = BACKEND_KEY } = options;
  const user = USERS[as] ?? USERS.valid;
  const given = { locale: 'en', version: '1', tenantId: options.tenant ?? user.tenant };
  given['X-Tenant-Id'] = given.tenantId;
  for (const resource of operation.named) {
    const holder = resource === operation.resource ? of : parentOf;
    given[resource.parameter] = addressOf(rowsOf(world, resource, holder)[0]);
  }
  if (operation.kind === 'create' && operation.mayCreate) given[operation.resource.parameter] = 'by-hand';

  const inPlace = (place) => {
    const needed = [layout.scope?.parameter, ...operation.parameters].filter(
      (one) => one?.required && one.in === place,
    );
    const idOfRecord = () => rowsOf(world, operation.resource, of)[0].fields.id;
    return needed.map(({ name }) => [name, given[name] ?? (name === 'Idempotency-Key' ? 'by-hand' : idOfRecord())]);
  };
  const query = [...inPlace('query'), ...Object.entries(options.query ?? {})].map(([name, value]) => [
    spell(name),
    value,
  ]);
  const path = operation.path.replace(/\{(\w+)\}/g, (_, name) => given[name]);
  const address = to === 'gateway' ? GATEWAY_URL : BACKEND_URL;
  const base = to === 'gateway' ? layout.base : layout.backendBase;
  const headers = {
    ...tokenHeaders(traits, token, scheme),
    ...(to === 'gateway'
      ? gateway.keyHeader && { [gateway.keyHeader]: key }
      : { [backendHeaderOf(traits)]: credential }),
    ...Object.fromEntries(inPlace('header')),
    'x-csrf-token': csrfOf(user),
    'if-match': '*',
    ...options.headers,
  };
  const fields =
    operation.body &&
    renameKeys((options.edit ?? Object)(validBody(world, operation.body, of, operation.kind === 'put')), spell);
  world.answer({
    method: options.method ?? operation.method,
    url: address + respell(base + path) + (query.length > 0 ? `?${new URLSearchParams(query)}` : ''),
    headers: Object.entries(headers).map(([name, value]) => [name, String(value)]),
    body: options.text ?? (operation.isForm ? String(new URLSearchParams(fields)) : JSON.stringify(fields)),
  });
  return world.calls.at(-1);
}
