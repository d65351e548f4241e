import { GatefiveError } from '../errors.ts';
import { isObject, type Json, type JsonObject } from '../text/json.ts';
import { didYouMean } from '../text/nearest.ts';
import { percentDecoded } from '../text/percent.ts';
import type { Api, Document, Located } from './api.ts';
import type { Documents } from './documents.ts';
import { identifiers } from './identifiers.ts';
import { nodeAt } from './pointer.ts';
import { eachObject } from './walk.ts';

const MAX_LINKS = 500;

export interface References extends Pick<Api, 'resolve' | 'follow'> {
  /** A node, and each one that its `$ref` leads on to. A circle is an error. */
  chain(start: Located): Located[];
  /** The last of the chain. */
  reach(start: Located): Located;
  /** `resolve` for a part that gatefive can do without: a fault there is a warning. */
  tryResolve(node: Json | undefined): Json | undefined;
}

function isReference(node: Json | undefined): node is JsonObject & { $ref: string } {
  return isObject(node) && typeof node.$ref === 'string';
}

/** Resolves `$ref` on demand, so that a fault in a part that nothing needs stops nothing. */
export function references(documents: Documents, warn: (warning: string) => void): References {
  const known = new Map<Document, Map<string, Located>>();
  const identified = identifiers(documents);

  function follow(reference: JsonObject, holder = reference): Located {
    const target = String(reference.$ref);
    const from = documents.holding(holder);
    const cached = known.get(from)?.get(target);
    if (cached) return cached;

    const [path = '', ...rest] = target.split('#');
    const document = path === '' ? from : documents.open(path, from);
    const fragment = rest.join('#');
    const found = document instanceof GatefiveError ? undefined : locate(document, fragment);
    if (found) known.set(from, (known.get(from) ?? new Map()).set(target, found));
    const located = found ?? identified(target, holder);
    if (located) return located;
    if (document instanceof GatefiveError) {
      const remedy = document.cause ? 'Put the file there, or correct the $ref.' : document.remedy;
      throw fault(target, holder, `cannot be followed: ${document.message}`, remedy);
    }
    throw fault(target, holder, 'leads nowhere', remedyFor(document, percentDecoded(fragment)));
  }

  function fault(target: string, holder: JsonObject, problem: string, remedy: string): GatefiveError {
    const { file, data } = documents.holding(holder);
    const shown = target.replace(/^[^#]*/, (address) => address.replace(/(?<=\/\/)[^/]*@|\?.*/gs, '')).slice(0, 300);
    return new GatefiveError('description', `the $ref "${shown}" ${problem}`, {
      file,
      place: placeOf(holder, data),
      remedy,
    });
  }

  function tooLong(node: JsonObject): GatefiveError {
    return fault(
      String(node.$ref),
      node,
      `is in a chain past the limit of ${MAX_LINKS}`,
      'Point it at the definition.',
    );
  }

  const places = new Map<Json, string>();
  function placeOf(holder: JsonObject, data: Json): string | undefined {
    if (!places.has(data)) eachObject(data, undefined, (node, pointer) => void places.set(node, pointer));
    return places.get(holder);
  }

  function resolve(start: Json | undefined): Json | undefined {
    let node = start;
    let seen: Set<Json> | undefined;
    while (isReference(node)) {
      node = follow(node).node;
      if (!isReference(node)) break;
      seen ??= new Set();
      if (seen.has(node)) return undefined;
      if (seen.add(node).size > MAX_LINKS) throw tooLong(node);
    }
    return node;
  }

  function chain(start: Located): Located[] {
    const links = new Map([[start.node, start]]);
    for (const { node } of links.values()) {
      if (!isReference(node)) break;
      const next = follow(node);
      if (links.has(next.node)) throw fault(node.$ref, node, 'leads in a circle', 'Point it at a definition.');
      if (links.size > MAX_LINKS) throw tooLong(node);
      links.set(next.node, next);
    }
    return [...links.values()];
  }

  function tryResolve(node: Json | undefined): Json | undefined {
    try {
      return resolve(node);
    } catch (error) {
      if (!(error instanceof GatefiveError)) throw error;
      warn(`${error.message}. It is left out.`);
      return undefined;
    }
  }

  const reach = (start: Located): Located => (isReference(start.node) ? (chain(start).at(-1) ?? start) : start);
  return { resolve, follow, chain, reach, tryResolve };
}

function locate(document: Document, fragment: string): Located | undefined {
  // Some generators do not encode their pointers, or leave out the first slash.
  for (const written of [percentDecoded(fragment), fragment]) {
    const pointer = written.replace(/^(?=[^/]+\/)/, '/');
    const node = pointer === '' || pointer.startsWith('/') ? nodeAt(document.data, pointer) : undefined;
    // An empty file is one that was cut off.
    if (node !== undefined && document.data !== null) return { node, document, pointer };
  }
  return undefined;
}

function remedyFor({ data }: Document, pointer: string): string {
  const cut = pointer.lastIndexOf('/');
  const parent = cut < 0 ? undefined : nodeAt(data, pointer.slice(0, cut));
  const near = didYouMean(pointer.slice(cut + 1), isObject(parent) ? Object.keys(parent) : []);
  return `${near}Add what it names, or correct it. If the file was cut off, export it again.`;
}
