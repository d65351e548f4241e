import type { OperationConfig } from '../config/schema.ts';
import type { Operation } from '../description/api.ts';
import type { Endpoint } from '../engine/metadata.ts';
import type { OperationRequests } from './request.ts';

export type Permissions = Pick<Endpoint, 'access' | 'roles' | 'rolesAreScopes'>;

/** An operation with all that it takes to call it. */
export interface Callable {
  operation: Operation;
  config: OperationConfig;
  requests: OperationRequests;
  permissions: Permissions;
}
