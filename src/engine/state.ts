import type { Answer, OutgoingRequest } from './host.ts';
import type { Form } from './prepare/forms.ts';
import type { Grant } from './prepare/grants.ts';

// What the engine remembers.

/** What lasts for a whole run. */
export interface RunState {
  /** By identity. */
  grants: Record<string, Grant>;
  /** By a resource's key. */
  resources: Record<string, ResourceState>;
  /** The ids that were found, by caller, resource and parents. */
  found: Record<string, FoundIds>;
  /** When the rate limit last let a request go. */
  paced?: number;
}

export interface ResourceState {
  /** Whether more may be created. Unknown until the removal has been tried. */
  creatable?: boolean;
  /** Its create was shown to make a new record each time. */
  makesNew?: true;
}

export interface FoundIds {
  /** Each entry names one record, with two values where its key has two parts. */
  keys: string[][];
  /** No read confirmed them. */
  unverified?: true;
  /** The other user's list lacks these records, or that user is refused the list. */
  withheld?: 'unlisted' | 'refused';
}

/** The further calls that a judge can ask for. */
export type ControlName =
  /** A valid call through the gateway, and straight to the backend. */
  | 'authorised'
  | 'authorisedDirect'
  /** The valid direct call, with the subscription key that a gateway would forward. */
  | 'authorisedDirectWithKey'
  /** The check's own token and subscription key, straight to the backend. */
  | 'direct'
  | 'directAgain'
  /** No credentials at all. */
  | 'anonymous'
  | 'anonymousDirect'
  /** The check's own caller, and the authorised one, with ids that name nothing. */
  | 'absent'
  | 'authorisedAbsent'
  /** A read of the harmless form's made-up id. */
  | 'absenceRead';

/** A call and its answer. */
export interface Observation {
  form: Form;
  /** The path parameters' values. */
  values: string[];
  /** The parameters whose values need not name anything, so that a 404 is no surprise. */
  guessed: string[];
  request: OutgoingRequest;
  answer: Answer;
  /** Its answer's body is not whole. */
  isCut?: boolean;
}

/** What an operation's earlier checks showed. A check reads it, and returns the next one. */
export interface OperationState {
  /** The controls that hold for every check of the operation. Null for one that cannot be made. */
  controls: Partial<Record<ControlName, Observation | null>>;
  /** The bodies of refusals that were shown to be the gateway's own. */
  gatewaySays: { key?: string; token?: string };
  /** The bodies of refusals that the gateway should have given, where nothing showed who did. */
  gatewayMaySay: string[];
  /** The statuses that callers got whom the gateway must refuse. */
  gatewayStatuses: number[];
  /** The backend answered 404 to a token that it should refuse, so its 404 does not show that it has the route. */
  backendLacksRoute?: true;
  /** The backend turns a body that cannot be parsed away before it checks the caller's role. */
  parsesFirst?: true;
  /** Whose harmless write the API accepted. */
  accepted?: 'authorised' | 'unauthorised';
  /** Creating its test data failed. */
  cannotCreate?: true;
}

export function newRunState(): RunState {
  return { grants: {}, resources: {}, found: {} };
}

export function newOperationState(): OperationState {
  return { controls: {}, gatewaySays: {}, gatewayMaySay: [], gatewayStatuses: [] };
}
