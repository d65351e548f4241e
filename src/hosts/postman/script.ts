import type { Host } from '../../engine/host.ts';
import { unknownIdentityVariables } from '../../engine/identity/grants.ts';
import { type CheckResult, notSent } from '../../engine/judgement.ts';
import type { CheckMetadata, OperationMetadata } from '../../engine/metadata.ts';
import { judgementOf, type PlannedCheck, resultOf, runCheck } from '../../engine/run-check.ts';
import { SCENARIO_FILES } from '../../engine/scenarios/list.ts';
import { type Scenario, scenariosIn } from '../../engine/scenarios/scenario.ts';
import { isSelected, unknownScenario } from '../../engine/selection.ts';
import { newOperationState, newRunState, type OperationState, type RunState } from '../../engine/state.ts';
import { lendTokens, takeTokensBack } from './added-requests.ts';
import { editedOperation } from './edits.ts';
import { postmanHost } from './host.ts';
import {
  COLLECTION_VARIABLE,
  type CollectionMetadata,
  METADATA_HEADER,
  RUNNER_VARIABLE,
  type RunnerMetadata,
} from './protocol.ts';
import type { Sandbox } from './sandbox.ts';
import { storedJson, type Test, Turns, tellRunner } from './turns.ts';
import { announce, failAloud } from './verdicts.ts';

// The collection's three entry points. Its own script calls `begin`, an operation's folder `prepare`, and a request's test `judge`.

interface Memory {
  run: RunState;
  collection?: { api: CollectionMetadata; scenarios: Scenario[]; runner?: RunnerMetadata };
  /** What the checks of the current operation have shown. */
  operation?: { name: string; known: OperationState };
  turns?: Turns;
  /** The test data that is still there, by its address. */
  left: Map<string, string>;
  /** Some check has passed or failed. */
  judged?: true;
}

/** It lasts as long as the sandbox, which is one run. In a variable, Newman would copy it for every script. */
const memory: Memory = { run: newRunState(), left: new Map() };

export function begin(sandbox: Sandbox): void {
  const { pm } = sandbox;
  const { turns } = memory;
  const isSpare = turns?.isSpare(sandbox);
  if (turns && !turns.isDone && !isSpare && turns.item === pm.info.requestId) return;
  if (turns && !turns.isDone) {
    failAloud(
      pm.test,
      'the request before this one',
      'Nothing was judged: its test script is lost, or did not finish.',
    );
    warnOfLeftovers(sandbox);
  }
  memory.turns = undefined;
  takeTokensBack(sandbox);
  if (isSpare) pm.execution.skipRequest();
  else if (!checkText(sandbox)) lendTokens(sandbox, memory.run);
}

/** Starts the request's check, or goes on with it. */
export function prepare(sandbox: Sandbox, operation: OperationMetadata): void {
  if (memory.turns) memory.turns.beforeRequest(sandbox);
  else if (checkText(sandbox)) {
    const turns = new Turns(sandbox);
    memory.turns = turns;
    turns.start(() =>
      runItem(turns, operation).catch(() => {
        const { pm } = turns.sandbox;
        const problem = `Not sent: the collection's ${COLLECTION_VARIABLE} variable or this request's ${METADATA_HEADER} header is lost or damaged.`;
        failAloud(pm.test, pm.info.requestName, problem);
      }),
    );
  }
}

/** Hands the answer to the check, which judges it or has the request sent once more, as its next call. */
export function judge(sandbox: Sandbox, test: Test): void {
  if (memory.turns?.afterRequest(sandbox, test)) return;
  failAloud(
    test,
    '',
    `Nothing was judged: this request's ${METADATA_HEADER} header or its folder's pre-request script is lost.`,
  );
}

function checkText({ pm }: Sandbox): string | undefined {
  return pm.request.headers.all().find(({ key }) => key === METADATA_HEADER)?.value ?? undefined;
}

