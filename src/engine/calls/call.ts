import type { Exchange } from '../../result/result.ts';
import type { Context } from '../context.ts';
import type { Answer, OutgoingRequest } from '../host.ts';
import { etagOf } from '../judge/classifiers.ts';
import { type Credentials, compose } from '../prepare/compose.ts';
import { fillParts } from '../prepare/fill.ts';
import { type Form, isMeantHarmless, isRepeatable, partsOf, type RequestParts } from '../prepare/forms.ts';
import type { Observation } from '../state.ts';
import { dataCall, withIfMatch } from '../test-data/data-calls.ts';
import { findRecord } from '../test-data/discovery.ts';
import { createParents, generatedValues, idsBefore } from '../test-data/records.ts';
import { isRemovable } from '../test-data/removal.ts';
import { noteEffects } from './effects.ts';
import { pace, send, settle } from './send.ts';

// One call to the operation under test: the check's own request, or a control.

export interface Call extends Omit<Observation, 'answer'> {
  credentials: Credentials;
  /** Whether the caller should be let in. */
  authorised: boolean;
  /** The identity whose test data it uses. Absent for the authorised caller's. */
  actor?: string;
  /** Its body breaks the schema. */
  invalidBody?: boolean;
  /** What makes its fields unique. */
  tag: string;
  /** For a create: the ids that the list held before. */
  before?: string[];
  /** The ETag of the record that it writes to. */
  etag?: string;
}

export interface Wanted extends Pick<Call, 'credentials' | 'authorised' | 'actor' | 'invalidBody'> {
  /** The record to use, where one is at hand already. */
  record?: Pick<Call, 'values' | 'guessed'>;
  /** Changes the request before variables are filled in. */
  edit?(parts: RequestParts): RequestParts;
}

/** Builds a call in the first of the forms for which there is test data. */
export async function buildCall(context: Context, forms: Form[], wanted: Wanted): Promise<Call | undefined> {
  for (const form of forms) {
    const record = wanted.record ?? (await recordFor(context, form, wanted.actor));
    if (record) return buildOn(context, form, record, wanted);
  }
  return undefined;
}

async function recordFor(context: Context, form: Form, actor: string | undefined): Promise<Wanted['record']> {
  const { operation, settings } = context;
  const { parameters = [], guessed = [], write } = operation;
  if (form === 'own') {
    if (write?.creates && !(await isRemovable(context, write.creates))) return undefined;
    const values = await createParents(context, { actor, forWrite: true });
    return values && { values, guessed };
  }
  if (form === 'read') {
    const own = settings.writes === 'none' ? undefined : await createParents(context, { actor });
    if (own) return { values: own, guessed };
    const found = await findRecord(context, actor);
    return { values: found.values, guessed: [...found.guessed, ...(found.unverified ?? []), ...guessed] };
  }
  // An earlier scenario may have removed even the record that the config names.
  const unsure = parameters.filter(({ madeUp, configured }) => form === 'valid' || madeUp || !configured);
  return { values: partsOf(operation, form).values, guessed: [...unsure.map(({ name }) => name), ...guessed] };
}

async function buildOn(
  context: Context,
  form: Form,
  record: NonNullable<Wanted['record']>,
  wanted: Wanted,
): Promise<Call> {
  const { host, operation, log } = context;
  const { credentials, authorised, actor, invalidBody, edit } = wanted;
  const generated = form === 'own' ? await generatedValues(context, operation.own, record.values, actor) : undefined;
  const planned = partsOf(operation, form);
  planned.values = record.values;
  if (invalidBody && form === 'own') planned.body = operation.write?.invalidBody;
  const parts = fillParts(host, edit?.(planned) ?? planned, generated ?? {});
  const etag = await etagFor(context, form, parts.values, actor);
  const request = compose(context, operation, operation.ifMatch ? withIfMatch(parts, etag) : parts, credentials);
  const creates = form === 'own' ? operation.write?.creates : undefined;
  const before = creates && (await idsBefore(context, creates, parts.values, actor));
  if (generated) log.tags.push(generated.$unique);
  return {
    form,
    values: parts.values,
    guessed: record.guessed,
    request,
    credentials,
    authorised,
    actor,
    invalidBody,
    tag: generated?.$unique ?? '',
    before,
    etag,
  };
}

async function etagFor(
  context: Context,
  form: Form,
  values: string[],
  actor: string | undefined,
): Promise<string | undefined> {
  const { operation, log } = context;
  if (form === 'read' || isMeantHarmless(form)) return undefined;
  const own = log.records.find((record) => String(record.values) === String(values));
  if (own && !own.written) return own.etag;
  const read = operation.parameters?.at(-1)?.resource?.read;
  return read && (own || operation.ifMatch)
    ? etagOf((await dataCall(context, read, values, actor))?.answer)
    : undefined;
}

/** Takes a call's first answer, repeats the call where that is due, and notes what it changed. */
export async function completeCall(
  context: Context,
  call: Call,
  first: Answer,
): Promise<Observation & { created?: string[] }> {
  const { form, values, guessed, etag } = call;
  let request: OutgoingRequest = call.request;
  let answer = await settle(context, request, first, isRepeatable(form));
  // A backend may want If-Match without saying so in its description. It has done nothing yet.
  if (answer.status === 428 && etag && !context.operation.ifMatch) {
    request = { ...request, headers: [...request.headers, ['If-Match', etag]] };
    answer = await send(context, request);
  }
  return { form, values, guessed, request, answer, created: await noteEffects(context, call, answer) };
}

export async function makeCall(context: Context, call: Call): ReturnType<typeof completeCall> {
  await pace(context);
  return completeCall(context, call, await context.host.send(call.request));
}

/** Makes a call besides the check's own, and lists it among the result's controls. */
export async function makeControl(context: Context, call: Call, purpose: string): ReturnType<typeof completeCall> {
  const observation = await makeCall(context, call);
  context.log.controls.push({ purpose, ...exchangeOf(observation) });
  return observation;
}

/** A call as a report holds it. */
export function exchangeOf({ request, answer, isCut }: Pick<Observation, 'request' | 'answer' | 'isCut'>): Exchange {
  const { method, url, headers, body } = request;
  // A cut may have left half a secret, which no mask would find.
  const response = {
    status: answer.status,
    statusText: answer.statusText,
    headers: answer.headers,
    body: isCut ? '' : answer.body,
  };
  return { request: { method, url, headers, body }, response: answer.status === 0 ? undefined : response };
}
