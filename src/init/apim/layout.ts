import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { parseData } from '../../files/parse.ts';
import { readText } from '../../files/read.ts';
import { asArray, asObject, asText, type JsonObject } from '../../text/json.ts';
import { positionsIn } from '../../text/lines.ts';
import { type Element, elementsAt } from './element.ts';
import { apiFolderOf, entriesIn, foldersIn, isFolder, nameOf, POLICY, REVISION } from './folders.ts';
import type { Notes } from './notes.ts';
import { readPolicy } from './policy-file.ts';

/** One of APIOps's `…Information.json` files. */
export interface Information {
  properties: JsonObject;
  /** `file:line` of a property. */
  placeOf(property: string): string;
}

/** An API's files in the APIOps layout. A lone policy file is an API's policy with nothing around it. */
export interface Layout {
  path: string;
  information?: Information;
  /** The properties of the API's version set, as far as the files have them. */
  versionSet: JsonObject;
  /** The service's policy, then the workspace's. */
  outer: Element[];
  products: { information?: Information; policy?: Element }[];
  api?: Element;
  /** By the folder's name. */
  operations: Map<string, Element>;
  fragment(id: string): Element | undefined;
  backend(id: string): Information | undefined;
}

export function readLayout(given: string, notes: Notes): Layout {
  const folder = apiFolderOf(given);
  const start = folder ?? dirname(given);
  const owners = folder ? ownersOf(folder) : [];
  const named = finder([start, ...(owners.length > 0 ? owners.toReversed() : [join(start, '..')])]);
  const information = informationIn(folder, 'api');
  const { apiVersionSet, apiVersionSetId, isCurrent } = information?.properties ?? {};
  const versions = named(/^(api)?versionsets$/, basename(asText(apiVersionSetId) ?? ''));
  const versionSet = informationIn(versions, 'versionSet') ?? informationIn(versions, 'apiVersionSet');
  const name = nameOf(start).replace(REVISION, '').toLowerCase();
  const products = owners
    .flatMap((owner) => foldersIn(join(owner, 'products')))
    .filter((product) => apisOf(product).includes(name));
  const operations = folder ? foldersIn(join(folder, 'operations')) : [];
  const api = folder ? policyIn(folder) : lonePolicy(given, notes);

  const [base] = api && owners.length === 0 ? elementsAt(api, 'inbound', 'base') : [];
  if (base) {
    const remedy = "To have them read, give --apim the API's folder in an APIOps export, or its effective policy.";
    notes.leaveOpen('unread-base', base.place, `<base /> inherits policies that were not given. ${remedy}`);
  }
  if (folder) noteUnreadFiles([...owners, ...products, folder, join(folder, 'operations'), ...operations], notes);
  if (owners[0]) noteOverrides(owners[0], notes);
  if (information && REVISION.test(nameOf(start)) && isCurrent !== true) {
    const remedy = "Add the folder's ;rev= ending to base_path, or the current revision is tested.";
    notes.leaveOpen(
      'old-revision',
      information.placeOf('apiRevision'),
      `This revision is not the current one. ${remedy}`,
    );
  }

  const fragments = new Map<string, Element | undefined>();
  return {
    path: given,
    information,
    versionSet: versionSet?.properties ?? asObject(apiVersionSet),
    outer: owners.flatMap((owner) => policyIn(owner) ?? []),
    products: products.map((path) => ({ information: informationIn(path, 'product'), policy: policyIn(path) })),
    api,
    operations: new Map(
      operations.flatMap((operation) => {
        const policy = policyIn(operation);
        return policy ? [[basename(operation), policy] as const] : [];
      }),
    ),
    fragment(id) {
      if (!fragments.has(id)) fragments.set(id, fragmentAt(named(/^(policy)?fragments$/, id)));
      return fragments.get(id);
    },
    backend: (id) => informationIn(named(/^backends$/, basename(id)), 'backend'),
  };
}

/** The export's root and, for an API in a workspace, then that workspace. None for a folder outside an export. */
function ownersOf(folder: string): string[] {
  if (nameOf(join(folder, '..')) !== 'apis') return [];
  const owner = join(folder, '..', '..');
  return nameOf(join(owner, '..')) === 'workspaces' ? [join(owner, '..', '..'), owner] : [owner];
}

