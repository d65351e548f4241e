import type { Answer } from '../engine/draft.ts';
import type { Host } from '../engine/host.ts';
import { IDENTITY_VARIABLES } from '../engine/identity/grants.ts';
import { signIn } from '../engine/identity/sign-in.ts';
import { orHalted } from '../engine/judgement.ts';
import type { ApiMetadata } from '../engine/metadata.ts';
import type { Grant, Session } from '../engine/state.ts';
import type { SentRequest } from '../result/result.ts';
import { certificateAssertion } from './assertion.ts';
import { federatedAssertion } from './federation.ts';

/** One identity's token, and all the secrets that it has had, by what they are. */
export interface Held {
  grant: Grant;
  secrets: [kind: string, value: string][];
}

/** After a failed renewal the old token serves while it lasts, and the engine notices when it does not. */
const RETRY_AFTER = 10_000;
const SHARED_VARIABLES = ['token_url', 'token_scope', 'token_parameters', 'token_auth', 'assertion_audience'];

/** Signs each identity in once, however many workers and APIs use it, and again when one of them finds its token spent. */
export class Issuer {
  readonly #held = new Map<string, Promise<Held>>();

  async grantOf(host: Host, api: ApiMetadata, identity: string, spent?: string): Promise<Held> {
    const variables = [...SHARED_VARIABLES, ...IDENTITY_VARIABLES.map((name) => `${identity}_${name}`)].map(
      host.variable,
    );
    const key = JSON.stringify([identity, variables, api.login && [api.login, api.token, host.variable('base_url')]]);
    const latest = this.#held.get(key);
    const held = await latest?.catch(() => undefined);
    // Another worker may have asked meanwhile.
    if (latest !== this.#held.get(key)) return this.#held.get(key) as Promise<Held>;
    if (held && !('token' in held.grant && held.grant.token === spent)) return held;
    const next = ask(host, api, identity, held);
    this.#held.set(key, next);
    return next;
  }
}

async function ask(host: Host, api: ApiMetadata, identity: string, held: Held | undefined): Promise<Held> {
  const earlier = held?.grant as Session | undefined;
  const secrets = [...(held?.secrets ?? [])];
  const answered = async (request: SentRequest): Promise<Answer | undefined> => {
    const answer = await host.send(request);
    return answer.status === 0 ? undefined : answer;
  };
  const newAssertion = async (): Promise<string | undefined> => {
    const assertion =
      (await certificateAssertion(identity, host.variable)) ??
      (await federatedAssertion(identity, host.variable, answered));
    if (assertion) secrets.push(['client_assertion', assertion]);
    return assertion;
  };
  const asked = orHalted(() => signIn(host, api, identity, earlier, newAssertion));
  // A certificate that cannot be used ends the run before it starts, and no run that is under way.
  const outcome = await (earlier
    ? asked.catch(() => ({ problem: `No new token was got for ${identity}.`, remedy: 'Run it again.' }))
    : asked);
  const grant: Grant =
    'verdict' in outcome
      ? {
          problem: outcome.finding?.title.replace(/^Not sent: (.)/, (_, first: string) => first.toUpperCase()) ?? '',
          remedy: outcome.finding?.remedy ?? '',
          fix: outcome.fix,
        }
      : outcome;
  if (!('token' in grant)) {
    const wasOnlyDue = earlier !== undefined && earlier.renewAt < host.now();
    return { grant: wasOnlyDue ? { ...earlier, renewAt: host.now() + RETRY_AFTER } : grant, secrets };
  }
  secrets.push(['token', grant.token], ['refresh_token', grant.refreshToken ?? '']);
  for (const [name, value] of grant.headers ?? []) secrets.push([name.toLowerCase().replace(/\W/g, '_'), value]);
  return { grant, secrets };
}
