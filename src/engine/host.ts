import type { Leftover, ReceivedResponse, SentRequest } from '../result/result.ts';
import type { Settings } from './settings.ts';
import type { RunState } from './state.ts';

/** A variable's value, or undefined when it is not set. */
export type Lookup = (name: string) => string | undefined;

/** All that the engine needs from outside. Postman's sandbox is one host, and the direct runner another. */
export interface Host {
  /** Sends one request. It follows no redirect, keeps no cookie, and never throws. */
  send(request: OutgoingRequest): Promise<Answer>;
  /** Undefined for a variable that is blank, too. */
  variable: Lookup;
  /** Whether a variable exists, even if it is blank. */
  defines(name: string): boolean;
  /** A value for one of Postman's dynamic variables, such as `$timestamp`. */
  dynamicVariable(name: string): string;
  /** As `readSettings` gives them. */
  settings: Settings;
  /** The environment's names, for waivers. */
  environments: string[];
  now(): number;
  sleep(milliseconds: number): Promise<void>;
  /** From 0 up to 1. */
  random(): number;
  base64: { encode(text: string): string; decode(text: string): string };
  state: RunState;
  emit(event: RecordEvent): void;
  /** Absent in stock Newman and in Postman. */
  runner?: RunnerInfo;
}

/** What `gatefive run` adds to a host. */
export interface RunnerInfo {
  /** Why it has no token for an identity. */
  tokenProblems: Record<string, { problem: string; remedy: string }>;
  /** It can present the backend's right client certificate. It can always present a wrong one, or none. */
  hasCertificate: boolean;
  /** How many hosts share the rate limit, and this one's place among them. */
  lanes: number;
  lane: number;
}

export interface OutgoingRequest extends SentRequest {
  /** Which client certificate to present, where that is the backend's credential. */
  certificate?: 'right' | 'wrong' | 'none';
}

/** A response, or status 0 when nothing answered. */
export interface Answer extends ReceivedResponse {
  /** Why nothing answered, if the host can see that. */
  error?: TransportError;
}

export interface TransportError {
  code: string;
  /** Whether a connection was made first. */
  connected: boolean;
}

/** What became of the run's test data. `left` stands until `removed` follows for the same resource. */
export type RecordEvent = { kind: 'left'; leftover: Leftover; final: boolean } | { kind: 'removed'; resource: string };

export function noAnswer(error?: TransportError): Answer {
  return { status: 0, statusText: '', headers: [], body: '', error };
}
