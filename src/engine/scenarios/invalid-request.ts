import { isLetIn, isServed } from '../answers/status.ts';
import { isListed, judgeServed, unexpected } from '../controls/served.ts';
import { judgeAllowed, validCall } from '../controls/valid-call.ts';
import { atGateway, type Call, isHarmless, VALID } from '../draft.ts';
import { fail, type Judgement, pass, skipped } from '../judgement.ts';
import type { Expectation } from '../metadata.ts';
import { OWN_REQUEST, objection, type Probe } from '../probe.ts';
import { aim, howToWrite } from '../records/aim.ts';
import { perform } from '../records/writing.ts';
import { OWASP, type Scenario } from './scenario.ts';

const invalidRequest: Scenario = {
  id: 'invalid-request',
  title: 'Invalid request',
  proves: 'The backend rejects a body in which one field breaks the schema.',
  consequence: 'Invalid input reaches the data.',
  owasp: OWASP.misconfiguration,
  cwe: 'CWE-20',
  subject: 'an invalid body',
  layer: 'backend',
  remedy: 'Check that the backend validates the body, and answers 400.',
  caller: atGateway(VALID),
  control: 'the same write with that field whole is served',
  expect: ({ documents422 }) => (documents422 ? [400, 422] : [400]),
  uses: 'invalid-body',
  appliesTo: ({ write }) => write?.invalid !== undefined,
  async run(probe) {
    const { caller } = invalidRequest;
    const best = await aim(probe, { caller, standing: 'allowed' });
    // A lenient backend stores an invalid body, so one is sent only where a valid one could be.
    const isReal = best.body === 'example' || !isHarmless({ draft: best });
    const valid = isReal
      ? ((await validCall(probe)) ?? (await perform(probe, best, 'The same write with a valid body')))
      : undefined;
    const draft = isReal
      ? {
          ...(probe.log.calls.some((call) => call.draft === best) ? await aim(probe, best) : best),
          body: 'invalid' as const,
        }
      : best;
    const rule = objection(probe, draft);
    if (rule) return skipped('unsafe', `An invalid body is not sent, since ${rule.because}.`);
    const call = await perform(probe, draft, OWN_REQUEST);
    return judgeAllowed(probe, call, invalidRequest, probe.check.expect, (...seen) => judge(valid, ...seen));
  },
};

function judge(valid: Call | undefined, probe: Probe, call: Call, _: unknown, expect: Expectation): Judgement {
  const { operation } = probe;
  const { answer, draft } = call;
  const { subject, remedy } = invalidRequest;
  const notShown = `The body was not shown to be validated. ${howToWrite(probe)}`;
  if (draft.body !== 'invalid')
    return isLetIn(call, operation)
      ? pass(`The backend answered the harmless form with ${answer.status}.`, notShown)
      : judgeServed(probe, call, invalidRequest, expect);
  if (isServed(answer, operation))
    return fail('accepted', `The backend accepted ${subject} (${answer.status}).`, 'backend', remedy);
  if (!valid || isHarmless(valid) || !isServed(valid.answer, operation))
    return isLetIn(call, operation)
      ? pass(`The backend rejected ${subject} (${answer.status}).`, `No valid write was served beside it. ${notShown}`)
      : unexpected(call, invalidRequest, remedy);
  return isListed(expect, call)
    ? pass(`The backend rejected ${subject} (${answer.status}).`)
    : unexpected(call, invalidRequest, remedy);
}

export default [invalidRequest];
