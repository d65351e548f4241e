import type { VendorName } from './vendors/vendors.ts';

// What the plan tells the engine. It is plain JSON, since a collection carries it as data.

export type Target = 'gateway' | 'backend';

/** Who may call an operation, where that is not a token with a role. */
export type Access = 'signed-in' | 'key-only' | 'public';

/** What holds for all operations. */
export interface ApiMetadata {
  /** Where each target takes its key. A gateway with no key has no places. */
  keys: Record<Target, KeyPlace[]>;
  /** The gateway's product has no key of its own, so there is one only if `subscription_key` is set. */
  keyOptional?: true;
  vendor?: VendorName;
  /** The message with which the gateway refuses a token. */
  message?: string;
  roles: { accepted?: string[]; pentest?: string; claims?: string[] };
  /** By scenario id. */
  specs: Record<string, ScenarioSpec>;
}

export interface KeyPlace {
  in: 'header' | 'query';
  name: string;
}

/** What a scenario sends, and how its answer is confirmed. */
export interface ScenarioSpec {
  target: Target;
  /** The target's own credential: the subscription key, or the backend's key or certificate. */
  credential: 'right' | 'wrong' | 'none';
  /** Absent for a call with no token. */
  token?: TokenSpec;
  /** Sends a body that breaks the schema. */
  invalidBody?: true;
  /** The layer that must give the expected answer. */
  layer: Target;
  /** Which controls confirm the expected answer. */
  confirm: Confirmation;
  /** What is special about the call, to end a sentence such as "The gateway let through...". */
  subject: string;
  /** What to check at that layer after a failure. */
  remedy: string;
}

export type Confirmation =
  | 'nothing'
  | 'gateway-refused'
  | 'backend-refused-role'
  | 'backend-refused-call'
  | 'either-refused-role'
  | 'record-withheld'
  | 'field-ignored';

/** A token differs from a valid one in at most one way, so that only this can be the reason for a refusal. */
export interface TokenSpec {
  /** Absent for the authorised caller: `valid`, or the role's identity that stands in for it. */
  identity?: string;
  /** Without its identity the scenario is skipped, where others are inconclusive. */
  optional?: true;
  /** The roles that it must hold, and no other that gives access. Default: an accepted role. */
  holds?: 'no-role' | 'pentest-role' | 'any' | { role: string };
  /** A defect that the issuer gave it. */
  defect?: 'expired' | 'no-expiry' | 'other-audience';
  /** How the engine tampers with it. */
  tamper?: 'scheme' | 'unsigned' | 'signature';
}

/** Statuses; `success` for a call that must work; `unknown` where there is nothing to judge by. */
export type Expectation = number[] | 'success' | 'unknown';

/** One scenario of one operation. */
export interface CheckMetadata {
  scenario: string;
  expect: Expectation;
  /** The config set `expect`. */
  configured?: true;
  /** The caller must pass authorisation. */
  allowed?: true;
  /** The user asked for this scenario by name, so it may not be skipped for lack of an identity. */
  named?: true;
  /** The scenarios in whose place it is sent. */
  replaces?: string[];
  /** Why the config excuses it. */
  excused?: string;
  waivers?: CheckWaiver[];
}

export interface CheckWaiver {
  reason: string;
  /** The sources of regular expressions. */
  environments?: string[];
  until?: string;
}

/** A query parameter or a header. */
export interface Field {
  name: string;
  value: string;
  /** Listed in the collection, but not sent. */
  disabled?: true;
  /** A name in a query that has no `=` after it. */
  bare?: true;
}

