import type { Fix, Header } from '../result/result.ts';
import type { Answer, Call, Draft, Id } from './draft.ts';
import type { Judgement } from './judgement.ts';

// What the engine remembers.

/** A token and what goes with it. An issuer that rotates refresh tokens also gives the next one. */
export interface Session {
  token: string;
  renewAt: number;
  refreshToken?: string;
  /** What a sign-in gave besides the token: other cookies, and a CSRF value. */
  headers?: Header[];
}

export type Grant = Session | { problem: string; remedy: string; fix?: Fix };

/** What lasts for a whole run. */
export interface RunState {
  /** By identity. */
  grants: Record<string, Grant>;
  /** The tokens that have been let in somewhere, and those that the backend tells from a forgery. */
  usedTokens: Set<string>;
  goodTokens: Set<string>;
  /** The identities that have signed in again. */
  renewed: Set<string>;
  /** By a resource's key. */
  resources: Record<string, ResourceState>;
  /** The ids that were found, by caller, resource and parents. Only the latest are kept. */
  found: Map<string, Promise<Id[][]>>;
  /** A real id of each resource whose description does not say what they look like. */
  shapes: Map<string, string>;
  /** What a read of a made-up id showed, by its address. */
  presence: Map<string, Id['shown']>;
  /** What a write turned out to need beyond its least body, by its method and path. */
  additions: Record<string, Pick<Draft, 'fields' | 'text'>>;
  /** The header in which the backend was found to take its key, or null if none was found. */
  backendKeyHeader?: string | null;
  /** When the rate limit last let a request go. */
  paced?: number;
}

export interface ResourceState {
  /** By identity: whether it can remove what it creates, and whether the authorised caller can. */
  removable: Record<string, boolean>;
  leftToValid: Record<string, boolean>;
  /** A record of this kind could not be removed, or was not shown to be new. No more are created. */
  closed?: true;
  /** Its create was shown to make a new record each time. */
  makesNew?: true;
  /** Its list was seen to show a new record's tag, so it would show another's. */
  listsNew?: boolean;
  /** Its removal only marks a record, however often it is sent. */
  marksOnly?: true;
  /** How many further looks it has taken, at most, until a read showed a write. */
  lag: number;
}

/** What an operation's checks have shown so far. */
export interface OperationState {
  /** The controls that hold for every check of the operation, by name. Null for one that cannot be made. */
  controls: Record<string, Call | null>;
  /** How its valid call was judged. */
  valid?: Judgement;
  /** Whether a read-back showed its valid write, and so would show another. */
  showsWrites?: boolean;
  /** The refusals that were shown to be the gateway's own. */
  gatewaySays: { key?: Answer; token?: Answer };
  /** The refusals that the gateway should have given, where nothing showed who did. */
  gatewayMaySay: Answer[];
  /** The statuses that callers got whom the gateway must refuse. */
  gatewayStatuses: number[];
  /** The backend answered 404 to a token that it should refuse, so its 404 does not show that it has the route. */
  backendLacksRoute?: true;
  /** The backend wants the subscription key too. */
  forwardsKey?: true;
  /** The backend rejected a body that cannot be parsed, and whether it did so before it checked the caller. */
  parser?: 'strict' | 'first';
  /** Its read is served only without its optional parameters. */
  withoutOptional?: true;
  /** Whose write the API accepted although it was meant to change nothing. */
  accepted?: 'allowed' | 'refused';
  /** What its list held before a create that was meant to make nothing. */
  listedBefore?: string[];
  /** The record that such a create made, as its answer showed it. */
  blank?: string;
  /** One of its results says that data may have changed. */
  warned?: true;
  /** The resources that an identity failed to create, each as `key identity`. */
  uncreatable: string[];
  /** One of those creates was let in and failed. The others were not permitted, by the API or by the gate. */
  wasRejected?: true;
}

export function newRunState(): RunState {
  return {
    grants: {},
    usedTokens: new Set(),
    goodTokens: new Set(),
    renewed: new Set(),
    resources: {},
    found: new Map(),
    shapes: new Map(),
    presence: new Map(),
    additions: {},
  };
}

export function newOperationState(): OperationState {
  return { controls: {}, gatewaySays: {}, gatewayMaySay: [], gatewayStatuses: [], uncreatable: [] };
}
