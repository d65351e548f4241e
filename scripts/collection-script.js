// Builds the collection's shared script from the engine and its Postman host, as one section for each source file.
// Each section comes twice: to be read, and packed for `run`. A collection takes those that its scenarios need.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build, transformSync } from 'esbuild';

const ENTRY = 'src/hosts/postman/entry.ts';
const LIST = 'src/engine/scenarios/list.ts';

/** esbuild drops comments unless they are marked as legal ones. Those of types go, as the types do. */
const keepComments = {
  name: 'keep-comments',
  setup(plugin) {
    plugin.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      loader: 'ts',
      contents: readFileSync(path, 'utf8')
        .replace(/^\/\*\*(?:(?!\*\/)[\s\S])*\*\/\n(?=(?:export )?(?:interface|type) )/gm, '')
        .replace(/^(\s*)\/\*\*/gm, '$1/*!*')
        .replace(/^(\s*)\/\/ /gm, '$1//! '),
    }));
  },
};

export async function buildCollectionScript(root) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [ENTRY],
    bundle: true,
    format: 'esm',
    target: 'es2022',
    write: false,
    metafile: true,
    logLevel: 'warning',
    plugins: [keepComments],
    legalComments: 'inline',
  });
  const importsOf = (file) => metafile.inputs[file]?.imports.map(({ path }) => path) ?? [];
  const neededBy = (start) => {
    const files = new Set([start]);
    for (const file of files) for (const other of file === LIST ? [] : importsOf(file)) files.add(other);
    return files;
  };
  const always = neededBy(ENTRY);
  const scenarios = importsOf(LIST).map((file) => ({ name: basename(file, '.ts'), files: neededBy(file) }));

  const bundle = outputFiles[0].text.replace(/^.*biome-ignore.*\n/gm, '').replace(/^(\s*\/[/*])!/gm, '$1');
  const sections = bundle.split(/^(?=\/\/ src\/)/m).map((text) => {
    const file = /^\/\/ (\S+)/.exec(text)[1];
    // The list's entries are on lines of their own, from which a collection picks.
    const packed = file === LIST ? text : transformSync(text, { minify: true, target: 'es2022' }).code;
    const only = always.has(file)
      ? undefined
      : scenarios.filter(({ files }) => files.has(file)).map(({ name }) => name);
    return { isList: file === LIST || undefined, only, readable: text.trimEnd(), packed: packed.trimEnd() };
  });
  mkdirSync(`${root}dist`, { recursive: true });
  writeFileSync(`${root}dist/collection-script.json`, JSON.stringify(sections));
}
