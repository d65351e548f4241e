import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../../support/files.ts';

// Finds what scripts/system-tools.js has installed.

const TOOLS = resolve(process.env.SYSTEM_TEST_TOOLS ?? join(ROOT, '.tools'));
export const PROGRAMS = join(TOOLS, 'conda/bin');

function installed(path) {
  if (!existsSync(path)) throw new Error(`${path} is missing. Run "npm run test:system:install".`);
  return path;
}

export function program(name) {
  return installed(join(PROGRAMS, name));
}

export function importTool(name) {
  const folder = installed(join(TOOLS, 'npm/node_modules', name));
  return import(pathToFileURL(createRequire(`${folder}/`).resolve(name)).href);
}
