import { fieldNames } from '../answers/comparison.ts';
import { madeValidCall } from '../controls/controls.ts';
import { NOBODY } from '../draft.ts';
import { skipped } from '../judgement.ts';
import type { Probe } from '../probe.ts';
import { refusedByBackend } from './refused.ts';
import { OWASP, type Scenario } from './scenario.ts';

const refusal = refusedByBackend({
  id: 'backend-missing-token',
  title: 'No token at the backend',
  proves: 'The backend, called directly with its right credential, refuses a call that has no token.',
  consequence: "The gateway's token check is the only one, so any way round it reaches the data.",
  owasp: OWASP.authentication,
  cwe: 'CWE-306',
  subject: 'a direct call with no token',
  remedy: 'Check that the backend requires a token on this route, and does not only check one that is present.',
  tests: 'token',
  needs: "The backend's right credential",
  skipsWhenUnsure: true,
  caller: { identity: NOBODY },
});

const backendMissingToken: Scenario = {
  ...refusal,
  async run(probe) {
    const judgement = await refusal.run(probe);
    const { cause = '', title } = judgement.finding ?? {};
    // A redirect to a sign-in page, or an error, does not show that the call is served.
    const isServed = /^(let-through|refusal-.*)$/.test(cause) || (cause === 'redirect' && judgement.letIn);
    if (judgement.verdict !== 'fail') return judgement;
    if (!isServed) return skipped('lacking', `It was neither served nor refused. ${title}`);
    return showsPublicView(probe)
      ? skipped('lacking', 'It was served less than a signed-in caller, and no record. That may be public by design.')
      : judgement;
  },
};

/** A page about the server may need no role, and tell strangers less. The backend has then looked for the token. */
function showsPublicView(probe: Probe): boolean {
  const [shown, whole] = [probe.log.own, madeValidCall(probe)].map((call) => fieldNames(call?.answer.body ?? ''));
  if (probe.operation.access !== 'signed-in' || probe.operation.write || !shown || !whole) return false;
  return (
    shown.size > 0 &&
    shown.size < whole.size &&
    ![...shown].some((name) => /(^|_)(uu)?id$|[a-z]Id$|^e-?mail$/.test(name))
  );
}

export default [backendMissingToken];
