// What goes wrong in mid-run. `at` is where: before the gateway's checks, behind them, or on the way back from a call
// that the backend carried out.

const page = (status, title, headers) => ({
  status,
  headers: { 'content-type': 'text/html', ...headers },
  body: `<html><body><h1>${title}</h1></body></html>`,
});

export const OUTAGES = {
  unavailable: { at: 'front', answer: () => page(503, 'Service Unavailable') },
  reset: { at: 'front', answer: () => ({ status: 0 }) },
  throttled: { at: 'front', answer: () => page(429, 'Too Many Requests', { 'retry-after': '1' }) },
  cloudflare: { at: 'front', answer: () => page(522, 'Connection timed out', { server: 'cloudflare' }) },
  // A quota, an address rule, or signing keys that cannot be fetched.
  blocked: { at: 'behind', answer: ({ gateway }) => gateway.blocked ?? gateway.ownFailure },
  backendDown: { at: 'behind', answer: ({ gateway }) => gateway.ownFailure },
  lostAnswer: { at: 'back', answer: () => ({ status: 0 }) },
  timeout: { at: 'back', answer: () => page(504, 'Gateway Time-out') },
};

/** The outage's answer, if it is at this place and has begun. One on the way back begins with a call that wrote. */
export function outageAt(place, world, call) {
  const { outage, outageAt = 1, outageFor = 1 } = world.traits;
  if (OUTAGES[outage]?.at !== place) return undefined;
  if (call.number >= outageAt && (place !== 'back' || call.effects.length > 0)) world.outageBegan ??= call.number;
  return call.number < world.outageBegan + outageFor ? OUTAGES[outage].answer(world) : undefined;
}
