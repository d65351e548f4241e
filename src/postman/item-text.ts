import type { CheckMetadata, Confirmation, OperationMetadata } from '../engine/metadata.ts';
import { expectedText } from '../engine/prepare/expected.ts';
import { hasHarmlessForm, storedForm } from '../engine/prepare/forms.ts';
import { needsToken, VALID } from '../engine/prepare/tokens.ts';
import type { Scenario } from '../scenarios/scenario.ts';
import type { PostmanEvent } from './format.ts';
import { inertJson, plainText } from './plain-text.ts';

// What a person reads on one request: its description and its test.

const CONTROLS: Record<Confirmation, string> = {
  nothing: 'none needed',
  'gateway-refused': 'a valid call is let in, and the backend, called directly, answers this one otherwise',
  'backend-refused-role': 'a valid call is let in, and the backend, called directly, gives the same refusal',
  'backend-refused-call': 'the same call with the right credential and token is let in',
  'either-refused-role': 'a valid call is let in, and an id that names nothing is refused too',
  'record-withheld': 'the owner reaches the record and reads it back, and the peer is let in on a record of its own',
  'field-ignored': 'the record is read back, and compared with one that was written without the field',
};

export interface ItemText {
  description: string;
  event: PostmanEvent[];
}

/** Gives the text of a check's request. Most requests of a scenario have the same, so each is made once. */
export function itemTexts(
  hasKey: boolean,
): (scenario: Scenario, check: CheckMetadata, operation: OperationMetadata) => ItemText {
  const known = new Map<string, ItemText>();
  return (scenario, check, operation) => {
    const expected = expectedText(scenario.spec, check, operation, storedForm(operation));
    const effect = effectOf(scenario, check, operation);
    const key = [scenario.id, expected, effect, operation.access, check.allowed, check.excused].join('\n');
    const text = known.get(key) ?? {
      description: [
        `${scenario.proves} Scenario \`${plainText(scenario.id)}\`.\n`,
        `- Caller: ${callerOf(scenario, operation, hasKey)}.`,
        `- Expects: ${expected}${expected.includes(' from ') ? '' : ` from the ${scenario.spec.layer}`}.`,
        `- Control: ${CONTROLS[check.allowed ? 'nothing' : scenario.spec.confirm]}.`,
        `- Changes data: ${effect}.`,
        ...(check.excused ? [`- Not sent. ${check.excused}`] : []),
      ].join('\n'),
      event: [testOf(`${scenario.id}: expects ${expected}`)],
    };
    known.set(key, text);
    return text;
  };
}

function callerOf({ spec }: Scenario, operation: OperationMetadata, hasKey: boolean): string {
  const { target, credential, token } = spec;
  const hasToken = token && (target === 'backend' || token.identity || token.tamper || needsToken(operation));
  const how =
    token?.tamper &&
    { scheme: ' under the Basic scheme', unsigned: ', unsigned', signature: ', with a forged signature' }[token.tamper];
  const who = hasToken ? `the ${plainText(token.identity ?? VALID)} token${how ?? ''}` : 'no token';
  const isKeyless = target === 'gateway' && (!hasKey || operation.access === 'public');
  const which = { right: 'the right', wrong: 'a wrong', none: 'no' }[isKeyless ? 'none' : credential];
  return target === 'gateway'
    ? `${who} and ${which} subscription key, at the gateway`
    : `${who} and ${which} backend credential, straight to the backend`;
}

function effectOf({ spec }: Scenario, { allowed }: CheckMetadata, operation: OperationMetadata): string {
  const { write, refusalsOnly } = operation;
  if (!write) return 'no, it only reads';
  if (spec.confirm === 'record-withheld' || spec.confirm === 'field-ignored')
    return 'only records that the run creates. With writes=none it is not sent';
  const more = `${write.ownable ? 'With writes=own, only records that the run creates. ' : ''}With writes=any, yes`;
  if (!hasHarmlessForm(operation))
    return `${refusalsOnly ? 'yes, if the check is broken' : 'it could, so by default it is not sent'}. ${more}`;
  const why = write.harmlessByBody ? 'its body cannot be parsed' : 'its id names nothing';
  const unless =
    !allowed && write.wellFormed
      ? '. If the body is rejected before any check, it is sent again, well-formed but invalid'
      : '';
  return `not by default, since ${why}${unless}. ${more}`;
}

/** It fails by itself where the shared script is lost, or the runner cannot run it. */
function testOf(name: string): PostmanEvent {
  const exec = [
    // This spares the sandbox the setting up of its old globals.
    '"use sandbox2";',
    `const test = (note, assertion) => pm.test(${inertJson(name)} + note, assertion);`,
    "// The collection's pre-request script defines gatefive, which makes the controls and judges the answer.",
    "if (typeof gatefive === 'object') gatefive.judge({ pm, console, setTimeout, clearTimeout }, test);",
    `else test('', () => { throw new Error("Nothing was judged: the collection's pre-request script did not run."); });`,
  ];
  return { listen: 'test', script: { type: 'text/javascript', exec } };
}
