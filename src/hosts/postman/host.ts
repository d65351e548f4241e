import { type Answer, noAnswer, type OutgoingRequest } from '../../engine/draft.ts';
import type { Host } from '../../engine/host.ts';
import { type Lookup, meaningful, readSettings, type Settings } from '../../engine/settings.ts';
import type { Grant, RunState } from '../../engine/state.ts';
import { headerOf } from '../../result/headers.ts';
import { transportErrorOf } from '../transport-error.ts';
import { GRANT_VARIABLE, type GrantAnswer, type RunnerMetadata, TRANSPORT_ERROR } from './protocol.ts';
import type { Sandbox } from './sandbox.ts';
import { answerOf, chooseCertificate, storedJson, type Turns, tellRunner } from './turns.ts';

export function variablesIn(sandboxNow: () => Sandbox): Lookup {
  const known = new Map<string, string | undefined>();
  return (name) => {
    if (known.has(name)) return known.get(name);
    const { variables } = sandboxNow().pm;
    const stored = String(variables.get(name) ?? '');
    return known.set(name, meaningful(stored.includes('{{') ? variables.replaceIn(stored) : stored)).get(name);
  };
}

/** The engine's host in Postman's sandbox, for one check. `runner` is what `gatefive run` tells it. */
export function postmanHost(turns: Turns, state: RunState, runner?: RunnerMetadata): Omit<Host, 'emit'> {
  const variable = variablesIn(() => turns.sandbox);
  const sleep: Host['sleep'] = (milliseconds) => new Promise((done) => turns.sandbox.setTimeout(done, milliseconds));
  let settings: Settings | undefined;
  return {
    state,
    runner: runner && {
      ...runner,
      grantOf: async (identity, spent) =>
        (spent === undefined && runner.grants[identity]) || askRunner(turns, sleep, identity, spent),
    },
    environments: runner?.environments ?? [turns.sandbox.pm.environment.name ?? ''],
    variable,
    // Read on use, so that a value which cannot be used ends a check, and not the script.
    get settings() {
      settings ??= readSettings(variable);
      return settings;
    },
    defines: (name) => (turns.sandbox.pm.variables.get(name) ?? undefined) !== undefined,
    dynamicVariable: (name) => turns.sandbox.pm.variables.replaceIn(`{{${name}}}`),
    now: Date.now,
    random: Math.random,
    sleep,
    base64: {
      encode: (text) => Buffer.from(text).toString('base64'),
      decode: (text) => Buffer.from(text, 'base64').toString(),
    },
    send(request, isChecksOwn) {
      // `gatefive run` switches redirects off for all calls, and a script's own costs less than a turn. But it drops a read's body.
      const takesTurn =
        !runner || (isChecksOwn && !turns.test) || (request.body !== undefined && /^(GET|HEAD)$/.test(request.method));
      return takesTurn ? turns.take(request) : sendRequest(turns.sandbox, request);
    },
  };
}

let questions = 0;

/** `gatefive run` can answer only in a variable, which a script sees from its next turn on. */
async function askRunner(turns: Turns, sleep: Host['sleep'], identity: string, spent?: string): Promise<Grant> {
  const number = ++questions;
  tellRunner(turns.sandbox, { kind: 'grant', number, identity, spent });
  for (;;) {
    await sleep(25);
    await turns.take();
    const answer = storedJson<GrantAnswer>(turns.sandbox, GRANT_VARIABLE);
    if (answer?.number === number) return answer.grant;
  }
}

async function sendRequest(sandbox: Sandbox, outgoing: OutgoingRequest): Promise<Answer> {
  const { pm } = sandbox;
  const { method, url, headers, body } = outgoing;
  const request = {
    method,
    url,
    header: headers.map(([key, value]) => ({ key, value })),
    body: body === undefined ? undefined : { mode: 'raw', raw: body },
  };
  chooseCertificate(sandbox, outgoing);
  const answer = await new Promise<Answer>((done) =>
    pm.sendRequest(request, (error, response) =>
      done(error ? noAnswer(error[TRANSPORT_ERROR] ?? transportErrorOf(error)) : answerOf(response)),
    ),
  );
  // The collection's "no cookies" does not cover a script's own calls.
  if (headerOf(answer, 'set-cookie')) await new Promise<void>((done) => pm.cookies.jar().clear(url, done));
  return answer;
}
