import { isObject, type Json } from '../text/json.ts';
import type { Located } from './api.ts';

export function nodeAt(start: Json | undefined, pointer: string): Json | undefined {
  let node = start;
  for (const key of pointerKeys(pointer)) {
    if (Array.isArray(node)) node = /^\d+$/.test(key) ? node[Number(key)] : undefined;
    else node = isObject(node) && Object.hasOwn(node, key) ? node[key] : undefined;
  }
  return node;
}

export function child({ node, document, pointer }: Located, key: string | number): Located {
  const value = typeof node === 'object' && node !== null ? (node as Record<string, Json>)[key] : undefined;
  return { node: value, document, pointer: `${pointer}/${pointerToken(String(key))}` };
}

export function pointerKeys(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((token) => token.replaceAll('~1', '/').replaceAll('~0', '~'));
}

export function pointerToken(key: string): string {
  return key.replaceAll('~', '~0').replaceAll('/', '~1');
}
