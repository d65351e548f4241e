import type { Setting } from '../result/result.ts';

// What the plan tells the engine. It is plain JSON, since a collection carries it as data.

export type Target = 'gateway' | 'backend';

/** Who may call an operation, where that is not a token with a role. */
export type Access = 'signed-in' | 'key-only' | 'public';

export type VendorName = 'apim' | 'aws' | 'kong' | 'apigee' | 'envoy' | 'tyk';

export type Ownership = 'owned' | 'tenant' | 'shared';

/** What holds for all operations. */
export interface ApiMetadata {
  /** Where each target takes its key. A gateway with no key has no places. */
  keys: Record<Target, KeyPlace[]>;
  /** The description's API keys that are not evidently the gateway's. One may be the backend's. */
  otherKeyHeaders?: string[];
  /** The gateway's product has no key of its own, so there is one only if `subscription_key` is set. */
  keyOptional?: true;
  vendor?: VendorName;
  /** The message with which the gateway refuses a token. */
  message?: string;
  roles: {
    accepted?: string[];
    pentest?: string;
    claims?: string[];
    /** Readable names, by the role as tokens hold it. */
    names?: Record<string, string>;
    /** The columns of the role matrix. */
    matrix?: string[];
  };
  token: TokenPlace;
  login?: Login;
  /** What the description suggests for the config's `token` and `login`, where the config has none. */
  signIn?: Setting;
  identityHeaders?: string[];
  /** A few operations on which to see whether the backend asks for a role before it looks at a request. */
  witnesses?: OperationMetadata[];
  /** The user's own checks, by name. */
  checks?: Record<string, OwnCheckMetadata>;
}

export interface KeyPlace {
  in: 'header' | 'query';
  name: string;
}

export interface TokenPlace {
  in: 'header' | 'cookie';
  name: string;
  prefix: string;
}

export interface Login {
  endpoint: Endpoint;
  /** The answer's field that holds the token. Absent for the token's cookie. */
  token?: string;
  /** By header: the answer's field that holds its value. */
  headers?: Record<string, string>;
}

export interface OwnCheckMetadata {
  as: string;
  to: Target;
  expect: Expectation;
  absent?: string[];
  present?: string[];
}

/** Statuses; `success` for a call that must work; `unknown` where there is nothing to judge by. */
export type Expectation = number[] | 'success' | 'unknown';

/** One scenario of one operation. */
export interface CheckMetadata {
  scenario: string;
  /** Absent where it is what the scenario usually expects. */
  expect?: Expectation;
  /** The config set `expect`. */
  configured?: true;
  /** The user asked for this scenario by name, so it may not be skipped for lack of an identity. */
  named?: true;
  /** The config's `require` lists it, so only the config may skip it. */
  required?: true;
  /** The scenarios in whose place it is sent. */
  replaces?: string[];
  /** Why the config excuses it. */
  excused?: string;
  waivers?: CheckWaiver[];
  /** For a user's own check: the operation with that check's parameters, headers and body. */
  operation?: OperationMetadata;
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

/** How to make a call. All of it is encoded. `{{name}}` stands for a variable or a generated value. */
export interface Endpoint {
  method: string;
  basePath?: string;
  /** `{0}` stands for the first id of the path. */
  path: string;
  /** These three hold the description's examples, or the config's values. */
  query?: Field[];
  headers?: Field[];
  body?: string;
  /** The query parameters that are sent only because they have an example. */
  optional?: string[];
  /** The ids outside its path. */
  slots?: IdSlot[];
  access?: Access;
  /** Any one of these sets of roles gives access. Absent where they are not known. */
  roles?: string[][];
  /** The roles are only the description's scopes, which an application's token need not hold. */
  rolesAreScopes?: true;
  /** For a list: the query parameters that lead to its further pages. */
  paging?: { page?: string; offset?: string; cursor?: string; size?: Field };
  /** Only for a call that changes state. */
  write?: Write;
}

/** A place in a request where an id stands. */
export interface IdSlot {
  in: 'path' | 'query' | 'header' | 'body';
  name: string;
  /**
   * Absent for a target, which a write may change. A `reference` is only pointed at, as an order's product is.
   * A `scope`, such as a tenant or a locale, names no record.
   */
  part?: 'reference' | 'scope';
  /** The config's value, or else the example. */
  value: string;
  given?: true;
  /** A value that names nothing. */
  absent?: string;
  /** The description does not say what such an id looks like. */
  shapeless?: true;
  /** It is left out unless a scenario fills it. */
  optional?: true;
  /** JSON holds it without quotes. */
  number?: true;
  /** It takes a record's id, where the resource's paths take its name. */
  takesId?: true;
  /** It says whose a record is. */
  names?: 'owner' | 'tenant';
  resource?: Resource;
}

/** The top-level fields of a JSON body, each as JSON text. Parsing them would round long integers. */
export type JsonFields = Record<string, string>;

export interface Write {
  effect: 'create' | 'update' | 'remove' | 'action';
  /** The description says that it cannot do without its body. */
  needsBody?: true;
  /** It may create what the last id of its path names, as a PUT may. */
  createsAtId?: true;
  /** Its description says that it replaces a record which has the same values. */
  overwrites?: true;
  /** Its ids outside the path do not say what it changes: they list all that is to stay, or are of another resource. */
  reachesFurther?: true;
  /** It makes its record the default one, which another record then no longer is. */
  takesOver?: true;
  /** It does so unless its body says otherwise. */
  takesOverByDefault?: true;
  /** Going by its name, it leaves a copy of its record, or hides that record from reads. */
  leaves?: 'copy' | 'hidden';
  /** It wants the record's ETag in `If-Match`. */
  ifMatch?: true;
  /** The config's `bodyRewritten`, and its `send: refusals`. */
  bodyRewritten?: true;
  refusalsOnly?: true;
  /** The waivers of its `success`. */
  waivers?: CheckWaiver[];
  /** All the fields that it takes, if none is a secret. A read that shows them all can be written back unchanged. */
  echoes?: string[];
  /** The syntax of its body, where a text can fail to be that. */
  syntax?: 'json' | 'json-list' | 'xml' | 'multipart';

