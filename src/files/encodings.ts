import { isUtf8 } from 'node:buffer';

const UTF8_MARK = Buffer.from('\ufeff');

export function decode(bytes: Buffer): string {
  // The mark is cut from the bytes: a string that has held it takes twice the memory.
  if (UTF8_MARK.equals(bytes.subarray(0, 3))) return decode(bytes.subarray(3));
  const encoding = encodingOf(bytes);
  // Without `stream`, some versions of Node read Windows-1252 as Latin-1.
  return new TextDecoder(encoding).decode(bytes, { stream: encoding === 'windows-1252' });
}

/**
 * Version 0.1.0 read these encodings, and its users' files must keep their meaning. That is the only reason for this
 * function, so add nothing to it. The standard's own sniffing and chardet both misread UTF-16 without a mark.
 */
function encodingOf(bytes: Buffer): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return 'utf-16be';
  // One damaged character must not garble all the others.
  return isUtf8(bytes) || /[^\p{ASCII}\ufffd]/u.test(bytes.toString()) ? 'utf-8' : 'windows-1252';
}
