import { COLLECTION_VARIABLE, type CollectionMetadata } from '../hosts/postman/protocol.ts';
import { memoised } from '../memoised.ts';
import type { Plan } from '../plan/plan.ts';
import { folderMaker } from './folder.ts';
import type { PostmanCollection, PostmanEvent, PostmanFolder, PostmanItem } from './format.ts';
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

/** Most requests of a scenario have the same test. */
const eventText = memoised((event: PostmanEvent[]) => JSON.stringify(event));

/** A line for each part of a folder or a request, so that a change shows as a small diff. */
function entryText(entry: PostmanFolder | PostmanItem, indent: string): string {
  const line = (key: string, value: unknown, margin = ''): string =>
    value === undefined ? '' : `\n${indent}\t${margin}"${key}": ${JSON.stringify(value)},`;
  const start = `${indent}{${line('name', entry.name)}`;
  if ('item' in entry) {
    const items = entry.item.map((child) => entryText(child, `${indent}\t\t`)).join(',\n');
    return `${start}${line('description', entry.description)}${line('event', entry.event)}\n${indent}\t"item": [\n${items}\n${indent}\t]\n${indent}}`;
  }
  let request = '';
  for (const [key, value] of Object.entries(entry.request)) request += line(key, value, '\t');
  return `${start}\n${indent}\t"event": ${eventText(entry.event)},\n${indent}\t"request": {${request.slice(0, -1)}\n${indent}\t}\n${indent}}`;
}
