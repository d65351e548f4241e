import type { CheckResult } from '../engine/judgement.ts';
import { keptOf, type SeenResponse } from '../result/kept.ts';
import type { Control, Exchange, Fix, Header, ReceivedResponse, Result } from '../result/result.ts';
import type { FieldNames } from '../result/shape.ts';
import type { Secrets } from './secrets.ts';

/** How much of a text a report keeps. A pass needs less evidence, and there are many more of them. */
const KEPT = { pass: 500, other: 4000 };

type Mask = (text: string) => string;

type Seen<Call> = Call & { response?: SeenResponse };

/** A result as the engine gives it, with whole responses. */
export type SeenResult = CheckResult & { exchange?: Seen<Exchange>; controls?: Seen<Control>[] };

/** Results as they may be shown: secrets masked, data left out, long texts cut, and curl commands added. */
export function redact(judged: SeenResult[], secrets: Secrets, names: FieldNames): Result[] {
  for (const result of judged) for (const call of callsOf(result)) secrets.addCookies(call);
  return judged.map(({ refused, exchange, controls, fix, ...result }): Result => {
    const limit = KEPT[result.verdict === 'pass' ? 'pass' : 'other'];
    const mask: Mask = (text) => secrets.mask(text, limit);
    const shown = ({ request, response }: Seen<Exchange>, isRefusal = false): Exchange => {
      const masked = response && maskedResponse(keptOf(response, { names, mask, refused: isRefusal }), mask);
      const headers = maskedHeaders(request.headers, mask);
      const body = request.body && mask(request.body);
      return { request: { method: request.method, url: mask(request.url), headers, body }, response: masked };
    };
    const isFinding = result.verdict === 'fail' || result.verdict === 'inconclusive';
    return {
      ...result,
      fix: fix && safeFix(fix, secrets),
      exchange: exchange && shown(exchange, refused),
      controls: controls?.map((control) => ({
        purpose: control.purpose,
        ...shown(control),
        curl: isFinding ? secrets.curl(control.request) : undefined,
      })),
      curl: exchange && secrets.curl(exchange.request),
    };
  });
}

/** A response may echo a cookie that only a later one sets, so the responses are masked again at the end of a run. */
export function maskLateCookies(results: Result[], secrets: Secrets): void {
  if (!secrets.hasCookies) return;
  for (const result of results) {
    for (const call of callsOf(result)) call.response &&= maskedResponse(call.response, (text) => secrets.mask(text));
  }
}

function callsOf({ exchange, controls = [] }: Pick<Result, 'exchange' | 'controls'>): Exchange[] {
  return exchange ? [exchange, ...controls] : controls;
}

function maskedResponse({ status, statusText, headers, body }: ReceivedResponse, mask: Mask): ReceivedResponse {
  return { status, statusText: mask(statusText), headers: maskedHeaders(headers, mask), body: mask(body) };
}

function maskedHeaders(headers: Header[], mask: Mask): Header[] {
  return headers.map(([name, value]) => [mask(name), /^set-cookie2?$/i.test(name) ? '[cookie]' : mask(value)]);
}

/** A setting may be taken from a response. One that holds a secret is not offered. */
function safeFix(fix: Fix, secrets: Secrets): Fix | undefined {
  const value = fix.kind === 'setting' ? JSON.stringify(fix.value) : '';
  return secrets.mask(value) === value ? fix : undefined;
}
