import type { Context } from '../context.ts';
import type { Answer } from '../host.ts';
import { infrastructureError, isSuccess } from '../judge/classifiers.ts';
import { type Attempt, attemptsFor, judgeServerFields, type Written } from '../judge/server-fields.ts';
import { type Judgement, skip } from '../judgement.ts';
import type { Credentials } from '../prepare/compose.ts';
import { fillText } from '../prepare/fill.ts';
import { readBack } from '../test-data/owners.ts';
import { buildCall, type Call, makeControl } from './call.ts';

// The calls of the scenario that sets fields which only the server may set.

export async function prepareServerFields(
  context: Context,
  credentials: Credentials,
): Promise<{ call: Call; attempts: Attempt[] }> {
  const { operation, settings, host } = context;
  if (settings.writes === 'none') skip('This needs a real write to a record that the run creates. Set writes to own.');
  const plain = await writeWith(context, credentials, []);
  const made = await makeControl(context, plain, 'The same write without those fields, to see what the server chooses');
  const record = isSuccess(made.answer) ? await recordAfter(context, plain, made.created) : undefined;
  if (record === undefined)
    skip('A plain write could not be made and read back: see what the success scenario reports.');
  const fields = (operation.write?.serverFields ?? []).map(({ name, values }) => ({
    name,
    values: values.map((value) => fillText(host, value)),
  }));
  const attempts = attemptsFor(fields, record);
  if (attempts.length === 0) skip('There is no value to try that the server would not have chosen.');
  return { call: await writeWith(context, credentials, attempts), attempts };
}

/** Reads the record back, tries the fields one by one if they were refused together, and has that judged. */
export async function finishServerFields(
  context: Context,
  call: Call,
  attempts: Attempt[],
  answer: Answer,
  created?: string[],
): Promise<Judgement> {
  const error = infrastructureError(answer, 'gateway', context.api.vendor);
  if (error) return error;
  const writes: [Written, ...Written[]] = [{ attempts, answer, record: await recordAfter(context, call, created) }];
  // A refusal of one field would hide that another is stored.
  for (const attempt of isSuccess(answer) || attempts.length === 1 ? [] : attempts) {
    const single = await writeWith(context, call.credentials, [attempt]);
    const made = await makeControl(context, single, 'The same write with one of those fields');
    writes.push({ attempts: [attempt], answer: made.answer, record: await recordAfter(context, single, made.created) });
  }
  return judgeServerFields(writes, context.spec);
}

/** The fields go in as text, since parsing the body would round its long integers. */
async function writeWith(context: Context, credentials: Credentials, attempts: Attempt[]): Promise<Call> {
  const fields = attempts
    .map(([name, value]) => `${JSON.stringify(name).replaceAll('{', '\\u007b')}: ${value}`)
    .join(', ');
  const withFields = (body = '{}'): string =>
    body.replace(/^\s*\{(\s*\})?/, (_, empty?: string) => `{${fields}${empty ? '}' : ','}`);
  const call = await buildCall(context, ['own'], {
    credentials,
    authorised: true,
    edit: (parts) => (fields ? { ...parts, body: withFields(parts.body) } : parts),
  });
  return call ?? skip('The run could not create a record for it: see what the success scenario reports.');
}

async function recordAfter(
  context: Context,
  { values }: Call,
  created: string[] | undefined,
): Promise<string | undefined> {
  const { write, parameters } = context.operation;
  const [resource, ids] = write?.creates ? [write.creates, created] : [parameters?.at(-1)?.resource, values];
  return (resource && ids && (await readBack(context, resource, ids))) ?? undefined;
}
