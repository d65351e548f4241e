import { GatefiveError } from '../errors.ts';
import { HTTP_NAME } from '../text/http.ts';
import { asObject, isObject } from '../text/json.ts';
import type { Document, Located } from './api.ts';
import { ANY_METHOD, isMethod, looksLikeOperation, nearMethod, PATH_SECTIONS, standInMethod } from './methods.ts';
import { child } from './pointer.ts';
import type { References } from './references.ts';

const MAX_OPERATIONS = 100_000;
const OTHER_FIELD = /^(parameters$|servers$|additionalOperations$|x-)/;
const INDENTATION = 'Check its indentation.';

export interface PathItem {
  key: string;
  parameters?: Located;
  servers?: Located;
  operations: [method: string, operation: Located][];
}

/** Webhooks and callbacks are left out: the API sends those, it does not serve them. */
export function readPathItems(root: Document, references: References, warn: (text: string) => void): PathItem[] {
  const top = { node: root.data, document: root, pointer: '' };
  verifyHoldsNoOperation(top);
  let count = 0;
  return PATH_SECTIONS.flatMap((section) =>
    [...fieldsOf(child(top, section), references)]
      .filter(([key]) => !key.startsWith('x-'))
      .map(([key, item]) => {
        if (isMethod(key)) throw fault(item, 'this operation stands under no path', INDENTATION);
        const fields = fieldsOf(item, references);
        for (const [field, located] of fields) {
          if (!isMethod(field) && !OTHER_FIELD.test(field)) verifyUnknownField(field, located, warn);
        }
        const read = readPathItem(key, fields, references);
        count += read.operations.length;
        if (count <= MAX_OPERATIONS) return read;
        throw fault(item, `it has more than the limit of ${MAX_OPERATIONS} operations`, 'Split it by API.');
      }),
  );
}

/** A field that may be an operation is an error, since a run would be green without testing it. */
function verifyUnknownField(field: string, located: Located, warn: (text: string) => void): void {
  const { node, document, pointer } = located;
  if (field.startsWith('/')) throw fault(located, 'this path stands inside another', INDENTATION);
  if (node !== null && !isObject(node)) return;
  const near = nearMethod(field);
  if (near || looksLikeOperation(node)) {
    const remedy = near ? `Did you mean "${near}"?` : 'Correct it. Any other method goes under "additionalOperations".';
    throw fault(located, `"${field}" is not an HTTP method`, remedy);
  }
  if (node) warn(`${document.file}, at ${pointer}: "${field}" is not a field of a path, and is left out.`);
}

/** One wrong step of indentation puts a path or an operation where nothing would look for it. */
function verifyHoldsNoOperation(located: Located): Located {
  for (const [key, node] of Object.entries(asObject(located.node))) {
    const isPath = key.startsWith('/') && Object.keys(asObject(node)).some(isMethod);
    if (isPath || (isMethod(key) && looksLikeOperation(node))) {
      throw fault(child(located, key), `this ${isPath ? 'path' : 'operation'} is out of its place`, INDENTATION);
    }
  }
  return located;
}

function readPathItem(key: string, fields: Map<string, Located>, references: References): PathItem {
  const operationAt = (start: Located): Located => verifyHoldsNoOperation(verified(references.reach(start)));
  const additional = fields.get('additionalOperations');
  const methods = [
    ...[...fields].filter(([field]) => isMethod(field)),
    ...(additional ? fieldsOf(additional, references) : []),
  ];
  const operations = methods.map(([method, start]): PathItem['operations'][number] => {
    if (!HTTP_NAME.test(method)) throw fault(start, 'this is not an HTTP method', 'Correct its name.');
    return [method.toUpperCase(), operationAt(start)];
  });
  for (const [field, start] of fields) {
    if (!ANY_METHOD.test(field)) continue;
    const operation = operationAt(start);
    const method = standInMethod(
      operation.node,
      operations.map(([taken]) => taken),
    );
    if (method) operations.push([method, operation]);
  }
  return { key, parameters: fields.get('parameters'), servers: fields.get('servers'), operations };
}

/** An object's fields, with those that its `$ref` adds. Fields beside a `$ref` win. */
function fieldsOf(start: Located, { chain }: References): Map<string, Located> {
  const fields = new Map<string, Located>();
  for (const link of chain(start).reverse()) {
    const { $ref, ...own } = asObject(verified(link).node);
    if ($ref !== undefined && typeof $ref !== 'string') {
      throw fault(link, 'its $ref is not text', 'Put the $ref in quotes: in YAML, # starts a comment.');
    }
    for (const key of Object.keys(own)) fields.set(key, child(link, key));
  }
  return fields;
}

/** To pass over something that is not an object here could lose operations. */
function verified(located: Located): Located {
  const { node } = located;
  if (node === undefined || node === null || isObject(node) || (Array.isArray(node) && node.length === 0)) {
    return located;
  }
  throw fault(
    located,
    'an object is expected here',
    'Check its indentation. If the file was cut off, export it again.',
  );
}

function fault({ document, pointer }: Located, problem: string, remedy: string): GatefiveError {
  return new GatefiveError('description', problem, { file: document.file, place: pointer, remedy });
}
