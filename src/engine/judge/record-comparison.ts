import { type Json, tryJson } from '../../text/json.ts';

// Compares two views of a record, to see whether one shows the other, or whether the record has changed.

/** Each value of a body as `place=value`. Times are left out, since a mere read may change them. */
function valuesOf(body: string): string[] {
  const walk = (node: Json | undefined, place: string): string[] =>
    typeof node === 'object' && node !== null
      ? Object.entries(node).flatMap(([key, child]) => walk(child, `${place}.${key}`))
      : [`${place}=${node}`];
  const isTime = (value: string): boolean => /=(\d{4}-\d\d-\d\d[T ]\d\d:|1\d{9}(\d{3})?(\.\d+)?$)/.test(value);
  return walk(tryJson(body) ?? body, '').filter((value) => !isTime(value));
}

/**
 * Whether the peer's answer shows the owner's record. `others` are answers that do not: the peer's own record, or
 * an id that names nothing. A value counts if only the owner's record has it, and it is not the id that was asked for.
 */
export function showsRecord(peerView: string, ownerView: string, others: string[], ids: string[]): boolean {
  // An error may wrap the record, so only a value's own name counts, and not what it stands in.
  const named = (body: string): string[] => valuesOf(body).map((value) => value.replace(/^[^=]*\./, ''));
  const [peers, owners] = [new Set(named(peerView)), named(ownerView)];
  const common = new Set(others.flatMap(named));
  const own = owners.filter((value) => !common.has(value) && !/=(null|)$/.test(value));
  const isEcho = (value: string): boolean => ids.some((id) => value.endsWith(`=${id}`));
  const telling = own.filter((value) => !isEcho(value) && !/=(true|false)$/.test(value));
  if (telling.length > 0) return telling.some((value) => peers.has(value));
  return own.length > 0 && owners.every((value) => peers.has(value));
}

/** Whether a record changed between two reads. What also differs in a third read changes by itself, as a counter does. */
export function hasChanged(before: string, after: string, again: string): boolean {
  const [earlier, later, latest] = [before, after, again].map((body) => new Set(valuesOf(body))) as [
    Set<string>,
    Set<string>,
    Set<string>,
  ];
  const placeOf = (value: string): string => value.slice(0, value.indexOf('='));
  const restless = new Set([...later].filter((value) => !latest.has(value)).map(placeOf));
  const differences = [...earlier, ...later].filter((value) => earlier.has(value) !== later.has(value));
  return differences.some((value) => !restless.has(placeOf(value)));
}

/** A field's value as JSON, in a record or in the object that wraps it. */
export function fieldOf(body: string, name: string): string | undefined {
  const found = valuesAt(tryJson(body), name, 0);
  return found === undefined ? undefined : JSON.stringify(found);
}

function valuesAt(node: Json | undefined, name: string, depth: number): Json | undefined {
  if (typeof node !== 'object' || node === null || Array.isArray(node) || depth > 2) return undefined;
  if (node[name] !== undefined) return node[name];
  return Object.values(node)
    .map((child) => valuesAt(child, name, depth + 1))
    .find((value) => value !== undefined);
}

/** Whether a value that was read back is the one that was sent, allowing for how a backend writes numbers and times. */
export function isSameValue(sent: string, read: string | undefined): boolean {
  const plain = (json: string): string => json.replace(/^"|"$/g, '');
  if (read === undefined) return false;
  const [one, other] = [plain(sent), plain(read)];
  return (
    one === other ||
    Number(one) === Number(other || 'none') ||
    (/^\d{4}-/.test(one) && one.slice(0, 10) === other.slice(0, 10))
  );
}
