import { existsSync } from 'node:fs';
import type { Lookup } from '../engine/settings.ts';
import { GatefiveError } from '../errors.ts';
import { readText } from '../files/read.ts';

/** The PEM text that a variable holds, or that is in the file it names. */
export function pemOf(name: string, get: Lookup): string {
  const value = get(name) ?? '';
  if (value.includes('-----BEGIN')) return withLineBreaks(value);
  if (existsSync(value)) return withLineBreaks(readText(value, 'environment'));
  // The value is not shown: it may be a key that lost its first line.
  throw new GatefiveError('environment', `${name} is neither PEM text nor the path of a file`, {
    remedy: 'Check the path. It is taken from the working directory.',
  });
}

/** A CI system's variable holds one line, so the breaks arrive as spaces, as `\n` or not at all. */
function withLineBreaks(pem: string): string {
  const blocks = pem.replace(/\\[rn]/g, '\n').matchAll(/(-----BEGIN [^-]+-----)(.*?)(-----END [^-]+-----)/gs);
  return Array.from(blocks, ([, begin, content = '', end]) => {
    // An encrypted key of the older kind starts with two headers. The second ends in 16 or 32 digits, by its cipher.
    const [old = '', type, cipher] =
      /^\s*(Proc-Type: ?4,ENCRYPTED)\s*(DEK-Info: ?(?:DES[\w-]*,\w{16}|[\w-]+,\w{32}))/.exec(content) ?? [];
    const lines =
      content
        .slice(old.length)
        .replace(/\s/g, '')
        .match(/.{1,64}/g) ?? [];
    return [begin, ...(old ? [type, cipher, ''] : []), ...lines, end, ''].join('\n');
  }).join('');
}
