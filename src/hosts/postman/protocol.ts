import type { EngineEvent, Runner } from '../../engine/host.ts';
import type { CheckResult } from '../../engine/judgement.ts';
import type { ApiMetadata } from '../../engine/metadata.ts';
import type { Grant } from '../../engine/state.ts';

// How a collection, its script and `gatefive run` talk. What they tell the script is always JSON, and never source.

/** The collection variable that holds the CollectionMetadata. */
export const COLLECTION_VARIABLE = 'gatefive_collection';
/** The switched-off header that holds a request's CheckMetadata. */
export const METADATA_HEADER = 'X-Gatefive';
/** A header that cannot be sent. It holds back a write that has no harmless form until the script removes it. */
export const HOLD_HEADER = 'X-Gatefive-Hold';
/** The variables that hold the RunnerMetadata, and the latest GrantAnswer. Only `gatefive run` sets them. */
export const RUNNER_VARIABLE = 'gatefive_runner';
export const GRANT_VARIABLE = 'gatefive_grant';
/** Where `gatefive run` says why a request got no answer: the name of a variable, and of a field of the error. */
export const TRANSPORT_ERROR = 'gatefive_transport';
/** A message to `gatefive run` is logged to the sandbox's console, as this word and its JSON. */
export const MESSAGE_WORD = 'gatefive-message';

export interface CollectionMetadata extends ApiMetadata {
  /** The ids of its scenarios. */
  scenarios: string[];
  /** The operation and the scenario of the last request, at which a run that judged nothing is failed. */
  last?: [operation: string, scenario: string];
}

export interface RunnerMetadata extends Omit<Runner, 'grantOf'> {
  environments: string[];
  /** By identity: the tokens that were held when the job started. */
  grants: Record<string, Grant>;
}

/** `number` is that of the question which it answers. */
export interface GrantAnswer {
  number: number;
  grant: Grant;
}

export type ScriptMessage =
  | EngineEvent
  | { kind: 'result'; result: CheckResult }
  | { kind: 'grant'; number: number; identity: string; spent?: string }
  /** Newman picks a client certificate by address alone, so it is told before each request which one is wanted. */
  | { kind: 'certificate'; certificate: 'right' | 'wrong' | 'none' };
