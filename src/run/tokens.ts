import type { RunnerInfo } from '../engine/host.ts';
import { readClaims } from '../engine/prepare/claims.ts';
import { isConfigured } from '../engine/prepare/grants.ts';
import { mayCall } from '../engine/prepare/token-rules.ts';
import { bareToken, standInsFor, VALID } from '../engine/prepare/tokens.ts';
import { base64 } from '../hosts/direct/host.ts';
import { identitiesOf } from '../postman/variables.ts';
import { apiMetadata } from '../scenarios/metadata.ts';
import { distinct } from '../text/lists.ts';
import type { HeldToken, Issuer } from './issuer.ts';
import type { Scope } from './scope.ts';
import type { Secrets } from './secrets.ts';

/** The tokens of one API's run. The engine is handed them as if they were ready ones. */
export class Tokens {
  /** `<identity>_token` for each token that was fetched. */
  readonly variables: Record<string, string> = {};
  readonly problems: RunnerInfo['tokenProblems'] = {};
  /** Told when `variables` has changed. */
  onRenewal?: () => void;
  readonly #listening = new Map<HeldToken, () => void>();

  async fetch(issuer: Issuer, { plan, environment: { get } }: Scope, secrets: Secrets): Promise<void> {
    const fetchAll = (identities: string[]): Promise<unknown> =>
      Promise.all(
        identities
          .filter((identity) => isConfigured(identity, get) && !get(`${identity}_token`))
          .map(async (identity) => this.#follow(identity, await issuer.tokenOf(identity, get), secrets)),
      );
    const named = identitiesOf(plan);
    await fetchAll(named);

    // A role's identity is asked for only where it has to stand in for the valid one.
    const { roles } = apiMetadata(plan);
    const token = this.variables[`${VALID}_token`] ?? bareToken(get(`${VALID}_token`));
    const claims = token === undefined ? undefined : readClaims(token, base64.decode, roles.claims);
    const endpoints = plan.operations.flatMap(({ permissions, resources }) => {
      const used = [
        ...resources.parameters,
        resources.creates,
        resources.lists,
        ...(resources.own?.references ?? []).map(({ resource }) => resource),
      ];
      return [
        permissions,
        resources.absenceRead,
        ...used.flatMap((one) => [one?.create, one?.list, one?.read, one?.remove]),
      ];
    });
    const closed = endpoints.flatMap((endpoint) =>
      endpoint && (token === undefined || !mayCall(claims, { roles, endpoint })) ? endpoint : [],
    );
    await fetchAll(distinct(closed.flatMap(standInsFor)).filter((identity) => !named.includes(identity)));
  }

  /** Stops following the renewals. */
  release(): void {
    for (const [held, listener] of this.#listening) held.onRenewal.delete(listener);
  }

  #follow(identity: string, held: HeldToken, secrets: Secrets): void {
    const take = (): void => {
      for (const [kind, value] of held.secrets) secrets.add(`${identity}_${kind}`, value);
      if ('token' in held.grant) this.variables[`${identity}_token`] = held.grant.token;
      else this.problems[identity] = held.grant;
      this.onRenewal?.();
    };
    take();
    held.onRenewal.add(take);
    this.#listening.set(held, take);
  }
}
