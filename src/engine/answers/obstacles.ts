import { asObject, tryJson } from '../../text/json.ts';
import type { Answer, TransportError } from '../draft.ts';
import { inconclusive, type Judgement } from '../judgement.ts';
import type { Target, VendorName } from '../metadata.ts';
import { PLATFORM_REFUSALS } from './vendors/platforms.ts';
import type { Vendor } from './vendors/vendor.ts';
import { VENDORS } from './vendors/vendors.ts';

// The answers that say nothing about the checks under test, and the products' own words by which they are told.

type Sign = keyof Vendor['signs'];

function textOf({ statusText, headers, body }: Answer): string {
  return [statusText, ...headers.map(([name, value]) => `${name}: ${value}`), body.slice(0, 8000)].join('\n');
}

export function hasSign(answer: Answer, sign: Sign, vendor: VendorName | undefined): boolean {
  return (vendor && VENDORS[vendor].signs[sign]?.test(textOf(answer))) ?? false;
}

/** The product in whose words an answer is written, if that can be told. */
export function vendorOf(answer: Answer, signs: Sign[]): VendorName | undefined {
  const text = textOf(answer);
  return (Object.keys(VENDORS) as VendorName[]).find((name) =>
    signs.some((sign) => VENDORS[name].signs[sign]?.test(text)),
  );
}

/** API Management's words for a bad key are its own alone, so they are known without a line in the config. */
export function refusesKey(answer: Answer, vendor: VendorName = 'apim'): boolean {
  return hasSign(answer, 'badKey', vendor);
}

/** API Management's IP filter answers just this. So do some backends, so alone it is no evidence. */
export function mayBeIpFilter({ status, body }: Answer): boolean {
  const { statusCode, message, ...rest } = asObject(status === 403 ? tryJson(body) : undefined);
  return statusCode === 403 && message === 'Forbidden' && Object.keys(rest).length === 0;
}

/** The judgement of an answer that something else gave, or that nothing gave. */
export function obstacleIn(answer: Answer, target: Target, vendor?: VendorName): Judgement | undefined {
  const { status } = answer;
  if (status === 0) return silence(answer, target);
  if (status < 401) return undefined;
  if (status === 429) {
    const title = 'The call was still throttled (429) after waiting.';
    return inconclusive('throttled', title, target, 'Set a lower rate_limit.');
  }
  // 520 to 530 are Cloudflare's, for an origin that it cannot reach.
  if ((status >= 502 && status <= 504) || (status >= 520 && status <= 530))
    return inconclusive('unavailable', `The backend was not available (${status}).`, 'backend', 'Check that it is up.');
  if (status === 407)
    return inconclusive('proxy', 'The proxy wants a login (407).', 'network', "Put it in the proxy's URL.");
  if (status >= 500) return target === 'gateway' && vendorOf(answer, ['ownFailure']) ? gatewayError(status) : undefined;
  // Some products answer an unknown route with 403. A 404 in a product's words could be a backend's, unless it is named.
  const lacksRoute =
    status === 403
      ? vendorOf(answer, ['unknownRoute'])
      : target === 'gateway' && hasSign(answer, 'unknownRoute', vendor);
  if (lacksRoute) return unknownRoute(target);
  const found = PLATFORM_REFUSALS.find((refusal) => refusal.status === status && refusal.sign.test(textOf(answer)));
  return found && inconclusive(found.cause, found.title, found.layer, found.remedy);
}

function silence({ error }: Answer, target: Target): Judgement {
  const title = `The ${target} did not answer.`;
  const remedy = `Check ${target === 'gateway' ? 'base_url' : 'backend_url'}, and that it is up.`;
  if (!error || error.code === 'AT_ONCE') return inconclusive('no-answer', title, 'network', remedy);
  const [cause, explained] = [`no-answer:${error.code}`, explainTransportError(error)];
  return error.code.startsWith('PROXY')
    ? inconclusive(cause, `The proxy did not reach the ${target}.`, 'network', explained)
    : inconclusive(cause, title, 'network', `${explained} ${remedy}`);
}

export function explainTransportError({ code }: TransportError): string {
  if (/TIME_?D?_?OUT/.test(code)) return 'It timed out: see --timeout.';
  if (code === 'EPROTO') return 'TLS failed: the port may serve plain http://.';
  if (code === 'PROXY_FAILED') return 'The proxy made no connection.';
  const refusal = /^PROXY_(\d+)$/.exec(code)?.[1];
  if (refusal === '407') return "The proxy wants a login (407): put it in the proxy's URL.";
  if (refusal) return `The proxy refused to connect (${refusal}): see --proxy, HTTPS_PROXY and NO_PROXY.`;
  if (!code.startsWith('TLS') && /CERT|SIGNATURE/.test(code))
    return `Its certificate is not trusted (${code}): see --ca-file.`;
  return `The connection failed (${code}).`;
}

export function gatewayError(status: number): Judgement {
  const title = `The gateway answered ${status} itself, most likely because it could not reach the backend.`;
  const remedy = "Check the gateway's log, its backend address, and that the backend is up.";
  return inconclusive('gateway-error', title, 'gateway', remedy);
}

export function unknownRoute(target: Target): Judgement {
  const remedy =
    target === 'gateway'
      ? 'Check base_url and base_path, and that the operation is deployed.'
      : "Check backend_url, and the config's backendPath or backend.rewrite.";
  const title = `The ${target} seems not to know this route, so its answer proves nothing.`;
  return inconclusive(`unknown-route:${target}`, title, target, remedy);
}
