import type { BackendCertificates, Limits } from '../connection.ts';
import type { GrantAnswer, ScriptMessage } from '../postman/protocol.ts';

// The messages between `run` and the threads in which Newman works.

/** The same for all of a thread's jobs. */
export interface ThreadSettings extends Limits {
  caFile?: string;
  insecure: boolean;
}

/** One Newman run. */
export interface Job {
  collection: object;
  variables: Record<string, string>;
  certificates?: BackendCertificates;
}

export type JobEvent = Exclude<ScriptMessage, { kind: 'certificate' }>;

export type ToThread =
  | { kind: 'job'; id: number; job: Job }
  | { kind: 'grant'; id: number; answer: GrantAnswer }
  /** No further check starts. */
  | { kind: 'stop' };

export type FromThread = { id: number } & (JobEvent | { kind: 'done'; error?: string });
