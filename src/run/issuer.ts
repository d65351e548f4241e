import { setTimeout as sleep } from 'node:timers/promises';
import { outlastThrottling } from '../engine/calls/send.ts';
import { type Answer, type Lookup, noAnswer } from '../engine/host.ts';
import { explainTransportError } from '../engine/judge/transport.ts';
import { type Grant, IDENTITY_VARIABLES, readGrant, tokenRequest } from '../engine/prepare/grants.ts';
import { base64 } from '../hosts/direct/host.ts';
import type { SentRequest } from '../result/result.ts';
import { certificateAssertion } from './assertion.ts';
import { federatedAssertion } from './federation.ts';

/** One identity's token, which is renewed for as long as the session lasts. */
export interface HeldToken {
  /** The last grant that gave a token, or else why none did. */
  grant: Grant;
  /** The tokens and assertions that it has had, by what they are. */
  secrets: [kind: string, value: string][];
  onRenewal: Set<() => void>;
}

/** After a failed renewal the old token serves while it lasts, and the engine notices when it does not. */
const RETRY_AFTER = 10_000;

/** Asks for each identity's token once, however many workers and APIs use it, and renews it before it expires. */
export class Issuer {
  readonly #held = new Map<string, Promise<HeldToken>>();
  readonly #send: (request: SentRequest) => Promise<Answer>;
  readonly #signal: AbortSignal;

  /** The signal ends the renewals. */
  constructor(send: (request: SentRequest) => Promise<Answer>, signal: AbortSignal) {
    this.#send = send;
    this.#signal = signal;
  }

  tokenOf(identity: string, get: Lookup): Promise<HeldToken> {
    const shared = ['token_url', 'token_scope', 'token_parameters', 'token_auth', 'assertion_audience'];
    const key = JSON.stringify([
      identity,
      ...[...shared, ...IDENTITY_VARIABLES.map((name) => `${identity}_${name}`)].map(get),
    ]);
    const held = this.#held.get(key) ?? this.#first(identity, get);
    this.#held.set(key, held);
    return held;
  }

  async #first(identity: string, get: Lookup): Promise<HeldToken> {
    const secrets: HeldToken['secrets'] = [];
    const held = { grant: await this.#ask(identity, get, secrets), secrets, onRenewal: new Set<() => void>() };
    this.#keepFresh(identity, get, held).catch(() => {});
    return held;
  }

  async #keepFresh(identity: string, get: Lookup, held: HeldToken): Promise<void> {
    let latest: Grant | undefined = held.grant;
    while ('token' in held.grant) {
      const wait = latest && 'token' in latest ? latest.renewAt - Date.now() : RETRY_AFTER;
      await sleep(Math.min(wait, 2 ** 30), undefined, { signal: this.#signal });
      latest = await this.#ask(identity, get, held.secrets, held.grant).catch(() => undefined);
      if (latest && 'token' in latest) held.grant = latest;
      for (const listener of held.onRenewal) listener();
    }
  }

  async #ask(identity: string, get: Lookup, secrets: HeldToken['secrets'], earlier?: Grant): Promise<Grant> {
    const answered = async (request: SentRequest): Promise<Answer | undefined> => {
      const answer = await this.#send(request);
      return answer.status === 0 ? undefined : answer;
    };
    // An assertion lives only minutes, so each request has a new one.
    const requestNow = async (): Promise<ReturnType<typeof tokenRequest>> => {
      const assertion =
        (await certificateAssertion(identity, get)) ?? (await federatedAssertion(identity, get, answered));
      if (assertion) secrets.push(['client_assertion', assertion]);
      const variable: Lookup = (name) => (name === `${identity}_client_assertion` && assertion) || get(name);
      return tokenRequest(identity, { variable, base64 }, earlier);
    };
    const request = await requestNow();
    if ('missing' in request)
      return { problem: `The environment lacks ${request.missing}.`, remedy: 'Set it, and run again.' };
    const answer = await outlastThrottling(await this.#send(request), Date.now, async (wait) => {
      await sleep(wait, undefined, { signal: this.#signal }).catch(() => {});
      return this.#signal.aborted ? noAnswer() : this.#send((await requestNow()) as SentRequest);
    });
    const grant = readGrant(identity, answer, { now: Date.now, base64 }, earlier);
    if ('problem' in grant)
      return answer.error ? { ...grant, remedy: `${explainTransportError(answer.error)} ${grant.remedy}` } : grant;
    secrets.push(['token', grant.token], ['refresh_token', grant.refreshToken ?? '']);
    return grant;
  }
}
