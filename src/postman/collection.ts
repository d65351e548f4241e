import { readFileSync } from 'node:fs';
import { COLLECTION_VARIABLE, type CollectionMetadata, METADATA_HEADER } from '../hosts/postman/protocol.ts';
import { packageFile } from '../package.ts';
import { apiMetadata } from '../scenarios/metadata.ts';
import type { Plan } from '../scenarios/plan.ts';
import { folderMaker } from './folder.ts';
import type { PostmanCollection } from './format.ts';
import { inertJson, plainText } from './plain-text.ts';
import { variablesOf } from './variables.ts';

/** The collection without its folders. `run` takes the packed build of the script, which nobody has to read. */
export function collectionHead(plan: Plan, build: 'readable' | 'packed' = 'readable'): Omit<PostmanCollection, 'item'> {
  const { operation, checks } = plan.operations.at(-1) ?? {};
  const metadata: CollectionMetadata = {
    ...apiMetadata(plan),
    last: operation && [operation.name, checks?.at(-1)?.scenario.id ?? ''],
  };
  const script = readFileSync(packageFile(`dist/scripts/${build}.js`), 'utf8').trimEnd();
  // Newman copies each entry of this list for each request, so an entry is a source file, and not a line.
  const exec = script.split(/\n(?=\/\/ src\/)/);
  return {
    info: {
      name: `${plainText(plan.api.title)}: security tests`,
      description: introduction(plan),
      schema: 'https://schema.getpostman.com/json/collection/v2.1.0/collection.json',
    },
    auth: { type: 'noauth' },
    protocolProfileBehavior: { followRedirects: false, disableCookies: true, disableBodyPruning: true },
    variable: [{ key: COLLECTION_VARIABLE, value: inertJson(metadata) }],
    event: [
      {
        listen: 'prerequest',
        script: { type: 'text/javascript', exec },
      },
    ],
  };
}

export function buildCollection(plan: Plan): PostmanCollection {
  return { ...collectionHead(plan), item: plan.operations.map(folderMaker(plan, apiMetadata(plan))) };
}

/** The collection's file, a folder at a time, indented as Postman exports it. */
export function* collectionText(plan: Plan): Generator<string> {
  const CLOSE = '\n\t]\n}';
  const OPEN = '{\n\t"item": [\n';
  yield `${JSON.stringify(collectionHead(plan), null, '\t').slice(0, -2)},\n\t"item": [`;
  const folderOf = folderMaker(plan, apiMetadata(plan));
  for (const [index, planned] of plan.operations.entries()) {
    const wrapped = JSON.stringify({ item: [folderOf(planned)] }, null, '\t');
    yield (index > 0 ? ',\n' : '\n') + wrapped.slice(OPEN.length, -CLOSE.length);
  }
  yield `${CLOSE}\n`;
}

function introduction(plan: Plan): string {
  return [
    'Security tests for every operation, written by gatefive. Generate the collection again rather than edit it.',
    '',
    'Fill in the variables below in an environment, then run the whole collection or any one folder:',
    '',
    `    newman run ${plan.slug}.postman_collection.json -e <environment> --ignore-redirects --timeout-request 20000`,
    '',
    'A test fails when the API answered wrongly (Fail), and when it could prove nothing (Inconclusive).',
    `Leave each request's switched-off ${METADATA_HEADER} header as it is: it holds the metadata that the scripts work from.`,
    '',
    '| Variable | Meaning |',
    '|---|---|',
    ...variablesOf(plan).map(({ name, meaning }) => `| \`${name}\` | ${meaning} |`),
  ].join('\n');
}
