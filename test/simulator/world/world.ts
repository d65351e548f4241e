import { plantedFault } from '../faults/faults.ts';
import { seeded } from '../random.ts';
import { backend, stepsOf } from './backend.ts';
import { FRAMEWORKS } from './frameworks.ts';
import { gateway } from './gateway.ts';
import { APIM, GATEWAYS } from './gateways.ts';
import { layoutOf, operationsOf } from './operations.ts';
import { addExistingRecords, addMeanwhile, resourcesOf } from './resources.ts';
import { newRouter, route } from './routes.ts';
import { camel, snake } from './schemas.ts';
import { BACKEND_KEY, BACKEND_URL, backendHeaderOf, GATEWAY_URL, SUBSCRIPTION_KEY } from './setup.ts';
import { newStore } from './store.ts';
import { newIssuer, START } from './users.ts';

const CALL_TIME = 20;
const MOST_CALLS = 50_000;
const NO_ANSWER = { status: 0, headers: [], body: '' };
const LAYERS = { [GATEWAY_URL]: 'gateway', [BACKEND_URL]: 'backend' };

function compare(sent, right) {
  if (!sent) return 'missing';
  return sent === right ? 'right' : 'wrong';
}

/** A request as the world's layers read it. `values` has the query's parameters, and later the path's. */
function callOf(world, { method, url, headers: pairs, body }) {
  const { traits, gateway } = world;
  // The class URL would resolve dot segments.
  const [, origin, path, search] = /^(\w+:\/\/[^/?]*)([^?]*)(.*)$/.exec(url);
  const headers = {};
  for (const [name, value] of pairs) headers[name.toLowerCase()] = value;
  const values = {};
  for (const [name, value] of search && new URLSearchParams(search)) {
    values[traits.snakeCase ? camel(name) : name] = value;
  }
  return {
    number: world.calls.length + 1,
    to: LAYERS[origin],
    method,
    url,
    path,
    search,
    headers,
    values,
    text: body ?? '',
    token: world.issuer.read(headers),
    key: gateway.keyHeader ? compare(headers[gateway.keyHeader.toLowerCase()], SUBSCRIPTION_KEY) : 'right',
    credential: compare(headers[backendHeaderOf(traits).toLowerCase()], BACKEND_KEY),
    effects: [],
  };
}

function onTheWire(call, { status, headers, body }) {
  if (status === 0) return NO_ANSWER;
  const isText = typeof body === 'string';
  const text = isText ? body : (JSON.stringify(body) ?? '');
  const type = text && { 'content-type': isText ? 'text/plain' : 'application/json' };
  const all = { ...type, 'content-length': String(text.length), ...headers };
  return { status, headers: Object.entries(all), body: call.method === 'HEAD' ? '' : text };
}

function answer(world, request) {
  if (world.calls.length === MOST_CALLS) throw new Error('The run does not end');
  const call = callOf(world, request);
  world.calls.push(call);
  world.wait(CALL_TIME);
  call.answer = NO_ANSWER;
  if (!call.to) return call.answer;
  route(world, call);
  call.answer = onTheWire(call, { gateway, backend }[call.to](world, call));
  if (call.operation) addMeanwhile(world, call);
  return call.answer;
}

/** A whole API in memory, with its truth. `seed` feeds only the random numbers that the run asks for. */
export function makeWorld(traits, seed = 0) {
  const clock = { now: START };
  const spell = traits.snakeCase ? snake : String;
  const singles = new Map();
  const world = {
    traits,
    layout: layoutOf(traits),
    resources: resourcesOf(traits),
    gateway: GATEWAYS[traits.gateway] ?? APIM,
    framework: FRAMEWORKS[traits.framework ?? 'express'],
    steps: stepsOf(traits),
    issuer: newIssuer(traits),
    store: newStore(clock, traits.lag),
    /** Cached answers, and those kept for an idempotency key. */
    memory: new Map(),
    calls: [],
    spell,
    spellPath: (path) => path.replace(/\{\w+\}/g, spell),

    answer(request) {
      try {
        return answer(world, request);
      } catch (error) {
        // The product may take this for a broken connection, which would hide a bug in the world.
        world.error ??= error;
        throw error;
      }
    },
    now: () => clock.now,
    wait(milliseconds) {
      clock.now += milliseconds;
    },
    random: seeded(seed),

    has: (resource, kind) => world.operations.some((one) => one.resource === resource && one.kind === kind),
    /** Whether the planted fault breaks this check, on this call's operation. */
    isBroken: ({ operation }, check) => world.fault?.breaks === check && world.fault.operation === operation,
    tolerates: (call, layer) =>
      world.isBroken(call, 'token') && world.fault.defect === call.token.defect && world.fault.layers.includes(layer),

    /** Data that has no id, and has always existed. */
    single(name, fields) {
      if (!singles.has(name)) singles.set(name, world.store.add(undefined, { resource: { plural: name }, fields }));
      return singles.get(name);
    },
    /** Records an effect, such as a charge or a rotated key. */
    count(call, name, options) {
      const row = world.single(name, { times: 0 });
      world.store.change(call, row, { times: row.fields.times + 1 }, options);
    },
  };
  world.operations = operationsOf(world);
  world.routers = {
    gateway: newRouter(world.operations, world.layout.base),
    backend: newRouter(world.operations, world.layout.backendBase),
  };
  world.fault = plantedFault(world);
  addExistingRecords(world);
  return world;
}
