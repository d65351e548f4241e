import type { TransportError } from '../../engine/draft.ts';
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
  };
  headers: {
    all(): SandboxField[];
    add(header: SandboxField): void;
    remove(test: (header: SandboxField) => boolean): void;
  };
  body?: { mode?: string; raw?: string; disabled?: boolean };
  update(parts: { method: string; url: string; body: { mode: 'raw'; raw: string } }): void;
}

/** Each script has its own of these, so a request's test hands them to the shared code. */
export interface Sandbox {
  pm: {
    info: { iteration: number; requestId: string; requestName: string };
    environment: { name?: string; toObject(): Record<string, unknown> };
    variables: {
      get(name: string): unknown;
      set(name: string, value: string): void;
      unset(name: string): void;
      replaceIn(text: string): string;
    };
    request: SandboxRequest;
    response?: SandboxResponse;
    sendRequest(
      request: object,
      done: (error: { code?: string; [TRANSPORT_ERROR]?: TransportError } | null, response?: SandboxResponse) => void,
    ): void;
    cookies: { jar(): { clear(url: string, done: () => void): void } };
    test: { (name: string, test: () => void): void; skip(name: string): void };
    execution: { skipRequest(): void; setNextRequest(id: string): void };
  };
  console: { log(...words: string[]): void; warn(text: string): void };
  setTimeout(work: () => void, milliseconds: number): unknown;
  clearTimeout(timer: unknown): void;
}
