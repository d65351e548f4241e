import type { Id, OwnRecord } from '../draft.ts';
import type { Endpoint } from '../metadata.ts';
import type { Probe } from '../probe.ts';
import { fillText } from '../wire/fill.ts';
import { fillPath } from '../wire/url.ts';

// Keeps the account of what the run has made. A record is on it from before its create is sent until it is seen to be gone.

export function addressAt({ host }: Probe, { basePath = '', path }: Endpoint, ids: Id[], valuesOf: string): string {
  const filled = fillPath(
    path,
    ids.map(({ value }) => value),
  );
  return basePath + fillText({ host, identity: valuesOf }, filled, encodeURIComponent);
}

export function addressOf(
  probe: Probe,
  { resource, path, valuesOf }: Pick<OwnRecord, 'resource' | 'path' | 'valuesOf'>,
): string {
  return addressAt(probe, (resource.read ?? resource.remove) as Endpoint, path, valuesOf);
}

/** Names something that stays behind if the run ends now. */
export function notePending({ host, operation }: Probe, resource: string): void {
  const reason = 'The run ended before it could be removed.';
  host.emit({ kind: 'left', leftover: { operation: operation.name, resource, reason }, final: false });
}

export function noteGone({ host }: Probe, resource: string): void {
  host.emit({ kind: 'removed', resource });
}

export function noteLeft({ host, operation }: Probe, resource: string, reason: string): void {
  host.emit({ kind: 'left', leftover: { operation: operation.name, resource, reason }, final: true });
}

/** Takes a record as the run's own, to be removed after the check. */
export function track(probe: Probe, record: OwnRecord): OwnRecord {
  record.path = [...record.path.slice(0, -1), { ...(record.path.at(-1) as Id), origin: 'own', record }];
  probe.log.records.push(record);
  notePending(probe, addressOf(probe, record));
  return record;
}

/** It stands once for an operation, so that it does not bury another's. */
export function noteChange({ known, log }: Probe, what: string): void {
  if (!known.warned) log.mayHaveChanged = `${what}, so data may have changed.`;
  known.warned = true;
}