async function runItem(turns: Turns, operation: OperationMetadata): Promise<void> {
  const { api, scenarios, runner } = memory.collection ?? (await openCollection(turns));
  const check: CheckMetadata = JSON.parse(checkText(turns.sandbox) ?? '');
  const scenario = scenarios.find(({ id }) => id === check.scenario);
  if (!scenario) throw new Error('The request is from another collection.');
  const planned = { api, operation, scenario, check };
  const host = hostOf(turns, runner);
  turns.isLast = !runner && String(api.last) === String([operation.name, check.scenario]);
  let result: CheckResult | undefined;
  try {
    if (unknownScenario(host.settings.scenarios, api.scenarios) !== undefined)
      notSent(
        'wrong:scenarios',
        'the scenarios variable names an unknown scenario',
        `This collection has ${api.scenarios.join(', ')}.`,
      );
    if (isSelected(check, host.settings.scenarios))
      result = await runCheck(
        host,
        runner ? planned : withEdits(turns.sandbox, planned, host),
        knownOf(turns.sandbox, operation),
      );
  } catch (thrown) {
    result = resultOf(planned, judgementOf(thrown));
    host.announce?.(result);
  }
  if (runner) return result && tellRunner(turns.sandbox, { kind: 'result', result });
  warnOfLeftovers(turns.sandbox);
  if (result && result.verdict !== 'skipped') memory.judged = true;
  // Newman would call a run with no verdict a success.
  if (!memory.judged && turns.isLast) {
    const problem = 'Nothing was judged: every check was skipped or left out.';
    failAloud(turns.sandbox.pm.test, 'the whole run', problem, 'Check the waivers and the scenarios variable.');
  }
}

async function openCollection(turns: Turns): Promise<NonNullable<Memory['collection']>> {
  const { sandbox } = turns;
  const api = storedJson<CollectionMetadata>(sandbox, COLLECTION_VARIABLE) as CollectionMetadata;
  const runner = storedJson<RunnerMetadata>(sandbox, RUNNER_VARIABLE);
  const scenarios = scenariosIn(Object.values(SCENARIO_FILES), api);
  if (!runner) {
    const identities = scenarios.flatMap(({ caller, identities = [] }) => [caller.identity, ...identities]);
    for (const name of unknownIdentityVariables(Object.keys(sandbox.pm.environment.toObject()), identities))
      sandbox.console.warn(`The variable ${name} is unknown. Check its spelling.`);
    // Postman's Send gives a request no second turn. A check must not start what it could not finish, or clean up.
    sandbox.console.log('A check takes several calls. In Postman, use Run: Send sends nothing.');
    await turns.take();
  }
  memory.collection = { api, scenarios, runner };
  return memory.collection;
}

function hostOf(turns: Turns, runner: RunnerMetadata | undefined): Host {
  const host = postmanHost(turns, memory.run, runner);
  if (runner) return Object.assign(host, { emit: (event) => tellRunner(turns.sandbox, event) } satisfies Partial<Host>);
  return Object.assign(host, {
    emit(event) {
      if (event.kind === 'left') memory.left.set(event.leftover.resource, event.leftover.reason);
      else if (event.kind === 'removed') memory.left.delete(event.resource);
    },
    announce(result) {
      announce(turns.sandbox, result, turns.test);
      // With --bail, this is the run's last script.
      if (/^(fail|inconclusive)$/.test(result.verdict) && memory.left.size > 0)
        turns.sandbox.console.log(
          `Test data, which stays if the run stops here: ${[...memory.left.keys()].join(', ')}`,
        );
    },
  } satisfies Partial<Host>);
}

function warnOfLeftovers({ console }: Sandbox): void {
  for (const [resource, reason] of memory.left) console.warn(`Left behind: ${resource}. ${reason}`);
  memory.left.clear();
}

function knownOf({ pm }: Sandbox, operation: OperationMetadata): OperationState {
  const name = `${pm.info.iteration} ${operation.name}`;
  if (memory.operation?.name !== name) memory.operation = { name, known: newOperationState() };
  return memory.operation.known;
}

/** An edited request is a check with values of its own. */
function withEdits({ pm }: Sandbox, planned: PlannedCheck, { settings }: Host): PlannedCheck {
  const { api, scenario, check } = planned;
  const operation = editedOperation(
    pm.request,
    api,
    check.operation ?? planned.operation,
    scenario.caller,
    settings.writes,
  );
  return operation ? { ...planned, check: { ...check, operation } } : planned;
}
