import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { type ErrorCode, GatefiveError } from '../errors.ts';

/** UTF-8, or the UTF-16 that a byte order mark names. Any other encoding could only be guessed. */
export function decode(bytes: Buffer, file: string, code: ErrorCode): string {
  try {
    const text = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
    // An archive, or UTF-16 with no mark, can be valid UTF-8 by chance.
    if (!text.slice(0, 200).includes('\0')) return text;
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
  }
  const [readable = ''] = bytes.toString().split(/[\0\ufffd]/, 1);
  throw new GatefiveError(code, 'it is not UTF-8 text', {
    file,
    line: readable.split('\n').length,
    remedy: 'Save it as UTF-8. Unpack an archive first, and convert a DER or PFX certificate to PEM.',
  });
}
