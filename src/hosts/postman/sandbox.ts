import type { TransportError } from '../../engine/host.ts';
import type { TRANSPORT_ERROR } from './protocol.ts';

// The part of Postman's sandbox that the script uses.

export interface SandboxField {
  key: string | null;
  value: string | null;
  disabled?: boolean;
}

export interface SandboxResponse {
  /** Undefined when nothing answered. */
  code?: number;
  status: string;
  headers: { all(): SandboxField[] };
  text(): string | undefined;
}

export interface SandboxRequest {
  method: string;
  auth?: { type: string };
  url: {
    host?: string[];
    port?: string;
    protocol?: string;
    path?: string[];
    query: { all(): SandboxField[] };
    getPath(): string;
    update(url: string): void;
  };
  headers: {
    all(): SandboxField[];
    add(header: SandboxField): void;
    remove(test: (header: SandboxField) => boolean): void;
  };
  body?: { mode?: string; raw?: string; disabled?: boolean; update(body: { mode: 'raw'; raw: string }): void };
}

/** Each script has its own of these, so a request's test hands them to the shared code. */
export interface Sandbox {
  pm: {
    info: { requestId: string; requestName: string };
    environment: { name?: string; toObject(): Record<string, unknown> };
    variables: { get(name: string): unknown; replaceIn(text: string): string };
    request: SandboxRequest;
    response?: SandboxResponse;
    sendRequest(
      request: object,
      done: (error: { code?: string; [TRANSPORT_ERROR]?: TransportError } | null, response?: SandboxResponse) => void,
    ): void;
    cookies: { jar(): { clear(url: string, done: () => void): void } };
    test: { (name: string, test: () => void): void; skip(name: string): void };
    execution: { skipRequest(): void };
  };
  console: { log(...words: string[]): void; warn(text: string): void };
  setTimeout(work: () => void, milliseconds: number): unknown;
  clearTimeout(timer: unknown): void;
}
