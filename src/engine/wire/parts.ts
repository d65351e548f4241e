import type { Draft } from '../draft.ts';
import type { Field, JsonFields, Write } from '../metadata.ts';
import { inertJson } from './fill.ts';

/** A request without its address and credentials. Its placeholders are not filled yet. */
export interface RequestParts {
  query: Field[];
  headers: Field[];
  body?: string;
}

const UNPARSABLE_JSON = '{"gatefive": "cannot be parsed, on purpose';
const UNPARSABLE: Record<NonNullable<Write['syntax']>, string> = {
  json: UNPARSABLE_JSON,
  'json-list': UNPARSABLE_JSON,
  xml: '<gatefive note="cannot be parsed, on purpose',
  multipart: 'gatefive: cannot be parsed, on purpose',
};

/** A list in place of an object has no field to store, so even a lenient backend has little to act on. */
const MALFORMED: Partial<typeof UNPARSABLE> = {
  json: '[]',
  'json-list': '[{"gatefive": "invalid on purpose"}]',
  xml: '<gatefive note="invalid on purpose"/>',
};

export function hasMalformedBody({ syntax }: Write): boolean {
  return syntax !== undefined && syntax in MALFORMED;
}

export function partsOf(draft: Omit<Draft, 'caller' | 'standing'>): RequestParts {
  const { endpoint, ids } = draft;
  const write = draft.body === 'example' ? undefined : endpoint.write;
  // An optional parameter of a write may widen it, as `force` and `cascade` do.
  const leftOut = write || draft.withoutOptional ? (endpoint.optional ?? []) : [];
  let query = write?.query ?? endpoint.query?.filter(({ name }) => !leftOut.includes(name)) ?? [];
  let headers = write?.headers ?? endpoint.headers ?? [];
  const fields = { ...draft.fields };
  for (const [index, slot] of (endpoint.slots ?? []).entries()) {
    // A write's own request has a placeholder for each id that it needs. Any other id takes its parameter's place.
    const id = ids[index];
    if (!id || (endpoint.write && !slot.optional) || id.origin === 'example' || id.origin === 'given') continue;
    const value = `{{$id${index}}}`;
    if (slot.in === 'query') query = laidOver(query, [{ name: encodeURIComponent(slot.name), value }]);
    else if (slot.in === 'header') headers = laidOver(headers, [{ name: slot.name, value }]);
    else fields[slot.name] = slot.number ? value : `"${value}"`;
  }
  return {
    query: laidOver(query, draft.query ?? []),
    headers,
    body: write ? bodyOf(draft, write, fields) : endpoint.body,
  };
}

function laidOver(fields: Field[], others: Field[]): Field[] {
  return [...fields.filter(({ name }) => !others.some((other) => other.name === name)), ...others];
}

function bodyOf(
  draft: Pick<Draft, 'body' | 'text' | 'endpoint'>,
  write: Write,
  changes: JsonFields,
): string | undefined {
  const { body, text, endpoint } = draft;
  const { syntax, invalid } = write;
  if (body === 'echo') return inertJson(text ?? '');
  if (body === 'unparsable' || body === 'malformed')
    return syntax && (body === 'malformed' ? MALFORMED : UNPARSABLE)[syntax];
  if (body === 'invalid' && typeof invalid === 'string') return invalid;
  if (!write.fields) {
    // Only a form can take one more id.
    const ids = Object.entries(changes).map(
      ([name, value]) => `&${encodeURIComponent(name)}=${value.replaceAll('"', '')}`,
    );
    const whole = text ?? write.body ?? endpoint.body;
    return whole && whole + ids.join('');
  }
  const fields = Object.entries({ ...write.fields, ...changes, ...(body === 'invalid' && (invalid as object)) });
  const written = fields.flatMap(([name, value]) =>
    value === null ? [] : `${inertJson(JSON.stringify(name))}: ${value}`,
  );
  const record = `{ ${written.join(', ')} }`;
  if (write.wrapper !== undefined) return `{ ${inertJson(JSON.stringify(write.wrapper))}: ${record} }`;
  return syntax === 'json-list' ? `[${record}]` : record;
}
