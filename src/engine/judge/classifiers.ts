import { headerOf } from '../../result/headers.ts';
import { asObject, tryJson } from '../../text/json.ts';
import type { Answer } from '../host.ts';
import { inconclusive, type Judgement } from '../judgement.ts';
import type { OperationMetadata, Target } from '../metadata.ts';
import type { Observation } from '../state.ts';
import { PLATFORM_REFUSALS } from '../vendors/platforms.ts';
import type { Vendor } from '../vendors/vendor.ts';
import { VENDORS, type VendorName } from '../vendors/vendors.ts';

// What one answer is, taken by itself.

export function isSuccess({ status }: Answer): boolean {
  return status >= 200 && status < 300;
}

export function isRedirect({ status }: Answer): boolean {
  return status >= 300 && status < 400;
}

export function isRefusal({ status }: Answer): boolean {
  return status === 401 || status === 403;
}

export function isNotFound({ status }: Answer): boolean {
  return status === 404 || status === 410;
}

/** The statuses with which a body that cannot be parsed is turned away. */
export function rejectsBody({ status }: Answer): boolean {
  return status === 400 || status === 415 || status === 422;
}

/** Whether the status is one that an API gives once it has looked at the request itself. */
export function rejectsRequest({ status }: Answer): boolean {
  return [400, 406, 409, 410, 412, 413, 415, 422, 428].includes(status);
}

/** A 2xx, or a redirect that the operation documents. */
export function isServed(answer: Answer, { redirects }: Pick<OperationMetadata, 'redirects'>): boolean {
  return isSuccess(answer) || (redirects?.includes(answer.status) ?? false);
}

/** A 404 is past authorisation too, where the call named something that need not exist. */
export function passedAuthorisation(
  seen: Pick<Observation, 'answer' | 'guessed'> | undefined,
  operation: Pick<OperationMetadata, 'redirects'>,
): boolean {
  if (!seen) return false;
  const { answer, guessed } = seen;
  return isServed(answer, operation) || rejectsRequest(answer) || (answer.status === 404 && guessed.length > 0);
}

/** A lenient backend answers 200 with nothing, where a strict one answers 404. */
export function isEmpty({ body }: Answer): boolean {
  return /^\s*(null|\{\s*\}|\[\s*\]|"")?\s*$/.test(body);
}

/** Whether a read shows that there is nothing at its address. */
export function showsAbsence(answer: Answer): boolean {
  return isNotFound(answer) || (isSuccess(answer) && answer.status !== 204 && isEmpty(answer));
}

/** A whole web page, which an API seldom sends and a firewall or a login screen does. */
export function isPage({ body }: Answer): boolean {
  return /^\s*<(!doctype html|html)/i.test(body);
}

/** API Management's IP filter answers just this. So do some backends, so alone it is no evidence. */
export function mayBeIpFilter({ status, body }: Answer): boolean {
  const { statusCode, message, ...rest } = status === 403 ? asObject(tryJson(body)) : asObject(undefined);
  return statusCode === 403 && message === 'Forbidden' && Object.keys(rest).length === 0;
}

function textOf({ statusText, headers, body }: Answer): string {
  return [statusText, ...headers.map(([name, value]) => `${name}: ${value}`), body.slice(0, 8000)].join('\n');
}

export function hasSign(answer: Answer, sign: keyof Vendor['signs'], vendor: VendorName | undefined): boolean {
  return (vendor && VENDORS[vendor].signs[sign]?.test(textOf(answer))) ?? false;
}

/** The product in whose words an error is written, if that can be told. */
export function vendorOf(answer: Answer, signs: (keyof Vendor['signs'])[]): VendorName | undefined {
  return (Object.keys(VENDORS) as VendorName[]).find((name) => signs.some((sign) => hasSign(answer, sign, name)));
}

/** API Management's words for a bad key are its own alone, so they are known without a line in the config. */
export function refusesKey(answer: Answer, vendor: VendorName = 'apim'): boolean {
  return hasSign(answer, 'badKey', vendor);
}

/** Why an answer says nothing about the checks under test: something else answered, or nothing did. */
export function infrastructureError(answer: Answer, target: Target, vendor?: VendorName): Judgement | undefined {
  const { status } = answer;
  if (status === 0) {
    const name = target === 'gateway' ? 'base_url' : 'backend_url';
    return inconclusive('no-answer', `The ${target} did not answer.`, 'network', `Check ${name}, and that it is up.`);
  }
  if (status < 403) return undefined;
  if (status === 429) {
    return inconclusive(
      'throttled',
      'The call was still throttled (429) after waiting.',
      target,
      'Set a lower rate_limit.',
    );
  }
  if (status >= 502 && status <= 504) {
    return inconclusive('unavailable', `The backend was not available (${status}).`, 'backend', 'Check that it is up.');
  }
  if (status === 407)
    return inconclusive('proxy', 'The proxy wants a login (407).', 'network', "Put it in the proxy's URL.");
  if (status >= 500 && target === 'gateway' && vendorOf(answer, ['ownFailure'])) return gatewayError(status);
  // Some products answer an unknown route with 403. A 404 in a product's words could be a backend's, unless it is named.
  if (
    status === 403
      ? vendorOf(answer, ['unknownRoute'])
      : target === 'gateway' && hasSign(answer, 'unknownRoute', vendor)
  ) {
    return unknownRoute(target);
  }
  if (status !== 403) return undefined;
  const text = textOf(answer);
  const found = PLATFORM_REFUSALS.find(({ sign }) => sign.test(text));
  return found && inconclusive(found.cause, found.title, found.layer, found.remedy);
}

export function gatewayError(status: number): Judgement {
  const title = `The gateway answered ${status} itself, most likely because it could not reach the backend.`;
  return inconclusive(
    'gateway-error',
    title,
    'gateway',
    "Check the gateway's log, its backend address, and that the backend is up.",
  );
}

export function unknownRoute(target: Target): Judgement {
  const remedy =
    target === 'gateway'
      ? 'Check base_url and base_path, and that the operation is deployed.'
      : "Check backend_url, and the config's backendPath or backend.rewrite.";
  const title = `The ${target} seems not to know this route, so its answer proves nothing.`;
  return inconclusive(`unknown-route:${target}`, title, target, remedy);
}

export function etagOf(answer: Answer | undefined): string | undefined {
  return answer && isSuccess(answer) ? headerOf(answer, 'etag') : undefined;
}
