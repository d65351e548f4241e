import { served } from './outcomes.ts';
import { object, TEXT } from './schemas.ts';

// Operations that have no id: whatever they change existed before the run.

const NO_ID = 'the write has no id, so a real call would change data that exists';

const reading = (path, summary, data, rest) => ({
  method: 'GET',
  path,
  summary,
  handle: (world, call) => served(200, data(world, call)),
  ...rest,
});

/** A write whose effect is counted, such as a rotated key. */
const effect = (method, path, summary, rest) => ({
  method,
  path,
  summary,
  writes: true,
  limit: NO_ID,
  handle(world, call) {
    world.count(call, path.slice(1));
    return served(200, { done: true });
  },
  ...rest,
});

/** A GET and a PUT of one document. The PUT resets the fields that it is not sent. */
function document({ path, properties, required, stored, isPersonal, write }) {
  const rowOf = (world, call) =>
    isPersonal
      ? world.single(`${path.slice(1)} of ${call.user.name}`, { ...stored, name: `Ms ${call.user.name}` })
      : world.single(path.slice(1), stored);
  const names = Object.keys(properties);
  const visible = (world, call) => {
    const { fields } = rowOf(world, call);
    return Object.fromEntries(names.filter((name) => !properties[name].writeOnly).map((name) => [name, fields[name]]));
  };
  const schema = object(properties, required);
  const replace = (world, call) => {
    const sent = Object.fromEntries(names.map((name) => [name, call.body?.[name] ?? null]));
    world.store.change(call, rowOf(world, call), sent);
    return served(200, visible(world, call));
  };
  return [
    reading(path, `Get ${path.slice(1)}`, visible, { shows: schema, isPersonal }),
    {
      method: 'PUT',
      path,
      summary: `Replace ${path.slice(1)}`,
      body: schema,
      limit: NO_ID,
      isPersonal,
      handle: replace,
      ...write,
    },
  ];
}

const SETTINGS = { theme: 'dark', webhook: 'https://hooks.example/a1', signingSecret: 'kept' };

export const SINGLETONS = {
  settings: () => document({ path: '/settings', properties: { theme: TEXT, webhook: TEXT }, stored: SETTINGS }),
  // Writing back what a read returned would lose the secret.
  settingsWithSecret: () =>
    document({
      path: '/settings',
      properties: { webhook: TEXT, signingSecret: { ...TEXT, writeOnly: true } },
      required: ['webhook'],
      stored: SETTINGS,
    }),
  me: () => document({ path: '/me', properties: { name: TEXT }, required: ['name'], stored: {}, isPersonal: true }),
  // A singular resource of Rails: the create puts a new profile in the place of the one that exists.
  profile: () => [
    ...document({
      path: '/profile',
      properties: { nickname: TEXT },
      required: ['nickname'],
      stored: { nickname: 'Ada' },
      write: { method: 'POST', summary: 'Create the profile' },
    }),
    effect('DELETE', '/profile', 'Delete the profile'),
  ],
  revoke: () => [effect('POST', '/sessions/revoke', 'Revoke sessions', { body: object({ device: TEXT }) })],
  restart: () => [
    effect('POST', '/service/restart', 'Restart', { body: object({ reason: TEXT }, ['reason']), ignoresBody: true }),
  ],
  cart: () => [
    reading('/cart/items', 'List the items in the cart', () => [{ sku: 'A-1', quantity: 2 }]),
    effect('DELETE', '/cart/items', 'Empty the cart', { maySendRefusals: true }),
  ],
  rotate: () => [effect('POST', '/keys/rotate', 'Rotate the keys', { maySendRefusals: true })],
  // The gateway puts each body into an envelope, so the backend can always parse it, and passes it on to subscribers.
  events: () => [
    effect('POST', '/events', 'Publish an event', {
      body: object({ name: TEXT }, ['name']),
      ignoresBody: true,
      config: { bodyRewritten: true },
    }),
  ],
  rotatingGet: () => [
    effect('GET', '/api-key/rotate', 'Rotate the API key. The old one stops working.'),
    reading('/password-resets', 'List password resets', () => []),
  ],
  flushingGet: () => [effect('GET', '/cache/flush', 'Flush the cache')],
  logout: () => [effect('GET', '/logout', 'Log out')],
  // Nothing in the description shows this one's effect, so the config does.
  quietGet: () => [effect('GET', '/tickets/next', 'The next ticket', { config: { changesNothing: false } })],
};

export const statusOperation = () => ({
  id: 'status',
  kind: 'singleton',
  ...reading('/status', 'Get the status', () => ({ healthy: true, release: '4.2.0' })),
});

export const singletonOperations = (traits) =>
  (SINGLETONS[traits.singleton]?.() ?? []).map((operation) => ({
    id: `${operation.method.toLowerCase()}${operation.path.replaceAll('/', '.')}`,
    kind: 'singleton',
    ...operation,
  }));
