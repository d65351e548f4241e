import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';

/** The root of the git repository that holds the working directory. Outside a repository, the working directory. */
export function repositoryRoot(): string {
  return nearestFolderWith('.git') ?? '.';
}

/** Where `npm ci` installs gatefive. In a workspace that is beside the lock file, not beside the nearest manifest. */
export function packageFolder(): string {
  const root = repositoryRoot();
  return nearestFolderWith('package-lock.json', root) ?? nearestFolderWith('package.json', root) ?? '.';
}

/** The working directory or the nearest folder above it that has this entry. The search ends at `last`. */
export function nearestFolderWith(entry: string, last?: string): string | undefined {
  for (let folder = '.'; ; folder = join(folder, '..')) {
    if (existsSync(join(folder, entry))) return folder;
    if (folder === last || resolve(folder) === dirname(resolve(folder))) return undefined;
  }
}

/** A relative path as committed files write it, with forward slashes. */
export function pathFrom(folder: string, target: string): string {
  return relative(folder, target).replaceAll(sep, '/') || '.';
}
