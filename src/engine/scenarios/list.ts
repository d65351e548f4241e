import backendMissingToken from './backend-missing-token.ts';
import claimedIdentity from './claimed-identity.ts';
import cors from './cors.ts';
import credentials from './credentials.ts';
import invalidRequest from './invalid-request.ts';
import mandated from './mandated.ts';
import olderVersion from './older-version.ts';
import otherMethod from './other-method.ts';
import otherOwner from './other-owner.ts';
import ownCheck from './own-check.ts';
import pathSpelling from './path-spelling.ts';
import readOnlyField from './read-only-field.ts';
import roleMatrix from './role-matrix.ts';
import type { ScenarioFile } from './scenario.ts';

/** Every scenario's file by its name, in the order of the collection and the reports. A collection carries those that it uses. */
export const SCENARIO_FILES: Record<string, ScenarioFile> = {
  mandated,
  credentials,
  'backend-missing-token': backendMissingToken,
  'invalid-request': invalidRequest,
  'other-owner': otherOwner,
  'claimed-identity': claimedIdentity,
  'read-only-field': readOnlyField,
  'path-spelling': pathSpelling,
  'other-method': otherMethod,
  'older-version': olderVersion,
  cors,
  'role-matrix': roleMatrix,
  'own-check': ownCheck,
};
