import type { JsonObject } from '../text/json.ts';
import { percentDecoded } from '../text/percent.ts';
import type { Document, Located } from './api.ts';
import type { Documents } from './documents.ts';
import { nodeAt } from './pointer.ts';
import { eachObject } from './walk.ts';

/** Finds what a `$ref` names by way of `$id`, `$self` or `$anchor`. Files are indexed when first asked about. */
export function identifiers(documents: Documents): (target: string, holder: JsonObject) => Located | undefined {
  const named = new Map<string, Located>();
  const bases = new WeakMap<JsonObject, string>();
  const indexed = new Set<Document>();
  const absolute = (target: string, base: string): string =>
    URL.canParse(target, base) ? new URL(target, base).href.replace(/#$/, '') : target;

  function index(document: Document): void {
    indexed.add(document);
    if (!/\$(id|self|anchor|dynamicAnchor)\b/.test(document.text)) return;
    eachObject(document.data, documents.addressOf(document).href, (node, pointer, outer) => {
      const id = node.$id ?? node.$self;
      const base = typeof id === 'string' ? absolute(id, outer) : outer;
      if (typeof id === 'string') named.set(base, { node, document, pointer });
      const anchor = node.$anchor ?? node.$dynamicAnchor;
      if (typeof anchor === 'string') named.set(absolute(`#${anchor}`, base), { node, document, pointer });
      bases.set(node, base);
      return base;
    });
  }

  return (target, holder) => {
    for (const document of documents.all()) if (!indexed.has(document)) index(document);
    const address = absolute(target, bases.get(holder) ?? documents.addressOf(documents.holding(holder)).href);
    const [resource = '', fragment = ''] = address.split('#');
    const start = named.get(resource);
    if (!start || !fragment.startsWith('/')) return named.get(address);
    const pointer = percentDecoded(fragment);
    const node = nodeAt(start.node, pointer);
    return node === undefined ? undefined : { node, document: start.document, pointer: start.pointer + pointer };
  };
}
