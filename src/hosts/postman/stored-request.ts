import type { ApiMetadata, Field, OperationMetadata, ScenarioSpec } from '../../engine/metadata.ts';
import { placeKey, routeOf, WRONG_KEY } from '../../engine/prepare/compose.ts';
import { partsOf, type RequestParts, storedForm } from '../../engine/prepare/forms.ts';
import { needsToken, VALID } from '../../engine/prepare/tokens.ts';

/** A request as a collection holds it. The script replaces it before it is sent. */
export interface StoredRequest {
  host: string;
  path: string;
  query: Field[];
  headers: Field[];
  body?: string;
  /** Kept apart, since they differ between an operation's requests. */
  credentials: { headers: Field[]; query: Field[] };
}

/** The generator writes this, and the script compares it with what it finds, to see a user's edits. */
export function storedRequest(
  api: ApiMetadata,
  operation: OperationMetadata,
  spec: ScenarioSpec,
  parts: RequestParts = partsOf(operation, storedForm(operation)),
): StoredRequest {
  const isDirect = spec.target === 'backend';
  const { path, query } = routeOf(operation, spec.target, parts);
  return {
    host: isDirect ? '{{backend_url}}' : '{{base_url}}',
    path: (isDirect ? '' : operation.basePath) + path,
    query,
    headers: parts.headers,
    body: parts.body,
    credentials: storedCredentials(api, operation, spec),
  };
}

export function storedCredentials(
  { keys }: ApiMetadata,
  operation: OperationMetadata,
  { target, credential, token }: ScenarioSpec,
): StoredRequest['credentials'] {
  const right =
    target === 'backend' ? '{{backend_key}}' : operation.access === 'public' ? undefined : '{{subscription_key}}';
  const placed = placeKey(keys[target], { right, wrong: WRONG_KEY, none: undefined }[credential]);
  if (!token || (target === 'gateway' && !token.identity && !token.tamper && !needsToken(operation))) return placed;
  const variable = `{{${token.identity ?? VALID}_token}}`;
  const value = {
    scheme: `Basic ${variable}`,
    unsigned: 'Bearer made-unsigned-by-the-script',
    signature: 'Bearer forged-by-the-script',
  };
  return {
    ...placed,
    headers: [
      ...placed.headers,
      { name: 'Authorization', value: token.tamper ? value[token.tamper] : `Bearer ${variable}` },
    ],
  };
}
