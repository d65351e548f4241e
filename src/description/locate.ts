import { keyLocator } from '../files/locate.ts';
import type { Document } from './api.ts';
import { pointerKeys } from './pointer.ts';

/** Says where a JSON pointer is written in a document, or else its nearest ancestor. */
export function locator({ text }: Document): (pointer: string) => { line: number; column: number } {
  const locate = keyLocator(text);
  return (pointer) => locate(pointerKeys(pointer));
}
