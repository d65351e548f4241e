import type { Answer } from '../host.ts';
import { fail, type Judgement, pass } from '../judgement.ts';
import type { ScenarioSpec, WriteMetadata } from '../metadata.ts';
import { isSuccess } from './classifiers.ts';
import { fieldOf, isSameValue } from './record-comparison.ts';

/** A field that only the server may set, and the value to send, as JSON. */
export type Attempt = [name: string, value: string];

/** A write that set such fields, and the record as it was read back. */
export interface Written {
  attempts: Attempt[];
  answer: Answer;
  record?: string;
}

/** For each field, a value that the server did not choose for a plain write. Otherwise a match would prove nothing. */
export function attemptsFor(fields: NonNullable<WriteMetadata['serverFields']>, plainRecord: string): Attempt[] {
  return fields.flatMap(({ name, values }): Attempt[] => {
    const chosen = fieldOf(plainRecord, name);
    const value = values.find((one) => !isSameValue(one, chosen));
    return value === undefined ? [] : [[name, value]];
  });
}

export function judgeServerFields(writes: [Written, ...Written[]], spec: ScenarioSpec): Judgement {
  const stored = writes.flatMap(({ attempts, record = '' }) =>
    attempts.filter(([name, value]) => isSameValue(value, fieldOf(record, name))),
  );
  if (stored.length > 0) {
    const names = [...new Set(stored.map(([name]) => name))].join(', ');
    return fail(
      'server-field-stored',
      `The backend stored the caller's value for ${names}, which only the server may set.`,
      'backend',
      spec.remedy,
    );
  }
  const [{ answer }] = writes;
  const unread = writes.some(
    ({ answer, record }) => record === undefined && (isSuccess(answer) || answer.status >= 500),
  );
  const reason = `The backend ${isSuccess(answer) ? 'ignored' : 'refused'} ${spec.subject} (${answer.status}).`;
  return unread ? pass(reason, 'The record could not be read back.') : pass(reason);
}
