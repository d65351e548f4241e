import type { Json } from '../../text/json.ts';
import { send } from '../calls/send.ts';
import type { Context } from '../context.ts';
import type { Answer, OutgoingRequest } from '../host.ts';
import { isRefusal, isSuccess } from '../judge/classifiers.ts';
import { unlessHalted } from '../judgement.ts';
import type { Endpoint } from '../metadata.ts';
import { compose } from '../prepare/compose.ts';
import { fillParts, fillText, type Generated } from '../prepare/fill.ts';
import { type RequestParts, validParts } from '../prepare/forms.ts';
import { mayCall } from '../prepare/token-rules.ts';
import { authorisedBearer, bearerOf, needsToken } from '../prepare/tokens.ts';
import { entriesOf } from './ids.ts';

// The calls that find, create, read and remove test data. They go through the gateway, as a user's would.

export interface DataOptions {
  generated?: Generated;
  etag?: string;
  /** The identity's own answer is wanted, even if it is a refusal. */
  exactly?: boolean;
  /** It changes nothing. Default: for a GET. */
  repeatable?: boolean;
}

export interface DataAnswer {
  request: OutgoingRequest;
  answer: Answer;
  /** Who was answered. Absent for the authorised caller. */
  identity?: string;
}

/** Calls as the identity if it may, and else as the authorised caller. Undefined if the set-up cannot make the call. */
export async function dataCall(
  context: Context,
  endpoint: Endpoint,
  values: string[],
  identity?: string,
  options: DataOptions = {},
): Promise<DataAnswer | undefined> {
  const { host, api } = context;
  const { generated = {}, etag, exactly, repeatable = endpoint.method === 'GET' } = options;
  const callWith = async (token: string | undefined): Promise<DataAnswer> => {
    const planned = { ...validParts(endpoint, values), body: endpoint.own?.body ?? endpoint.body };
    const parts = fillParts(host, etag ? withIfMatch(planned, etag) : planned, generated);
    const path = fillText(host, endpoint.path, generated, encodeURIComponent);
    const request = compose(context, { ...endpoint, path }, parts, {
      target: 'gateway',
      credential: 'right',
      authorization: token && `Bearer ${token}`,
    });
    return { request, answer: await send(context, request, repeatable) };
  };
  return unlessHalted(async () => {
    const bearer = identity === undefined ? undefined : await bearerOf(context, identity);
    if (bearer && (exactly || endpoint.rolesAreScopes || mayCall(bearer.claims, { roles: api.roles, endpoint }))) {
      const made = await callWith(bearer.token);
      if (exactly || !isRefusal(made.answer)) return { ...made, identity };
    }
    return callWith(needsToken(endpoint) ? (await authorisedBearer(context, endpoint)).token : undefined);
  });
}

/** A list's entries, or undefined if it gave none. */
export async function listed(
  context: Context,
  list: Endpoint | undefined,
  parents: string[],
  identity?: string,
  exactly?: boolean,
): Promise<Json[] | undefined> {
  const made = list && (await dataCall(context, list, parents, identity, { exactly, repeatable: true }));
  const entries = made && isSuccess(made.answer) ? entriesOf(made.answer.body) : undefined;
  // Some generators call every filter required, and a made-up one empties the list.
  if (!list?.query || entries?.length !== 0) return entries;
  return (await listed(context, { ...list, query: undefined }, parents, identity, exactly)) ?? entries;
}

export function withIfMatch(parts: RequestParts, etag: string | undefined): RequestParts {
  if (etag === undefined || etag.includes('{{')) return parts;
  const others = parts.headers.filter(({ name }) => name.toLowerCase() !== 'if-match');
  return { ...parts, headers: [...others, { name: 'If-Match', value: etag }] };
}
