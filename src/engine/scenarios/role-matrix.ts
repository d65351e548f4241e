import { obstacleIn } from '../answers/obstacles.ts';
import { wireStatus } from '../answers/status.ts';
import { aboutRole } from '../controls/backend-refusal.ts';
import { checkRefusal } from '../controls/refusal.ts';
import { checkedToken, doubtAboutToken } from '../controls/tokens.ts';
import { judgeAllowed } from '../controls/valid-call.ts';
import { atGateway } from '../draft.ts';
import { opensAlone, roleIdentity } from '../identity/token-rules.ts';
import { doubted, pass, skipped } from '../judgement.ts';
import type { ApiMetadata } from '../metadata.ts';
import { OWN_REQUEST } from '../probe.ts';
import { aim } from '../records/aim.ts';
import { perform } from '../records/writing.ts';
import { OWASP, type Scenario } from './scenario.ts';

/** A column of the role matrix. A role is let in only where it is enough by itself, and either layer may refuse it. */
function roleScenario(role: string): Scenario {
  const caller = atGateway(roleIdentity(role));
  const token = { optional: true, holds: { role } } as const;
  const scenario: Scenario = {
    id: `role:${role}`,
    title: `Role ${role} only`,
    proves: 'A token with this one role is served where the operation lists the role, and refused elsewhere.',
    consequence: 'A role can do more, or less, than it should.',
    owasp: OWASP.functionLevel,
    cwe: 'CWE-863',
    subject: `a token with only ${role}`,
    layer: 'backend',
    remedy: 'Check which roles the backend requires for this operation, and that gatefive was told the same ones.',
    tests: 'role',
    needs: `The identity ${caller.identity}`,
    uses: 'roles',
    caller,
    control: 'a valid call is let in, and an id that names nothing is refused too',
    expect: ({ roles }) => (!roles ? 'unknown' : opensAlone(role, roles) ? 'success' : [403]),
    async run(probe) {
      const { expect } = probe.check;
      const mustBeRefused =
        Array.isArray(expect) && expect.some((status) => status >= 400) && !opensAlone(role, probe.operation.roles);
      if (mustBeRefused) {
        return checkRefusal(probe, {
          ...scenario,
          token,
          usesOwnRecords: true,
          confirm: async (_, call, { subject }, checked) =>
            doubted(
              await aboutRole(probe, call, pass(`The API refused ${subject} (${wireStatus(call.answer)}).`)),
              await doubtAboutToken(probe, call, checked),
            ),
        });
      }
      const { unconfirmed } = await checkedToken(probe, caller, token);
      const call = await perform(
        probe,
        await aim(probe, { caller, standing: 'allowed', actor: caller.identity }),
        OWN_REQUEST,
      );
      if (expect !== 'unknown') return doubted(await judgeAllowed(probe, call, scenario, expect), ...unconfirmed);
      const reason = `It got ${call.answer.status}. The operation's roles are not known: list them in the config to have this judged.`;
      return obstacleIn(call.answer, 'gateway', probe.api.vendor) ?? skipped('lacking', reason);
    },
  };
  return scenario;
}

export default ({ roles }: Pick<ApiMetadata, 'roles'>): Scenario[] => (roles.matrix ?? []).map(roleScenario);
