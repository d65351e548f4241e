import { GatefiveError } from '../errors.ts';
import { readText } from '../files/read.ts';

/** The certificates of a CA file, in PEM form. */
export function readAuthorities(caFile: string): string {
  const text = readText(caFile, 'file');
  if (text.includes('-----BEGIN CERTIFICATE-----')) return text;
  throw new GatefiveError('file', 'it holds no PEM certificate', {
    file: caFile,
    remedy: 'Convert a DER file with: openssl x509 -inform der -in FILE -out ca.pem',
  });
}
