import type { Field, OperationMetadata } from '../engine/metadata.ts';
import type { Scenario } from '../engine/scenarios/scenario.ts';
import { searchOf } from '../engine/wire/url.ts';
import { HOLD_HEADER, METADATA_HEADER } from '../hosts/postman/protocol.ts';
import { type StoredRequest, storedContent, storedRequest } from '../hosts/postman/stored-request.ts';
import { memoised } from '../memoised.ts';
import { isOwnCheck, isValidCall } from '../plan/catalogue.ts';
import type { Check } from '../plan/checks.ts';
import type { Plan, PlannedOperation } from '../plan/plan.ts';
import type { PostmanEvent, PostmanField, PostmanFolder, PostmanItem, PostmanRequest } from './format.ts';
import { itemTexts } from './item-text.ts';
import { inertJson, plainText } from './plain-text.ts';

/** Node refuses to send a header with a character beyond Latin-1, so a script that fails cannot let the write out. */
const HOLD: PostmanField = {
  key: HOLD_HEADER,
  value: '⛔ Not harmless. The script removes this header when it may be sent.',
};

const titleOf = memoised(({ title }: Scenario) => plainText(title));

/** Gives a function that makes one operation's folder. */
export function folderMaker({ metadata: api }: Plan): (planned: PlannedOperation) => PostmanFolder {
  const textOf = itemTexts(api);
  return ({ operation, checks, requests, metadata }) => {
    const usual = storedContent(metadata);
    const itemOf = ({ scenario, metadata: check }: Check): PostmanItem => {
      const own = check.operation ?? metadata;
      const content = check.operation ? storedContent(own) : usual;
      const stored = storedRequest(api, own, scenario.caller, content);
      const { credentials, headers, body } = stored;
      // The request that a user is likeliest to edit lists the optional parameters too, switched off.
      const unsent = (fields: Field[]): Field[] =>
        isValidCall(scenario) ? fields.filter(({ disabled }) => disabled) : [];
      const header = [...credentials.headers, ...headers, ...unsent(requests.example.headers)].map(postmanField);
      header.push(...(content.isHeld ? [HOLD] : []), { key: METADATA_HEADER, value: inertJson(check), disabled: true });
      const url = postmanUrl(stored, [...stored.query, ...credentials.query, ...unsent(requests.example.query)]);
      const { description, event } = textOf(scenario, check, own, content.isHeld);
      const request = {
        method: operation.method,
        url,
        header,
        body: body === undefined ? undefined : { mode: 'raw' as const, raw: body },
        description,
      };
      return { name: titleOf(scenario), event, request };
    };
    const isBasic = ({ scenario, metadata: check }: Check): boolean =>
      scenario.mandated || isOwnCheck(scenario) || check.replaces !== undefined;
    const basic = checks.filter(isBasic).map(itemOf);
    const extended = checks.filter((check) => !isBasic(check)).map(itemOf);
    return {
      name: operation.name,
      description: operation.summary && plainText(operation.summary),
      event: [preparation(metadata)],
      item: extended.length > 0 ? [...basic, { name: `${operation.name} (extended)`, item: extended }] : basic,
    };
  };
}

/** JSON is data in a script too, and a line separator in one of its texts is allowed there. */
function preparation(operation: OperationMetadata): PostmanEvent {
  const exec = [
    '"use sandbox2";',
    `gatefive.prepare({ pm, console, setTimeout, clearTimeout }, ${inertJson(operation)});`,
  ];
  return { listen: 'prerequest', script: { exec } };
}

/** Only the long form of an address can list a parameter that is not sent. */
function postmanUrl({ host, path }: StoredRequest, query: Field[]): PostmanRequest['url'] {
  const raw = host + path + searchOf(query);
  if (!query.some(({ disabled }) => disabled)) return raw;
  return {
    raw,
    host: [host],
    // An empty list would add a slash.
    path: path ? path.slice(1).split('/') : undefined,
    query: query.map(({ name, value, bare, disabled }) => ({ key: name, value: bare ? null : value, disabled })),
  };
}

function postmanField({ name, value, disabled }: Field): PostmanField {
  return { key: name, value, disabled };
}
