import { hasField } from '../answers/comparison.ts';
import { entriesOf, parseRecords } from '../answers/ids.ts';
import { obstacleIn, refusesKey } from '../answers/obstacles.ts';
import { isEmpty, isLetIn, isServed, isSuccess, wireStatus } from '../answers/status.ts';
import { atBackend, canCallDirectly, control } from '../controls/controls.ts';
import { GATEWAY_AGAIN, hasOneAddress } from '../controls/in-the-way.ts';
import { missedRoute } from '../controls/not-refused.ts';
import { breachIn } from '../controls/refusal.ts';
import { checkedToken, lacking } from '../controls/tokens.ts';
import { atGateway, type Call, guessedNames, isHarmless, isOnOwnRecords, NOBODY, VALID } from '../draft.ts';
import { doubted, fail, inconclusive, type Judgement, pass, skip } from '../judgement.ts';
import type { ApiMetadata, OwnCheckMetadata } from '../metadata.ts';
import { OWN_REQUEST, type Probe } from '../probe.ts';
import { aim, from, howToWrite } from '../records/aim.ts';
import { watch } from '../records/watch.ts';
import { perform } from '../records/writing.ts';
import { OWASP, type Scenario } from './scenario.ts';

// A check from the config's `checks`.

function ownCheck(name: string, own: OwnCheckMetadata): Scenario {
  const { as, to, expect, absent, present } = own;
  const fields = [absent && ` without ${absent.join(', ')}`, present && ` with ${present.join(', ')}`]
    .filter(Boolean)
    .join(' and');
  const expected = `${Array.isArray(expect) ? expect.join(' or ') : '2xx'}${fields}`;
  const who = as === NOBODY ? 'no token' : `the ${as} identity`;
  const scenario: Scenario = {
    id: `check:${name}`,
    title: `Check ${name}`,
    proves: `A call to the ${to} with ${who} gets ${expected}, as the config demands.`,
    consequence: `The API does not do what the check "${name}" demands.`,
    owasp: absent ? OWASP.propertyLevel : OWASP.functionLevel,
    cwe: absent ? 'CWE-213' : 'CWE-284',
    subject: `a call with ${who}`,
    layer: 'backend',
    remedy: `Correct the API, or the config's checks.${name}.`,
    caller: { target: to, credential: 'right', identity: as },
    control: absent
      ? 'the answer holds a record in which the fields could have stood'
      : 'a refusal shows no data, and has no effect',
    expect,
    expected,
    run: (probe) => run(probe, scenario, own),
  };
  return scenario;
}

async function run(probe: Probe, scenario: Scenario, own: OwnCheckMetadata): Promise<Judgement> {
  const { operation, check } = probe;
  const { expect } = check;
  if (own.to === 'backend' && !canCallDirectly(probe))
    lacking(
      { ...probe, check: { ...check, named: true } },
      "this needs the backend's right credential",
      'Set backend_url and backend_key.',
    );
  if (own.to === 'backend' && hasOneAddress(probe)) return GATEWAY_AGAIN;
  const caller = own.to === 'backend' ? atBackend(probe, own.as) : scenario.caller;
  await checkedToken(
    probe,
    caller,
    own.as === 'expired' ? { holds: 'any', defect: 'expired' } : { holds: 'any', anyIssuer: true },
  );
  const mustBeRefused =
    Array.isArray(expect) &&
    expect.every((status) => status === 401 || status === 403 || status === 404 || status === 405);
  const standing = mustBeRefused && (own.as !== VALID || own.to === 'backend') ? 'tested' : 'allowed';
  const draft = {
    ...(await aim(probe, { caller, standing, actor: mustBeRefused ? VALID : own.as })),
    isTrial: own.as !== VALID || (Array.isArray(expect) && expect.some((status) => status >= 400)) || undefined,
  };
  if (isHarmless({ draft }) && !mustBeRefused)
    skip('unsafe', `Only a real write could be judged. ${howToWrite(probe)}`);
  const valid =
    operation.write || !mustBeRefused || own.as === VALID
      ? undefined
      : await control(probe, 'check', 'The same call with a valid key and token', () =>
          check.operation || operation.success ? from(draft, atGateway(VALID), 'allowed') : undefined,
        );
  const lookAgain = mustBeRefused ? await watch(probe, draft) : undefined;
  const call = await perform(probe, draft, OWN_REQUEST);
  const { answer } = call;
  const obstacle = obstacleIn(answer, own.to, probe.api.vendor);
  const isExpected =
    expect === 'success' ? isServed(answer, operation) : Array.isArray(expect) && expect.includes(answer.status);
  if (obstacle && !(isExpected && obstacle.finding?.cause.startsWith('unknown-route'))) return obstacle;
  if (own.to === 'gateway' && refusesKey(answer, probe.api.vendor))
    return inconclusive(
      'key-refused',
      'The gateway refused the subscription key, before it saw the token.',
      'setup',
      "Check subscription_key, and the config's gateway.keyHeader.",
    );
  const breach = mustBeRefused && breachIn(probe, call, await lookAgain?.(call), scenario);
  if (breach) return breach;
  if (!isExpected) return judgeUnexpected(probe, call, scenario);
  const isUnshown = answer.status === 404 && guessedNames(draft).length > 0;
  return doubted(
    judgeFields(call, scenario, own),
    isUnshown && 'The id names nothing, so any caller may get this 404.',
    valid && operation.success && !isLetIn(valid, operation) && 'A valid call is not let in either.',
  );
}

