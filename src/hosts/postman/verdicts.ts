import type { CheckResult } from '../../engine/judgement.ts';
import type { Sandbox } from './sandbox.ts';
import type { Test } from './turns.ts';

// A verdict as a test of Postman's. Whatever is not a pass or a skip fails, with an error that is named after it.

const REGENERATE = 'Generate the collection again, and run it in Newman, the Postman CLI or Postman.';

export function announce({ pm }: Sandbox, result: CheckResult, itemsTest: Test | undefined): void {
  const { scenario, expected, verdict, reason, unconfirmed, mayHaveChanged } = result;
  // A check that ends before its request is sent gets no test script.
  const test: Test = itemsTest ?? ((note, assertion) => pm.test(`${scenario}: expects ${expected}${note}`, assertion));
  const changed = mayHaveChanged ? ` ${mayHaveChanged}` : '';
  if (verdict === 'skipped') pm.test.skip(`${scenario}: skipped. ${reason}${changed}`);
  else if (verdict === 'pass')
    test(`. ${reason}${unconfirmed.map((note) => ` Unconfirmed: ${note}`).join('')}${changed}`, () => {});
  else test('', throwing(verdict === 'fail' ? 'Fail' : 'Inconclusive', reason + changed));
}

export function failAloud(test: Test, name: string, problem: string, remedy = REGENERATE): void {
  test(name, throwing('Inconclusive', `${problem} ${remedy}`));
}

function throwing(name: string, message: string): () => never {
  return () => {
    throw Object.assign(new Error(message), { name });
  };
}
