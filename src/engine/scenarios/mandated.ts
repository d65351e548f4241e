import { aboutRole, confirmBackendRefused } from '../controls/backend-refusal.ts';
import { absent, direct, madeValidCall, readsAbsent } from '../controls/controls.ts';
import { checkRefusal } from '../controls/refusal.ts';
import { doubtAboutToken } from '../controls/tokens.ts';
import { judgeAllowed, VALID_CALL } from '../controls/valid-call.ts';
import { atGateway, VALID } from '../draft.ts';
import { doubted, inconclusive } from '../judgement.ts';
import { OWN_REQUEST } from '../probe.ts';
import { aim } from '../records/aim.ts';
import { perform } from '../records/writing.ts';
import { refusedByBackend, refusedByGateway } from './refused.ts';
import { OWASP, type Scenario } from './scenario.ts';

// The five that every operation must have, in their order.

const invalidKey = refusedByGateway({
  id: 'invalid-key',
  title: 'Invalid subscription key',
  proves: 'The gateway refuses a wrong subscription key, even with a valid token.',
  consequence: 'Callers need no subscription, so revoking a key stops nobody.',
  owasp: OWASP.authentication,
  cwe: 'CWE-287',
  subject: 'a wrong subscription key',
  remedy: 'Check that the API requires a subscription at the gateway, and is in no open product.',
  tests: 'key',
  mandated: true,
  caller: { credential: 'wrong' },
});

const noRole = refusedByGateway({
  id: 'no-role',
  title: 'No required role',
  proves: 'The gateway refuses a genuine token that has none of the required roles.',
  consequence: 'Any client of the issuer can reach the backend.',
  owasp: OWASP.functionLevel,
  cwe: 'CWE-862',
  subject: 'a token with no required role',
  remedy: "Check that the gateway's token policy requires the roles claim, and that the operation inherits it.",
  tests: 'role',
  mandated: true,
  caller: { identity: 'no_role' },
  token: { holds: 'no-role' },
});

const pentestOnly: Scenario = {
  id: 'pentest-only',
  title: 'Pentest role only',
  proves: 'A token with only the pentest role passes the gateway, and the backend refuses it.',
  consequence: "The backend's own role check is missing, or cannot be shown to work.",
  owasp: OWASP.functionLevel,
  cwe: 'CWE-863',
  subject: 'a pentest-only token',
  remedy: "Check that the backend requires the operation's role, and answers 403 without it.",
  tests: 'role',
  mandated: true,
  caller: atGateway('pentest'),
  layer: 'backend',
  expect: [403],
  control: 'a valid call is let in, and the backend, called directly, gives the same refusal',
  run: (probe) =>
    checkRefusal(probe, {
      ...pentestOnly,
      token: { holds: 'pentest-role' },
      async prepare(_, draft, token) {
        await direct(probe, draft);
        await doubtAboutToken(probe, { draft }, token);
        if (draft.path.some(({ origin }) => origin === 'made-up')) await readsAbsent(probe, draft);
        else if (await absent(probe, draft, 'same')) await absent(probe, draft, 'valid');
      },
      async confirm(_, call, subject, token) {
        const judgement = await aboutRole(probe, call, await confirmBackendRefused(probe, call, subject));
        return doubted(judgement, judgement.verdict === 'pass' && (await doubtAboutToken(probe, call, token)));
      },
    }),
};

const success: Scenario = {
  id: 'success',
  title: 'Success',
  proves: 'A valid key and a token with the right role are served, so the other refusals mean something.',
  consequence: "Authorised callers are not served as described, and the operation's refusals may prove nothing.",
  owasp: OWASP.misconfiguration,
  cwe: 'CWE-684',
  ...VALID_CALL,
  mandated: true,
  caller: atGateway(VALID),
  expect: 'success',
  control: 'none needed',
  async run(probe) {
    const { known, check, operation } = probe;
    const earlier = madeValidCall(probe);
    // A control has made this very write, and it changed data. It is not made again.
    const isDone = earlier && operation.write && (known.accepted || earlier.draft.body === 'example');
    const call = isDone
      ? earlier
      : await perform(probe, await aim(probe, { caller: success.caller, standing: 'allowed' }), OWN_REQUEST);
    const judgement = await judgeAllowed(probe, call, VALID_CALL, check.expect);
    const { status } = call.answer;
    const isUniform =
      status >= 400 && known.gatewayStatuses.length > 0 && known.gatewayStatuses.every((other) => other === status);
    if (judgement.verdict !== 'fail' || judgement.letIn === false || !isUniform) return { ...judgement, call };
    const title = `The gateway answered ${status} whatever the credentials: it refused nothing and served nothing.`;
    return inconclusive(
      'uniform-error',
      title,
      'gateway',
      "Check base_url, the operation's required parameters, and the gateway's log.",
    );
  },
};

const invalidBackendCredential = refusedByBackend({
  id: 'invalid-backend-credential',
  title: 'Invalid backend credential',
  proves: 'The backend, called directly with a valid token, refuses a wrong credential of its own.',
  consequence: 'Anyone with a token can go round the gateway and its policies.',
  owasp: OWASP.misconfiguration,
  cwe: 'CWE-288',
  subject: 'a direct call with a wrong credential',
  remedy: 'Check that the backend enforces its key, client certificate or IP allow-list on this route.',
  mandated: true,
  caller: { credential: 'wrong' },
});

export default [invalidKey, noRole, pentestOnly, success, invalidBackendCredential];
