import type { RecordEvent } from '../engine/host.ts';
import type { CheckResult } from '../engine/judgement.ts';
import type { BackendCertificates } from '../hosts/connection.ts';
import type { PlannedOperation } from '../scenarios/plan.ts';
import type { Scope } from './scope.ts';
import type { Session } from './session.ts';
import type { Tokens } from './tokens.ts';

/** One API's checks, as a runner is handed them. */
export interface Work extends Scope {
  session: Session;
  tokens: Tokens;
  certificates?: BackendCertificates;
  /** How many operations run side by side. */
  lanes: number;
  /** Once it aborts, no further check starts. */
  signal: AbortSignal;
  onRecord(event: RecordEvent): void;
  /** Called once for each operation. A check that was not finished has no result. */
  onOperation(planned: PlannedOperation, results: CheckResult[]): void;
}

export interface Runner {
  /** Starts what takes time to load, while the tokens are being fetched. */
  warmUp(work: Work): void;
  run(work: Work): Promise<void>;
}

/** Each is loaded only when it is asked for. */
export const RUNNERS = {
  newman: async (): Promise<Runner> => (await import('./newman-runner.ts')).newmanRunner,
  direct: async (): Promise<Runner> => (await import('./direct-runner.ts')).directRunner,
};
