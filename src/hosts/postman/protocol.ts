import type { RecordEvent, RunnerInfo } from '../../engine/host.ts';
import type { CheckResult } from '../../engine/judgement.ts';
import type { ApiMetadata, CheckMetadata, OperationMetadata } from '../../engine/metadata.ts';

// How a collection, its script and `gatefive run` talk. What they tell the script is always JSON, and never source.

/** The collection variable that holds the CollectionMetadata. */
export const COLLECTION_VARIABLE = 'gatefive_collection';
/** The switched-off header that holds a request's ItemMetadata. */
export const METADATA_HEADER = 'X-Gatefive';
/** A header that cannot be sent. It holds back a write that has no harmless form until the script removes it. */
export const HOLD_HEADER = 'X-Gatefive-Hold';
/** The variable that holds the RunnerMetadata. Only `gatefive run` sets it. */
export const RUNNER_VARIABLE = 'gatefive_runner';
/** Where `gatefive run` says why a request got no answer: the name of a variable, and of a field of the error. */
export const TRANSPORT_ERROR = 'gatefive_transport';
/** A message to `gatefive run` is logged to the sandbox's console, as this word and its JSON. */
export const MESSAGE_WORD = 'gatefive-message';

export interface CollectionMetadata extends ApiMetadata {
  /** The operation and the scenario of the last request, at which a run that judged nothing is failed. */
  last?: [operation: string, scenario: string];
}

export interface ItemMetadata {
  check: CheckMetadata;
  operation: OperationMetadata;
}

export interface RunnerMetadata extends RunnerInfo {
  environments: string[];
}

export type ScriptMessage =
  | RecordEvent
  | { kind: 'result'; result: CheckResult }
  /** Newman picks a client certificate by address alone, so it is told before each request which one is wanted. */
  | { kind: 'certificate'; certificate: 'right' | 'wrong' | 'none' };
