import { type Finished, finishCheck, type Prepared, prepareCheck, unsentResult } from '../../engine/check.ts';
import type { CheckInput } from '../../engine/context.ts';
import type { Host, OutgoingRequest, TransportError } from '../../engine/host.ts';
import { type CheckResult, judgementOf, notSent } from '../../engine/judgement.ts';
import type { ScenarioSpec } from '../../engine/metadata.ts';
import { unknownIdentityVariables } from '../../engine/prepare/grants.ts';
import { VALID } from '../../engine/prepare/tokens.ts';
import { isSelected, unknownScenario } from '../../engine/selection.ts';
import { newOperationState, newRunState, type OperationState, type RunState } from '../../engine/state.ts';
import { editedOperation } from './edits.ts';
import { answerOf, chooseCertificate, postmanHost, storedJson, tellRunner } from './host.ts';
import {
  COLLECTION_VARIABLE,
  type CollectionMetadata,
  HOLD_HEADER,
  type ItemMetadata,
  METADATA_HEADER,
  TRANSPORT_ERROR,
} from './protocol.ts';
import type { Sandbox } from './sandbox.ts';

// The collection's two entry points. `prepare` runs before each request, and each request's own test calls `judge`.

const REGENERATE = 'Generate the collection again, and run it in Newman, the Postman CLI or Postman.';

interface Memory {
  run: RunState;
  /** What the checks of the current operation have shown. */
  operation?: { name: string; known: OperationState };
  /** The request that is under way. `edited` is its operation as the user has changed it. */
  pending?: { item: string; prepared: Prepared; sentAt: number; edited?: CheckInput['operation'] };
  started?: true;
  /** Some check has passed or failed. */
  judged?: true;
}

/** It lasts as long as the sandbox, which is one run. In a variable, Newman would copy it for every script. */
const memory: Memory = { run: newRunState() };

/** A request's own `pm.test`. It is given what to add to the test's name, and the assertion. */
type Test = (note: string, assertion: () => void) => void;

/** Checks the set-up, gets the token and the test data, and puts the request together. One that could prove nothing is not sent. */
export function prepare(sandbox: Sandbox): void {
  const { pm } = sandbox;
  // A request that the user added is left alone.
  if (!metadataText(sandbox)) return;
  untilDone(sandbox, async () => {
    try {
      if (await prepareRequest(sandbox)) return;
    } catch {
      failAloud(
        pm.test,
        pm.info.requestName,
        `Not sent: the collection's ${COLLECTION_VARIABLE} variable or this request's ${METADATA_HEADER} header is lost or damaged.`,
      );
    }
    pm.execution.skipRequest();
  });
}

/** Makes the controls, judges the answer, removes the test data, and gives the request's test its verdict. */
export function judge(sandbox: Sandbox, test: Test): void {
  untilDone(sandbox, async () => {
    try {
      await judgeAnswer(sandbox, test);
    } catch {
      failAloud(
        test,
        '',
        `Nothing was judged: this request's switched-off ${METADATA_HEADER} header is lost, or the pre-request script did not finish.`,
      );
    }
  });
}

/** Gives whether the request is to be sent. */
async function prepareRequest(sandbox: Sandbox): Promise<boolean> {
  const { pm } = sandbox;
  memory.pending = undefined;
  const host = postmanHost(sandbox, memory.run);
  const input = inputOf(sandbox);
  const { api, operation, check } = input;
  if (!memory.started && !host.runner) warnOfUnknownVariables(sandbox, api);
  memory.started = true;

  let step: Prepared | Finished | undefined;
  let edited: CheckInput['operation'] | undefined;
  try {
    const { scenarios, writes } = host.settings;
    if (unknownScenario(scenarios, Object.keys(api.specs)) !== undefined) {
      notSent(
        'wrong:scenarios',
        'the scenarios variable names an unknown scenario',
        `This collection has ${Object.keys(api.specs).join(', ')}.`,
      );
    }
    if (isSelected(check, scenarios)) {
      // What `gatefive run` sends, nobody has edited.
      edited = host.runner
        ? undefined
        : editedOperation(pm.request, api, operation, api.specs[check.scenario] as ScenarioSpec, writes);
      step = await prepareCheck(host, withEdits(input, edited));
    }
  } catch (thrown) {
    step = { result: unsentResult(input, judgementOf(thrown)), known: input.known };
  }
  if (!step || 'result' in step) {
    const test: Test = (note, assertion) =>
      pm.test(`${check.scenario}: expects ${step?.result.expected}${note}`, assertion);
    conclude(sandbox, host, input, step, test, edited !== undefined);
    return false;
  }
  memory.pending = { item: pm.info.requestId, prepared: step, sentAt: host.now(), edited };
  if (host.runner) chooseCertificate(sandbox, step.call.request);
  replaceRequest(sandbox, step.call.request);
  return true;
}