/** How to make a valid call. All of it is encoded. `{{name}}` stands for a variable or a generated value. */
export interface Endpoint {
  method: string;
  basePath: string;
  /** `{0}` stands for the first path parameter of the operation under test. */
  path: string;
  query?: Field[];
  headers?: Field[];
  body?: string;
  access?: Access;
  /** Any one of these sets of roles gives access. Absent where they are not known. */
  roles?: string[][];
  /** The roles are only the description's scopes, which an application's token need not hold. */
  rolesAreScopes?: true;
  /** It wants the record's ETag in `If-Match`. */
  ifMatch?: true;
  /** For a create that makes test data: the waivers of its valid call, which keep it from being sent here too. */
  waivers?: CheckWaiver[];
  /** The body for the run's own records, if it differs. */
  own?: OwnBody;
}

export interface OwnBody {
  body?: string;
  /** The fields that carry the unique tag. */
  tagged?: string[];
  /** The fields, beyond names and the like, in which the example's value was replaced. A backend may reject those. */
  altered?: string[];
  /** The records that it refers to. `{{$reference0}}` stands for the id of the first. */
  references?: { resource: Resource; fallback: string }[];
}

export interface OperationMetadata extends Endpoint {
  name: string;
  /** Absent when it is the same as `path`. `{?name}` stands for a query parameter's value. */
  backendPath?: string;
  parameters?: PathParameter[];
  /** The required query parameters that name a record by an id that the config does not give. */
  guessed?: string[];
  /** The redirects that it documents. */
  redirects?: number[];
  /** It documents an answer in HTML. */
  servesPages?: true;
  /** The description asks for no credentials. That excuses nothing, but it shapes the remedy. */
  declaredPublic?: true;
  /** The config's `send: refusals`. */
  refusalsOnly?: true;
  ownership?: 'owned' | 'tenant' | 'shared';
  /** For a read: the records that it lists. */
  lists?: Resource;
  /** Its check that makes a valid call, if that is in the plan. */
  success?: CheckMetadata;
  /** Only for an operation that changes state. */
  write?: WriteMetadata;
}

export interface PathParameter {
  name: string;
  /** The config's value, or else the example. */
  value: string;
  configured?: true;
  /** Its schema lists its values. */
  listed?: true;
  /** A value that names nothing. */
  absent?: string;
  /** The harmless form uses `absent`. */
  madeUp?: true;
  resource?: Resource;
}

export interface WriteMetadata {
  /** Harmless, because a made-up id in its path names nothing. */
  harmlessById?: true;
  /** Harmless, because its required body cannot be parsed. */
  harmlessByBody?: true;
  /** The least harmful body. */
  safeBody?: string;
  /** Bodies that can be parsed, the least harmful first. Present where `safeBody` cannot be. */
  wellFormed?: string[];
  /** A well-formed body that breaks the schema. */
  invalidBody?: string;
  /** The read that shows whether the made-up id is absent. */
  absenceRead?: Endpoint;
  /** It can be sent for real to records that the run creates and removes. */
  ownable?: true;
  /** What it creates. The new id takes the place after the operation's own path parameters. */
  creates?: Resource;
  /** Fields that only the server may set, each with values to try, as JSON. */
  serverFields?: { name: string; values: string[] }[];
}

/** A kind of record, and the calls that handle it. */
export interface Resource {
  /** The shape of its address. Operations on one resource share what the run learns of it. */
  key: string;
  id: IdHints;
  /** For a key of two parts, such as `{owner}/{repo}`: the first part. */
  firstPart?: IdHints;
  list?: Endpoint;
  /** Lists elsewhere in the API that may hold such records. They serve only to find an id. */
  otherLists?: Endpoint[];
  read?: Endpoint;
  create?: Endpoint;
  update?: Endpoint;
  remove?: Endpoint;
  /** Paths with a made-up id, at which the removal can be tried before anything is created. */
  trial?: { remove: string; read?: string };
}

/** What the description says of the field that a path parameter takes. */
export interface IdHints {
  /** The likeliest first. Dots reach into objects. */
  fields: string[];
  /** `id` for a parameter that is evidently one, and `integer` for one that takes nothing else. */
  kind?: 'id' | 'integer';
  /** A link or the config names the field, so no other is tried. */
  certain?: true;
}
