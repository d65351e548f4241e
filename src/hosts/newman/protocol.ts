import type { BackendCertificates, Limits } from '../connection.ts';
import type { ScriptMessage } from '../postman/protocol.ts';

// The messages between `run` and the threads in which Newman works.

/** The same for all of a thread's jobs. */
export interface ThreadSettings extends Limits {
  caFile?: string;
  insecure: boolean;
}

/** One Newman run. */
export interface Job {
  /** The API's slug. Renewed tokens go only to the jobs of their own API. */
  api: string;
  collection: object;
  variables: Record<string, string>;
  certificates?: BackendCertificates;
}

export type JobEvent = Exclude<ScriptMessage, { kind: 'certificate' }>;

export type ToThread =
  | { kind: 'job'; id: number; job: Job }
  | { kind: 'variables'; api: string; variables: Record<string, string> }
  /** No further check starts. */
  | { kind: 'stop' };

export type FromThread = { id: number } & (JobEvent | { kind: 'done'; error?: string });
