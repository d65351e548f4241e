import type { Leftover } from '../result/result.ts';
import type { Answer, OutgoingRequest } from './draft.ts';
import type { CheckResult } from './judgement.ts';
import type { Lookup, Settings } from './settings.ts';
import type { Grant, RunState } from './state.ts';

/** All that the engine needs from outside. Postman's sandbox is one host, and the direct runner another. */
export interface Host {
  /** Sends one request. It follows no redirect, keeps no cookie, and never throws. */
  send(request: OutgoingRequest, isChecksOwn?: boolean): Promise<Answer>;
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
  emit(event: EngineEvent): void;
  /** Absent in stock Newman and in Postman. */
  runner?: Runner;
  /**
   * Only in stock Newman and in Postman, whose reports show a verdict beside the last call before it.
   * It is told the verdict before the test data is removed.
   */
  announce?(result: CheckResult): void;
}

/** What `gatefive run` adds to a host. */
export interface Runner {
  /** The identity's token, which all workers share. One that is no longer good is named by `spent`. */
  grantOf(identity: string, spent?: string): Promise<Grant>;
  /** It can present the backend's right client certificate. It can always present a wrong one, or none. */
  hasCertificate: boolean;
  /** How many hosts share the rate limit, and this one's place among them. */
  lanes: number;
  lane: number;
}

export type EngineEvent =
  /** `left` stands until `removed` follows for the same resource. One that is not `final` is still being worked on. */
  | { kind: 'left'; leftover: Leftover; final: boolean }
  | { kind: 'removed'; resource: string }
  /** A value that was read from an answer, and that no report may show. */
  | { kind: 'secret'; name: string; value: string };
