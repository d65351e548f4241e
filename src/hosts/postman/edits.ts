import type { Caller } from '../../engine/draft.ts';
import { notSent } from '../../engine/judgement.ts';
import type { ApiMetadata, Field, OperationMetadata } from '../../engine/metadata.ts';
import { searchOf } from '../../engine/wire/url.ts';
import type { Writes } from '../../result/result.ts';
import { HOLD_HEADER } from './protocol.ts';
import type { SandboxField, SandboxRequest } from './sandbox.ts';
import {
  exampleContent,
  type StoredContent,
  type StoredRequest,
  storedContent,
  storedRequest,
  templateOf,
} from './stored-request.ts';

// An edit made in Postman is honoured by the request and its controls alike, or is refused aloud.

/** Headers that could turn a request into another one. */
const OVERRIDES = /^(x-(http-)?method(-override)?|x-(original|rewrite)-url)$/i;

/** The operation as the user has edited it, or undefined if the request stands as it was generated. */
export function editedOperation(
  request: SandboxRequest,
  api: ApiMetadata,
  operation: OperationMetadata,
  caller: Caller,
  writes: Writes,
): OperationMetadata | undefined {
  const content = storedContent(operation);
  const stored = storedRequest(api, operation, caller, content);
  const found = readRequest(request, stored);
  if (request.method !== operation.method) refuse('method');
  if (found.host !== stored.host) refuse('address', 'Set base_url or backend_url in place of that.');
  if ((request.auth?.type ?? 'noauth') !== 'noauth' || textOf(found.credentials) !== textOf(stored.credentials)) {
    refuse('credentials', 'The script sets them from variables, such as subscription_key and valid_token.');
  }
  if (request.body?.mode && (request.body.mode !== 'raw' || request.body.disabled))
    refuse('kind of body', 'Keep it raw.');
  const sameContent = contentOf(found) === contentOf(stored);
  if (sameContent && textOf({ ...found, query: [] }) === textOf({ ...stored, query: [] })) return undefined;

  const isAdded = ({ name, value }: Field): boolean =>
    !stored.headers.some((header) => header.name === name && header.value === value);
  if (found.headers.filter(isAdded).some(({ name }) => OVERRIDES.test(name)) && writes !== 'any')
    refuse('method, by a header');
  if (sameContent) {
    const { write } = operation;
    // The stored headers of a write hold made-up ids, where its own have slots.
    const own = write?.headers?.filter(({ name }) =>
      found.headers.some((header) => header.name === name && !isAdded(header)),
    );
    return {
      ...operation,
      headers: found.headers,
      write: write && { ...write, headers: own && [...own, ...found.headers.filter(isAdded)] },
    };
  }
  if (operation.write && writes !== 'any') {
    const remedy =
      "Set writes to any to send it as it stands, or give values under the operation's parameters and body in the config.";
    notSent('edited', 'this write was edited, so it may no longer be harmless', remedy);
  }
  const edited = withEdits(operation, caller, content, stored, found);
  if (contentOf(storedRequest(api, edited, caller, exampleContent(edited))) !== contentOf(found)) {
    refuse('path', 'The controls could not follow it. Change only the values of its parameters.');
  }
  return edited;
}

function refuse(part: string, remedy = 'Undo that, or add a request of your own.'): never {
  return notSent('edited', `the request's ${part} cannot be edited`, remedy);
}

function readRequest(
  { url, headers, body }: SandboxRequest,
  { credentials, headers: own }: StoredRequest,
): StoredRequest {
  const sent = (list: SandboxField[]): Field[] =>
    list
      .filter(({ key, disabled }) => key && !disabled && key !== HOLD_HEADER)
      .map(({ key, value }) => ({ name: key ?? '', value: value ?? '', bare: value === null || undefined }));
  const names = [
    'authorization',
    ...[...credentials.headers, ...credentials.query].map(({ name }) => name.toLowerCase()),
  ];
  // A token in a cookie may stand beside the operation's own cookies.
  const isCredential = ({ name, value }: Field): boolean =>
    names.includes(name.toLowerCase()) && !own.some((header) => header.name === name && header.value === value);
  const [allHeaders, query] = [sent(headers.all()), sent(url.query.all())];
  return {
    host: [url.protocol, url.host?.join('.'), url.port].filter(Boolean).join(':'),
    path: url.path?.length ? url.getPath() : '',
    query: query.filter((field) => !isCredential(field)),
    headers: allHeaders.filter((field) => !isCredential(field)),
    body: body?.raw,
    credentials: { headers: allHeaders.filter(isCredential), query: query.filter(isCredential) },
  };
}

function textOf({ headers, query }: StoredRequest['credentials']): string {
  return [...headers, ...query].map(({ name, value }) => `${name}: ${value}`).join('\n');
}

/** What decides what a request does. An editor may change line ends, and a `?a=` to a bare name, by itself. */
function contentOf({ path, query, headers, body = '' }: StoredRequest): string {
  const type = headers.find(({ name }) => /^content-type$/i.test(name))?.value;
  return [
    path,
    searchOf(query.map((field) => ({ ...field, bare: undefined }))),
    type,
    body.replaceAll('\r', '').trim(),
  ].join('\n');
}

/** An edited value counts as the config's. An edited write is sent as it stands, and has no other form. */
function withEdits(
  operation: OperationMetadata,
  { target }: Caller,
  before: StoredContent,
  stored: StoredRequest,
  found: StoredRequest,
): OperationMetadata {
  const template = templateOf(operation, target);
  const values = [...before.values];
  const pieces = template.replace(/\?(?![^{]*\}).*/, '').split(/\{(\d+|\?[^{}]+)\}/);
  const pattern = pieces
    .map((piece, index) => (index % 2 === 1 ? '([^/]+)' : piece.replace(/[^\w/]/g, '\\$&')))
    .join('');
  for (const [place, value] of (new RegExp(`^${pattern}$`).exec(found.path) ?? []).slice(1).entries()) {
    const index = Number(pieces[place * 2 + 1]);
    if (index >= 0) values[index] = value;
  }
  // A backend's path may take in some of the query, and bring a query of its own.
  const moved = before.query.filter(({ name }) => !stored.query.some((field) => field.name === name));
  const brought = stored.query
    .filter(({ name }) => !before.query.some((field) => field.name === name))
    .map(({ name }) => name);
  return {
    ...operation,
    parameters: operation.parameters?.map((parameter, index) => {
      const value = values[index] ?? parameter.value;
      return operation.write || value !== parameter.value
        ? { ...parameter, value, given: true, resource: undefined }
        : parameter;
    }),
    query: [...moved, ...found.query.filter(({ name }) => !brought.includes(name))],
    headers: found.headers,
    body: found.body,
    optional: undefined,
    slots: undefined,
    creates: undefined,
    write: operation.write && { effect: 'action', invalid: found.body, waivers: operation.write.waivers },
  };
}
