import type { Control } from '../result/result.ts';
import type { Host } from './host.ts';
import type { ApiMetadata, CheckMetadata, OperationMetadata, Resource, ScenarioSpec } from './metadata.ts';
import type { Settings } from './settings.ts';
import type { OperationState } from './state.ts';

/** One planned check, with what its operation's earlier checks showed. */
export interface CheckInput {
  api: ApiMetadata;
  operation: OperationMetadata;
  check: CheckMetadata;
  known: OperationState;
}

/** A check in progress. Only its log changes. */
export interface Context extends Readonly<CheckInput> {
  readonly host: Host;
  readonly settings: Settings;
  readonly spec: ScenarioSpec;
  readonly log: CheckLog;
}

/** What a check has done besides its own request. */
export interface CheckLog extends Pick<OperationState, 'accepted' | 'cannotCreate'> {
  /** For the report. */
  controls: Control[];
  /** The named controls, for the judge. */
  observed: OperationState['controls'];
  /** What it created, and must remove. */
  records: OwnRecord[];
  /** The unique tags of all that it wrote. */
  tags: string[];
  mayHaveChanged?: string;
}

/** A record that was shown to be the run's own. */
export interface OwnRecord {
  resource: Resource;
  /** Its parents' ids, and its own. */
  values: string[];
  /** Who created it. Absent for the authorised caller. */
  identity?: string;
  tag: string;
  /** The fields that carry the tag. */
  tagged: string[];
  etag?: string;
  /** The check has written to it, which may have replaced the tag. */
  written?: true;
}

export function newLog(): CheckLog {
  return { controls: [], observed: {}, records: [], tags: [] };
}
