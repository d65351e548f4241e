import type { Host } from '../engine/host.ts';
import { isConfigured } from '../engine/identity/grants.ts';
import type { Grant } from '../engine/state.ts';
import type { Plan } from '../plan/plan.ts';
import { identitiesOf } from '../postman/variables.ts';
import type { Issuer } from './issuer.ts';
import type { Secrets } from './secrets.ts';

/** The tokens of one API's run. Each is known as a secret before a request carries it. */
export interface Grants {
  /** By identity: the latest. */
  held: Record<string, Grant>;
  grantOf(identity: string, spent?: string): Promise<Grant>;
  /** Signs in all the identities that the plan is sure to use, side by side. */
  fetch(): Promise<unknown>;
}

export function grantsFor(plan: Plan, host: Host, issuer: Issuer, secrets: Secrets): Grants {
  const held: Grants['held'] = {};
  const grantOf: Grants['grantOf'] = async (identity, spent) => {
    const latest = await issuer.grantOf(host, plan.metadata, identity, spent);
    for (const [kind, value] of latest.secrets) secrets.add(`${identity}_${kind}`, value);
    held[identity] = latest.grant;
    return latest.grant;
  };
  const fetch = (): Promise<unknown> => {
    const { variable } = host;
    const signsIn = (identity: string): boolean => isConfigured(identity, variable) && !variable(`${identity}_token`);
    return Promise.all(
      identitiesOf(plan)
        .filter(signsIn)
        .map((identity) => grantOf(identity)),
    );
  };
  return { held, grantOf, fetch };
}
