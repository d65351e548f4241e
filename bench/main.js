// npm run bench [-- name...] prints the table of docs/performance.md.
import { availableParallelism, cpus } from 'node:os';
import { GENERATING } from './generating.js';
import { save } from './inputs.js';
import { RUNNING } from './running.js';

const all = { ...GENERATING, ...RUNNING };
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(all);
if (names.some((name) => !(name in all))) {
  console.error(`The measurements are: ${Object.keys(all).join(', ')}.`);
  process.exit(2);
}

const shown = ({ seconds, megabytes }) => `${seconds.toPrecision(3)} s, ${Math.round(megabytes)} MB`;
save('.keep', '');
console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}, ${process.platform}\n`);
console.log('| Name | Work | gatefive | Beside | That takes | Ratio |\n|---|---|---|---|---|---|');
for (const name of names) {
  for (const { work, gatefive, beside, peer, ratio } of await all[name]()) {
    console.log(`| \`${name}\` | ${work} | ${shown(gatefive)} | ${beside} | ${shown(peer)} | **${ratio}** |`);
  }
}