async function judgeAnswer(sandbox: Sandbox, test: Test): Promise<void> {
  const { pm } = sandbox;
  const { pending } = memory;
  memory.pending = undefined;
  if (pending?.item !== pm.info.requestId) throw new Error('The request was not prepared.');
  const host = postmanHost(sandbox, memory.run);
  const input = inputOf(sandbox);
  let answer = answerOf(pm.response, storedJson<TransportError>(sandbox, TRANSPORT_ERROR));
  // Stock Newman does not say why nothing answered. A read that failed at once is sent again, in case it met a reset.
  const { call } = pending.prepared;
  if (answer.status === 0 && !answer.error && call.form === 'read' && host.now() - pending.sentAt < 500)
    answer = await host.send(call.request);
  const finished = await finishCheck(host, withEdits(input, pending.edited), pending.prepared, answer);
  conclude(sandbox, host, input, finished, test, pending.edited !== undefined);
}

function metadataText({ pm }: Sandbox): string | undefined {
  return pm.request.headers.all().find(({ key }) => key === METADATA_HEADER)?.value ?? undefined;
}

function inputOf(sandbox: Sandbox): CheckInput & { api: CollectionMetadata } {
  const api = storedJson<CollectionMetadata>(sandbox, COLLECTION_VARIABLE) as CollectionMetadata;
  const { operation, check } = JSON.parse(metadataText(sandbox) ?? '') as ItemMetadata;
  if (!api.specs[check.scenario]) throw new Error('The request is from another collection.');
  const known = memory.operation?.name === operation.name ? memory.operation.known : newOperationState();
  return { api, operation, check, known };
}

/** An edited request is another call than its neighbours, so it makes its own controls. */
function withEdits(input: CheckInput, edited: CheckInput['operation'] | undefined): CheckInput {
  return edited
    ? { ...input, operation: edited, known: { ...newOperationState(), accepted: input.known.accepted } }
    : input;
}

/** Announces the result, if the check was selected, and remembers what it showed. */
function conclude(
  sandbox: Sandbox,
  host: Host,
  input: CheckInput & { api: CollectionMetadata },
  finished: Finished | undefined,
  test: Test,
  isEdited: boolean,
): void {
  const { api, operation, check } = input;
  if (finished) {
    const known = isEdited ? { ...input.known, accepted: finished.known.accepted } : finished.known;
    memory.operation = { name: operation.name, known };
    if (finished.result.verdict !== 'skipped') memory.judged = true;
    if (host.runner) tellRunner(sandbox, { kind: 'result', result: finished.result });
    else announce(sandbox, finished.result, test);
  }
  // Newman would call a run with no verdict a success.
  if (!memory.judged && !host.runner && String(api.last) === String([operation.name, check.scenario])) {
    failAloud(
      sandbox.pm.test,
      'the whole run',
      'Nothing was judged: every check was skipped or left out.',
      'Check the waivers and the scenarios variable.',
    );
  }
}

function announce(
  { pm }: Sandbox,
  { scenario, verdict, reason, unconfirmed, mayHaveChanged }: CheckResult,
  test: Test,
): void {
  const changed = mayHaveChanged ? ` ${mayHaveChanged}` : '';
  if (verdict === 'skipped') pm.test.skip(`${scenario}: skipped. ${reason}${changed}`);
  else if (verdict === 'pass')
    test(`. ${reason}${unconfirmed.map((note) => ` Unconfirmed: ${note}`).join('')}${changed}`, () => {});
  else test('', throwing(verdict === 'fail' ? 'Fail' : 'Inconclusive', reason + changed));
}

function failAloud(test: Test, name: string, problem: string, remedy = REGENERATE): void {
  test(name, throwing('Inconclusive', `${problem} ${remedy}`));
}

function throwing(name: string, message: string): () => never {
  return () => {
    throw Object.assign(new Error(message), { name });
  };
}

function warnOfUnknownVariables({ pm, console }: Sandbox, { specs }: CollectionMetadata): void {
  const identities = [VALID, ...Object.values(specs).flatMap(({ token }) => token?.identity ?? [])];
  for (const name of unknownIdentityVariables(Object.keys(pm.environment.toObject()), identities)) {
    console.warn(`The variable ${name} is unknown. Check its spelling.`);
  }
}

/** Makes Newman send this request. A held write is released last, so a failure here lets nothing out. */
function replaceRequest({ pm: { request } }: Sandbox, { url, headers, body }: OutgoingRequest): void {
  request.headers.remove(({ key, disabled }) => !disabled && key !== HOLD_HEADER);
  for (const [key, value] of headers) request.headers.add({ key, value });
  request.url.update(url);
  if (body !== undefined) request.body?.update({ mode: 'raw', raw: body });
  request.headers.remove(({ key }) => key === HOLD_HEADER);
}

/** The sandbox would end a script between two awaits if no timer were pending. */
function untilDone({ setTimeout, clearTimeout }: Sandbox, work: () => Promise<void>): void {
  const alive = setTimeout(() => {}, 2 ** 30);
  const end = (): void => clearTimeout(alive);
  work().then(end, end);
}
