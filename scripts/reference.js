// Renews the generated tables in docs/reference/. Their source is bundled first, since Node 20 cannot import TypeScript.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

// The bundle is one folder deep, as src/ and dist/ are, so that it finds the package's files.
const bundle = new URL('../.tools/reference-tables.mjs', import.meta.url);
await build({
  entryPoints: [fileURLToPath(new URL('reference-tables.js', import.meta.url))],
  outfile: fileURLToPath(bundle),
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
});
const { withCurrentTables } = await import(bundle);

const folder = new URL('../docs/reference/', import.meta.url);
for (const name of readdirSync(folder).filter((one) => one.endsWith('.md'))) {
  const page = new URL(name, folder);
  writeFileSync(page, withCurrentTables(readFileSync(page, 'utf8')));
}
