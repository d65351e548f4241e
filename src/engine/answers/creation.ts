import { asObject, type Json } from '../../text/json.ts';
import type { Answer } from '../draft.ts';
import type { Resource } from '../metadata.ts';
import { candidatesOf, evidentId, isUuid, locationId, recordId, recordsIn, showsTag } from './ids.ts';
import { isEmpty, isSuccess } from './status.ts';

// Whether an address is the record that the run has just created, and whether that record is new.
// A create may return a record that existed, whatever its status, and a path may take a name where we see an id.

/** A create that was sent, and what came back. */
export interface Created {
  answer: Answer;
  /** The request's body. */
  sent?: string;
  tag: string;
  /** The fields that carried the tag. */
  tagged: string[];
}

/** Whether a record has the fields that carried the tag, and something else in them. */
export function isSomeoneElses(text: string, { tag, tagged }: Pick<Created, 'tag' | 'tagged'>): boolean {
  return !showsTag(text, tag) && tagged.some((field) => text.includes(`"${field}"`));
}

/** The ids under which the new record may stand, the likeliest first. `listed` is the entry that shows its tag. */
export function addressCandidates(resource: Resource, created: Created, listed?: Json): string[] {
  const { answer, sent, tag } = created;
  const isOurs = isSuccess(answer) && !isSomeoneElses(answer.body, created);
  const returned = isOurs
    ? recordsIn(answer.body).flatMap((record) => candidatesOf(record, resource.id).slice(0, 3))
    : [];
  // Of what was sent, only a value that the run made up can be the id.
  const chosen = recordsIn(sent)
    .flatMap((record) => candidatesOf(record, resource.id).slice(0, 2))
    .filter((value) => showsTag(value, tag) || isUuid(value) || /^\d{10}$/.test(value));
  const location = isOurs ? locationId(answer, resource) : undefined;
  const fromLocation = location === undefined ? [] : [location];
  const entry = listed === undefined ? [] : candidatesOf(listed, resource.id).slice(0, 3);
  return [
    ...new Set([
      ...entry,
      ...(resource.id.certain ? [...returned, ...fromLocation] : [...fromLocation, ...returned]),
      ...chosen,
    ]),
  ];
}

/** A record's other ids, such as a `documentId`. Most name other records, so only a read may try them. */
export function otherIdsIn({ answer }: Created, listed: Json | undefined): string[] {
  const record = asObject(listed ?? recordsIn(answer.body)[0]);
  const fields = Object.keys(record).filter((name) => /.id$/i.test(name) && /[a-z]/i.test(String(record[name])));
  return candidatesOf(record, { fields, certain: true }).slice(0, 2);
}

/** What tells the record in a body from others. */
export function recordIdIn(body: string, resource: Resource | undefined): string | undefined {
  return recordsIn(body)
    .map((record) => recordId(record, resource?.id ?? { fields: [] }))
    .find(Boolean);
}

/** Whether a read of this very id shows the new record: by its tag, or else by the id that the create returned. */
export function readShowsRecord(read: Answer, id: string, resource: Resource, created: Created): boolean {
  if (!isSuccess(read) || (isEmpty(read) && read.status !== 204) || isSomeoneElses(read.body, created)) return false;
  if (showsTag(read.body, created.tag)) return true;
  if (created.answer.status === 202) return false;
  // A record that is merely named "6" has another id than record 6.
  const [shown, returned] = [recordIdIn(read.body, resource), recordIdIn(created.answer.body, resource)];
  return id === locationId(created.answer, resource) || (shown !== undefined && shown === (returned ?? id));
}

/**
 * The id of a record that cannot be read. A value with the tag can be no other record's. A plain one counts where the
 * create's Location gives it, or the description points to it and no other entry of the list goes by that value.
 */
export function unreadableId(
  resource: Resource,
  created: Created,
  listed: Json | undefined,
  others: Json[],
): string | undefined {
  const { answer, tag } = created;
  const isOurs = isSuccess(answer) && !isSomeoneElses(answer.body, created);
  const records = [listed, ...(isOurs ? recordsIn(answer.body) : [])];
  const inBody = records.map((record) => evidentId(record, resource.id)).find(Boolean);
  const inLocation = isOurs ? locationId(answer, resource) : undefined;
  const plain = resource.id.certain ? (inBody ?? inLocation) : (inLocation ?? inBody);
  const namesAnother =
    resource.id.kind !== 'integer' && others.some((entry) => Object.values(asObject(entry)).includes(plain));
  if (plain !== undefined && !namesAnother) return plain;
  return addressCandidates(resource, created, listed).find((id) => showsTag(id, tag) || isUuid(id));
}

/**
 * What a second create, with a new tag, says of the first. One that hands out or overwrites an existing record does so
 * again. One that made a record makes another, objects to a duplicate, or no longer answers 201.
 */
export function twinShows(first: Answer, twin: Answer, isAnotherRecord: boolean): 'always-new' | 'new' | 'unproven' {
  if (isAnotherRecord) return 'always-new';
  const objects = [400, 409, 422].includes(twin.status);
  return objects || (first.status === 201 && twin.status === 200) ? 'new' : 'unproven';
}
