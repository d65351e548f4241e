// Starts the simulator of test/simulator/. It is bundled first, since Node 20 cannot import TypeScript.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

// The bundle is one folder deep, as src/ and dist/ are, so that it finds the package's files.
const bundle = new URL('../.tools/simulator.mjs', import.meta.url);
await build({
  entryPoints: [fileURLToPath(new URL('../test/simulator/main.ts', import.meta.url))],
  outfile: fileURLToPath(bundle),
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  sourcemap: 'inline',
});
process.setSourceMapsEnabled(true);
await import(bundle);
