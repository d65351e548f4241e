import { isAlike } from '../answers/comparison.ts';
import { isRefusal } from '../answers/status.ts';
import { passesThrough } from '../answers/wording.ts';
import { type Call, type Caller, VALID } from '../draft.ts';
import type { Claims } from '../identity/claims.ts';
import { isConfigured } from '../identity/grants.ts';
import {
  authorisedIdentity,
  type Identity,
  identityFor,
  identityOf,
  isSignedJwt,
  refuseFlawed,
} from '../identity/identities.ts';
import { flawOf, rolesOfEveryone, type TokenRule } from '../identity/token-rules.ts';
import { notSent, skip, unlessHalted } from '../judgement.ts';
import type { Probe } from '../probe.ts';
import { atBackend, canCallDirectly, control, direct, fromBackend, repeated, validDirect } from './controls.ts';

// Is a scenario's token what it claims to be? A refusal of one that is wrong in two ways proves nothing.

export interface CheckedToken {
  identity?: Identity;
  /** What could not be checked of it. */
  unconfirmed: string[];
  /** It shares a role with the valid token that was taken to give no access. */
  sharesRole?: true;
}

/** Skips a scenario that lacks something. One that the user asked for by name is inconclusive. */
export function lacking({ check, host }: Probe, what: string, remedy: string, cause = `lacking:${what}`): never {
  if (check.named || host.settings.scenarios?.includes(check.scenario)) notSent(cause, what, remedy);
  return skip('lacking', `${what.replace(/^./, (first) => first.toUpperCase())}. ${remedy}`);
}

/** The caller's token, once its claims show that it differs from a valid one in just the intended way. */
export async function checkedToken(probe: Probe, caller: Caller, rule: TokenRule = {}): Promise<CheckedToken> {
  const { host, api, operation } = probe;
  const name = caller.identity;
  if (rule.optional && !isConfigured(name, host.variable)) {
    const means = api.login ? `${name}_username and ${name}_password` : `${name}_client_id and ${name}_client_secret`;
    lacking(probe, `the identity ${name} is not configured`, `Set ${name}_token, or ${means}.`);
  }
  const identity = await identityFor(probe, caller, operation);
  if (identity && caller.tamper && caller.tamper !== 'scheme' && !isSignedJwt(identity.token))
    lacking(probe, 'the valid token is not a signed JWT', 'This scenario needs one.', 'opaque-token');
  if (!identity || name === VALID) return { identity, unconfirmed: [] };

  const valid = (await unlessHalted(() => authorisedIdentity(probe, operation)))?.claims;
  const { claims } = identity;
  const doubts = (doubt: string | false): string[] => (doubt && rule.holds !== 'any' ? [doubt] : []);
  if (!claims) {
    if (valid && rule.holds !== 'any')
      refuseFlawed(identity, {
        flaw: 'is not a JWT, while the valid one is',
        remedy: 'Supply a token from the same issuer.',
      });
    return { identity, unconfirmed: doubts(`The ${name} token is opaque, so its claims were not checked. Use a JWT.`) };
  }
  const standard = { roles: api.roles, endpoint: operation, now: host.now(), valid };
  const unconfirmed = doubts(
    !valid && `The ${name} token was not compared with a valid one. Supply the valid identity.`,
  );
  // Some APIs keep the roles in their database, so a token says no more of them than an opaque one does.
  if (rule.holds === 'pentest-role' && valid?.roles.length === 0 && claims.roles.length === 0 && !api.roles.claims) {
    refuseFlawed(identity, flawOf({ ...rule, holds: 'any' }, claims, standard));
    const doubt = `Neither the ${name} token nor the valid one shows a role. If they hold roles, name the claim in the config's roles.claim.`;
    return { identity, unconfirmed: [doubt] };
  }
  if (!flawOf(rule, claims, standard)) return { identity, unconfirmed };
  const everyones = valid && rolesOfEveryone(valid, [claims, ...(await claimsOfUnauthorised(probe))]);
  refuseFlawed(identity, flawOf(rule, claims, { ...standard, everyones }));
  return { identity, unconfirmed, sharesRole: true };
}

/** The claims of the identities that must have no access. */
async function claimsOfUnauthorised(probe: Probe): Promise<Claims[]> {
  const all: Claims[] = [];
  for (const name of ['no_role', 'pentest']) {
    const claims = (await unlessHalted(() => identityOf(probe, name)))?.claims;
    if (claims) all.push(claims);
  }
  return all;
}

/**
 * A token that was cut short, or signed with an old key, is refused whatever its roles. Gives the doubt, unless the
 * backend answers the token otherwise than a forgery. Once it has, the token is good for the whole run.
 */
export async function doubtAboutToken(
  probe: Probe,
  { draft }: Pick<Call, 'draft'>,
  { identity }: CheckedToken,
): Promise<string | undefined> {
  const { goodTokens } = probe.host.state;
  if (!identity?.claims || goodTokens.has(identity.token)) return undefined;
  const doubt = `The refusal may be about the ${identity.name} token's signature, and not its roles:`;
  const valid = await unlessHalted(() => authorisedIdentity(probe, probe.operation));
  const [[header, , signature], [validHeader, , validSignature]] = [
    identity.token.split('.'),
    valid?.token.split('.') ?? [],
  ];
  if (header === validHeader && signature?.length !== validSignature?.length)
    return `${doubt} that is not as long as the valid token's. Check that the token is whole.`;
  const genuine = canCallDirectly(probe) ? fromBackend(await direct(probe, draft))?.answer : undefined;
  // A backend that refuses a valid call too, such as for its own key, says nothing of this token.
  const allowed = genuine && isRefusal(genuine) ? await validDirect(probe, draft) : undefined;
  if (!genuine || (allowed && isRefusal(allowed.answer))) return undefined;
  const forger = { ...atBackend(probe, identity.name), tamper: 'signature' } as const;
  const forged = isRefusal(genuine)
    ? (
        await control(probe, 'check', 'The same token with a forged signature, straight to the backend', () =>
          repeated(probe, draft, forger, 'control'),
        )
      )?.answer
    : undefined;
  const isSame =
    forged?.status === genuine.status &&
    (isAlike(forged, genuine) ||
      (passesThrough(forged.body, genuine.body) && passesThrough(genuine.body, forged.body)));
  if (isSame)
    return `${doubt} the backend answers it as it does a forgery. Check that the token is whole and newly signed, and have the backend answer 401 to a forgery and 403 to a missing role.`;
  if (forged || !isRefusal(genuine)) goodTokens.add(identity.token);
  return undefined;
}

/** Whether the gateway may answer a token as it does a forgery, while nothing has shown the token to be good. */
export async function isTakenForForgery(probe: Probe, { draft, answer }: Call): Promise<boolean> {
  const { token } = await identityOf(probe, draft.caller.identity);
  if (probe.host.state.goodTokens.has(token) || !isSignedJwt(token)) return false;
  const forged = await control(probe, 'check', 'The same token with a forged signature', () =>
    repeated(probe, draft, { ...draft.caller, tamper: 'signature' }, 'control'),
  );
  return forged === undefined || isAlike(forged.answer, answer);
}
