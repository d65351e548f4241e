import { backend } from './backend.ts';
import { corsHeaders, firewall, isLogin, login, preflight, redirect, webPage } from './front.ts';
import { outageAt } from './outages.ts';
import { PENTEST } from './users.ts';

// The gateway: it checks the key and the token, and hands the call on.

const CACHE_TIME = 60_000;

function checkKey(world, call) {
  if (call.key === 'right' || call.operation?.access === 'public' || world.isBroken(call, 'key')) return undefined;
  if (call.key === 'wrong') return world.gateway.badKey;
  return world.isBroken(call, 'missingKey') ? undefined : world.gateway.noKey;
}

function checkToken(world, call) {
  const { gateway } = world;
  const { defect, user } = call.token;
  const access = call.operation?.access ?? 'roles';
  if (['public', 'key-only'].includes(access) || call.skips === 'token') return undefined;
  if (defect) return world.tolerates(call, 'gateway') ? undefined : (gateway[defect] ?? gateway.badToken);
  if (access === 'signed-in') return undefined;
  if (user.roles.includes(PENTEST) && world.isBroken(call, 'pentestPasses')) return gateway.noRole;
  return user.roles.length > 0 || world.isBroken(call, 'gatewayRole') ? undefined : gateway.noRole;
}

/** A fault lets one way of asking go round the rules on tokens, or the rule on roles, in both layers. */
function skippedRules(world, call) {
  const { fault } = world;
  const isDetour =
    (world.isBroken(call, 'spelling') && call.oddities.includes(fault.spelling)) ||
    (world.isBroken(call, 'head') && call.method === 'HEAD') ||
    (world.isBroken(call, 'override') && call.override === fault.override) ||
    (world.isBroken(call, 'olderVersion') && call.major === fault.major);
  return isDetour ? fault.skips : undefined;
}

/** Keeps the answers to reads. A sound cache keeps them for each caller, and may be emptied by any write. */
function cached(world, call, { isShared, isPurged }, ask) {
  if (call.method !== 'GET' || call.operation?.writes !== false) return ask();
  const writes = isPurged && world.store.journal.filter(({ undescribed }) => !undescribed).length;
  const key = isShared ? call.url : JSON.stringify([call.url, call.headers, writes]);
  const kept = world.memory.get(key);
  if (kept && world.now() - kept.at < CACHE_TIME) {
    const age = String(Math.floor((world.now() - kept.at) / 1000));
    return { ...kept.answer, headers: { ...kept.answer.headers, age, 'x-cache': 'HIT' } };
  }
  const answer = ask();
  if (answer.status === 200) world.memory.set(key, { answer, at: world.now() });
  return answer;
}

/** A cache that is emptied by writes would be filled again from a replica that lags, or from before a queued write. */
export function cacheOf({ cache, lag, created, removal }) {
  const isLate = lag || created === 'queued' || removal === 'queued';
  return cache === 'purged' && isLate ? undefined : cache;
}

const WRAPS = {
  adds: (body) => ({
    ...(typeof body === 'string' ? { message: body } : body),
    help: 'Ask the platform team for access.',
  }),
  nests: (body) => ({ message: 'The request could not be completed.', cause: body ?? null }),
  quotes: (body) => ({ upstream: JSON.stringify(body) ?? '' }),
};

function wrapped({ traits }, answer) {
  const wrap = WRAPS[traits.relay];
  return wrap && answer.status >= 400 ? { ...answer, body: wrap(answer.body) } : answer;
}

/** The gateway puts the backend's 401 in its own words. Only the backend's header shows where it came from. */
export const rewords = ({ traits, gateway }) => traits.relay === 'rewords' && !gateway.backendSays;

function forward(world, call) {
  const { gateway } = world;
  const answer = backend(world, call);
  const relayed =
    rewords(world) && answer.status === 401 ? { ...answer, body: gateway.badToken.body } : wrapped(world, answer);
  // A gateway that names itself in `server` would hide a backend that has no other header.
  const upstream =
    gateway.passedOn?.server && answer.headers?.server !== gateway.passedOn.server && answer.headers?.server;
  const headers = { ...answer.headers, ...gateway.passedOn, ...(upstream && { 'x-upstream-server': upstream }) };
  return outageAt('back', world, call) ?? { ...relayed, headers };
}

function checkAndForward(world, call) {
  const refusal = checkKey(world, call) ?? checkToken(world, call);
  if (refusal) return world.gateway.wrapsItsOwn ? wrapped(world, refusal) : refusal;
  const ask = () => outageAt('behind', world, call) ?? forward(world, call);
  if (world.isBroken(call, 'cacheBehindChecks')) return cached(world, call, { isShared: true }, ask);
  const cache = cacheOf(world.traits);
  return cache ? cached(world, call, { isPurged: cache === 'purged' }, ask) : ask();
}

function answerRouted(world, call) {
  const { unknownRoute } = world.traits;
  if (isLogin(world, call)) return checkKey(world, call) ?? login(world, call);
  if (!call.operation && unknownRoute === 'app') return webPage(200, '<div id="app"></div>');
  if (!call.operation && !unknownRoute) return world.gateway.unknownRoute;
  call.skips = skippedRules(world, call);
  const ask = () => checkAndForward(world, call);
  return world.isBroken(call, 'cacheBeforeChecks') ? cached(world, call, { isShared: true }, ask) : ask();
}

export function gateway(world, call) {
  const stopped = outageAt('front', world, call) ?? firewall(world, call);
  if (stopped) return stopped;
  const answer = preflight(world, call) ?? redirect(world, call) ?? answerRouted(world, call);
  const cors = corsHeaders(world, call);
  return cors ? { ...answer, headers: { ...answer.headers, ...cors } } : answer;
}
