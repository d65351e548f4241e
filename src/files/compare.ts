import { contentOf } from './replace.ts';

/** Whether a file holds just this text. Line ends do not count, since git may convert them. */
export function holds(file: string, pieces: Iterable<string>): boolean {
  const content = contentOf(file);
  if (!content) return false;
  const text = new TextDecoder().decode(content).replaceAll('\r\n', '\n');
  let position = 0;
  for (const piece of pieces) {
    if (!text.startsWith(piece, position)) return false;
    position += piece.length;
  }
  return position === text.length;
}
