import { atGateway, type Caller, type Draft, type Id, VALID } from '../../engine/draft.ts';
import { carriesToken, tokenHeader } from '../../engine/identity/identities.ts';
import type { ApiMetadata, Field, IdSlot, OperationMetadata, Target } from '../../engine/metadata.ts';
import { describedId } from '../../engine/records/finding.ts';
import { objectionTo } from '../../engine/safety.ts';
import { placeKey, WRONG_KEY } from '../../engine/wire/compose.ts';
import { partsOf, type RequestParts } from '../../engine/wire/parts.ts';
import { fillBackendPath } from '../../engine/wire/url.ts';

// A request as a collection holds it. The script replaces it, so it is sent only if the script is lost.
// The generator writes it, and the script compares it with what it finds, to see a user's edits.

/** What an operation's requests have in common. */
export interface StoredContent extends RequestParts {
  /** The ids of its path. */
  values: string[];
  /** It is a write with no harmless form, so it shows the example's values, and cannot be sent as it stands. */
  isHeld: boolean;
}

export interface StoredRequest extends RequestParts {
  host: string;
  path: string;
  /** Kept apart, since they differ between an operation's requests. */
  credentials: { headers: Field[]; query: Field[] };
}

export function exampleContent({
  parameters = [],
  query = [],
  headers = [],
  body,
  write,
}: OperationMetadata): StoredContent {
  return { values: parameters.map(({ value }) => value), query, headers, body, isHeld: write !== undefined };
}

/** A write's harmless form, if the gate would let anyone send that. */
export function storedContent(operation: OperationMetadata): StoredContent {
  const { method, write, parameters = [], slots = [] } = operation;
  if (!write) return exampleContent(operation);
  const last = parameters.findLast(({ part }) => !part);
  const madeUp = (slot: IdSlot): Id =>
    slot.absent === undefined || (slot.given && slot.in === 'path' && slot !== last)
      ? describedId(slot)
      : { value: slot.absent, origin: 'made-up', slot };
  const draft: Draft = {
    endpoint: operation,
    caller: atGateway(VALID),
    standing: 'allowed',
    path: parameters.map(madeUp),
    ids: slots.map((slot) => (slot.optional ? undefined : madeUp(slot))),
    body: write.syntax ? 'unparsable' : 'valid',
  };
  const filled = (text: string): string =>
    text.replace(/\{\{\$(id|path|unique|digits|letters|capitals|hex)(\d*)\}\}/g, (_, name: string, number: string) => {
      const id = name === 'id' ? draft.ids[Number(number)] : name === 'path' ? draft.path[Number(number)] : undefined;
      return id?.value ?? (name === 'unique' ? 'gatefive' : '9'.repeat(Number(number)));
    });
  const inFields = (fields: Field[]): Field[] => fields.map((field) => ({ ...field, value: filled(field.value) }));
  const parts = partsOf(draft);
  const body = parts.body && filled(parts.body);
  if (objectionTo({ request: { method, url: '', headers: [], body }, draft, writes: 'none', isWaived: false }))
    return exampleContent(operation);
  const values = draft.path.map(({ value }) => value);
  return { values, query: inFields(parts.query), headers: inFields(parts.headers), body, isHeld: false };
}

export function storedRequest(
  api: ApiMetadata,
  operation: OperationMetadata,
  caller: Caller,
  content: StoredContent,
): StoredRequest {
  const isDirect = caller.target === 'backend';
  const { path, query } = fillBackendPath(templateOf(operation, caller.target), content.values, content.query);
  return {
    host: isDirect ? '{{backend_url}}' : '{{base_url}}',
    path,
    query,
    headers: content.headers,
    body: content.body,
    credentials: storedCredentials(api, operation, caller),
  };
}

export function templateOf({ basePath = '', path, backendPath }: OperationMetadata, target: Target): string {
  return target === 'gateway' ? basePath + path : (backendPath ?? path);
}

function storedCredentials(
  { keys, token }: ApiMetadata,
  operation: OperationMetadata,
  caller: Caller,
): StoredRequest['credentials'] {
  const { target, credential, identity, tamper } = caller;
  const right =
    target === 'backend' ? '{{backend_key}}' : operation.access === 'public' ? undefined : '{{subscription_key}}';
  const placed = placeKey(keys[target], { right, wrong: WRONG_KEY, none: undefined }[credential]);
  if (!carriesToken(caller, operation)) return placed;
  const made = { unsigned: 'made-unsigned-by-the-script', signature: 'forged-by-the-script', scheme: undefined };
  const [name, value] = tokenHeader(token, (tamper && made[tamper]) ?? `{{${identity}_token}}`, tamper);
  return { ...placed, headers: [...placed.headers, { name, value }] };
}
