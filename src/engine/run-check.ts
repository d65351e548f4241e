import type { Exchange } from '../result/result.ts';
import { isServed, wireStatus } from './answers/status.ts';
import { type Call, isHarmless } from './draft.ts';
import type { Host } from './host.ts';
import { type CheckResult, Halt, inconclusive, type Judgement, skipped, unlessHalted } from './judgement.ts';
import type { ApiMetadata, CheckMetadata, OperationMetadata } from './metadata.ts';
import { newLog, OWN_REQUEST, type Probe, VALID_AT_GATEWAY } from './probe.ts';
import { cleanUp } from './records/removal.ts';
import { perform } from './records/writing.ts';
import { expectedText, type Scenario, usualExpectation } from './scenarios/scenario.ts';
import { excuseOf } from './selection.ts';
import { newOperationState, type OperationState } from './state.ts';
import { compose } from './wire/compose.ts';

// One check, from its plan to its result: the config's excuses, the scenario, and the clean-up.

export interface PlannedCheck {
  api: ApiMetadata;
  operation: OperationMetadata;
  scenario: Scenario;
  check: CheckMetadata;
}

/** `known` is what the operation's earlier checks have shown. This one adds to it. */
export async function runCheck(host: Host, planned: PlannedCheck, known: OperationState): Promise<CheckResult> {
  const { api, scenario, check } = planned;
  const operation = check.operation ?? planned.operation;
  const probe: Probe = {
    host,
    api,
    operation,
    check: { ...check, expect: check.expect ?? usualExpectation(scenario, operation) },
    // A check with values of its own is another call than its neighbours, so it makes its own controls.
    known: check.operation ? { ...newOperationState(), accepted: known.accepted } : known,
    log: newLog(),
  };
  const judgement = asAsked(await judge(probe, scenario).catch(judgementOf), planned, host);
  if (host.announce) {
    await repeatLast(probe, judgement).catch(() => {});
    host.announce(resultOf(planned, judgement, probe));
  }
  await cleanUp(probe).catch(() => {});
  return resultOf(planned, judgement, probe);
}

async function judge(probe: Probe, scenario: Scenario): Promise<Judgement> {
  const { host, api, operation, check } = probe;
  const excuse = excuseOf(check, host);
  if (excuse) return excuse;
  // Composed once without content, so that a missing address or key stops the check before anything is fetched or created.
  const { caller } = scenario;
  const endpoint = { method: 'GET', path: '', basePath: operation.basePath, access: operation.access };
  if (caller.target === 'gateway' || caller.credential !== 'right')
    compose(host, api, { endpoint, caller, standing: 'control', path: [], ids: [], body: 'example' }, [], '');
  return scenario.run(probe);
}

/** The judgement of a check that ended with a throw. */
export function judgementOf(thrown: unknown): Judgement {
  if (thrown instanceof Halt) return thrown.judgement;
  const title = `The check's script failed (${(thrown as Error | undefined)?.name}).`;
  return inconclusive(
    'script-error',
    title,
    'setup',
    'Generate the collection again. If it still fails, report a bug.',
  );
}

/** What cannot be judged is skipped or inconclusive by whether the user has asked for it. */
function asAsked(judgement: Judgement, { scenario, check }: PlannedCheck, host: Host): Judgement {
  const { verdict, skipCause, reason, finding } = judgement;
  if (check.required && (skipCause === 'lacking' || skipCause === 'unsafe'))
    return inconclusive('required', `The config requires ${check.scenario}, and it was not judged.`, 'setup', reason);
  const mayBeSkipped =
    scenario.skipsWhenUnsure &&
    !check.required &&
    !check.named &&
    !/^(ownership-unknown|script-error)$/.test(finding?.cause ?? '');
  return verdict === 'inconclusive' && mayBeSkipped && !host.settings.scenarios?.includes(check.scenario)
    ? skipped('lacking', reason)
    : judgement;
}

/** Postman's reports show a verdict beside the last call, so the one that decided it is made again where that is safe. */
async function repeatLast(probe: Probe, { call = probe.log.own }: Judgement): Promise<void> {
  if (!call || call === probe.log.last || call.answer.status === 0) return;
  const { draft, answer } = call;
  const effect = draft.endpoint.write?.effect;
  const isRepeatable =
    !effect ||
    !isServed(answer, probe.operation) ||
    (draft.body === 'valid' && (effect === 'update' || draft.creates !== undefined));
  if (isRepeatable) await unlessHalted(() => perform(probe, { ...draft, isTrial: true }, OWN_REQUEST));
}

export function resultOf(
  { operation, scenario, check }: PlannedCheck,
  judgement: Judgement,
  probe?: Probe,
): CheckResult {
  const { verdict, reason, unconfirmed, finding, skipCause, fix, call = probe?.log.own } = judgement;
  // A pass needs less evidence than a finding, and there are many more of them. The valid call stands under `success`.
  const isEvident = ({ purpose }: Call): boolean => purpose === OWN_REQUEST || purpose === VALID_AT_GATEWAY;
  const others = probe?.log.calls.filter((other) => other !== call && (verdict !== 'pass' || !isEvident(other))) ?? [];
  const controls = (call ? others : []).map((other) => ({ purpose: other.purpose ?? '', ...exchangeOf(other) }));
  return {
    operation: operation.name,
    scenario: check.scenario,
    verdict,
    status: (call && wireStatus(call.answer)) || null,
    reason,
    unconfirmed,
    expected: expectedText(
      scenario,
      check.expect ?? usualExpectation(scenario, operation),
      operation,
      call !== undefined && isHarmless(call),
    ),
    finding,
    skipCause,
    fix,
    refused: judgement.letIn === false || undefined,
    mayHaveChanged: probe?.log.mayHaveChanged,
    exchange: call && exchangeOf(call),
    controls: controls.length > 0 ? controls : undefined,
  };
}

function exchangeOf({ request, answer, draft }: Call): Exchange {
  const { method, url, headers } = request;
  // An echo is a response's data, which no report keeps.
  const body = draft.body === 'echo' ? '[what a read of this address returned]' : request.body;
  const { statusText, carriesData } = answer;
  const response = {
    status: wireStatus(answer),
    statusText,
    headers: answer.headers,
    body: answer.body,
    ...(carriesData && { carriesData }),
  };
  return { request: { method, url, headers, body }, response: answer.status === 0 ? undefined : response };
}
