import { isObject, type Json } from '../text/json.ts';
import type { Document } from './api.ts';

/** The name of every property that a schema in these files has, in lower case. */
export function fieldNamesIn(documents: Iterable<Document>): Set<string> {
  const names = new Set<string>();
  const walk = (node: Json | undefined): void => {
    if (typeof node !== 'object' || node === null) return;
    if (isObject(node) && isObject(node.properties)) {
      for (const name of Object.keys(node.properties)) names.add(name.toLowerCase());
    }
    for (const value of Object.values(node)) walk(value);
  };
  for (const { data } of documents) walk(data);
  return names;
}
