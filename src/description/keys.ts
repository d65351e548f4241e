import { HTTP_NAME } from '../text/http.ts';
import { asArray, asObject, asText, type JsonObject } from '../text/json.ts';
import type { Api } from './api.ts';
import type { References } from './references.ts';

const SENDABLE = { header: HTTP_NAME, query: /^[^{}\p{Cc}]+$/u };
/** A token travels in these, or HTTP itself needs them. */
const TAKEN = /^((proxy-)?authorization|bearer|access_token|cookie|host|connection|content-\w+|transfer-encoding)$/i;

/** Where the description says that the gateway's key goes. */
export function readKeys(data: JsonObject, { tryResolve }: References, warn: (warning: string) => void): Api['keys'] {
  const declared = tryResolve(asObject(tryResolve(data.components)).securitySchemes ?? data.securityDefinitions);
  const required = asArray(data.security).flatMap((requirement) => Object.keys(asObject(requirement)));
  const schemes = Object.entries(asObject(declared))
    .flatMap(([id, reference]) => {
      const scheme = asObject(tryResolve(reference));
      const name = asText(scheme.name)?.trim() ?? '';
      const place = asText(scheme.in)?.toLowerCase();
      if (asText(scheme.type)?.toLowerCase() !== 'apikey' || TAKEN.test(name)) return [];
      if (place !== 'header' && place !== 'query') return [];
      if (SENDABLE[place].test(name)) return { name, place, rank: rankAsGatewayKey(id, name), id };
      warn(`The key's name in the security scheme "${id}" cannot be sent. Set gateway.keyHeader in the config.`);
      return [];
    })
    .sort((a, b) => b.rank - a.rank || Number(required.includes(b.id)) - Number(required.includes(a.id)));
  // A key with a name that says nothing counts only if the description has no other credential at all.
  const isAlone = Object.keys(asObject(declared)).length === 1;
  const least = schemes[0]?.rank === SUBSCRIPTION || !isAlone ? SOME_KEY : UNTELLING;
  const named = (place: string): string | undefined =>
    schemes.find((scheme) => scheme.place === place && scheme.rank >= (place === 'query' ? SOME_KEY : least))?.name;
  const keys = { header: named('header'), query: named('query') };
  return (keys.header ?? keys.query) || schemes.length === 0
    ? keys
    : { ...keys, passedOver: schemes.map(({ name }) => name) };
}

/** How much a scheme's id and name say that it is the gateway's key. */
const [SOMETHING_ELSE, UNTELLING, SOME_KEY, SUBSCRIPTION] = [-1, 0, 1, 2];

function rankAsGatewayKey(id: string, name: string): number {
  const words = `${id} ${name}`;
  if (/subscription|apim/i.test(words)) return SUBSCRIPTION;
  // The backend's own key, a user's session, or a header that acts as another user.
  const isOther =
    /function|token|bearer|jwt|[cx]srf|session|sudo|imperson|behalf|otp/i.test(words) || /^code$/i.test(name);
  if (isOther) return SOMETHING_ELSE;
  return /key|client[-_]?(id|secret)/i.test(name) || /api[-_]?key/i.test(id) ? SOME_KEY : UNTELLING;
}
