import { confirmDirectRefused } from '../controls/backend-refusal.ts';
import { canCallDirectly, direct } from '../controls/controls.ts';
import { confirmGatewayRefused } from '../controls/gateway-refusal.ts';
import { GATEWAY_AGAIN, hasOneAddress } from '../controls/in-the-way.ts';
import { checkRefusal } from '../controls/refusal.ts';
import { doubtAboutToken, lacking } from '../controls/tokens.ts';
import { type Caller, VALID } from '../draft.ts';
import type { TokenRule } from '../identity/token-rules.ts';
import { doubted, skip } from '../judgement.ts';
import { hasSubscriptionKey } from '../wire/compose.ts';
import type { Scenario } from './scenario.ts';

// The two kinds of scenario that are only data: a caller whom the gateway must refuse, and one whom the backend must.

type Data = Omit<Scenario, 'caller' | 'layer' | 'expect' | 'control' | 'run'> & {
  caller: Partial<Caller>;
  token?: TokenRule;
};

export function refusedByGateway({ token, ...data }: Data): Scenario {
  const caller: Caller = { target: 'gateway', credential: 'right', identity: VALID, ...data.caller };
  const isAboutRoles = token?.holds === 'no-role';
  const scenario = { ...data, caller, layer: 'gateway' } as const;
  return {
    ...scenario,
    expect: [401],
    control: 'a valid call is let in, and the backend, called directly, answers this one otherwise',
    run(probe) {
      if (caller.credential !== 'right' && !hasSubscriptionKey(probe.api, probe.host))
        skip('excused', "The config's gateway.vendor has no subscription key, and subscription_key is not set.");
      return checkRefusal(probe, {
        ...scenario,
        token,
        prepare: async (_, draft, checked) => [
          await direct(probe, draft),
          isAboutRoles && (await doubtAboutToken(probe, { draft }, checked)),
        ],
        confirm: async (_, call, subject, checked) =>
          doubted(
            await confirmGatewayRefused(probe, call, subject),
            isAboutRoles && (await doubtAboutToken(probe, call, checked)),
          ),
      });
    },
  };
}

export function refusedByBackend(data: Data): Scenario {
  const caller: Caller = { target: 'backend', credential: 'right', identity: VALID, ...data.caller };
  const scenario = { ...data, caller, layer: 'backend' } as const;
  return {
    ...scenario,
    expect: [401, 403],
    control: 'the same call with the right credential and token is let in',
    async run(probe) {
      if (caller.credential === 'right' && !canCallDirectly(probe))
        lacking(
          probe,
          "this needs the backend's right credential",
          'Set backend_url, and backend_key or, in "gatefive run", backend_certificate.',
        );
      if (hasOneAddress(probe)) return GATEWAY_AGAIN;
      return checkRefusal(probe, {
        ...scenario,
        confirm: (_, call, subject) => confirmDirectRefused(probe, call, subject),
      });
    },
  };
}
