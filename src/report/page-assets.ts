import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { packageFile } from '../package.ts';

/** A style sheet or a script that an HTML page embeds. */
export function pageAsset(name: string): string {
  return readFileSync(packageFile(`dist/report/${name}`), 'utf8');
}

/** What a Content-Security-Policy needs to allow an embedded asset. */
export function policyHash(source: string): string {
  return `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
}
