import { GatefiveError } from '../errors.ts';
import { HTTP_NAME } from '../text/http.ts';
import { asArray, asObject, asText, type Json, type JsonObject } from '../text/json.ts';
import { wordsOf } from '../text/words.ts';
import type { Api, Operation } from './api.ts';

/** The config's `token` and `login`, as far as a description suggests them. They are offers, and decide nothing. */
export interface SignIn {
  token?: { cookie?: string; header?: string; prefix?: string };
  /** With neither its own `token` nor a cookie above, the description does not say where the answer has the token. */
  login?: { request: string; body: JsonObject; token?: string; headers?: Record<string, string> };
}

// These are tested against a name's words, in lower case and with a space between.
const SIGNS_IN = /\b(log ?[io]n|sign ?[io]n|authenticate|(auth|authentication|session|token|jwt)s?$)/;
const DOES_MORE = /\b(register|sign ?up|reset|change|verify|confirm|refresh|revoke|invite|log ?out|sign ?out)\b/;
const USER_FIELD =
  /^(user ?name|user|(user )?e ?mail( address)?|login( name| id)?|identifier|identity|user id|name)$|^\w+( name)? or \w+( name| address)?$/;
const PASSWORD_FIELD = /^(user )?(pass ?word|passwd|pwd|pass)$/;
/** The likeliest comes first. */
const TOKEN_FIELDS = [/^access( token)?$/, /^((auth|bearer|jwt|session|api) )?token$|^jwt$/, /^id token$/];

const CSRF = /[cx]srf|anti-?forgery/i;
const DEEPEST_FIELD = 3;

export function signInOf(api: Api): SignIn {
  const schemes = schemesOf(api);
  const login = api.operations
    .filter(isNamedAsSignIn)
    .sort((a, b) => a.path.length - b.path.length)
    .flatMap((operation) => loginBy(operation, api, schemes) ?? [])[0];
  const token = tokenPlace(schemes, login?.token !== undefined);
  // A session in a cookie comes in Set-Cookie, whatever else the answer holds.
  return { token, login: login && token?.cookie ? { ...login, token: undefined } : login };
}

/** A security scheme, with its type and place in lower case. */
interface Scheme {
  id: string;
  type: string;
  place: string;
  name: string;
  description: string;
}

function schemesOf(api: Api): Scheme[] {
  const { components, securityDefinitions } = asObject(api.root.data);
  const declared = objectAt(api, objectAt(api, components).securitySchemes ?? securityDefinitions);
  return Object.entries(declared).map(([id, reference]) => {
    const scheme = objectAt(api, reference);
    const text = (key: string): string => asText(scheme[key])?.trim() ?? '';
    const type = text(text('type') === 'http' ? 'scheme' : 'type').toLowerCase();
    return { id, type, place: text('in').toLowerCase(), name: text('name'), description: text('description') };
  });
}