  // The request for the run's own records, where it differs from the example's. `{{$id0}}` stands for the first slot.
  query?: Field[];
  headers?: Field[];
  body?: string;
  /** In place of `body`, for a JSON object or a list of one. */
  fields?: JsonFields;
  /** The one field of the body in which `fields` stand. */
  wrapper?: string;
  /** The optional fields, which are left out until the backend asks for them. */
  extras?: JsonFields;
  /** In place of `extras`, for a `body`: the same with more and more of them. */
  fullerBodies?: string[];
  /** The fields that carry the unique tag. */
  tagged?: string[];
  /** The fields, beyond names and the like, whose values are made up. A backend may reject those. */
  altered?: string[];
  /** Fields that take one of a few values, with some of those. */
  choices?: Record<string, string[]>;
  /** What breaks the schema: fields to lay over `fields`, where null leaves one out, or else a whole body. */
  invalid?: Record<string, string | null> | string;
}

export interface OperationMetadata extends Endpoint {
  name: string;
  /** Absent when it is the same as `path`. `{?name}` stands for a query parameter's value. */
  backendPath?: string;
  /** The ids in its path. */
  parameters?: IdSlot[];
  /** The redirects that it documents. */
  redirects?: number[];
  /** It documents an answer in HTML. */
  servesPages?: true;
  /** It documents 422 for an invalid body. */
  documents422?: true;
  /** Nothing says that it needs a role, and its description or its path suggests that it needs none. */
  mayBeOpen?: true;
  ownership?: Ownership;
  /** The key of the config's `operations` under which to say who owns its records. */
  ownershipKey?: string;
  /** For a read: the records that it may list, and the query parameter that takes a text to search for. */
  lists?: Resource[];
  search?: { name: string; optional?: true };
  /** For a write: what it creates, and the read of its own address where that is not its record's. */
  creates?: Resource;
  readAt?: Endpoint;
  /** Fields that only the server may set, each with values to try, as JSON. */
  serverFields?: { name: string; values: string[]; readOnly?: true }[];
  /** What the other methods at its address do. */
  siblings?: Record<string, 'read' | Write['effect']>;
  /** Its check that makes a valid call, if that is in the plan. */
  success?: CheckMetadata;
}

/** A kind of record, and the calls that handle it. Their paths take the ids of its parents, and then its own. */
export interface Resource {
  /** The shape of its address. Operations on one resource share what the run learns of it. */
  key: string;
  /** For a resource that a slot names: how many ids of the path are its parents'. */
  depth?: number;
  id: IdHints;
  /** For a key of two parts, such as `{owner}/{repo}`: the first part. */
  firstPart?: IdHints;
  /** As a slot's, for the trial of its removal. */
  absent?: string;
  shapeless?: true;
  /** Where the caller names the new record in the path: a name that no record has. */
  newName?: string;
  /** Its id is itself a secret, as an invitation's token is. */
  secret?: true;
  ownership?: Ownership;
  ownershipKey?: string;
  list?: Endpoint;
  /** Lists elsewhere in the API that may hold such records. They serve only to find an id. */
  otherLists?: Endpoint[];
  read?: Endpoint;
  create?: Endpoint;
  update?: Endpoint;
  remove?: Endpoint;
  /** The lists in which its create may make records too, from the objects in its body. */
  alsoFills?: Endpoint[];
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