async function judgeUnexpected(probe: Probe, call: Call, scenario: Scenario): Promise<Judgement> {
  const { operation } = probe;
  const { subject, remedy } = scenario;
  const { answer, draft } = call;
  const status = wireStatus(answer);
  const isLost = answer.status === 404 && draft.caller.target === 'backend';
  const missed = isLost ? await missedRoute(probe, call, scenario) : undefined;
  if (missed) return missed;
  if (answer.status === 409 && draft.standing === 'allowed' && isOnOwnRecords(draft)) {
    const title = "The call got 409 for the run's new record, which may be in the wrong state for it.";
    return inconclusive('wrong-state', title, 'setup', "Add 409 to the check's expect, or leave this operation out.");
  }
  // Some backends answer 403 for what does not exist.
  const mayBeAbsent = answer.status === 404 || (answer.status === 403 && draft.standing === 'allowed');
  const isMistaken = isHarmless(call) ? isLetIn(call, operation) : mayBeAbsent && guessedNames(draft).length > 0;
  if (isSuccess(answer) || !isMistaken)
    return fail(`unexpected:${status}`, `The API answered ${subject} with ${status}.`, 'backend', remedy);
  const title = `The call got ${status} for values that may name nothing, so the check could not be judged.`;
  const how = operation.write ? howToWrite(probe) : "Give a value that exists under the check's parameters.";
  return inconclusive('guessed-id', title, 'setup', how);
}

function judgeFields(
  { answer }: Call,
  { subject, remedy }: Scenario,
  { absent = [], present = [] }: OwnCheckMetadata,
): Judgement {
  const json = parseRecords(answer.body);
  const has = (name: string): boolean => hasField(answer.body, name);
  const shown = absent.filter((name) => has(name) || (json === undefined && answer.body.includes(name)));
  if (shown.length > 0)
    return fail('field-shown', `The answer to ${subject} holds ${shown.join(', ')}.`, 'backend', remedy);
  const holdsNothing =
    json === undefined ||
    isEmpty(answer) ||
    ((entriesOf(answer.body)?.length === 0 || /"total\w*":\s*0\b/i.test(answer.body)) && !has('id'));
  const lacking = present.filter((name) => !has(name));
  if (lacking.length > 0 && holdsNothing && json !== undefined)
    return inconclusive(
      'no-record',
      `The answer to ${subject} holds no record in which to look for ${lacking.join(', ')}.`,
      'setup',
      'Give this caller a record.',
    );
  if (lacking.length > 0)
    return fail('field-lacking', `The answer to ${subject} lacks ${lacking.join(', ')}.`, 'backend', remedy);
  return doubted(
    pass(`The API answered ${subject} as the check demands (${wireStatus(answer)}).`),
    absent.length > 0 &&
      holdsNothing &&
      isSuccess(answer) &&
      `The answer holds no JSON record, so ${absent.join(', ')} could not have stood in it. Give this caller a record.`,
  );
}

export default ({ checks = {} }: Pick<ApiMetadata, 'checks'>): Scenario[] =>
  Object.entries(checks).map(([name, own]) => ownCheck(name, own));