/** Undefined where the usual `Authorization: Bearer` serves. */
function tokenPlace(schemes: Scheme[], signInGivesToken: boolean): SignIn['token'] {
  const keysIn = (place: string): Scheme[] =>
    schemes
      .filter((scheme) => scheme.type === 'apikey' && scheme.place === place && HTTP_NAME.test(scheme.name))
      .filter(({ id, name }) => !CSRF.test(id + name) && !/refresh/i.test(id + name));
  const [cookie] = keysIn('cookie');
  const authorization = keysIn('header').find(({ name }) => /^authorization$/i.test(name));
  const hasBearer = schemes.some(({ type }) => /^(bearer|oauth2|openidconnect)$/.test(type));
  if (cookie && !((hasBearer || authorization) && signInGivesToken)) return { cookie: cookie.name };
  if (hasBearer) return undefined;
  if (authorization) {
    // OpenAPI has no field for a prefix, so generators write: with required prefix "Token".
    const prefix = /\bpre(?:fix|pend)\w*(?: with)? ["'`]([a-z]+) ?["'`]/i.exec(authorization.description)?.[1];
    return prefix && !/^bearer$/i.test(prefix) ? { prefix: `${prefix} ` } : undefined;
  }
  // A header that is called a key is the gateway's, even in a scheme with an id such as `apiToken`.
  const header = keysIn('header').find(
    ({ id, name }) => /token|jwt|bearer|session/i.test(id + name) && !/key$/i.test(name),
  );
  return header && { header: header.name };
}

function isNamedAsSignIn({ method, path, publicPath, id = '', body }: Operation): boolean {
  if (method !== 'POST' || !body || /[{\s]/.test(publicPath)) return false;
  const names = [path, id].map(spaced);
  return names.some((name) => SIGNS_IN.test(name)) && !names.some((name) => DOES_MORE.test(name));
}

/** Undefined unless the operation takes one user's name and one password. */
function loginBy(operation: Operation, api: Api, schemes: Scheme[]): SignIn['login'] {
  const content = operation.body?.content ?? [];
  const media = content.find(({ mediaType }) => /json/i.test(mediaType)) ?? content[0];
  const body = credentialsIn(api, media?.schema, DEEPEST_FIELD);
  if (!body) return undefined;

  const fields = Object.entries(operation.responses)
    .filter(([status]) => /^(2..|default)$/i.test(status))
    .flatMap(([, reference]) => {
      const { schema, content: answers } = objectAt(api, reference);
      return [schema, ...Object.values(asObject(answers)).map((answer) => objectAt(api, answer).schema)];
    })
    .flatMap((schema) => fieldPaths(api, schema, DEEPEST_FIELD));
  const named = (pattern: RegExp): string[][] => fields.filter((path) => pattern.test(spaced(path.at(-1) ?? '')));
  const token = TOKEN_FIELDS.flatMap(named).find((path) => !/refresh|[cx]srf/i.test(path.join('.')));
  const [csrfField] = named(CSRF);
  const csrfHeader = csrfField && csrfHeaderOf(api, schemes);
  return {
    request: `POST ${operation.publicPath}`,
    body,
    token: token?.join('.'),
    headers: csrfHeader ? { [csrfHeader]: csrfField.join('.') } : undefined,
  };
}

/** The body of a sign-in. The name and the password may stand in an object of their own, as in `user.email`. */
function credentialsIn(api: Api, schema: Json | undefined, depth: number): JsonObject | undefined {
  const { properties, required } = shapeOf(api, schema);
  const names = [...properties.keys()].sort((a, b) => Number(required.has(b)) - Number(required.has(a)));
  const [user, password] = [USER_FIELD, PASSWORD_FIELD].map((field) => names.find((name) => field.test(spaced(name))));
  if (user && password) {
    const others = [...required].filter((name) => properties.has(name) && name !== user && name !== password);
    const values = others.map((name) => [name, fixedValue(objectAt(api, properties.get(name)))]);
    return { [user]: '{{username}}', [password]: '{{password}}', ...Object.fromEntries(values) };
  }
  for (const name of depth > 1 ? names : []) {
    const inner = credentialsIn(api, properties.get(name), depth - 1);
    if (inner) return { [name]: inner };
  }
  return undefined;
}

/** The value that the description gives a further required field, if it is too plain to name a variable. */
function fixedValue(schema: JsonObject): Json {
  const value = schema.const ?? schema.default ?? asArray(schema.enum)[0] ?? (schema.type === 'boolean' ? false : '');
  return typeof value !== 'object' && /^[\w .:-]*$/.test(String(value)) ? value : '';
}

function csrfHeaderOf({ operations }: Api, schemes: Scheme[]): string | undefined {
  const parameters = operations.flatMap((operation) => operation.parameters);
  const headers = [
    ...schemes.filter(({ place }) => place === 'header'),
    ...parameters.filter((one) => one.in === 'header'),
  ];
  return headers.find(({ name }) => CSRF.test(name) && HTTP_NAME.test(name))?.name;
}

/** The paths of the fields that are not objects. */
function fieldPaths(api: Api, schema: Json | undefined, depth: number): string[][] {
  return [...shapeOf(api, schema).properties].flatMap(([name, inner]) => {
    if (shapeOf(api, inner).properties.size === 0) return [[name]];
    return depth > 1 ? fieldPaths(api, inner, depth - 1).map((path) => [name, ...path]) : [];
  });
}

/** The properties of a schema, with those of its `allOf` and of every alternative that it allows. */
function shapeOf(api: Api, schema: Json | undefined): { properties: Map<string, Json>; required: Set<string> } {
  const parts = new Set([objectAt(api, schema)]);
  for (const { allOf, oneOf, anyOf } of parts) {
    for (const part of [allOf, oneOf, anyOf].flatMap(asArray)) parts.add(objectAt(api, part));
  }
  const declared = [...parts].flatMap(({ properties }) => Object.entries(asObject(properties)));
  return {
    // A config reaches into objects with dots, and takes braces for variables.
    properties: new Map(declared.flatMap(([name, inner]) => (/^[^.{}]+$/.test(name) ? [[name, inner ?? true]] : []))),
    required: new Set([...parts].flatMap(({ required }) => asArray(required).map(String))),
  };
}

/** A broken reference is reported where a request needs it. Here it only means that there is less to offer. */
function objectAt(api: Api, node: Json | undefined): JsonObject {
  try {
    return asObject(api.resolve(node));
  } catch (error) {
    if (error instanceof GatefiveError) return {};
    throw error;
  }
}

function spaced(name: string): string {
  return wordsOf(name).join(' ');
}
