import { carriesToken } from '../engine/identity/identities.ts';
import type { ApiMetadata, CheckMetadata, OperationMetadata } from '../engine/metadata.ts';
import { expectedText, type Scenario, usualExpectation } from '../engine/scenarios/scenario.ts';
import type { PostmanEvent } from './format.ts';
import { inertJson, plainText } from './plain-text.ts';

// What a person reads on one request: its description and its test.

export interface ItemText {
  description: string;
  event: PostmanEvent[];
}

type TextOf = (scenario: Scenario, check: CheckMetadata, operation: OperationMetadata, isHeld: boolean) => ItemText;

/** Gives the text of a check's request. Most requests of a scenario have the same, so each is made once. */
export function itemTexts(api: ApiMetadata): TextOf {
  const known = new Map<string, ItemText>();
  return (scenario, check, operation, isHeld) => {
    const expected = expectedText(scenario, check.expect ?? usualExpectation(scenario, operation), operation, !isHeld);
    const effect = effectOf(scenario, operation, isHeld);
    const key = [scenario.id, expected, effect, operation.access, check.excused].join('\n');
    const text = known.get(key) ?? {
      description: [
        `${plainText(scenario.proves)} Scenario \`${plainText(scenario.id)}\`.\n`,
        `- Caller: ${callerOf(scenario, operation, api.keys.gateway.length > 0)}.`,
        `- Expects: ${plainText(expected)}.`,
        `- Control: ${scenario.control}.`,
        `- Changes data: ${effect}.`,
        ...(check.excused ? [`- Not sent. ${check.excused}`] : []),
      ].join('\n'),
      event: [testOf(`${scenario.id}: expects ${expected}`)],
    };
    known.set(key, text);
    return text;
  };
}

function callerOf({ caller }: Scenario, operation: OperationMetadata, hasKey: boolean): string {
  const { target, credential, identity, tamper } = caller;
  const how =
    tamper &&
    { scheme: ' under the Basic scheme', unsigned: ', unsigned', signature: ', with a forged signature' }[tamper];
  const who = carriesToken(caller, operation) ? `the ${plainText(identity)} token${how ?? ''}` : 'no token';
  const isKeyless = target === 'gateway' && (!hasKey || operation.access === 'public');
  const which = { right: 'the right', wrong: 'a wrong', none: 'no' }[isKeyless ? 'none' : credential];
  return target === 'gateway'
    ? `${who} and ${which} subscription key, at the gateway`
    : `${who} and ${which} backend credential, straight to the backend`;
}

function effectOf({ uses }: Scenario, { write }: OperationMetadata, isHeld: boolean): string {
  if (!write) return 'no, it only reads';
  if (uses === 'owners' || uses === 'server-fields')
    return 'only records that the run creates. With writes=none it is not sent';
  if (write.refusalsOnly) return 'yes, if the check is broken';
  const byDefault = isHeld ? 'it could, so by default only what is safe is sent' : 'not by default';
  return `${byDefault}. With writes=own, only records that the run creates. With writes=any, yes`;
}

/** The first line spares the sandbox its old globals. Where the shared script is lost, the last one throws. */
function testOf(name: string): PostmanEvent {
  const exec = [
    '"use sandbox2";',
    `const test = (note, assertion) => pm.test(${inertJson(name)} + note, assertion);`,
    'gatefive.judge({ pm, console, setTimeout, clearTimeout }, test);',
  ];
  return { listen: 'test', script: { exec } };
}
