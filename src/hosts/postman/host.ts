import {
  type Answer,
  type Host,
  type Lookup,
  noAnswer,
  type OutgoingRequest,
  type TransportError,
} from '../../engine/host.ts';
import { meaningful, readSettings } from '../../engine/settings.ts';
import type { RunState } from '../../engine/state.ts';
import { headerOf } from '../../result/headers.ts';
import type { Header } from '../../result/result.ts';
import { transportErrorOf } from '../transport-error.ts';
import { MESSAGE_WORD, RUNNER_VARIABLE, type RunnerMetadata, type ScriptMessage, TRANSPORT_ERROR } from './protocol.ts';
import type { Sandbox, SandboxResponse } from './sandbox.ts';

/** The engine's host in Postman's sandbox. */
export function postmanHost(sandbox: Sandbox, state: RunState): Host {
  const { pm } = sandbox;
  const runner = storedJson<RunnerMetadata>(sandbox, RUNNER_VARIABLE);
  const variables = new Map<string, string | undefined>();
  const read = (name: string): string | undefined => {
    const stored = String(pm.variables.get(name) ?? '');
    return meaningful(stored.includes('{{') ? pm.variables.replaceIn(stored) : stored);
  };
  const variable: Lookup = (name) => {
    if (!variables.has(name)) variables.set(name, read(name));
    return variables.get(name);
  };
  return {
    state,
    runner,
    environments: runner?.environments ?? [pm.environment.name ?? ''],
    variable,
    // Read on use, so that a value which cannot be used ends a check, and not the script.
    get settings() {
      return readSettings(variable);
    },
    defines: (name) => (pm.variables.get(name) ?? undefined) !== undefined,
    dynamicVariable: (name) => pm.variables.replaceIn(`{{${name}}}`),
    now: Date.now,
    random: Math.random,
    sleep: (milliseconds) => new Promise((done) => sandbox.setTimeout(done, milliseconds)),
    base64: {
      encode: (text) => Buffer.from(text).toString('base64'),
      decode: (text) => Buffer.from(text, 'base64').toString(),
    },
    emit(event) {
      if (runner) tellRunner(sandbox, event);
      else if (event.kind === 'left' && event.final)
        sandbox.console.warn(`Left behind: ${event.leftover.resource}. ${event.leftover.reason}`);
    },
    send(request) {
      if (runner) chooseCertificate(sandbox, request);
      return sendRequest(sandbox, request);
    },
  };
}

export function storedJson<Value>({ pm }: Sandbox, name: string): Value | undefined {
  return JSON.parse(String(pm.variables.get(name) || 'null')) ?? undefined;
}

export function tellRunner({ console }: Sandbox, message: ScriptMessage): void {
  console.log(MESSAGE_WORD, JSON.stringify(message));
}

/** The choice holds for one request. */
export function chooseCertificate(sandbox: Sandbox, { certificate }: OutgoingRequest): void {
  if (certificate) tellRunner(sandbox, { kind: 'certificate', certificate });
}

export function answerOf(response: SandboxResponse | undefined, error?: TransportError): Answer {
  if (!response?.code) return noAnswer(error);
  const headers = response.headers.all().map(({ key, value }): Header => [key ?? '', String(value)]);
  return { status: response.code, statusText: response.status, headers, body: response.text() ?? '' };
}

async function sendRequest({ pm }: Sandbox, { method, url, headers, body }: OutgoingRequest): Promise<Answer> {
  const request = {
    method,
    url,
    header: headers.map(([key, value]) => ({ key, value })),
    body: body === undefined ? undefined : { mode: 'raw', raw: body },
  };
  const answer = await new Promise<Answer>((done) =>
    pm.sendRequest(request, (error, response) =>
      done(error ? noAnswer(error[TRANSPORT_ERROR] ?? transportErrorOf(error)) : answerOf(response)),
    ),
  );
  // The collection's "no cookies" does not cover a script's own calls.
  if (headerOf(answer, 'set-cookie')) await new Promise<void>((done) => pm.cookies.jar().clear(url, done));
  return answer;
}
