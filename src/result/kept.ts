// No list of secrets can know what an API answers, so a report keeps of a response only what is known to be safe.
import { errorBody, isStockPhrase } from './error-body.ts';
import type { Header, ReceivedResponse } from './result.ts';
import { bodyShape, type FieldNames } from './shape.ts';
import { NOT_KEPT, withoutRandom, wordsIn } from './words.ts';

/** The headers that tell how a response travelled. Any other may hold data, or a new token. */
const TRANSPORT_HEADER =
  /^(content-(type|length|encoding|language)|transfer-encoding|connection|keep-alive|date|allow|vary|age|expires|pragma|cache-control|(x-|cf-)?cache(-status)?|retry-after|(x-)?rate-?limit[\w-]*|access-control-[\w-]+|[\w-]*(request|correlation|trace)-?id)$/i;
/** The headers that tell which layer answered. */
const LAYER_HEADER =
  /^(server|via|x-powered-by|x-generator|x-aspnet-version|x-amzn-errortype|x-amz-(apigw|cf)-id|x-kong-\w+-latency|x-envoy-upstream-service-time|x-apigee-fault-(code|source)|x-ms-forbidden-ip|x-azure-ref|cf-(ray|mitigated))$/i;

/** With these a server turns a caller away, whatever the scenario. */
const REFUSALS = [401, 403, 407, 429];

export interface SeenResponse extends ReceivedResponse {
  /** Its body shows records although its status is an error, so its words may be theirs. */
  carriesData?: boolean;
}

interface Reading {
  names: FieldNames;
  /** Masks the known secrets. It comes before any cut, so that no part of one is left. */
  mask(text: string): string;
  /** The check took this answer as a refusal, as it may a 404. */
  refused?: boolean;
}

export function keptOf(response: SeenResponse, { names, mask, refused }: Reading): ReceivedResponse {
  const { status, statusText, headers, body, carriesData } = response;
  const isError = status >= 400 && !carriesData;
  const isRefusal = isError && (REFUSALS.includes(status) || (refused && status < 500));
  const words = isRefusal ? (text: string): string => wordsIn(mask(text)) : undefined;
  return {
    status,
    statusText: statusText === '' || isStockPhrase(statusText) ? statusText : (words?.(statusText) ?? NOT_KEPT),
    headers: headers.map((header) => [header[0], keptValue(header, status, mask)]),
    body: isError ? errorBody(body, { status, names, words }) : bodyShape(body, names),
  };
}

function keptValue([name, value]: Header, status: number, mask: Reading['mask']): string {
  if (TRANSPORT_HEADER.test(name) || LAYER_HEADER.test(name)) return value;
  if (/^(www|proxy)-authenticate$/i.test(name)) return withoutRandom(mask(value));
  if (status < 300 || !/^location$/i.test(name)) return NOT_KEPT;
  // A redirect may carry a signed address.
  const address = value.replace(/([?#;]).*/s, `$1${NOT_KEPT}`).replace(/\/\/[^/]*@/, '//');
  return withoutRandom(mask(address));
}
