import type { Header, ReceivedResponse, SentRequest } from '../result/result.ts';
import type { Endpoint, Field, IdSlot, JsonFields, Resource, Target } from './metadata.ts';

// A request from the scenario that wants it to its answer: a draft, the request as it goes out, and the call.

/** The authorised caller: `valid`, or the role's identity that stands in for it. */
export const VALID = 'valid';
/** The user of another tenant. */
export const OUTSIDER = 'outsider';
/** The caller that has no token. */
export const NOBODY = 'nobody';

/** Where a request goes, and what it proves itself with. */
export interface Caller {
  target: Target;
  /** The target's own credential: the subscription key, or the backend's key or certificate. */
  credential: 'right' | 'wrong' | 'none';
  identity: string;
  /** How its token is tampered with. */
  tamper?: 'scheme' | 'unsigned' | 'signature';
  /** For a direct call: the subscription key that a gateway would pass on. */
  forwardedKey?: Caller['credential'];
}

export function atGateway(identity: string): Caller {
  return { target: 'gateway', credential: 'right', identity };
}

export interface Id {
  /** Percent-encoded. A given one may hold variables. */
  value: string;
  origin: 'made-up' | 'own' | 'found' | 'given' | 'example';
  slot: Pick<IdSlot, 'in' | 'name' | 'part' | 'given'>;
  record?: OwnRecord;
  /** What a read of a made-up id showed. The run's own id is `present` too where it names another record for this caller. */
  shown?: 'absent' | 'empty' | 'present';
  /** For a found id: whose list held it. */
  foundBy?: string;
  /** For a found id: no read confirmed it. */
  unverified?: true;
  /** For a found id: the other user's list lacks it. */
  withheld?: true;
}

/** A record that was shown to be the run's own. */
export interface OwnRecord {
  resource: Resource;
  /** Its parents' ids, and its own. */
  path: Id[];
  /** What tells it from others, which a path may not take. */
  id: string;
  /** The ids that its create held outside the path. */
  references: Id[];
  creator: string;
  /** Who was shown to see it. */
  viewer: string;
  /** Whose variables, such as its tenant, lead to it. */
  valuesOf: string;
  tag: string;
  /** The fields that carry the tag. */
  tagged: string[];
  etag?: string;
  /** The writes that were sent to it. They may have replaced its tag, or moved it. */
  writes?: Draft[];
  /** An action may have hidden it from reads, as archiving does. */
  mayBeHidden?: true;
  /** A removal was served, so its id may be given to another record. */
  removed?: true;
}

export type BodyKind =
  /** The description's example, with the example's ids. */
  | 'example'
  /** Valid, with values that no record has. */
  | 'valid'
  /** The valid one, with one field broken. */
  | 'invalid'
  | 'unparsable'
  /** It can be parsed, and has no field to store. */
  | 'malformed'
  /** What a read of the same address has just returned. */
  | 'echo';

export interface Draft {
  endpoint: Endpoint & { backendPath?: string; siblings?: Record<string, string> };
  caller: Caller;
  /** `allowed` should be let in. The others must be refused: the caller under test, or a control's. */
  standing: 'allowed' | 'tested' | 'control';
  path: Id[];
  /** By the endpoint's slots. */
  ids: (Id | undefined)[];
  body: BodyKind;
  /** Whose variables it takes. Default: the caller's. */
  valuesOf?: string;
  /** For a valid create: what it makes, where someone was shown able to remove that. */
  creates?: Resource;

  // What a scenario changes. A trial may well be rejected, so it is not tried again with other values.
  isTrial?: true;
  text?: string;
  fields?: JsonFields;
  query?: Field[];
  headers?: Header[];
  withoutOptional?: true;
  method?: string;
  /** Gives another spelling of the address up to the operation's path, and of that path. */
  respell?(root: string, path: string): string;
}

export interface OutgoingRequest extends SentRequest {
  /** Which client certificate to present, where that is the backend's credential. */
  certificate?: 'right' | 'wrong' | 'none';
}

/** A response, or status 0 when nothing answered. */
export interface Answer extends ReceivedResponse {
  /** Why nothing answered, if the host can see that. */
  error?: TransportError;
  /** Set where an API answers 2xx and puts the outcome in the body. `status` is then that outcome. */
  statusOnWire?: number;
  /** Its body shows records, although its status is an error's. */
  carriesData?: true;
}

export interface TransportError {
  code: string;
  /** Whether a connection was made first. */
  connected: boolean;
}

export function noAnswer(error?: TransportError): Answer {
  return { status: 0, statusText: '', headers: [], body: '', error };
}

export interface Call {
  draft: Draft;
  request: OutgoingRequest;
  answer: Answer;
  /** When it was answered. */
  at: number;
  /** The unique tag that its values carry. */
  tag: string;
  /** Why it was made. A call for test data has no purpose, and stands in no report. */
  purpose?: string;
}

export function idsOf({ path, ids }: Pick<Draft, 'path' | 'ids'>): Id[] {
  return [...path, ...ids.filter((id) => id !== undefined)];
}

export function isOnOwnRecords(draft: Draft): boolean {
  return draft.creates !== undefined || idsOf(draft).some(({ origin }) => origin === 'own');
}

/** Whether a write was meant to change nothing. */
export function isHarmless({ draft }: Pick<Call, 'draft'>): boolean {
  return draft.endpoint.write !== undefined && draft.body !== 'example' && !isOnOwnRecords(draft);
}

/** The names of the ids that need not name anything, so that a 404 is no surprise. */
export function guessedNames(draft: Draft): string[] {
  const isGuessed = ({ origin, unverified, slot }: Id): boolean =>
    origin === 'made-up' ||
    unverified === true ||
    (origin === 'example' && slot.part !== 'scope') ||
    // An earlier write may have removed even the record that the config names.
    (origin === 'given' && draft.body === 'example' && draft.endpoint.write !== undefined);
  return idsOf(draft)
    .filter(isGuessed)
    .map(({ slot }) => slot.name);
}
