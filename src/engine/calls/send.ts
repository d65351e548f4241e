import { headerOf } from '../../result/headers.ts';
import type { Context } from '../context.ts';
import type { Answer, OutgoingRequest } from '../host.ts';

const RETRIES = 5;
/** The longest that one request waits for a rate limit to lift, in all. */
const LONGEST_WAIT = 90_000;

type Sender = Pick<Context, 'host' | 'settings'>;

/** `repeatable` says that the request changes nothing, so that it may be sent twice. */
export async function send(sender: Sender, request: OutgoingRequest, repeatable = false): Promise<Answer> {
  return settle(sender, request, await sendOnce(sender, request), repeatable);
}

/** Sends a request again where its first answer says nothing: after a reset connection, or a 429. */
export async function settle(
  sender: Sender,
  request: OutgoingRequest,
  first: Answer,
  repeatable: boolean,
): Promise<Answer> {
  // A server may close an idle connection just as the next request goes out on it.
  const wasReset = /^(ECONNRESET|EPIPE)$/.test(first.error?.code ?? '');
  const answer = wasReset && repeatable ? await sendOnce(sender, request) : first;
  return outlastThrottling(answer, sender.host.now, async (wait) => {
    await sender.host.sleep(wait);
    return sendOnce(sender, request);
  });
}

/** Repeats a request that got 429, when its Retry-After says. Gives the last answer. */
export async function outlastThrottling(
  first: Answer,
  now: () => number,
  sendAfter: (milliseconds: number) => Promise<Answer>,
): Promise<Answer> {
  let answer = first;
  let waited = 0;
  for (let retry = 0; answer.status === 429 && retry < RETRIES; retry++) {
    const after = headerOf(answer, 'retry-after') ?? '';
    const asked = /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - now();
    const wait = Number.isNaN(asked) ? 500 * 2 ** retry : Math.max(asked, 50);
    waited += wait;
    if (waited > LONGEST_WAIT) break;
    answer = await sendAfter(wait);
  }
  return answer;
}

/** Keeps to `rate_limit`. Hosts that run side by side take turns by the clock, so they need not talk. */
export async function pace({ host, settings: { rateLimit } }: Sender): Promise<void> {
  if (rateLimit === undefined) return;
  const { state, runner } = host;
  const gap = 1000 / rateLimit;
  const period = gap * (runner?.lanes ?? 1);
  const offset = gap * (runner?.lane ?? 0);
  const from = Math.max(host.now(), (state.paced ?? 0) + gap / 2);
  state.paced = Math.ceil((from - offset) / period) * period + offset;
  await host.sleep(state.paced - host.now());
}

async function sendOnce(sender: Sender, request: OutgoingRequest): Promise<Answer> {
  await pace(sender);
  return sender.host.send(request);
}
