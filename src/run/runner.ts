import type { Host } from '../engine/host.ts';
import type { CheckResult } from '../engine/judgement.ts';
import type { BackendCertificates } from '../hosts/connection.ts';
import type { PlannedOperation } from '../plan/plan.ts';
import type { Grants } from './grants.ts';
import type { Scope } from './scope.ts';
import type { Session } from './session.ts';

/** One API's checks, as a runner is handed them. */
export interface Work extends Scope {
  session: Session;
  /** The host in this process. What a script in Newman emits is handed to it too. */
  host: Host;
  grants: Grants;
  certificates?: BackendCertificates;
  /** How many operations run side by side. */
  lanes: number;
  /** Once it aborts, no further check starts. */
  signal: AbortSignal;
  /** Called once for each operation. A check that was not finished has no result. */
  onOperation(planned: PlannedOperation, results: CheckResult[]): void;
}

export interface Runner {
  /** Starts what takes time to load, while the tokens are being fetched. */
  warmUp(work: Work): void;
  run(work: Work): Promise<void>;
}
