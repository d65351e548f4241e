import { fieldOf, isSameValue } from '../answers/comparison.ts';
import { obstacleIn } from '../answers/obstacles.ts';
import { isSuccess } from '../answers/status.ts';
import { OWNER, ownerName } from '../controls/users.ts';
import { atGateway, type Call, VALID } from '../draft.ts';
import { doubted, fail, Halt, inconclusive, type Judgement, orHalted, pass, skip, worstOf } from '../judgement.ts';
import type { JsonFields, OperationMetadata } from '../metadata.ts';
import { OWN_REQUEST, objection, type Probe } from '../probe.ts';
import { atOwn, isOwnable } from '../records/aim.ts';
import { targetsOf } from '../records/effects.ts';
import { eventually, viewOf } from '../records/reading.ts';
import { madeBy, perform } from '../records/writing.ts';
import { fillText } from '../wire/fill.ts';
import { OWASP, type Scenario } from './scenario.ts';

type Fields = NonNullable<OperationMetadata['serverFields']>;

const readOnlyField: Scenario = {
  id: 'read-only-field',
  title: 'Field that only the server may set',
  proves: 'The backend does not store what a caller sends for a read-only field.',
  consequence: 'A caller can set a price, a role or a status that the server is meant to decide.',
  owasp: OWASP.propertyLevel,
  cwe: 'CWE-915',
  subject: 'a field that only the server may set',
  layer: 'backend',
  remedy: 'Check that the backend copies only the writable fields from a body, or document the field as writable.',
  needs: 'writes=own',
  caller: atGateway(VALID),
  identities: [OWNER],
  control: 'the record is read back, and compared with one that was written without the field',
  expect: 'success',
  expected: 'a 4xx, or a 2xx that ignores the field',
  uses: 'server-fields',
  appliesTo: ({ serverFields }) => serverFields !== undefined,
  async run(probe) {
    if (probe.host.settings.writes === 'none')
      skip('lacking', 'This needs a real write to a record that the run creates. Set writes to own.');
    if (!isOwnable(probe)) skip('unsafe', 'This write cannot be aimed at a record that the run creates.');
    // An admin may well set a field that merely is not documented, so such a field is tried as an ordinary user.
    const callerOf = ({ readOnly }: Fields[0]): string => (readOnly ? VALID : ownerName(probe));
    const fields = probe.operation.serverFields ?? [];
    const variants: Judgement[] = [];
    for (const identity of new Set(fields.map(callerOf)))
      variants.push(
        await orHalted(() =>
          tryFields(
            probe,
            identity,
            fields.filter((field) => callerOf(field) === identity),
          ),
        ),
      );
    const untried = variants.filter(({ verdict }) => verdict === 'skipped');
    return untried.length === variants.length
      ? worstOf(variants)
      : doubted(worstOf(variants.filter((one) => !untried.includes(one))), ...untried.map(({ reason }) => reason));
  },
};

async function tryFields(probe: Probe, identity: string, fields: Fields): Promise<Judgement> {
  const { subject, remedy } = readOnlyField;
  const plain = await write(probe, identity, {}, 'The same write without those fields, to see what the server chooses');
  if (identity !== VALID && (!plain || plain.call.answer.status === 403))
    skip(
      'lacking',
      `The ${identity} identity may not make this write, so ${fields.map(({ name }) => name).join(', ')} was not tried.`,
    );
  if (!plain || !isSuccess(plain.call.answer)) {
    const title = 'No plain write was served on a record of the run, so no field could be tried.';
    return inconclusive(
      'no-own-record',
      title,
      'setup',
      "See what the success scenario reports for this operation, and for its resource's create.",
    );
  }
  if (plain.record === undefined) skip('lacking', 'The record could not be read back.');

  // A value that the server would have chosen anyway proves nothing.
  const attempts: JsonFields = {};
  for (const { name, values } of fields) {
    const value = values
      .map((one) => fillText({ host: probe.host, identity }, one))
      .find((one) => !isSameValue(one, fieldOf(plain.record, name)));
    if (value !== undefined && !objection(probe, { ...plain.call.draft, fields: { [name]: value } }))
      attempts[name] = value;
  }
  const names = Object.keys(attempts);
  const untried = fields.filter(({ name }) => !(name in attempts)).map(({ name }) => name);
  if (names.length === 0) skip('lacking', `There is no value to try for ${untried.join(', ')}.`);

  const together = await write(probe, identity, attempts, OWN_REQUEST);
  const writes = [together];
  // A refusal of one field would hide that another is stored.
  for (const name of (together && isSuccess(together.call.answer)) || names.length === 1 ? [] : names)
    writes.push(
      await write(probe, identity, { [name]: attempts[name] as string }, `The same write with ${name} alone`),
    );
  for (const { call, record } of writes.filter((one) => one !== undefined)) {
    const stored = Object.keys(call.draft.fields ?? {}).filter(
      (name) => name in attempts && isSameValue(attempts[name] as string, fieldOf(record, name)),
    );
    const title = `The backend stored the caller's value for ${stored.join(', ')}, which only the server may set.`;
    if (stored.length > 0) return { ...fail('server-field-stored', title, 'backend', remedy), call };
  }
  const isUnread = writes.some(
    (one) => !one || (one.record === undefined && (isSuccess(one.call.answer) || one.call.answer.status >= 500)),
  );
  const { call } = together ?? plain;
  return doubted(
    {
      ...pass(
        `The backend ${isSuccess(call.answer) ? 'ignored' : 'refused'} ${subject} (${call.answer.status}): ${names.join(', ')}.`,
      ),
      call,
    },
    isUnread && 'The record could not be read back.',
    untried.length > 0 && `No value could be tried for ${untried.join(', ')}.`,
  );
}

/** Writes to a new record of the identity's, and reads that back. */
async function write(
  probe: Probe,
  identity: string,
  fields: JsonFields,
  purpose: string,
): Promise<{ call: Call; record?: string } | undefined> {
  const draft = await atOwn(probe, { caller: atGateway(identity), standing: 'allowed', actor: identity }, true);
  if (!draft) return undefined;
  const isTrial = Object.keys(fields).length > 0 || undefined;
  const call = await perform(probe, { ...draft, fields: { ...draft.fields, ...fields }, isTrial }, purpose);
  const obstacle = obstacleIn(call.answer, 'gateway', probe.api.vendor);
  if (obstacle) throw new Halt(obstacle);
  const record = draft.creates ? await madeBy(probe, call) : targetsOf(call).at(-1);
  let view: string | undefined;
  // A read may lag, so it counts once it shows this very write.
  const look = async (): Promise<true | undefined> => {
    view = (record && (await viewOf(probe, record))) ?? undefined;
    return view?.includes(call.tag) || undefined;
  };
  if (record)
    await eventually(probe, record.resource, look, isSuccess(call.answer) && draft.endpoint.write?.tagged ? 5 : 0);
  return { call, record: view };
}

export default [readOnlyField];
