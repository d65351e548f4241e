import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { GatefiveError } from '../../errors.ts';

export const POLICY = 'policy.xml';
export const REVISION = /;rev=\d+$/;

/** The folders of the APIs in an export or in its `apis` folder, those of workspaces included, without revisions. */
export function apiFoldersIn(given: string): string[] {
  const workspaces = foldersIn(nameOf(given) === 'workspaces' ? given : join(given, 'workspaces'));
  const lists = nameOf(given) === 'apis' && !isFolder(join(given, 'apis')) ? [given] : [join(given, 'apis')];
  return [...lists, ...workspaces.map((workspace) => join(workspace, 'apis'))]
    .flatMap(foldersIn)
    .filter((folder) => !REVISION.test(folder) && isApiFolder(folder));
}

/** The API's folder that a path stands for, or undefined for a lone file. */
export function apiFolderOf(given: string): string | undefined {
  if (!isFolder(given)) {
    if (basename(given) !== POLICY || !existsSync(given)) return undefined;
    const owner = nameOf(join(given, '..', '..')) === 'operations' ? join(given, '..', '..', '..') : dirname(given);
    return nameOf(join(owner, '..')) === 'apis' || existsSync(join(owner, 'apiInformation.json')) ? owner : undefined;
  }
  const [first, ...others] = apiFoldersIn(given);
  if (first && others.length === 0) return first;
  if (!first && isApiFolder(given)) return given;
  throw new GatefiveError('file', first ? `it holds ${others.length + 1} APIs` : 'it holds no policies', {
    file: given,
    remedy: first
      ? `Give --apim one API's folder, such as ${first}, or leave out the description to take them all.`
      : `Give --apim a policy file or one API's folder, such as ${join('apis', 'users')}.`,
  });
}

/** The OpenAPI description in an API's folder. SOAP and GraphQL APIs have none. */
export function specificationIn(folder: string): string | undefined {
  return entriesIn(folder).find((file) => /^specification\.(ya?ml|json)$/.test(basename(file)));
}

function isApiFolder(folder: string): boolean {
  const own = /^(policy\.xml|apiInformation\.json|operations|specification\..+)$/;
  return entriesIn(folder).some((entry) => own.test(basename(entry)));
}

export function foldersIn(folder: string): string[] {
  return entriesIn(folder).filter(isFolder);
}

export function entriesIn(folder: string): string[] {
  if (!isFolder(folder)) return [];
  try {
    return readdirSync(folder)
      .sort()
      .map((name) => join(folder, name));
  } catch (cause) {
    throw new GatefiveError('file', 'cannot be listed', { file: folder, remedy: 'Check its permissions.', cause });
  }
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

export function nameOf(path: string): string {
  return basename(resolve(path));
}
