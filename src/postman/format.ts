import type * as sdk from 'postman-collection';

// The part of Postman's Collection v2.1 and environment formats that gatefive writes.

export interface PostmanField {
  key: string;
  value: string;
  disabled?: true;
}

/** A null value is a name with no `=` after it. */
export type PostmanQueryField = Omit<PostmanField, 'value'> & { value: string | null };

export interface PostmanRequest {
  method: string;
  description: string;
  header: PostmanField[];
  url: string | { raw: string; host: string[]; path?: string[]; query?: PostmanQueryField[] };
  body?: { mode: 'raw'; raw: string };
}

export interface PostmanEvent {
  listen: 'prerequest' | 'test';
  script: { exec: string[] };
}

export interface PostmanItem {
  name: string;
  event: PostmanEvent[];
  request: PostmanRequest;
}

export interface PostmanFolder {
  name: string;
  description?: string;
  event?: PostmanEvent[];
  item: (PostmanItem | PostmanFolder)[];
}

export interface PostmanCollection {
  info: { name: string; description: string; schema: string };
  auth: { type: 'noauth' };
  protocolProfileBehavior: { followRedirects: false; disableCookies: true; disableBodyPruning: true };
  variable: PostmanField[];
  event: PostmanEvent[];
  item: PostmanFolder[];
}

export interface PostmanEnvironment {
  name: string;
  values: { key: string; value: string; type: 'default' | 'secret'; enabled: boolean }[];
  _postman_variable_scope: 'environment';
}

type Fits<Ours extends Theirs, Theirs> = Ours;

/**
 * Does not compile unless what we write fits Postman's own definitions. The types above do not extend them, because
 * the library's users would then need Node's and Postman's type packages too.
 */
type _FitsPostman = [
  // The definitions lack `info` as the v2.1 schema has it, with a `schema` and a description in plain text.
  Fits<Omit<PostmanCollection, 'info'>, sdk.CollectionDefinition>,
  Fits<PostmanFolder, sdk.ItemGroupDefinition>,
  Fits<PostmanItem, sdk.ItemDefinition>,
  Fits<PostmanEvent, sdk.EventDefinition>,
  Fits<PostmanEnvironment, sdk.VariableScopeDefinition>,
];
