import { createHash } from 'node:crypto';
import type { OpenAPI } from 'openapi-types';
import { GatefiveError } from '../errors.ts';
import { asObject, asText } from '../text/json.ts';
import type { Api } from './api.ts';
import { type OpenOptions, openDocuments } from './documents.ts';
import { fieldNamesIn } from './field-names.ts';
import { readKeys } from './keys.ts';
import { readOperations } from './operations.ts';
import type { RawDescription } from './raw.ts';
import { references as referencesOf } from './references.ts';
import { readServers, swaggerServers } from './servers.ts';

const MAX_WARNINGS = 20;

export async function loadDescription(source: string | OpenAPI.Document, options: OpenOptions = {}): Promise<Api> {
  const warnings = new Set<string>();
  const warn = (warning: string): void => void warnings.add(warning);
  const documents = await openDocuments(source, options, warn);
  const { root } = documents;
  const data: RawDescription = asObject(root.data);
  const references = referencesOf(documents, warn);
  const servers = readServers(references.resolve(data.servers) ?? swaggerServers(data));
  const operations = readOperations({ root, address: documents.addressOf(root), servers, references, warn });
  if (operations.length === 0) {
    throw new GatefiveError('description', `it has no operations${data.webhooks ? ', only webhooks' : ''}`, {
      file: root.file,
      place: '/paths',
      remedy: 'Export the description again, with its paths.',
    });
  }
  let fieldNames: Set<string> | undefined;
  return {
    title: asText(asObject(references.tryResolve(data.info)).title)?.trim() || 'API',
    source: root.file,
    hash: () => createHash('sha256').update(root.text).digest('hex'),
    fieldNames: () => (fieldNames ??= fieldNamesIn(documents.all())),
    servers,
    keys: readKeys(data, references, warn),
    operations,
    warnings: abridged([...warnings]),
    root,
    resolve: references.resolve,
    follow: references.follow,
  };
}

function abridged(warnings: string[]): string[] {
  const rest = warnings.length - MAX_WARNINGS;
  return rest > 1 ? [...warnings.slice(0, MAX_WARNINGS), `The description has ${rest} more such faults.`] : warnings;
}
