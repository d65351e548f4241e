import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { GatefiveError } from '../errors.ts';
import { isWebAddress } from '../text/http.ts';
import { asArray, asObject, type Json } from '../text/json.ts';

/** What a description may reach. It is untrusted, and what it reaches can end up in a request. */
export interface Bounds {
  folders: string[];
  origins: Set<string>;
}

export function boundsOf(main: URL, allowed: string[]): Bounds {
  const origins = allowed.filter(isWebAddress).map(originOf);
  const folders = allowed.filter((entry) => !isWebAddress(entry)).map(folderOf);
  if (main.protocol === 'file:') folders.push(process.cwd(), dirname(fileURLToPath(main)));
  else origins.push(main.origin, `https://${main.host}`);
  return { folders: folders.flatMap((folder) => [resolve(folder), realPath(folder)]), origins: new Set(origins) };
}

/** An address as it may be shown: a query or a user name can be a secret. */
export function shownAddress({ origin, pathname }: URL): string {
  return origin + pathname;
}

/** The folder that would have to be allowed for a file to be read, if there is one. */
export function forbiddenFolder({ folders }: Bounds, file: string): string | undefined {
  const inBounds = (path: string): boolean =>
    folders.some((folder) => {
      const way = relative(folder, path);
      return way.split(sep)[0] !== '..' && !isAbsolute(way);
    });
  // The written path comes first: on Windows, even a look at \\host\share is a network call.
  if (!inBounds(file)) return dirname(file);
  const real = realPath(file);
  return inBounds(real) ? undefined : dirname(real);
}

/** Environments lie within bounds, and one of their variables looks just like an example. */
export function holdsSecrets(file: string, data: Json): boolean {
  const { environment, values = asObject(environment).values, type } = asObject(data);
  const isEnvironment = type === undefined && asArray(values).some((entry) => asObject(entry).key !== undefined);
  return isEnvironment || /^\.env(\.|$)/i.test(basename(realPath(file)));
}

function realPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return resolve(path);
  }
}

function originOf(address: string): string {
  if (URL.canParse(address)) return new URL(address).origin;
  throw new GatefiveError('usage', '--allow-refs was given an address that is not valid', {
    remedy: 'Give an origin such as https://schemas.example.com.',
  });
}

function folderOf(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
  throw new GatefiveError('usage', `--allow-refs: "${path}" is not a folder`, {
    remedy: 'Give a folder that exists, or an origin such as https://schemas.example.com.',
  });
}
