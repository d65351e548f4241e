import { COLLECTION_VARIABLE, type CollectionMetadata } from '../hosts/postman/protocol.ts';
import type { Plan } from '../plan/plan.ts';
import { folderMaker } from './folder.ts';
import type { PostmanCollection, PostmanFolder, PostmanItem } from './format.ts';
import { introduction } from './introduction.ts';
import { inertJson, plainText } from './plain-text.ts';
import { type Build, sharedScript } from './script.ts';

/** The collection without its folders. */
export function collectionHead(plan: Plan, build: Build = 'readable'): Omit<PostmanCollection, 'item'> {
  const { operation, checks } = plan.operations.at(-1) ?? {};
  const metadata: CollectionMetadata = {
    ...plan.metadata,
    scenarios: plan.scenarios.map(({ id }) => id),
    last: operation && [operation.name, checks?.at(-1)?.scenario.id ?? ''],
  };
  return {
    info: {
      name: `${plainText(plan.api.title)}: security tests`,
      description: introduction(plan),
      schema: 'https://schema.getpostman.com/json/collection/v2.1.0/collection.json',
    },
    auth: { type: 'noauth' },
    protocolProfileBehavior: { followRedirects: false, disableCookies: true, disableBodyPruning: true },
    variable: [{ key: COLLECTION_VARIABLE, value: inertJson(metadata) }],
    event: [{ listen: 'prerequest', script: { exec: sharedScript(plan, build) } }],
  };
}

/** The collection's file, a folder at a time. */
export function* collectionText(plan: Plan): Generator<string> {
  yield `${JSON.stringify(collectionHead(plan), null, '\t').slice(0, -2)},\n\t"item": [`;
  const folderOf = folderMaker(plan);
  for (const [index, planned] of plan.operations.entries())
    yield (index > 0 ? ',\n' : '\n') + entryText(folderOf(planned), '\t\t');
  yield '\n\t]\n}\n';
}

/** A line for each part of a folder or a request, so that a change shows as a small diff. */
function entryText(entry: PostmanFolder | PostmanItem, indent: string): string {
  const inner = `${indent}\t`;
  const linesOf = (object: object, margin: string): string[] =>
    Object.entries(object).flatMap(([key, value]) =>
      value === undefined ? [] : `${margin}"${key}": ${JSON.stringify(value)}`,
    );
  const { item, request, ...rest } = entry as Partial<PostmanFolder & PostmanItem>;
  const last = request
    ? `"request": {\n${linesOf(request, `${inner}\t`).join(',\n')}\n${inner}}`
    : `"item": [\n${item?.map((child) => entryText(child, `${inner}\t`)).join(',\n')}\n${inner}]`;
  return `${indent}{\n${[...linesOf(rest, inner), inner + last].join(',\n')}\n${indent}}`;
}
