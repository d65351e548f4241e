import type { Json, JsonObject } from '../text/json.ts';

/** A description of any version, as the rest of gatefive sees it. */
export interface Api {
  title: string;
  /** The file or URL, as the user gave it, but for a URL's credentials and query. */
  source: string;
  /** SHA-256 of the main file's text, in hex. */
  hash(): string;
  /** The names of its schemas' properties, in lower case. */
  fieldNames(): ReadonlySet<string>;
  /** Server URLs with their variables filled in. Nothing is ever sent to them. */
  servers: { url: string; description?: string }[];
  /** Where the description says that the gateway's key goes. `passedOver` names API keys that are not evidently that. */
  keys: { header?: string; query?: string; passedOver?: string[] };
  operations: Operation[];
  /** Faults in the description that were passed over. */
  warnings: string[];
  /** The main file. */
  root: Document;
  /**
   * Follows `$ref` until it reaches a node that is not a reference; a circle gives undefined. Keywords beside a `$ref`
   * are not applied. Pass the description's own nodes: a copy is taken to stand in the main file.
   */
  resolve(node: Json | undefined): Json | undefined;
  /** Follows one `$ref`, and says where it leads. For a made-up reference, `holder` is the node that implies it. */
  follow(reference: JsonObject, holder?: JsonObject): Located;
}

export interface Document {
  /** A path relative to the working directory, or a URL. */
  file: string;
  text: string;
  data: Json;
}

export interface Located {
  node: Json | undefined;
  document: Document;
  pointer: string;
}

export interface Operation {
  /** The method and the public path, with any `?` or `#` part of the path's key. Unique in the API. */
  name: string;
  method: string;
  /** The path of the operation's server, without a final slash. */
  basePath: string;
  /** The template below the base path. Empty for `/` under a base path. */
  path: string;
  publicPath: string;
  /** The part of the path's key between `?` and `#`. */
  keyQuery?: string;
  id?: string;
  summary?: string;
  /** The start of its longer text. */
  description?: string;
  tags: string[];
  parameters: Parameter[];
  body?: { required: boolean; content: Media[] };
  /** The documented responses by status, unresolved. */
  responses: JsonObject;
  /** The media types of its answers, where Swagger 2.0 gives them for the whole operation. */
  produces?: Json;
  /** From the `x-roles` extension. */
  roles?: string[];
  /** The scopes of each of its security requirements. Any one requirement gives access, with all of its scopes. */
  scopes: string[][];
  /** Where the operation is written. */
  document: Document;
  pointer: string;
}

export interface Parameter {
  name: string;
  in: 'path' | 'query' | 'querystring' | 'header' | 'cookie';
  required: boolean;
  description?: string;
  style?: string;
  explode?: boolean;
  allowReserved?: boolean;
  /** Set when the parameter is serialised as `content`. */
  mediaType?: string;
  encoding?: JsonObject;
  /** Unresolved. */
  schema?: Json;
  /** The parameter's own examples, best first. */
  examples: Json[];
}

export interface Media {
  mediaType: string;
  /** Unresolved. */
  schema?: Json;
  examples: Json[];
  encoding?: JsonObject;
}
