import { headerOf } from '../../result/headers.ts';
import type { Answer, OutgoingRequest } from '../draft.ts';
import type { Host } from '../host.ts';

const RETRIES = 5;
/** The longest that one request waits for a rate limit to lift, in all. */
const LONGEST_WAIT = 90_000;

/**
 * Sends a request, and again where its answer says nothing: after a 429, when its Retry-After says, and after a reset
 * connection if it is `repeatable`. A function makes the request anew each time.
 */
export async function send(
  host: Host,
  request: OutgoingRequest | (() => Promise<OutgoingRequest>),
  { repeatable = false, isChecksOwn = false } = {},
): Promise<Answer> {
  const sendOnce = async (): Promise<Answer> => {
    if (host.settings.rateLimit !== undefined) await pace(host, host.settings.rateLimit);
    return host.send(typeof request === 'function' ? await request() : request, isChecksOwn);
  };
  let answer = await sendOnce();
  // A server may close an idle connection just as the next request goes out on it.
  if (repeatable && /^(ECONNRESET|EPIPE|AT_ONCE)$/.test(answer.error?.code ?? '')) answer = await sendOnce();
  let waited = 0;
  for (let retry = 0; answer.status === 429 && retry < RETRIES; retry++) {
    const after = headerOf(answer, 'retry-after') ?? '';
    const asked = /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - host.now();
    const wait = Number.isNaN(asked) ? 500 * 2 ** retry : Math.max(asked, 50);
    waited += wait;
    if (waited > LONGEST_WAIT) break;
    await host.sleep(wait);
    answer = await sendOnce();
  }
  return answer;
}

/** Keeps to `rate_limit`. Hosts that run side by side take turns by the clock, so they need not talk. */
async function pace(host: Host, rateLimit: number): Promise<void> {
  const { state, runner } = host;
  const gap = 1000 / rateLimit;
  const period = gap * (runner?.lanes ?? 1);
  const offset = gap * (runner?.lane ?? 0);
  const from = Math.max(host.now(), (state.paced ?? 0) + gap / 2);
  state.paced = Math.ceil((from - offset) / period) * period + offset;
  await host.sleep(state.paced - host.now());
}
