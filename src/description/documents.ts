import { statSync } from 'node:fs';
import { relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { OpenAPI } from 'openapi-types';
import pMap from 'p-map';
import { GatefiveError } from '../errors.ts';
import { parseData } from '../files/parse.ts';
import { readText } from '../files/read.ts';
import type { NetworkOptions, SourceOptions } from '../options.ts';
import { isWebAddress } from '../text/http.ts';
import type { JsonObject } from '../text/json.ts';
import type { Document } from './api.ts';
import { boundsOf, forbiddenFolder, holdsSecrets, shownAddress } from './bounds.ts';
import type { Downloader } from './download.ts';
import { GIVEN_NAME, textOfGiven } from './given.ts';
import { holdsOperations } from './methods.ts';
import { outsideReferences } from './outside-references.ts';
import { verifyDescription } from './recognise.ts';
import { eachObject } from './walk.ts';

const MAX_DOWNLOADS = 5000;
const AT_ONCE = 8;

/** The files of one description. */
export interface Documents {
  root: Document;
  /** Those that have been read so far. */
  all(): Iterable<Document>;
  holding(node: JsonObject): Document;
  addressOf(document: Document): URL;
  /** The file that the part of a `$ref` before `#` names, or why it cannot be had. */
  open(target: string, from: Document): Document | GatefiveError;
}

export type OpenOptions = NetworkOptions & Pick<SourceOptions, 'allowRefs'>;

export async function openDocuments(
  source: string | OpenAPI.Document,
  options: OpenOptions,
  warn: (text: string) => void,
): Promise<Documents> {
  const main = mainAddress(typeof source === 'string' ? source : GIVEN_NAME);
  const bounds = boundsOf(main, options.allowRefs ?? []);
  let downloads: Promise<Downloader> | undefined;
  const opened = new Map<string, Document | GatefiveError>();
  const addresses = new Map<Document, URL>();
  const holders = new WeakMap<JsonObject, Document>();
  const addressOf = (document: Document): URL => addresses.get(document) ?? main;

  function add(file: string, text: string, address: URL): Document {
    const data = parseData(text, file, 'description', (duplicate, place) => {
      warn(`${file}:${place}: the key "${duplicate.key}" stands twice. The last one counts.`);
      return !holdsOperations(duplicate);
    });
    const isMain = addresses.size === 0;
    if (!isMain && holdsSecrets(file, data)) throw refusal('an environment may hold secrets', 'Correct the $ref.');
    const document = { file, text, data };
    // The main file holds whatever no other does, which saves a walk through it.
    if (!isMain) eachObject(document.data, undefined, (node) => void holders.set(node, document));
    addresses.set(document, address);
    opened.set(address.href, document);
    return document;
  }

  async function addDownload(start: URL): Promise<Document> {
    // The HTTP client is slow to load, and most descriptions are files.
    downloads ??= import('./download.ts').then(({ downloader }) => downloader(main, bounds, options));
    const { text, address } = await (await downloads).download(start);
    const document = add(shownAddress(start), text, address);
    opened.set(start.href, document);
    return document;
  }

  function addFile(address: URL): Document {
    const path = pathOf(address);
    const folder = forbiddenFolder(bounds, path);
    if (folder !== undefined) throw outOfBounds("the working directory and the description's folder", folder);
    const file = relative('.', path);
    if (isSpecial(path)) throw refusal('it is not an ordinary file', 'Correct the $ref.');
    return add(file, readText(file, 'description'), address);
  }

  function addressFor(target: string, from: Document): URL | undefined {
    const base = addressOf(from);
    const address = URL.canParse(target, base.href) ? new URL(target, base) : undefined;
    const reachable = isWebAddress(address?.href ?? '') || (address?.protocol === 'file:' && base.protocol === 'file:');
    return reachable ? address : undefined;
  }

  function open(target: string, from: Document): Document | GatefiveError {
    const address = addressFor(target, from);
    if (!address) return refusal('it is no address that this file may name', 'Use a relative path.');
    const known = opened.get(address.href);
    if (known) return known;
    if (address.protocol !== 'file:') {
      if (!bounds.origins.has(address.origin)) return outOfBounds('the allowed origins', address.origin);
      return refusal(`it was not downloaded: the limit is ${MAX_DOWNLOADS} files`, 'Bundle the description.');
    }
    try {
      return addFile(address);
    } catch (error) {
      return failed(address, error);
    }
  }

  function failed(address: URL, error: unknown): GatefiveError {
    if (!(error instanceof GatefiveError)) throw error;
    opened.set(address.href, error);
    return error;
  }

  /** `$ref` is resolved synchronously, so what it may need from the network is fetched first. Faults wait. */
  async function prefetch(): Promise<void> {
    const queued = new Set<string>();
    // A Map's iterator also reaches the entries that are added on the way.
    for (const document of addresses.keys()) {
      const wanted: URL[] = [];
      for (const target of outsideReferences(document.data)) {
        const address = addressFor(target, document);
        if (!address || opened.has(address.href) || queued.has(address.href)) continue;
        if (address.protocol === 'file:') open(target, document);
        else if (bounds.origins.has(address.origin) && queued.size < MAX_DOWNLOADS) {
          queued.add(address.href);
          wanted.push(address);
        }
      }
      await pMap(wanted, (address) => addDownload(address).catch((error) => failed(address, error)), {
        concurrency: AT_ONCE,
      });
    }
  }

  async function addMain(): Promise<Document> {
    if (typeof source !== 'string') return add(GIVEN_NAME, textOfGiven(source), main);
    return isWebAddress(source) ? addDownload(main) : add(source, readText(source, 'description'), main);
  }

  try {
    const root = await addMain();
    verifyDescription(root);
    if (bounds.origins.size > 0) await prefetch();
    return { root, all: () => addresses.keys(), holding: (node) => holders.get(node) ?? root, addressOf, open };
  } finally {
    await (await downloads)?.close();
  }
}

function mainAddress(source: string): URL {
  if (!isWebAddress(source)) return pathToFileURL(source);
  if (URL.canParse(source)) return new URL(source.replace(/#.*/s, ''));
  throw refusal("the description's address is not a valid URL", 'Check it, and percent-encode any password in it.');
}

function pathOf(address: URL): string {
  try {
    return fileURLToPath(address);
  } catch {
    throw refusal('it is not a path on this machine', 'Use a relative path.');
  }
}

/** Reading a pipe or a device may never end. */
function isSpecial(path: string): boolean {
  try {
    const stats = statSync(path);
    return !stats.isFile() && !stats.isDirectory();
  } catch {
    return false;
  }
}

function outOfBounds(bounds: string, wider: string): GatefiveError {
  return refusal(`it is outside ${bounds}`, `If you trust the description, add --allow-refs ${wider}`);
}

function refusal(problem: string, remedy: string): GatefiveError {
  return new GatefiveError('description', problem, { remedy });
}
