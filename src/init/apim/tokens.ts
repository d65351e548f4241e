import type { Config, OperationConfig } from '../../config/schema.ts';
import type { Operation } from '../../description/api.ts';
import { isPentestRole } from '../../engine/identity/claims.ts';
import { catalogue } from '../../plan/catalogue.ts';
import { distinct } from '../../text/lists.ts';
import { roleClaimOf } from './claims.ts';
import { LOOSE_TEXT } from './directives.ts';
import { isAnswer, isTokenCheck } from './element.ts';
import { messageOf } from './message.ts';
import type { Notes } from './notes.ts';
import { isGuarded, type PolicyChain, type Step } from './steps.ts';
import { readTokenCheck, type TokenCheck } from './token-check.ts';

interface TokenSettings extends Pick<Config, 'roles' | 'expect'> {
  message?: string;
  operations: Map<Operation, Pick<OperationConfig, 'roles' | 'expect'>>;
}

/** The scenarios that the gateway's token check refuses. */
const TOKEN_SCENARIOS = catalogue()
  .filter(({ layer, caller, expect }) => layer === 'gateway' && caller.credential === 'right' && Array.isArray(expect))
  .map(({ id }) => id);

export function tokenSettings(chains: PolicyChain[], path: string, notes: Notes): TokenSettings {
  const claim = roleClaimOf(chains.flatMap(({ steps }) => steps.map(({ element }) => element).filter(isTokenCheck)));
  const guards = chains.map((chain) => {
    const all = chain.steps
      .filter(({ element }) => isTokenCheck(element))
      .map((step) => readTokenCheck(step, claim, notes));
    noteGaps(chain, all, path, notes);
    const checks = all.filter(({ condition }) => !condition);
    const doubtful = all.filter(({ condition }) => condition);
    return { operation: chain.operation, checks, refusing: [...refusers(checks), ...doubtful] };
  });
  const roles = distinct(guards.flatMap(({ checks }) => checks.flatMap((check) => check.roles?.names ?? [])));
  const accepted = roles.filter((role) => !isPentestRole(role, undefined));
  const pentest = roles.filter((role) => !accepted.includes(role));

  const expectations = guards.filter(({ checks }) => checks.length > 0).map(({ checks }) => expectationsOf(checks));
  const shared = distinct(expectations.map((expect) => JSON.stringify(expect))).length === 1;
  const refusing = chains.some(({ steps }) => isGuarded(steps)) ? guards.flatMap((guard) => guard.refusing) : [];
  return {
    message: messageOf(refusing, chains, notes),
    roles: {
      accepted,
      pentest: pentest.length === 1 ? pentest[0] : undefined,
      claim: claim?.toLowerCase() === 'roles' ? undefined : claim,
    },
    expect: shared ? expectations[0] : undefined,
    operations: new Map(
      guards.map(({ operation, checks }) => [
        operation,
        { roles: narrowed(accepted, checks, operation, notes), expect: shared ? undefined : expectationsOf(checks) },
      ]),
    ),
  };
}

/** Says where a call may get past the token checks, or past their test of its role or audience. */
function noteGaps(
  { operation, steps, withoutProduct }: PolicyChain,
  checks: TokenCheck[],
  path: string,
  notes: Notes,
): void {
  const guarded = isGuarded(steps);
  for (const { place, condition, roles } of checks) {
    if (!condition) continue;
    const lists = roles?.names.length ? ` It lists ${roles.names.join(', ')}.` : '';
    const remedy = guarded ? 'Set the roles that it asks for.' : 'Check that no call escapes it, and set roles.';
    notes.leaveOpen('conditional-token-check', place, `This token check depends on ${condition}. ${remedy}${lists}`);
  }
  const isUnread = ({ element }: Step): boolean => element.name === 'include-fragment' || element.name === LOOSE_TEXT;
  const [first] = checks;
  if (!first || !guarded) {
    // A statement that answers in place of the check has its own warning.
    if (steps.some(({ element, condition }) => isAnswer(element) && !condition)) return;
    const isDoubtful = first || steps.some(isUnread);
    const warning = isDoubtful ? 'No token check is certain to run.' : 'There is no token check in these policies.';
    const remedy = 'Add validate-jwt, or give the folder that has it.';
    notes.warn(
      isDoubtful ? 'uncertain-token-check' : 'no-token-check',
      first?.place ?? path,
      `${warning} ${remedy}`,
      operation,
    );
    return;
  }
  const isProducts = ({ place }: TokenCheck): boolean => !withoutProduct.some(({ element }) => element.place === place);
  const withRoles = checks.filter(({ roles }) => roles);
  const skipped = isGuarded(withoutProduct) ? withRoles.every(isProducts) && withRoles[0] : checks.find(isProducts);
  if (skipped) {
    const what = isGuarded(withoutProduct) ? 'the roles' : 'the token';
    const effect = 'API-scoped, all-APIs and all-access subscriptions skip product policies';
    notes.warn(
      'check-only-in-product',
      skipped.place,
      `Only a product's policy checks ${what}. ${effect}: move the check to the API.`,
    );
  }
  if (steps.some(isUnread)) return;
  if (withRoles.length === 0) {
    const remedy = 'Add the roles claim, with the pentest role among its values.';
    notes.warn('no-role-required', first.place, `No role is required by the token check. ${remedy}`);
  }
  if (!checks.some(({ checksAudience }) => checksAudience)) {
    notes.warn('no-audience', first.place, 'The audience is not checked. Add <audiences>.');
  }
}

/** The check that refuses a broken token, and the one that refuses a sound token with no role. */
function refusers(checks: TokenCheck[]): TokenCheck[] {
  return checks.slice(0, 1).flatMap((first) => [first, checks.find(({ roles }) => roles) ?? first]);
}

function expectationsOf(checks: TokenCheck[]): Record<string, number> {
  const [broken, roleless] = refusers(checks);
  const statuses = TOKEN_SCENARIOS.map((id) => [id, (id === 'no-role' ? roleless : broken)?.status ?? 401] as const);
  return Object.fromEntries(statuses.filter(([, status]) => status !== 401));
}

/** The roles that pass all of an operation's checks, if they are fewer than the API's. */
function narrowed(accepted: string[], checks: TokenCheck[], operation: Operation, notes: Notes): string[] | undefined {
  const lists = checks.flatMap(({ roles }) => roles ?? []);
  if (lists.some(({ anyOne }) => !anyOne)) return undefined;
  const passing = accepted.filter((role) => lists.every(({ names, complete }) => !complete || names.includes(role)));
  const last = checks.findLast(({ roles }) => roles);
  if (last && passing.length === 0 && accepted.length > 0) {
    const notice = 'No single role passes every token check. The valid token needs a role from each of them.';
    notes.leaveOpen('no-common-role', last.place, notice, operation);
  }
  return passing.length < accepted.length ? passing : undefined;
}
