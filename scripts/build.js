// Builds dist/: the binary, the library with its types, and what they embed in their output.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { buildCollectionScript } from './collection-script.js';

const root = fileURLToPath(new URL('../', import.meta.url));
const common = { absWorkingDir: root, bundle: true, logLevel: 'warning' };
const forNode = { ...common, outdir: 'dist', platform: 'node', target: 'node20' };

rmSync(`${root}dist`, { recursive: true, force: true });

await Promise.all([
  // Packages stay outside, so that users can patch them. Splitting lets each command load only what it needs.
  build({ ...forNode, entryPoints: { cli: 'src/cli/main.ts' }, format: 'esm', splitting: true, packages: 'external' }),
  build({
    ...forNode,
    entryPoints: { index: 'src/index.ts', worker: 'src/hosts/newman/worker.ts' },
    format: 'esm',
    splitting: true,
    packages: 'external',
  }),
  buildCollectionScript(root),
  // The HTML report's script and styles.
  build({
    ...common,
    entryPoints: ['templates/report/page.ts', 'templates/report/page.css', 'templates/report/index.css'],
    outdir: 'dist/report',
    minify: true,
    target: 'es2022',
  }),
]);

const tsc = ['node_modules/typescript/bin/tsc', '--project', 'scripts/tsconfig.types.json'];
execFileSync(process.execPath, tsc, { cwd: root, stdio: 'inherit' });
await import('./prune-types.js');