/**
 * Finds a fragment, backend or version set. Tools spell a kind's folder with a space, an underscore or a capital.
 * An id from a policy is looked for among the names that exist, and never becomes part of a path.
 */
function finder(parents: string[]): (kind: RegExp, id: string) => string | undefined {
  const lettersOf = (path: string): string => basename(path).replace(/[ _-]/g, '');
  let kinds: string[] | undefined;
  return (kind, id) => {
    kinds ??= parents.flatMap(entriesIn);
    return kinds
      .filter((path) => kind.test(lettersOf(path).toLowerCase()))
      .flatMap(entriesIn)
      .find((path) => basename(path, '.xml').toLowerCase() === id.toLowerCase());
  };
}

function lonePolicy(file: string, notes: Notes): Element {
  const policy = readPolicy(file);
  const assumed = 'Only this policy was read, and it was taken to apply to every operation.';
  if (policy.isEmbedded)
    notes.leaveOpen('lone-policy', policy.place, `${assumed} Check its scope, and what else is deployed.`);
  else if (basename(file) === POLICY && isOuterScope(file)) {
    notes.leaveOpen('lone-policy', policy.place, `${assumed} Give --apim the API's folder to have every scope read.`);
  }
  return policy;
}

/** Whether a file is the policy of an export's service, workspace or product. */
function isOuterScope(file: string): boolean {
  return ['apis', 'apis.json', 'workspaces'].some((name) => existsSync(join(dirname(file), name)));
}

function noteUnreadFiles(folders: string[], notes: Notes): void {
  for (const file of folders.flatMap(entriesIn)) {
    const isPolicy = /polic.*\.(xml|cshtml)\b/i.test(basename(file)) || /operations[\\/][^\\/]+\.xml$/.test(file);
    if (!isPolicy || basename(file) === POLICY) continue;
    notes.leaveOpen(
      'unread-file',
      `${file}:1`,
      `Only files named ${POLICY} are read. If this one is deployed, check what it does.`,
    );
  }
}

/** APIOps keeps these in the export's folder or beside it. */
function noteOverrides(root: string, notes: Notes): void {
  for (const file of [root, join(root, '..')].flatMap(entriesIn)) {
    if (!/^configuration\.(?!extractor\.)[\w-]+\.ya?ml$/.test(basename(file))) continue;
    notes.leaveOpen(
      'unread-overrides',
      `${file}:1`,
      "These overrides are not read. Check that environment's variables against them.",
    );
  }
}

/** APIOps has listed a product's APIs both as folders and in one file. */
function apisOf(product: string): string[] {
  const file = join(product, 'apis.json');
  const entries = existsSync(file) ? asArray(parseData(readText(file, 'file'), file, 'file')) : [];
  const listed = entries.flatMap((api) => asText(api) ?? asText(asObject(api).name) ?? []);
  return [...foldersIn(join(product, 'apis')), ...listed].map((name) => basename(name).toLowerCase());
}

/** A fragment is an XML file, a folder with one, or a folder whose information file has the XML as its value. */
function fragmentAt(path: string | undefined): Element | undefined {
  if (path === undefined) return undefined;
  if (!isFolder(path)) return readPolicy(path);
  const hasValue = (): boolean => informationIn(path, 'policyFragment')?.properties.value !== undefined;
  return policyIn(path) ?? (hasValue() ? readPolicy(join(path, 'policyFragmentInformation.json')) : undefined);
}

function policyIn(folder: string): Element | undefined {
  return existsSync(join(folder, POLICY)) ? readPolicy(join(folder, POLICY)) : undefined;
}

function informationIn(folder: string | undefined, kind: string): Information | undefined {
  const file = folder && join(folder, `${kind}Information.json`);
  if (!file || !existsSync(file)) return undefined;
  const text = readText(file, 'file');
  const data = asObject(parseData(text, file, 'file'));
  const positionOf = positionsIn(text);
  return {
    properties: asObject(data.properties ?? data),
    placeOf: (property) => `${file}:${positionOf(Math.max(0, text.indexOf(`"${property}"`))).line}`,
  };
}
