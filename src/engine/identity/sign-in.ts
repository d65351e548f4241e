import { withOutcome } from '../answers/status.ts';
import type { Answer, OutgoingRequest } from '../draft.ts';
import type { Host } from '../host.ts';
import { notSent } from '../judgement.ts';
import type { ApiMetadata } from '../metadata.ts';
import { type Lookup, missing, requireEncryption } from '../settings.ts';
import type { Grant, Session } from '../state.ts';
import { send } from '../wire/send.ts';
import { readGrant, tokenRequest } from './grants.ts';
import { loginRequest, readLogin } from './login.ts';

/** How long to wait before each further try at an issuer that is not available. */
const WAITS = [500, 2000];

/** Whether an identity signs in at the API itself, and not at an issuer. */
export function usesLogin(identity: string, variable: Lookup): boolean {
  return variable(`${identity}_username`) !== undefined && variable(`${identity}_client_id`) === undefined;
}

/**
 * Gets a new token for an identity. The collection and `gatefive run` both do it here. `earlier` is the session that
 * it renews, and `newAssertion` makes a client assertion, since one may serve only once.
 */
export async function signIn(
  host: Host,
  api: ApiMetadata,
  identity: string,
  earlier?: Session,
  newAssertion?: () => Promise<string | undefined>,
): Promise<Grant> {
  const { login } = api;
  if (usesLogin(identity, host.variable) && login) {
    if (host.variable(`${identity}_password`) === undefined) missing(`${identity}_password`);
    const answer = await sendPatiently(host, async () => loginRequest(host, api, login, identity));
    return readLogin(host, api, login, identity, withOutcome(answer));
  }
  if (usesLogin(identity, host.variable) && api.signIn?.login) {
    const why = `${identity} has a username and no client, and the config does not say how to sign in`;
    notSent('missing:login', why, 'Add login to the config.', { kind: 'setting', path: [], value: api.signIn });
  }
  const answer = await sendPatiently(host, async () => {
    const assertion = await newAssertion?.();
    const variable: Lookup = (name) => (name === `${identity}_client_assertion` && assertion) || host.variable(name);
    const request = tokenRequest(identity, { variable, base64: host.base64 }, earlier);
    if ('missing' in request) return missing(request.missing);
    requireEncryption('token_url', request.url, host.settings);
    return request;
  });
  return readGrant(identity, answer, host, earlier);
}

/** A refusal is never repeated, so that a wrong password locks no account. An outage of a moment ends no run. */
async function sendPatiently(host: Host, newRequest: () => Promise<OutgoingRequest>): Promise<Answer> {
  let answer = await send(host, newRequest);
  for (const wait of WAITS) {
    if (!(answer.status >= 502 && answer.status <= 504) && answer.error?.code !== 'ECONNRESET') break;
    await host.sleep(wait);
    answer = await send(host, newRequest);
  }
  return answer;
}
