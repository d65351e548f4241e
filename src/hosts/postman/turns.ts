import { type Answer, noAnswer, type OutgoingRequest, type TransportError } from '../../engine/draft.ts';
import type { Header } from '../../result/result.ts';
import { HOLD_HEADER, MESSAGE_WORD, RUNNER_VARIABLE, type ScriptMessage, TRANSPORT_ERROR } from './protocol.ts';
import type { Sandbox, SandboxResponse } from './sandbox.ts';

// A script's own calls follow redirects, and take their keys along to any host. Nothing but a request of the collection
// can be told not to. So a check sends each of its calls as its request, which it has Newman repeat: one call a turn.

/** A request's own `pm.test`. It is given what to add to the test's name, and the assertion. */
export type Test = (note: string, assertion: () => void) => void;

/** A failure this soon may be a connection that the server had closed. Stock Newman does not say why nothing answered. */
const AT_ONCE = 500;

/** Runs one check across the scripts of its turns. */
export class Turns {
  readonly item: string;
  /** Those of the script that is running. Only a test script has a `test`. */
  sandbox: Sandbox;
  test?: Test;
  isDone = false;
  /** No later request would notice that this one's test is lost, so it takes one more turn after each call. */
  isLast = false;
  /** What the check is waiting for: the answer to a request, or only the next turn. */
  #wanted?: { request?: OutgoingRequest; resume(answer: Answer): void };
  #sentAt?: number;
  #endScript = (): void => {};

  constructor(sandbox: Sandbox) {
    this.sandbox = sandbox;
    this.item = sandbox.pm.info.requestId;
  }

  /** The first pre-request script. `work` must not reject. */
  start(work: () => Promise<void>): void {
    this.#inScript(this.sandbox, undefined, () => {
      void work().then(() => {
        this.isDone = true;
        this.#endScript();
      });
    });
  }

  /** Whether this is the last request's further turn, and its check has no use for it. */
  isSpare({ pm }: Sandbox): boolean {
    const hasEnded = this.isDone ? this.test !== undefined : this.#sentAt !== undefined;
    return this.isLast && hasEnded && this.item === pm.info.requestId;
  }

  /** A later pre-request script. */
  beforeRequest(sandbox: Sandbox): void {
    this.#inScript(sandbox, undefined, () => (this.#wanted?.request ? this.#endScript() : this.#resume(noAnswer())));
  }

  /** The test script. Gives false if no request of this check's was sent. */
  afterRequest(sandbox: Sandbox, test: Test): boolean {
    const sentAt = this.#sentAt;
    if (sentAt === undefined) return false;
    const told = storedJson<TransportError>(sandbox, TRANSPORT_ERROR);
    const error = told ?? (Date.now() - sentAt < AT_ONCE ? { code: 'AT_ONCE', connected: true } : undefined);
    this.#inScript(sandbox, test, () => this.#resume(answerOf(sandbox.pm.response, error)));
    return true;
  }

  /** Sends a request in the next turn. With none, it only waits for that turn, which brings new variables. */
  take(request?: OutgoingRequest): Promise<Answer> {
    return new Promise((resume) => {
      this.#wanted = { request, resume };
      this.#endScript();
    });
  }

  #resume(answer: Answer): void {
    const wanted = this.#wanted;
    this.#wanted = undefined;
    this.#sentAt = undefined;
    wanted?.resume(answer);
  }

  /** The sandbox would end a script between two awaits if no timer were pending. */
  #inScript(sandbox: Sandbox, test: Test | undefined, begin: () => void): void {
    const { pm, setTimeout, clearTimeout } = sandbox;
    this.sandbox = sandbox;
    this.test = test;
    const alive = setTimeout(() => {}, 2 ** 30);
    this.#endScript = () => {
      const request = test ? undefined : this.#wanted?.request;
      try {
        if (request) replaceRequest(sandbox, request);
      } catch {
        // To the check, a request that cannot be put together is one that got no answer.
        return this.#resume(noAnswer({ code: 'UNSENDABLE', connected: false }));
      }
      if (request) this.#sentAt = Date.now();
      if (request ? this.isLast : !this.isDone) pm.execution.setNextRequest(this.item);
      if (!request && !test) pm.execution.skipRequest();
      clearTimeout(alive);
    };
    begin();
  }
}

/** Makes Newman send this request. A held write is released last, so a failure here lets nothing out. */
function replaceRequest(sandbox: Sandbox, outgoing: OutgoingRequest): void {
  const { request } = sandbox.pm;
  const { method, url, headers, body = '' } = outgoing;
  chooseCertificate(sandbox, outgoing);
  request.headers.remove(({ key, disabled }) => !disabled && key !== HOLD_HEADER);
  for (const [key, value] of headers) request.headers.add({ key, value });
  request.update({ method, url, body: { mode: 'raw', raw: body } });
  request.headers.remove(({ key }) => key === HOLD_HEADER);
}

export function answerOf(response: SandboxResponse | undefined, error?: TransportError): Answer {
  if (!response?.code) return noAnswer(error);
  const headers = response.headers.all().map(({ key, value }): Header => [key ?? '', String(value)]);
  return { status: response.code, statusText: response.status, headers, body: response.text() ?? '' };
}

export function storedJson<Value>({ pm }: Sandbox, name: string): Value | undefined {
  return JSON.parse(String(pm.variables.get(name) || 'null')) ?? undefined;
}

export function tellRunner({ console }: Sandbox, message: ScriptMessage): void {
  console.log(MESSAGE_WORD, JSON.stringify(message));
}

/** The choice holds for one request. Only `gatefive run` has certificates. */
export function chooseCertificate(sandbox: Sandbox, { certificate }: OutgoingRequest): void {
  if (certificate && sandbox.pm.variables.get(RUNNER_VARIABLE))
    tellRunner(sandbox, { kind: 'certificate', certificate });
}
