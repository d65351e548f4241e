// Builds the collection's shared script from the engine and its Postman host: once to be read, and once packed for `run`.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const INTRODUCTION = `// gatefive's engine. It prepares each request, and each request's test calls it again to judge the answer.
// Start reading at the end, with prepare and judge. A line such as "// src/engine/check.ts" starts each source file.`;

/** The sandbox lasts for the whole run, so the engine is defined once. Its first line spares the sandbox its old globals. */
const scriptOf = (engine) => `"use sandbox2";
${INTRODUCTION}
if (typeof gatefive !== 'object') defineEngine();
gatefive.prepare({ pm, console, setTimeout, clearTimeout });

function defineEngine() {
${engine}}
`;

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
  const bundled = async (options) => {
    const { outputFiles } = await build({
      absWorkingDir: root,
      entryPoints: ['src/hosts/postman/entry.ts'],
      bundle: true,
      format: 'esm',
      target: 'es2022',
      write: false,
      logLevel: 'warning',
      ...options,
    });
    return outputFiles[0].text.replace(/^.*biome-ignore.*\n/gm, '');
  };
  const [readable, packed] = await Promise.all([
    bundled({ plugins: [keepComments], legalComments: 'inline' }),
    bundled({ minify: true }),
  ]);
  const save = (name, engine) => writeFileSync(`${root}dist/scripts/${name}.js`, scriptOf(engine));
  mkdirSync(`${root}dist/scripts`, { recursive: true });
  save('readable', readable.replace(/^(\s*\/[/*])!/gm, '$1'));
  save('packed', packed);
}
